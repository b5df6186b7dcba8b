package closing

import (
	"context"
	"slices"

	"elicit/events"
	"elicit/internal/constraint/coverage"
	"elicit/internal/constraint/solve"
	"elicit/model"
)

// maxContexts is how many complete assignments may break one constraint, beyond one for each of its ways.
const maxContexts = 5

// A trial is how far one constraint has been tested.
type trial struct {
	index   int // In Learned.
	started bool
	ways    []model.Assignment // Those still to be tried on the constraint's own variables, or else all.

	// contexts counts the complete assignments that have broken it alone, and wanted is how many should.
	contexts, wanted int
	// seen holds the values of those assignments.
	seen map[model.Binding]bool
}

// breaches breaks each constraint alone: one way of each in turn, or if thorough, every way of one before the next.
func (d *Design) breaches(thorough bool) part {
	listed, queue := coverage.NewBreaches(d.problem, d.Learned), make([]*trial, len(d.Learned))
	for i := range queue {
		queue[i] = &trial{index: i}
	}
	return func(ctx context.Context) (Probe, bool, error) {
		for tries := 0; len(queue) > 0 && tries < triesPerCall; tries++ {
			t := queue[0]
			if !t.started {
				d.start(t, listed.Of(d.Learned[t.index]), thorough)
			}
			a, err := d.breach(ctx, t)
			if a == nil && err == nil {
				queue = queue[1:]
				continue
			}
			if !thorough {
				queue = append(queue[1:], t)
			}
			return Probe{Values: a, Step: events.ExceptionProbe}, true, err
		}
		return Probe{}, len(queue) > 0, nil
	}
}

// start finds what the log lacks about a constraint. Where only an earlier run has tried its ways, one is tried
// in a context, which puts the same to the present oracle without repeating a question.
func (d *Design) start(t *trial, ways []model.Assignment, thorough bool) {
	d.Rand.Shuffle(len(ways), func(i, j int) { ways[i], ways[j] = ways[j], ways[i] })
	t.started, t.ways, t.seen = true, ways, map[model.Binding]bool{}
	if !d.CompleteOnly {
		if untried := slices.DeleteFunc(slices.Clone(ways), d.asked.Has); len(untried) > 0 || thorough || d.Since <= 1 {
			t.ways = untried
			return
		}
	}
	c := d.Learned[t.index]
	if t.wanted = 1; d.CompleteOnly {
		t.wanted = len(ways) + maxContexts
	}
	for _, q := range d.Space.Questions() {
		if q.Verdict == events.No && q.ID() >= d.Since && c.Rejects(q.Values) {
			if _, alone := coverage.BrokenAlone(d.Learned, q.Values); alone {
				t.see(q.Values)
			}
		}
	}
}

func (t *trial) see(a model.Assignment) {
	t.contexts++
	for _, b := range a {
		t.seen[b] = true
	}
}

// breach returns the next assignment that breaks a trial's constraint alone, or nil.
func (d *Design) breach(ctx context.Context, t *trial) (model.Assignment, error) {
	if t.wanted > 0 {
		return d.inContext(ctx, t)
	}
	for ; len(t.ways) > 0; t.ways = t.ways[1:] {
		if !d.asked.Has(t.ways[0]) {
			return t.ways[0], nil
		}
	}
	return nil, nil
}

// inContext completes a way to break a constraint with values that it has not yet been seen with. A complete no
// may have had another cause, and the constraint then stands for a longer rule, which some other value satisfies.
func (d *Design) inContext(ctx context.Context, t *trial) (model.Assignment, error) {
	if t.contexts >= t.wanted {
		return nil, nil
	}
	others := solve.New(d.problem, slices.Concat(d.problem.Known, d.Learned[:t.index], d.Learned[t.index+1:]))
	for len(t.ways) > 0 {
		at := t.contexts % len(t.ways)
		unseen := d.hint(func(v model.Var, domain *model.Domain) model.Value {
			start := d.Rand.IntN(domain.Len())
			for i := range min(domain.Len(), t.contexts+1) {
				if value := domain.At((start + i) % domain.Len()); !t.seen[model.Binding{Var: v, Value: value}] {
					return value
				}
			}
			return domain.At(start)
		})
		a, outcome, err := others.Find(ctx, solve.Options{Fixed: t.ways[at], Hint: unseen, Seed: d.Rand.Uint64(), Budget: solve.Quick})
		if err != nil {
			return nil, err
		}
		if outcome == solve.Found && !d.asked.Has(a) {
			t.see(a)
			return a, nil
		}
		t.ways = slices.Delete(t.ways, at, at+1)
	}
	return nil, nil
}
