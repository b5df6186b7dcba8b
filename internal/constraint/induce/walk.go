package induce

import (
	"context"
	"math/rand/v2"
	"slices"

	"elicit/internal/constraint/solve"
	"elicit/model"
)

const (
	baseMoves = 100 // The length of a walk, besides three moves for each variable.
	rareMove  = 30  // Walks are stuck if fewer than one move in so many is allowed.
)

// A walk rearranges solutions at random, within the rules found so far. Each move is as likely as its reverse,
// so if no rule is missing, where it ends is as good a solution as any.
type walk struct {
	*sample
	rng     *rand.Rand
	network []model.Constraint
	rules   []*model.Expr // The network, over variables.
	touches [][]int       // By Var: the rules that mention it.
	checked []int         // By rule: the last move that it was checked on.
	moves   int
	even    bool // New values are drawn evenly, and not as often as the solutions use them.
	values  []model.Value
	undo    []model.Binding
	// ends is where the walks end under the present rules, and leaps is the same with the solver's solutions among them.
	ends, leaps [][]model.Value
	stuck       bool
}

func newWalk(s *sample) *walk {
	w := &walk{sample: s, rng: rand.New(rand.NewPCG(1, uint64(len(s.box)))), touches: make([][]int, len(s.box))}
	w.keep(s.problem.Known)
	return w
}

func (w *walk) keep(constraints []model.Constraint) {
	w.ends, w.leaps = nil, nil
	for _, c := range constraints {
		for _, v := range c.Scope {
			w.touches[v] = append(w.touches[v], len(w.rules))
		}
		w.network, w.rules, w.checked = append(w.network, c), append(w.rules, c.Expr()), append(w.checked, 0)
	}
}

// others returns solutions of the rules so far. Those of the solver reach further than a walk, but are biased,
// so they serve only for a simple exact rule, which no bias would mimic, or where the walks are stuck.
func (w *walk) others(ctx context.Context, exact bool) [][]model.Value {
	if w.ends == nil {
		w.run()
	}
	if !exact && !w.stuck || w.network == nil {
		return w.ends
	}
	if w.leaps == nil {
		w.leap(ctx)
	}
	return w.leaps
}

// run walks from each solution in turn. Every other walk draws its values evenly.
func (w *walk) run() {
	tried, made := 0, 0
	for n := range walks {
		w.values, w.even = slices.Clone(w.solutions[n%len(w.solutions)]), n%2 == 0
		for range baseMoves + 3*len(w.values) {
			w.moves++
			w.undo = w.undo[:0]
			w.move(w.problem.Arrays[w.rng.IntN(len(w.problem.Arrays))])
			changed := bit(len(w.undo) > 0 && w.values[w.undo[0].Var] != w.undo[0].Value)
			if tried += changed; w.allowed() {
				made += changed
				continue
			}
			for _, b := range slices.Backward(w.undo) {
				w.values[b.Var] = b.Value
			}
		}
		w.ends = append(w.ends, w.values)
	}
	w.stuck = made*rareMove < tried
}

// leap replaces half the ends by solutions that the solver finds from random values, for as long as it finds them quickly.
func (w *walk) leap(ctx context.Context) {
	w.leaps = slices.Clone(w.ends)
	solver, hint := solve.New(w.problem, w.problem.Pairwise(w.network)), make(model.Assignment, len(w.box))
	for n := range walks / 2 {
		for v, variable := range w.problem.Variables {
			hint[v] = model.Binding{Var: model.Var(v), Value: variable.Domain.At(w.rng.IntN(variable.Domain.Len()))}
		}
		found, outcome, _ := solver.Find(ctx, solve.Options{Hint: hint, Seed: w.rng.Uint64(), Budget: solve.Quick}) // After an error, none is found.
		if outcome != solve.Found {
			return
		}
		w.leaps[n] = valuesOf(found)
	}
}

func (w *walk) allowed() bool {
	for _, b := range w.undo {
		for _, id := range w.touches[b.Var] {
			if w.checked[id] != w.moves {
				w.checked[id] = w.moves
				if holds, _ := w.rules[id].Eval(w.values); holds != 1 {
					return false
				}
			}
		}
	}
	return true
}

func (w *walk) set(v model.Var, value model.Value) {
	if w.values[v] != value {
		w.undo, w.values[v] = append(w.undo, model.Binding{Var: v, Value: w.values[v]}), value
	}
}

func (w *walk) swap(u, v model.Var) {
	x, y := w.values[u], w.values[v]
	w.set(u, y)
	w.set(v, x)
}

func (w *walk) cell(a *model.Array) model.Var { return a.First + model.Var(w.rng.IntN(a.Len())) }

// move changes one cell, swaps two, swaps the corners of a rectangle, or rearranges whole slices.
func (w *walk) move(a *model.Array) {
	u, v, d := w.cell(a), w.cell(a), w.rng.IntN(len(a.Shape))
	i, j := w.problem.Variables[u].Index[d], w.problem.Variables[v].Index[d]
	exchange := func(index int) int { return index + (j-i)*(bit(index == i)-bit(index == j)) }
	reverse := func(index int) int { return index + (i+j-2*index)*bit(index >= min(i, j) && index <= max(i, j)) }
	switch w.rng.IntN(12) {
	case 0, 1, 2, 3:
		if domain := w.problem.Variables[u].Domain; w.even {
			w.set(u, domain.At(w.rng.IntN(domain.Len())))
		} else {
			w.set(u, w.solutions[w.rng.IntN(len(w.solutions))][v])
		}
	case 4, 5:
		w.swap(u, v)
	case 6, 7:
		w.swap(u, w.moved(u, d, j))
	case 8:
		w.swap(u, w.moved(u, d, j))
		w.swap(v, w.moved(v, d, i))
	case 9:
		w.rearrange(a, d, exchange)
	case 10:
		w.rearrange(a, d, reverse)
	default: // On every axis of that size at once, which keeps the diagonal; or mirrored on each next one, which keeps the other.
		mirrored := w.rng.IntN(2) == 0
		for other, size := range a.Shape {
			if size == a.Shape[d] {
				if w.rearrange(a, other, exchange); mirrored {
					i, j = size-1-i, size-1-j
				}
			}
		}
	}
}

// moved returns the cell that has another index on one dimension.
func (w *walk) moved(v model.Var, d, index int) model.Var {
	cell, stride := &w.problem.Variables[v], 1
	for _, size := range cell.Array.Shape[d+1:] {
		stride *= size
	}
	return v + model.Var((index-cell.Index[d])*stride)
}

// rearrange swaps slices along a dimension, in every array of that shape, by a mapping that is its own inverse.
func (w *walk) rearrange(like *model.Array, d int, to func(int) int) {
	together := w.rng.IntN(2) == 0
	for _, a := range w.problem.Arrays {
		for v := a.First; v < a.First+model.Var(a.Len()) && (a == like || together && slices.Equal(a.Shape, like.Shape)); v++ {
			if i := w.problem.Variables[v].Index[d]; to(i) > i {
				w.swap(v, w.moved(v, d, to(i)))
			}
		}
	}
}
