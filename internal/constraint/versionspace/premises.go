package versionspace

import (
	"slices"

	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/box"
	"elicit/model"
)

// wideProofBoxes bounds the search for a proof that reaches beyond a candidate's scope.
// Such proofs only save questions, so one that is not quick is not worth having.
const wideProofBoxes = 100_000

// premises are facts to argue from.
type premises struct {
	known      []model.Constraint // Outside the language.
	candidates []bias.Candidate
	clauses    []*Clause
}

func (p premises) empty() bool { return len(p.candidates)+len(p.known)+len(p.clauses) == 0 }

// heldWithin returns the constraints held on a scope and inside it.
func (s *Space) heldWithin(scope bias.Scope) premises {
	return premises{candidates: s.membersWithin(scope, s.held), known: s.known.outsideWithin(s.Bias.Vars(scope))}
}

func (s *Space) membersWithin(scope bias.Scope, set *bias.Set) []bias.Candidate {
	var found []bias.Candidate
	for inner := range s.Bias.Within(s.Bias.Vars(scope)) {
		for i := range set.At(inner).Members() {
			found = append(found, bias.Candidate{Scope: inner, Index: i})
		}
	}
	return found
}

// clausesWithin returns the pending clauses whose suspects all lie inside a scope.
func (s *Space) clausesWithin(scope bias.Scope) []*Clause {
	vars := s.Bias.Vars(scope)
	var found []*Clause
	for _, clause := range s.pending {
		if !slices.ContainsFunc(clause.Suspects, func(t bias.Term) bool { return !model.Within(s.Bias.Vars(t.Scope), vars) }) {
			found = append(found, clause)
		}
	}
	return found
}

// entails reports whether nothing can break the goal and respect the premises.
func (s *Space) entails(given premises, goal bias.Candidate) bool {
	entailed, decided := s.entailsByCells(given, goal)
	if !decided {
		_, entailed = s.refute(given, goal)
	}
	return entailed
}

// refute searches for a way to break the goal. If there is none, it returns the premises that it used.
func (s *Space) refute(given premises, goal bias.Candidate) (used premises, refuted bool) {
	var marks []bool
	if f := s.formula(given, goal); len(f.Vars) > len(s.Bias.Vars(goal.Scope)) {
		marks, refuted = f.Refute(s.Problem(), wideProofBoxes)
	} else {
		marks, refuted = s.memo.Refute(f, s.Problem())
	}
	marks = marks[1:]
	used.known, marks = marked(given.known, marks)
	used.candidates, marks = marked(given.candidates, marks)
	used.clauses, _ = marked(given.clauses, marks)
	return used, refuted
}

func marked[T any](items []T, marks []bool) (kept []T, rest []bool) {
	for i, item := range items {
		if marks[i] {
			kept = append(kept, item)
		}
	}
	return kept, marks[len(items):]
}

// entailsByCells decides the usual case, in which everything is on one scope, with a few ANDs.
func (s *Space) entailsByCells(given premises, goal bias.Candidate) (entailed, decided bool) {
	var respected bias.Mask
	if len(given.known) > 0 {
		return false, false
	}
	for _, c := range given.candidates {
		if c.Scope != goal.Scope {
			return false, false
		}
		respected = respected.Or(bias.Bit(c.Index))
	}
	for _, clause := range given.clauses {
		if len(clause.Suspects) > 1 || clause.Suspects[0].Scope != goal.Scope {
			return false, false
		}
	}
	table := s.Bias.Table(goal.Scope)
	for _, cell := range table.Cells {
		if cell.Violated.Has(goal.Index) && !cell.Violated.Meets(respected) &&
			!slices.ContainsFunc(given.clauses, func(c *Clause) bool { return c.Suspects[0].Mask.Within(cell.Violated) }) {
			return false, true
		}
	}
	return true, table.Exact()
}

// formula states that the goal is broken, then that each premise is respected, in the order of their fields.
func (s *Space) formula(given premises, goal bias.Candidate) *box.Formula {
	f := box.Breaking(s.Bias.Constraint(goal), given.known...)
	f.Done = s.Done
	for _, c := range given.candidates {
		f.Satisfy(s.Bias.Constraint(c))
	}
	for _, clause := range given.clauses {
		var spared []box.Literal
		for _, t := range clause.Suspects {
			if t.Scope == goal.Scope {
				// The goal is broken, and a search would walk its whole boundary to see that.
				t.Mask = t.Mask.Without(bias.Bit(goal.Index))
			}
			for i := range t.Mask.Members() {
				spared = append(spared, box.Literal{Constraint: s.Bias.Constraint(bias.Candidate{Scope: t.Scope, Index: i})})
			}
		}
		f.Require(spared...)
	}
	return f
}

// argue reports whether the premises entail a goal, and returns few of them that do.
func (s *Space) argue(given premises, goal bias.Candidate) (premises, bool) {
	for _, clause := range given.clauses {
		if clause.only(goal) {
			return premises{clauses: []*Clause{clause}}, true
		}
	}
	entailed, decided := s.entailsByCells(given, goal)
	if !decided {
		return s.refute(given, goal)
	}
	if entailed {
		given = premises{candidates: slices.Clone(given.candidates), clauses: slices.Clone(given.clauses)}
		enough := func() bool { return s.entails(given, goal) }
		prune(&given.clauses, enough)
		// What was itself deduced goes before what it was deduced from.
		slices.SortStableFunc(given.candidates, func(a, b bias.Candidate) int { return s.proofs[b].order - s.proofs[a].order })
		prune(&given.candidates, enough)
	}
	return given, entailed
}

// prune removes each item in turn, and puts it back unless enough remains.
func prune[T any](items *[]T, enough func() bool) {
	for i := 0; i < len(*items); {
		item := (*items)[i]
		if *items = slices.Delete(*items, i, i+1); !enough() {
			*items = slices.Insert(*items, i, item)
			i++
		}
	}
}
