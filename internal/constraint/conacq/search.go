package conacq

import (
	"cmp"
	"context"
	"slices"

	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/solve"
	"elicit/model"
)

// mostShrunk is how many broken candidates shrink tries to mend, at a search each.
const mostShrunk = 64

// unsettled searches the whole version space for a question.
func (l *learner) unsettled(ctx context.Context) (model.Assignment, solve.Outcome, error) {
	a, outcome, err := l.Space.Unsettled(ctx, l.awaited())
	if outcome != solve.Found {
		return nil, outcome, err
	}
	a, err = l.shrink(ctx, a, l.suspicion())
	return a, outcome, err
}

// shrink mends what an assignment breaks, the most suspect first, for as long as something stays broken.
// The result is still unsettled, and a no to it settles all the more.
func (l *learner) shrink(ctx context.Context, a model.Assignment, doubt suspicion) (model.Assignment, error) {
	order := l.broken(a)
	l.Rand.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	slices.SortStableFunc(order, func(x, y bias.Candidate) int { return cmp.Compare(doubt[y], doubt[x]) })

	network := l.Space.Network()
	for _, mend := range order[:min(len(order), mostShrunk)] {
		mended := l.Space.Bias.Constraint(mend)
		if !mended.Rejects(a) {
			continue
		}
		kept, rest := append(slices.Clip(network), mended), []model.Constraint(nil)
		for _, c := range l.open {
			if constraint := l.Space.Bias.Constraint(c); !constraint.Rejects(a) {
				kept = append(kept, constraint)
			} else if c != mend {
				rest = append(rest, constraint)
			}
		}
		if len(rest) == 0 {
			break
		}
		options := solve.Options{Hint: a, BreakOneOf: rest, Seed: l.Rand.Uint64(), Budget: solve.Quick / 4}
		closer, outcome, err := solve.Find(ctx, l.Space.Problem(), kept, options)
		if err != nil {
			return nil, err
		}
		if outcome == solve.Found {
			a = closer
		}
	}
	return a, nil
}
