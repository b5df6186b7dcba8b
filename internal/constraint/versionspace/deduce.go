package versionspace

import (
	"slices"

	"elicit/events"
	"elicit/internal/constraint/bias"
	"elicit/model"
)

// The agenda lists where a conclusion may be due.
type agenda struct {
	scopes            []bias.Scope
	listed            map[bias.Scope]bool
	rules, limitRules []*Question
	// member is how far the first rule's constraints have been gone through.
	member int
	// grants caches what each rule's yes grants. A yes that breaks a granted constraint once it is held
	// causes a rebuild, which empties the cache.
	grants map[*Question]map[bias.Candidate]bool
}

func (a *agenda) addScope(scope bias.Scope) {
	if a.listed == nil {
		a.listed = map[bias.Scope]bool{}
	}
	if !a.listed[scope] {
		a.listed[scope] = true
		a.scopes = append(a.scopes, scope)
	}
}

func (a *agenda) addRule(q *Question) {
	switch {
	case q.Verdict != events.Yes:
	case q.aboutMeasures():
		a.limitRules = append(a.limitRules, q)
	default:
		a.rules = append(a.rules, q)
	}
}

// granted returns the constraints that a rule's yes vouches for: none once a yes has broken one of them.
func (s *Space) granted(rule *Question) map[bias.Candidate]bool {
	members, cached := s.agenda.grants[rule]
	if cached || rule.Verdict != events.Yes || s.refutedMember(rule) >= 0 {
		return members
	}
	members = make(map[bias.Candidate]bool, len(rule.Members))
	for _, c := range rule.Members {
		members[c] = true
	}
	if s.agenda.grants == nil {
		s.agenda.grants = map[*Question]map[bias.Candidate]bool{}
	}
	s.agenda.grants[rule] = members
	return members
}

func (s *Space) refutedMember(rule *Question) int {
	return slices.IndexFunc(rule.Members, func(c bias.Candidate) bool { return !s.live.Has(c) })
}

// schedule puts a clause's variables on the agenda, once they are few enough to be a scope.
func (s *Space) schedule(clause *Clause) {
	var vars []model.Var
	for _, t := range clause.Suspects {
		for _, v := range s.Bias.Vars(t.Scope) {
			if !slices.Contains(vars, v) {
				vars = append(vars, v)
			}
		}
		if len(vars) > bias.MaxArity {
			return
		}
	}
	slices.Sort(vars)
	if scope, ok := s.Bias.Scope(vars...); ok {
		s.agenda.addScope(scope)
	}
}

// schedulePairs follows a unary constraint, which often decides binary candidates. Wider scopes
// are too many to revisit, and are settled when someone looks for a witness.
func (s *Space) schedulePairs(v model.Var) {
	if first, end := s.Bias.Span(2); first == end {
		return
	}
	for other := range model.Var(len(s.Problem().Variables)) {
		if other != v && !s.Open(s.Bias.Pair(v, other)).Empty() {
			s.agenda.addScope(s.Bias.Pair(v, other))
		}
	}
}

// Conclusion returns a conclusion that the latest events made due, or nil. Record it, then call again.
func (s *Space) Conclusion() events.Event {
	a := &s.agenda
	for ; len(a.rules) > 0; a.rules, a.member = a.rules[1:], 0 {
		rule := a.rules[0]
		for ; s.granted(rule) != nil && a.member < len(rule.Members); a.member++ {
			if c := rule.Members[a.member]; s.live.Has(c) && !s.held.Has(c) {
				return events.Learned{Constraint: s.Bias.Text(c), Because: []events.QuestionID{rule.ID()}}
			}
		}
	}
	for ; len(a.scopes) > 0; a.scopes = a.scopes[1:] {
		scope := a.scopes[0]
		if e := s.deduce(scope, s.Live(scope).Without(s.Held(scope))); e != nil {
			return e
		}
		delete(a.listed, scope)
	}
	return s.grant()
}

// Settle returns the conclusion about an open candidate that has no witness: it is entailed, or else
// the oracle cannot tell.
func (s *Space) Settle(c bias.Candidate) events.Event {
	if e := s.deduce(c.Scope, bias.Bit(c.Index)); e != nil {
		return e
	}
	return events.Undecided{Constraints: []string{s.Bias.Text(c)}}
}

// Implication returns the conclusion that held or implied candidates imply an open one,
// or nil if there is no quick proof.
func (s *Space) Implication(goal bias.Candidate, by []bias.Candidate) events.Event {
	given := premises{candidates: by}
	if !s.open.Has(goal) || slices.ContainsFunc(by, func(c bias.Candidate) bool { return s.proofs[c] == nil }) || !s.entails(given, goal) {
		return nil
	}
	return s.implication(given, []bias.Candidate{goal})
}

// deduce looks for a conclusion about some of a scope's candidates. The strongest that the noes force
// is learned first, so that the weaker ones come out as implied.
func (s *Space) deduce(scope bias.Scope, among bias.Mask) events.Event {
	if among.Empty() {
		return nil
	}
	held, clauses := s.heldWithin(scope), s.clausesWithin(scope)
	var goals []bias.Candidate
	for _, i := range s.Bias.Table(scope).StrongestFirst {
		if among.Has(i) {
			goals = append(goals, bias.Candidate{Scope: scope, Index: i})
		}
	}
	if len(clauses) > 0 {
		given := premises{held.known, held.candidates, clauses}
		for _, c := range goals {
			if used, entailed := s.argue(given, c); entailed && len(used.clauses) > 0 {
				e := events.Learned{Constraint: s.Bias.Text(c)}
				for _, clause := range used.clauses {
					e.Because = append(e.Because, clause.Question.ID())
				}
				return e
			}
		}
	}
	goals = slices.DeleteFunc(goals, func(c bias.Candidate) bool { return s.implied.Has(c) })
	if e := s.impliedAmong(goals, held); e != nil {
		return e
	}
	if implied := s.membersWithin(scope, s.implied); len(implied) > 0 {
		return s.impliedAmong(goals, premises{candidates: append(implied, held.candidates...), known: held.known})
	}
	return nil
}

// impliedAmong finds the first goal that the premises imply, and those that need no more than it does.
func (s *Space) impliedAmong(goals []bias.Candidate, given premises) events.Event {
	if given.empty() {
		return nil
	}
	for i, first := range goals {
		used, entailed := s.argue(given, first)
		if !entailed {
			continue
		}
		implied := []bias.Candidate{first}
		for _, c := range goals[i+1:] {
			if s.entails(used, c) {
				implied = append(implied, c)
			}
		}
		return s.implication(used, implied)
	}
	return nil
}

func (s *Space) implication(given premises, goals []bias.Candidate) events.Implied {
	e := events.Implied{Constraints: s.Texts(goals), By: s.Texts(given.candidates)}
	for _, known := range given.known {
		e.By = append(e.By, s.Problem().Format(known))
	}
	return e
}

// Texts writes candidates as lines of a constraint file.
func (s *Space) Texts(candidates []bias.Candidate) []string {
	texts := make([]string, len(candidates))
	for i, c := range candidates {
		texts[i] = s.Bias.Text(c)
	}
	return texts
}
