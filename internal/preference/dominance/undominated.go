package dominance

import (
	"context"
	"slices"

	"elicit/internal/constraint/solve"
	"elicit/model"
)

// An Ending is why a list of outcomes ends where it does.
type Ending string

// The endings.
const (
	Complete    Ending = "complete"
	Enough      Ending = "enough"
	OutOfBudget Ending = "out-of-budget"
)

// Undominated lists feasible outcomes with the fixed values that no other such outcome dominates: all of them,
// or the first most. The flips that show dominance may pass through any outcomes, feasible or not.
func (n *Net) Undominated(ctx context.Context, c *Constraints, fixed model.Outcome, most, budget int) ([]Choice, Ending, error) {
	w := walk{prover: n.newProver(ctx, budget), Constraints: c, given: fixed, most: most, at: slices.Clone(fixed), ending: Complete}
	for a, value := range fixed {
		if value == model.Unset {
			continue
		}
		if c.judge(a, value) == model.Never {
			return nil, Complete, nil
		}
		c.choose(a, value)
		defer c.release(a)
	}
	if w.feasible() {
		w.descend(0)
	}
	if w.err == nil {
		w.err = ctx.Err()
	}
	return w.found, w.ending, w.err
}

// A walk assigns attributes parents first and values best first, as in Boutilier et al.'s Search-CP.
// No outcome can then dominate an earlier one, so each is final as soon as it is found.
type walk struct {
	*prover
	*Constraints
	given, at model.Outcome
	most      int

	found  []Choice
	ending Ending
	err    error
}

func (w *walk) descend(depth int) {
	if depth == len(w.order) {
		w.consider()
		return
	}
	a := w.order[depth]
	if w.given[a] != model.Unset {
		w.descend(depth + 1)
		return
	}
	for _, value := range w.completed(a, w.at) {
		if w.ending != Complete {
			return
		}
		if w.judge(a, value) == model.Never {
			continue
		}
		w.at[a] = value
		w.choose(a, value)
		if !w.improvable(depth) && w.feasible() {
			w.descend(depth + 1)
		}
		w.release(a)
	}
}

// improvable reports whether an assigned attribute has a better value that no constraint can object to.
// Every feasible outcome below is then one flip away from a better feasible one.
func (w *walk) improvable(depth int) bool {
	w.budget -= depth
	for _, a := range slices.Backward(w.order[:depth+1]) {
		if w.given[a] != model.Unset {
			continue
		}
		for _, value := range w.Preference(a, w.at).Above(w.at[a]) {
			if w.judge(a, value) == model.Always {
				return true
			}
		}
	}
	return false
}

func (w *walk) feasible() bool {
	if w.spent() {
		w.ending = OutOfBudget
		return false
	}
	if w.witnessed() {
		return true
	}
	w.budget -= w.solveCost
	outcome, err := w.extend(w.ctx)
	if outcome == solve.Unknown {
		w.ending, w.err = OutOfBudget, err
	}
	return outcome == solve.Found
}

// consider keeps the current outcome unless one already found dominates it. The latest are
// the most alike, and so the quickest to prove better; any easy proof saves the hard searches.
func (w *walk) consider() {
	var hard []model.Outcome
	for _, earlier := range slices.Backward(w.found) {
		switch _, found := w.newClimb(w.Net, w.order, w.at, earlier.Outcome).run(turn); found {
		case proved:
			return
		case open:
			hard = append(hard, earlier.Outcome)
		}
	}
	for _, earlier := range hard {
		switch _, found := w.prove(w.at, earlier); found {
		case proved:
			return
		case open:
			w.ending = OutOfBudget
			return
		}
	}
	if w.found = append(w.found, w.choice(w.at, w.given)); len(w.found) == w.most {
		w.ending = Enough
	}
}
