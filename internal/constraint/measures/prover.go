package measures

import (
	"cmp"
	"slices"
)

// mostWork is how many values one search may try, which takes about a tenth of a second.
const mostWork = 1 << 20

// A Prover decides whether bounds imply another, on its slice alone. A proof for one row serves the rows like it.
// The zero value is ready, for one goroutine at a time.
type Prover struct {
	lemmas map[likeBound][][]likeBound
}

// A likeBound stands for a bound on any of some like slices, whose measures come in the same order.
type likeBound struct{ class, offset, level int }

func likeness(b Bound) likeBound {
	return likeBound{b.Class, slices.Index(b.Slice.Measures, b.Measure), b.Level}
}

// A Finding is a proof, a breach or neither.
type Finding struct {
	// Breach has values for the goal's slice.
	Breach Cells
	// Proved says that there is none. The proof needs these bounds, and the choices at these places.
	Proved  bool
	Bounds  []Bound
	Choices []int
}

// Break looks for values of the goal's slice that break it, lose none of the kept bounds, and spare a member of each choice.
// It finds neither a breach nor a proof where that depends on other variables, or on too many counts at once.
func (p *Prover) Break(goal Bound, kept []Bound, choices [][]Bound) Finding {
	if premises, found := p.recall(goal, kept); found {
		return Finding{Proved: true, Bounds: premises}
	}
	f := search(goal, kept, choices, new(mostWork))
	// The fewer the premises, the more rows have them all, and the quicker the audit.
	used := make([][]Bound, len(choices))
	for _, i := range f.Choices {
		used[i] = choices[i]
	}
	for i, work := 0, mostWork/4; i < len(f.Bounds) && len(f.Bounds)+len(f.Choices) > 1 && work > 0; i++ {
		if fewer := slices.Delete(slices.Clone(f.Bounds), i, i+1); search(goal, fewer, used, &work).Proved {
			f.Bounds, i = fewer, i-1
		}
	}
	if f.Proved && len(f.Choices) == 0 && !slices.ContainsFunc(f.Bounds, func(b Bound) bool { return b.Slice != goal.Slice }) {
		p.remember(goal, f.Bounds)
	}
	return f
}

func (p *Prover) remember(goal Bound, premises []Bound) {
	lemma := make([]likeBound, len(premises))
	for i, b := range premises {
		lemma[i] = likeness(b)
	}
	if p.lemmas == nil {
		p.lemmas = map[likeBound][][]likeBound{}
	}
	p.lemmas[likeness(goal)] = append(p.lemmas[likeness(goal)], lemma)
}

// recall returns those of some bounds that imply the goal, as they did on a like slice.
func (p *Prover) recall(goal Bound, kept []Bound) (premises []Bound, found bool) {
	for _, lemma := range p.lemmas[likeness(goal)] {
		premises = nil
		for _, needed := range lemma {
			m := goal.Slice.Measures[needed.offset]
			if i := slices.IndexFunc(kept, func(b Bound) bool { return b.Measure == m && b.Level <= needed.level }); i >= 0 {
				premises = append(premises, kept[i])
			}
		}
		if len(premises) == len(lemma) {
			return premises, true
		}
	}
	return nil, false
}

// An attempt takes in a premise only once a breach has run into it, since each count multiplies a walk's states.
type attempt struct {
	Finding
	goal    Bound
	kept    []Bound
	choices [][]Bound
	work    *int
}

func search(goal Bound, kept []Bound, choices [][]Bound, work *int) Finding {
	a := attempt{goal: goal, kept: slices.Clone(kept), choices: choices, work: work}
	slices.SortStableFunc(a.kept, func(x, y Bound) int { return cmp.Or(extent(x, goal)-extent(y, goal), burden(x, goal)-burden(y, goal)) })
	if slices.ContainsFunc(goal.parts(), func(p part) bool { return !a.refute(p, nil) }) {
		return Finding{Breach: a.Breach}
	}
	a.Proved = true
	return a.Finding
}

// burden orders the premises by how much they would add to a walk for what they may prove: a count is most often
// implied by counts from the same side, and a pattern by patterns.
func burden(b, goal Bound) int {
	switch {
	case b.Kind == Never || b.Kind == Place || b.Kind == Count && b.Level == b.Floor:
		return 0
	case len(b.spans) > 1:
		return 4
	case (len(b.spans) == 1) != (len(goal.spans) == 1):
		return 3
	case len(b.spans) == 1 && b.Lower != goal.Lower:
		return 2
	}
	return 1
}

// extent is for how long a walk carries a bound on another slice: a row's ends with the row, and a column's lasts.
func extent(b, goal Bound) int {
	if b.Slice == goal.Slice {
		return 0
	}
	return int(slices.Max(b.Slice.Vars) - slices.Min(b.Slice.Vars))
}

// refute reports whether it can show that a part of the goal is never broken, beginning with some bounds that are kept.
func (a *attempt) refute(p part, kept []Bound) bool {
	w := newWalk(a.goal.Slice, a.work)
	w.add(a.goal, p, true)
	for _, b := range kept {
		w.keep(b)
	}
	site := slices.Clone(w.cells)
	for w.find() {
		// What the part's own cells run into goes first, since the others may have been chosen badly.
		for _, v := range slices.Concat(a.goal.Steps[p.from:p.to]...) {
			site[v] = w.cells[v]
		}
		lost, choice := a.obstacle(site)
		if lost == nil && choice == nil {
			lost, choice = a.obstacle(w.cells)
		}
		switch isKept := func(b Bound) bool { return slices.Contains(kept, b) }; {
		case !a.goal.Lost(w.cells) || lost != nil && isKept(*lost) || slices.ContainsFunc(choice, isKept):
			return false // The walk could not take in all of it.
		case choice != nil:
			return !slices.ContainsFunc(choice, func(b Bound) bool {
				return (b.Measure != a.goal.Measure || b.Level > a.goal.Level) && !a.refute(p, append(slices.Clip(kept), b))
			})
		case lost == nil:
			a.Breach = w.cells
			return false
		}
		w.keep(*lost)
		kept = append(slices.Clip(kept), *lost)
	}
	return *a.work > 0
}

// obstacle returns a kept bound that some values have lost, or else a choice of which they have lost all. It joins the premises.
func (a *attempt) obstacle(cells Cells) (lost *Bound, choice []Bound) {
	at := slices.IndexFunc(a.kept, func(b Bound) bool { return b.Lost(cells) })
	for i, choice := range a.choices {
		if at >= 0 && extent(a.kept[at], a.goal) == 0 {
			break // Bounds on other slices come after the choices, which are seldom about them.
		}
		if len(choice) > 0 && !slices.ContainsFunc(choice, func(b Bound) bool { return !b.Lost(cells) }) {
			if !slices.Contains(a.Choices, i) {
				a.Choices = append(a.Choices, i)
			}
			return nil, choice
		}
	}
	if at < 0 {
		return nil, nil
	}
	if !slices.Contains(a.Bounds, a.kept[at]) {
		a.Bounds = append(a.Bounds, a.kept[at])
	}
	return &a.kept[at], nil
}
