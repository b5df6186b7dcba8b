package solve

import (
	"context"
	"math/rand/v2"
	"slices"

	"elicit/internal/constraint/solve/relax"
	"elicit/model"
)

// firstReach is how many variables the first neighbourhood frees.
const firstReach = 10

// keptShares are how much of the latest solution the roundings keep, in turn. Those that keep most are the quickest.
var keptShares = []float64{0, 0, 0.7, 0.85, 0.5, 0.85, 0.7, 0.85}

// A worker looks for cheaper solutions with a solver of its own.
type worker struct {
	*race
	solver *Solver
	random *rand.Rand
	spent  Budget

	search    *relax.Search
	rounds    int
	reach     float64 // How many variables a neighbourhood frees.
	stride    int     // How far below the best a proof aims.
	proofWork Budget
}

// run gives the next turn to the method that is furthest behind its share of the work.
// One worker of a race tries to prove the best, and one makes the relaxation that all use.
func (w *worker) run(ctx context.Context, relaxes, proves bool) error {
	type method struct {
		turn         func(context.Context) error
		share, spent Budget
	}
	methods := []*method{{turn: w.round, share: 4}, {turn: w.searchNeighbourhood, share: 1}}
	if proves {
		methods = append(methods, &method{turn: w.prove, share: 1})
	}
	for w.spent < w.Budget && ctx.Err() == nil {
		if relaxes && w.spent > min(Quick, w.Budget/20) { // The other methods settle an easy problem sooner.
			relaxes = false
			if err := w.relax(ctx); err != nil {
				return err
			}
		}
		next, before := slices.MinFunc(methods, func(a, b *method) int { return int(a.spent/a.share - b.spent/b.share) }), w.spent
		if err := next.turn(ctx); err != nil {
			return err
		}
		next.spent += w.spent - before
	}
	return nil
}

// relax makes the relaxation, and solves it for a bound.
func (w *worker) relax(ctx context.Context) error {
	a, err := w.solver.begin(ctx, Options{Fixed: w.Fixed, Budget: w.Budget})
	if err != nil {
		return err
	}
	m := a.relaxation(w.Objective, Ample)
	if w.spent += a.spent; m == nil {
		return nil
	}
	w.relaxed.Store(m)
	err = w.round(ctx) // The bound takes longer than a first good solution.
	least, _ := w.search.Bound()
	w.raise(least)
	return err
}

func (w *worker) find(ctx context.Context, o Options) (Outcome, error) {
	o.Seed = w.random.Uint64()
	solution, outcome, err := w.solver.Find(ctx, o)
	if w.spent += w.solver.spent + Budget(20*(len(w.scopes)+len(w.solver.parts))); outcome == Found {
		w.offer(solution)
	}
	return outcome, err
}

// round rounds the relaxation, and takes the nearest solution, which is mostly the rounding itself.
func (w *worker) round(ctx context.Context) error {
	m := w.relaxed.Load()
	if m == nil {
		return w.searchNeighbourhood(ctx)
	}
	if w.search == nil {
		w.search = m.NewSearch(w.random, func(work int) bool {
			w.spent += Budget(work)
			return w.spent < w.Budget && ctx.Err() == nil
		})
	}
	_, latest := w.state()
	values, _ := w.solver.positions(latest)
	w.search.Round(values, keptShares[w.rounds%len(keptShares)])
	w.rounds++
	_, err := w.find(ctx, Options{Fixed: w.Fixed, Hint: w.solver.assignment(values), Nearest: true, Budget: 5 * Quick})
	return err
}

// prove searches the whole problem for a cheaper solution. Its aim gets bolder while it succeeds.
func (w *worker) prove(ctx context.Context) error {
	best, latest := w.state()
	aim := max(best.Cost-w.stride, best.Least)
	outcome, err := w.find(ctx, Options{Fixed: w.Fixed, Hint: latest, Budget: w.proofWork, ceiling: &ceiling{w.Objective, aim}})
	switch outcome {
	case Found:
		w.stride = 2 * min(w.stride, model.MaxIntermediate)
	case None:
		w.raise(aim + 1)
		w.stride = max(w.stride/4, 1)
	case Unknown:
		w.stride, w.proofWork = 1, w.proofWork+w.proofWork/4
	}
	return err
}

// searchNeighbourhood frees some related variables, and searches them for a solution that is cheaper, or every other time
// as cheap (Shaw 1998). It frees more if that was refuted, and fewer if it was not decided.
func (w *worker) searchNeighbourhood(ctx context.Context) error {
	best, latest := w.state()
	free := w.neighbourhood()
	fixed := slices.DeleteFunc(slices.Clone(latest), func(b model.Binding) bool {
		_, given := w.Fixed.Value(b.Var)
		return free[b.Var] && !given
	})
	o := Options{Fixed: fixed, Prefer: Order(w.random.IntN(orders)), Budget: Quick / 4, ceiling: &ceiling{w.Objective, best.Cost - w.random.IntN(2)}}
	outcome, err := w.find(ctx, o)
	switch outcome {
	case None:
		w.reach = min(w.reach*1.1, float64(len(latest)))
	case Unknown:
		w.reach = max(w.reach/1.2, 2)
	}
	return err
}

// neighbourhood takes in the scopes around a random variable, and now and then jumps to another.
func (w *worker) neighbourhood() []bool {
	free := make([]bool, len(w.scopes))
	var members []model.Var
	for len(members) < min(int(w.reach), len(free)) {
		scope := []model.Var{model.Var(w.random.IntN(len(free)))}
		if len(members) > 0 && w.random.IntN(10) > 0 {
			if near := w.scopes[members[w.random.IntN(len(members))]]; len(near) > 0 {
				scope = near[w.random.IntN(len(near))]
			}
		}
		for i, start := 0, w.random.IntN(len(scope)); i < min(len(scope), 1+int(w.reach)/4); i++ {
			if x := scope[(start+i)%len(scope)]; !free[x] {
				free[x], members = true, append(members, x)
			}
		}
	}
	return free
}
