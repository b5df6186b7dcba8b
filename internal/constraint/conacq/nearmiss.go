package conacq

import (
	"context"
	"slices"

	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/solve"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

const (
	// A near miss is the best of a few that are worth asking, out of a bounded number of tries.
	nearMissesCompared = 12
	nearMissTries      = 200
	// baseChance is the chance that a candidate holds when no answer points to it.
	baseChance = 0.05
)

func (l *learner) anySolution() model.Assignment {
	return l.solutions[l.Rand.IntN(len(l.solutions))]
}

// suspicion is the chance that a candidate holds, going by the narrowest no that it is a suspect of.
type suspicion map[bias.Candidate]float64

func (l *learner) suspicion() suspicion {
	s := suspicion{}
	for _, clause := range l.Space.Pending() {
		suspects := bias.Candidates(slices.Values(clause.Suspects))
		for _, c := range suspects {
			s[c] = max(s[c], 1/float64(len(suspects)))
		}
	}
	return s
}

// worth estimates the candidates that a question settles: a yes refutes all that it breaks,
// and a no counts for more the fewer those are.
func (s suspicion) worth(broken []bias.Candidate) float64 {
	yes := 1.0
	for _, c := range broken {
		yes *= 1 - max(s[c], baseChance)
	}
	n := float64(len(broken))
	return yes*n + (1-yes)/n
}

func (l *learner) broken(a model.Assignment) []bias.Candidate {
	return bias.Candidates(l.Space.Bias.Violations(a, l.Space.OpenSet()))
}

// nearMiss changes known solutions as little as it takes to break an open candidate and no learned constraint.
func (l *learner) nearMiss(ctx context.Context) (best model.Assignment, err error) {
	doubt, flying, most := l.suspicion(), l.Space.InFlight(), 0.0
	for try, compared := 0, 0; try < min(nearMissTries, 4*len(l.open)) && compared < nearMissesCompared; try++ {
		target := l.Space.Bias.Constraint(l.open[l.Rand.IntN(len(l.open))])
		a, outcome, err := l.solver.Find(ctx, solve.Options{
			Hint: l.anySolution(), BreakOneOf: []model.Constraint{target}, Seed: l.Rand.Uint64(), Budget: solve.Quick / 20,
		})
		if err != nil {
			return nil, err
		}
		tested := func(q *versionspace.Question) bool { return target.Rejects(q.Values) }
		if outcome != solve.Found || !l.worthAsking(a) || slices.ContainsFunc(flying, tested) {
			continue
		}
		compared++
		if worth := doubt.worth(l.broken(a)); worth > most {
			best, most = a, worth
		}
	}
	return best, nil
}
