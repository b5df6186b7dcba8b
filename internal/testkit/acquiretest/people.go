package acquiretest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sort"

	"elicit/events"
	"elicit/internal/constraint/measures"
	"elicit/internal/constraint/solve"
	"elicit/model"
)

// Foresight answers from a hidden network as a person does: it also rejects a count or a sum that is already lost.
func Foresight(problem *model.Problem, target []model.Constraint) Oracle {
	script := Target(problem, target)
	var sums []model.Constraint
	for _, c := range target {
		if adds(c.Relation.Expr()) {
			sums = append(sums, c)
		}
	}
	return func(q events.Question) events.Answered {
		a, _ := problem.Assignment(q.Values)
		lost := func(c model.Constraint) bool {
			box := make([]model.Interval, len(c.Scope))
			for slot, v := range c.Scope {
				box[slot] = model.Interval{Lo: problem.Variables[v].Domain.Min(), Hi: problem.Variables[v].Domain.Max()}
				if value, assigned := a.Value(v); assigned {
					box[slot] = model.Interval{Lo: value, Hi: value}
				}
			}
			return c.Relation.Over(box) == model.Never
		}
		if q.Form == events.Assignment && slices.ContainsFunc(sums, lost) {
			return events.Answered{Verdict: events.No}
		}
		return script(q)
	}
}

func adds(e *model.Expr) bool {
	return e.Op == model.OpCount || e.Op == model.OpSum || slices.ContainsFunc(e.Args, adds)
}

// Person is Foresight, who also answers questions about limits in the session's log: with the loosest limit that any
// of the rows has, and the other rows exempt. They know the limits that the target states and, if they reason,
// also those that one of its constraints implies on the same cells.
func (s *Session) Person(problem *model.Problem, target []model.Constraint, reasons bool) (Oracle, error) {
	catalogue, err := measures.Of(problem, true)
	if err != nil {
		return nil, err
	}
	p := &person{
		reasons: reasons, catalogue: catalogue, problem: problem, proofs: map[proofKey]bool{},
		target: map[model.Var][]model.Constraint{}, limits: map[*measures.Measure]int{},
	}
	for _, c := range target {
		p.target[slices.Min(c.Scope)] = append(p.target[slices.Min(c.Scope)], c)
	}
	others := Foresight(problem, target)
	return func(q events.Question) events.Answered {
		if q.Limit == nil {
			return others(q)
		}
		asked := s.Ledger.Entry(cmp.Or(s.Ledger.Entry(q.ID).Repeats, q.ID)).Asked
		if asked.Step != events.OtherRelations {
			return p.answer(asked)
		}
		for _, text := range asked.Denies {
			if answer := others(events.Question{Form: events.Rule, Constraints: []string{text}}); answer.Verdict == events.Yes {
				return answer
			}
		}
		return events.Answered{Verdict: events.No}
	}, nil
}

type person struct {
	reasons   bool
	catalogue *measures.Catalogue
	problem   *model.Problem
	proofs    map[proofKey]bool
	target    map[model.Var][]model.Constraint // By their least variable.
	limits    map[*measures.Measure]int
}

func (p *person) answer(asked events.Asked) events.Answered {
	var loosest *measures.Bound
	amendment := &events.Amendment{}
	for i, text := range asked.Denies {
		b, _ := p.catalogue.Parse(text)
		switch own := (measures.Bound{Measure: b.Measure, Level: p.limit(b.Measure)}); {
		case own.Level <= b.Level && (loosest == nil || own.Level > loosest.Level):
			loosest = &own
		case own.Level > b.Level && i < len(asked.Limit.Rows):
			amendment.Exempt = append(amendment.Exempt, asked.Limit.Rows[i])
		}
	}
	if loosest == nil {
		return events.Answered{Verdict: events.No}
	}
	if asked.Limit.Number != nil {
		amendment.Number = new(loosest.Number())
	}
	return events.Answered{Verdict: events.Yes, Amendment: amendment}
}

// limit is the level of the tightest bound that the person knows of on a measure, or else its Top.
func (p *person) limit(m *measures.Measure) int {
	if _, known := p.limits[m]; !known {
		levels := m.Top - m.Floor
		level := m.Floor + sort.Search(levels, func(i int) bool { return p.holds(measures.Bound{Measure: m, Level: m.Floor + i}, false) })
		// Only a shortest run has constraints on different numbers of cells, of which the longer may merely follow.
		for m.Kind == measures.ShortestRun && !p.reasons && !p.holds(measures.Bound{Measure: m, Level: level}, true) {
			level++
		}
		if p.limits[m] = m.Top; p.reasons || p.holds(measures.Bound{Measure: m, Level: level}, true) {
			p.limits[m] = level
		}
	}
	return p.limits[m]
}

// holds reports whether each of a bound's constraints follows from one of the target's on its cells, or is just the same.
func (p *person) holds(b measures.Bound, same bool) bool {
	return !slices.ContainsFunc(b.Constraints(), func(goal model.Constraint) bool {
		return !slices.ContainsFunc(goal.Scope, func(v model.Var) bool {
			return slices.ContainsFunc(p.target[v], func(c model.Constraint) bool {
				fits := model.Within(c.Scope, goal.Scope) && (len(c.Scope) == len(goal.Scope) || !same && !b.Kind.Adds())
				return fits && p.implies(c, goal) && (!same || p.implies(goal, c))
			})
		})
	})
}

// A proofKey is the same for the same two constraints on any row or day.
type proofKey struct {
	premise, goal *model.Relation
	slots         string
}

func (p *person) implies(premise, goal model.Constraint) bool {
	key := proofKey{premise: premise.Relation, goal: goal.Relation}
	for _, v := range premise.Scope {
		key.slots += fmt.Sprint(slices.Index(goal.Scope, v), " ")
	}
	if _, known := p.proofs[key]; !known {
		p.proofs[key], _ = solve.Implies(context.Background(), p.problem, []model.Constraint{premise}, goal, solve.Ample)
	}
	return p.proofs[key]
}
