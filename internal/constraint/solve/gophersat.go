package solve

import (
	"slices"

	"elicit/internal/constraint/box"
	"elicit/internal/constraint/solve/cdcl"
	"elicit/internal/constraint/solve/sat"
	"elicit/model"
)

const (
	// conflictWork is the least work that gophersat is taken to do for a conflict, and literalWork that of writing a literal.
	conflictWork, literalWork = 4_000, 20
	// sizePerValue is the literals that a ladder needs for a value.
	sizePerValue = 13
)

// byGophersat writes a fresh formula in plain clauses, and hands it to the solver that the paper's algorithms use.
func (a *attempt) byGophersat(work Budget) ([]int, Outcome, error) {
	var list []demand
	for _, c := range slices.Concat(a.parts, pairwise(a.problem, a.options.Assume...)) {
		list = append(list, demand{Constraint: c})
	}
	for _, c := range a.targets {
		list = append(list, demand{c, true})
	}
	if !a.fitsInClauses(list, int(min(work/literalWork, largestFormula))) {
		return nil, Unknown, nil
	}
	values := a.preferredValues()
	e := encoding{compiler: a.compiler, ladders: make([]*ladder, len(values)), first: values}
	for _, b := range a.options.Fixed {
		e.Add(e.ladder(b.Var).is[values[b.Var]])
	}
	var broken []sat.Lit
	for _, d := range list {
		if !d.broken {
			e.forbid(d)
			continue
		}
		broken = append(broken, e.NewLit(d.Rejects(a.assignment(values))))
		e.forbid(d, -broken[len(broken)-1])
	}
	if e.addGroups(a.groups); broken != nil {
		e.Add(broken...)
	}
	perConflict := conflictWork + e.Size()/50
	result, err := sat.Solve(a.ctx, &e.Formula, int64(work)/int64(perConflict))
	a.spend(e.Size()*literalWork + int(result.Conflicts)*perConflict)
	switch result.Status {
	case cdcl.Satisfiable:
		for x, l := range e.ladders {
			if l != nil {
				values[x] = slices.IndexFunc(l.is, result.Model.True)
			}
		}
		return values, Found, nil
	case cdcl.Unsatisfiable:
		a.untraced = true
		return nil, None, nil
	}
	return nil, Unknown, err
}

// fitsInClauses lists what the demands forbid, unless that and their ladders would take more literals than the limit.
func (c *compiler) fitsInClauses(list []demand, limit int) bool {
	size, counted := 0, map[model.Var]bool{}
	for _, d := range list {
		for _, x := range d.Scope {
			if !counted[x] {
				counted[x], size = true, size+sizePerValue*c.domain(x).Len()
			}
		}
		s := c.shape(d)
		if size > limit || !s.list(limit) {
			return false
		}
		size += len(s.listing.boxes) * 3 / 2
	}
	return size <= limit
}

// A listing is boxes that together hold exactly the tuples that break a shape.
type listing struct {
	boxes    []span // A span a slot.
	complete bool
	limit    int // The most steps that have been too few.
}

// list makes the shape's listing, unless that takes more steps than the limit.
func (s *shape) list(limit int) bool {
	l := &s.listing
	if l.complete || limit/2 < l.limit { // Trying again is worth it only with far more steps.
		return l.complete
	}
	for slot, d := range s.domains {
		s.box[slot] = box.Whole(d)
	}
	steps, boxes := limit, []span(nil)
	box.Carve(s.domains, s.box, func() bool {
		always, never := s.judge()
		if never {
			boxes = s.appendBox(boxes)
		}
		steps -= len(s.box)
		return !always && !never && steps >= 0
	})
	if l.limit, l.complete = limit, steps >= 0; l.complete {
		l.boxes = boxes
	}
	return l.complete
}

// appendBox adds the scratch box, joined to the one before it if they differ only in adjoining last sides.
func (s *shape) appendBox(boxes []span) []span {
	start, last := len(boxes), len(s.box)-1
	for slot := range s.box {
		boxes = append(boxes, s.side(slot))
	}
	if start > 0 {
		previous, added := boxes[start-len(s.box):start], boxes[start:]
		if previous[last].hi+1 == added[last].lo && slices.Equal(previous[:last], added[:last]) {
			previous[last].hi = added[last].hi
			return boxes[:start]
		}
	}
	return boxes
}

// A ladder encodes one variable: is[i] says that it takes the value at position i, and upTo[i] that it takes that or a lower one.
type ladder struct{ is, upTo []sat.Lit }

// An encoding writes constraints as clauses on Booleans.
type encoding struct {
	*compiler
	sat.Formula
	ladders []*ladder // Nil for a variable that no clause has needed.
	first   []int     // The values for the solver to try first.
}

func (e *encoding) ladder(x model.Var) *ladder {
	if e.ladders[x] == nil {
		l := &ladder{upTo: []sat.Lit{e.NewLit(e.first[x] == 0)}}
		l.is = []sat.Lit{l.upTo[0]}
		for i := 1; i < e.domain(x).Len(); i++ {
			below, upTo, is := l.upTo[i-1], e.NewLit(i >= e.first[x]), e.NewLit(i == e.first[x])
			e.Add(-below, upTo)
			e.Add(-is, -below)
			e.Add(-is, upTo)
			e.Add(is, below, -upTo)
			l.is, l.upTo = append(l.is, is), append(l.upTo, upTo)
		}
		e.Add(l.upTo[len(l.upTo)-1])
		e.ladders[x] = l
	}
	return e.ladders[x]
}

// forbid adds a clause for each box that a listed demand rules out, unless one of the excuses is true.
func (e *encoding) forbid(d demand, excuses ...sat.Lit) {
	clause := excuses
	s := e.shape(d)
	s.list(largestFormula) // A wide shape is not kept.
	for box := range slices.Chunk(s.listing.boxes, len(d.Scope)) {
		clause = clause[:len(excuses)]
		for slot, side := range box {
			switch l := e.ladder(d.Scope[slot]); {
			case side.lo == side.hi:
				clause = append(clause, -l.is[side.lo])
			case side.lo == 0:
				clause = append(clause, -l.upTo[side.hi])
			default:
				clause = append(clause, l.upTo[side.lo-1], -l.upTo[side.hi])
			}
		}
		e.Add(clause...)
	}
}

// addGroups says of each group with as many values as members that each value is taken.
// It follows from the constraints, but not by any short proof in clauses.
func (e *encoding) addGroups(groups [][]model.Var) {
	for _, members := range groups {
		for i := 0; i < len(members) && e.domain(members[0]).Len() == len(members); i++ {
			takers := make([]sat.Lit, len(members))
			for j, x := range members {
				takers[j] = e.ladder(x).is[i]
			}
			e.Add(takers...)
		}
	}
}
