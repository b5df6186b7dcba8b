// Package box decides formulas over a few variables exactly. It halves their domains until interval
// arithmetic settles every clause, so its work follows the constraints' boundaries, not the domains' size.
package box

import (
	"math"
	"math/rand/v2"
	"slices"

	"elicit/model"
)

// A Literal says that a constraint is satisfied, or that it is broken.
type Literal struct {
	Constraint model.Constraint
	Broken     bool
}

// A Formula is a conjunction of clauses over Vars, less some assignments.
type Formula struct {
	Vars    []model.Var // Sorted. Require adds those of its clause.
	Clauses [][]Literal
	// Except lists assignments, of some of Vars, that a solution must not contain.
	Except []model.Assignment
	// Done, once closed, ends a search with neither a proof nor a solution.
	Done <-chan struct{}
}

// Require adds a clause: one of the literals must be true.
func (f *Formula) Require(clause ...Literal) {
	f.Clauses = append(f.Clauses, clause)
	for _, literal := range clause {
		for _, v := range literal.Constraint.Scope {
			if at, found := slices.BinarySearch(f.Vars, v); !found {
				f.Vars = slices.Insert(slices.Clip(f.Vars), at, v)
			}
		}
	}
}

// Satisfy requires every one of the constraints to hold.
func (f *Formula) Satisfy(constraints ...model.Constraint) {
	for _, c := range constraints {
		f.Require(Literal{Constraint: c})
	}
}

// Break requires the constraint not to hold.
func (f *Formula) Break(c model.Constraint) { f.Require(Literal{Constraint: c, Broken: true}) }

// Refute reports whether the formula is shown to have no solution within a number of boxes,
// and which of its clauses that took.
func (f *Formula) Refute(p *model.Problem, boxes int) (used []bool, refuted bool) {
	s := f.start(p, nil, boxes)
	return s.used, !s.descend(0)
}

func (f *Formula) start(p *model.Problem, rng *rand.Rand, boxes int) *search {
	s := &search{formula: f, rng: rng, boxes: boxes, sides: make([]side, len(f.Vars))}
	for i, v := range f.Vars {
		domain := p.Variables[v].Domain
		s.sides[i] = side{domain, model.Interval{Lo: domain.Min(), Hi: domain.Max()}, domain.Len()}
	}
	s.undecided = make([]int, len(f.Clauses)+len(f.Except), 8*(len(f.Clauses)+len(f.Except)))
	s.used = make([]bool, len(s.undecided))
	for i := range s.undecided {
		s.undecided[i] = i
	}
	return s
}

// Solve returns a solution, or false if there is none. With a random source the solution varies.
func (f *Formula) Solve(p *model.Problem, rng *rand.Rand) (model.Assignment, bool) {
	s := f.start(p, rng, math.MaxInt)
	if !s.descend(0) || s.boxes < 0 {
		return nil, false
	}
	solution := make(model.Assignment, len(f.Vars))
	for i, side := range s.sides {
		at, _ := side.domain.Index(side.values.Lo)
		if rng != nil {
			at += rng.IntN(side.size)
		}
		solution[i] = model.Binding{Var: f.Vars[i], Value: side.domain.At(at)}
	}
	return solution, true
}

// A side is one variable's extent in the current box.
type side struct {
	domain *model.Domain
	values model.Interval
	size   int
}

type search struct {
	formula *Formula
	rng     *rand.Rand
	sides   []side
	boxes   int // How many more may be tried. The search then gives up, as if it had found a solution.
	// undecided is a stack of lists, one for each level of the search. Exceptions follow clauses in the numbering.
	undecided []int
	used      []bool // Which conditions have ruled a box out.
	args      []model.Interval
	// widest is the longest side that an undecided clause depends on.
	widest *side

	tried   int     // Boxes so far.
	splits  []split // Nil until elimination is first tried.
	systems int     // How many more the current try may branch into.
}

const (
	// Elimination starts after so many boxes, and is tried on those with a side at least so long.
	plainBoxes, longSide = 500, 8
	// One try branches into at most maxSystems, each of which takes as long as some boxes.
	maxSystems, boxesASystem = 5000, 20
)

// descend narrows the box to one in which every point is a solution. The conditions still
// undecided start at from.
func (s *search) descend(from int) bool {
	end := len(s.undecided)
	defer func() { s.undecided = s.undecided[:end] }()
	s.widest = nil
	for _, condition := range s.undecided[from:end] {
		before := s.widest
		switch s.truth(condition) {
		case model.Never:
			s.used[condition] = true
			return false
		case model.Sometimes:
			s.undecided = append(s.undecided, condition)
		case model.Always:
			s.widest = before
		}
	}
	if s.boxes--; len(s.undecided) == end || s.boxes < 0 {
		return true
	}
	if s.tried++; s.tried%1024 == 0 {
		select {
		case <-s.formula.Done:
			s.boxes = -1
		default:
		}
	}
	if s.tried > plainBoxes && s.widest.size >= longSide && len(s.sides) <= maxLinearVars && s.excludes() {
		return false
	}
	split, whole := s.widest, *s.widest
	halves := halve(whole.domain, whole.values)
	if s.rng != nil && s.rng.IntN(whole.size) >= size(whole.domain, halves[0]) {
		halves[0], halves[1] = halves[1], halves[0]
	}
	for _, half := range halves {
		split.values, split.size = half, size(whole.domain, half)
		if s.descend(end) {
			return true
		}
	}
	*split = whole
	return false
}

func (s *search) truth(condition int) model.Truth {
	if condition >= len(s.formula.Clauses) {
		return s.avoids(s.formula.Except[condition-len(s.formula.Clauses)])
	}
	truth := model.Never
	for _, literal := range s.formula.Clauses[condition] {
		before := s.widest
		s.args = s.args[:0]
		for _, v := range literal.Constraint.Scope {
			s.args = append(s.args, s.side(v).values)
		}
		holds := literal.Constraint.Relation.Over(s.args)
		if holds == model.Sometimes {
			truth = model.Sometimes
			continue
		}
		if (holds == model.Never) == literal.Broken {
			return model.Always
		}
		s.widest = before
	}
	return truth
}

func (s *search) avoids(a model.Assignment) model.Truth {
	truth := model.Never
	for _, b := range a {
		values := s.side(b.Var).values
		if b.Value < values.Lo || b.Value > values.Hi {
			return model.Always
		}
		if values.Lo != values.Hi {
			truth = model.Sometimes
		}
	}
	return truth
}

// side returns a variable's side, and makes it a candidate for the next split.
func (s *search) side(v model.Var) *side {
	found := &s.sides[slices.Index(s.formula.Vars, v)]
	if s.widest == nil || found.size > s.widest.size {
		s.widest = found
	}
	return found
}

// halve cuts a side, whose ends are two values of the domain, into a lower and an upper half.
func halve(d *model.Domain, side model.Interval) [2]model.Interval {
	first, _ := d.Index(side.Lo)
	middle := first + (size(d, side)-1)/2
	return [2]model.Interval{{Lo: side.Lo, Hi: d.At(middle)}, {Lo: d.At(middle + 1), Hi: side.Hi}}
}

// size counts the domain's values on a side.
func size(d *model.Domain, side model.Interval) int {
	if d.Contiguous() {
		return side.Hi - side.Lo + 1
	}
	first, _ := d.Index(side.Lo)
	last, _ := d.Index(side.Hi)
	return last - first + 1
}
