// Package coverage measures how much of a network the answers have tested, whatever its language.
// The closing check asks until the measures are full, and the audit counts them again from the log.
package coverage

import (
	"context"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"sync"

	"elicit/internal/constraint/solve"
	"elicit/model"
)

// maxRefutations bounds the searches that Measure makes for pairs that no solution has.
const maxRefutations = 50_000

// A Report says what the answers have shown of a network.
type Report struct {
	// Pairs counts the pairs of values, of two variables, that the network is not shown to rule out.
	// PairsShown of them are in a yes.
	Pairs      int `json:"pairs"`
	PairsShown int `json:"pairs_shown"`
	// Sampled says that the pairs are those of a sample of the values, since they are many.
	Sampled bool `json:"sampled,omitempty"`
	// Breaches counts the ways to break a learned constraint that are listed for testing.
	// BreachesShown of them had a no that nothing else accounts for.
	Breaches      int `json:"breaches"`
	BreachesShown int `json:"breaches_shown"`
}

// Full reports whether every pair and every breach has been shown.
func (r Report) Full() bool { return r.PairsShown == r.Pairs && r.BreachesShown == r.Breaches }

// Answers are the assignments that an oracle accepted, and those that it rejected.
type Answers struct {
	Yeses, Noes []model.Assignment
	// Examples are the yeses that were given, and not asked.
	Examples []model.Assignment
}

// alone returns, by the text of each constraint of a network, its values in the wide noes that break no other.
func (a Answers) alone(problem *model.Problem, network []model.Constraint) map[string][]model.Assignment {
	ways := map[string][]model.Assignment{}
	for _, no := range a.Noes {
		if len(no) <= MaxWidth && len(no) < len(problem.Variables) {
			continue
		}
		rejects := func(c model.Constraint) bool { return c.Rejects(no) }
		if i := slices.IndexFunc(network, rejects); i >= 0 && !slices.ContainsFunc(network[i+1:], rejects) {
			text := problem.Format(network[i])
			ways[text] = append(ways[text], no.On(network[i].Scope))
		}
	}
	return ways
}

// Measure counts what the answers show of a network, and of the breaches of some of its learned constraints.
func Measure(problem *model.Problem, network, learned []model.Constraint, answers Answers) (r Report) {
	var counting sync.WaitGroup
	counting.Go(func() { r.countPairs(problem, network, answers) })
	r.countBreaches(problem, network, learned, answers)
	counting.Wait()
	return r
}

func (r *Report) countPairs(problem *model.Problem, network []model.Constraint, answers Answers) {
	pairs := NewPairs(problem)
	for _, yes := range answers.Yeses {
		r.PairsShown += pairs.Show(yes)
	}
	for _, c := range network {
		pairs.Forbid(c, nil)
	}
	// One pair that a solution has leaves the cover unfinished, and then its exact size matters little.
	solver, rng := solve.New(problem, network), rand.New(rand.NewPCG(0, 0))
	for range maxRefutations {
		if pairs.Open() == 0 {
			break
		}
		if _, outcome, err := pairs.Extend(context.Background(), solver, rng); outcome != solve.None || err != nil {
			break
		}
	}
	r.Pairs, r.Sampled = r.PairsShown+pairs.Open(), pairs.sampled
}

func (r *Report) countBreaches(problem *model.Problem, network, learned []model.Constraint, answers Answers) {
	breaches, rejected := NewBreaches(problem, learned), setOf(answers.Noes)
	for _, ways := range answers.alone(problem, network) {
		for _, way := range ways {
			rejected.Add(way)
		}
	}
	for _, c := range learned {
		for _, way := range breaches.Of(c) {
			if r.Breaches++; rejected.Has(way) {
				r.BreachesShown++
			}
		}
	}
}

// Split separates the learned constraints that are certain from those that rest on the language being wide enough.
// One is certain if it is trusted, or if each of its listed breaches had a no on its own variables.
func Split(problem *model.Problem, learned []model.Constraint, noes []model.Assignment, trusted func(i int) bool) (certain, provisional []model.Constraint) {
	rejected, scopes := setOf(noes), Set{}
	for _, no := range noes {
		scopes.Add(blank(no.Vars()))
	}
	// The breaches that another constraint rejects are not listed, so each round goes without those that fell in the last.
	standing := make([]int, len(learned))
	for i := range standing {
		standing[i] = i
	}
	for certain = learned; ; {
		breaches := NewBreaches(problem, certain)
		standing = slices.DeleteFunc(standing, func(i int) bool {
			if trusted(i) {
				return false
			}
			var ways []model.Assignment
			if scopes.Has(blank(learned[i].Scope)) { // Listing them takes far longer.
				ways = breaches.Of(learned[i])
			}
			doubtful := len(ways) == 0 || slices.ContainsFunc(ways, func(way model.Assignment) bool { return !rejected.Has(way) })
			if doubtful {
				provisional = append(provisional, learned[i])
			}
			return doubtful
		})
		if len(standing) == len(certain) {
			return certain, provisional
		}
		certain = nil
		for _, i := range standing {
			certain = append(certain, learned[i])
		}
	}
}

// blank stands for some variables, whatever their values.
func blank(vars []model.Var) model.Assignment {
	a := make(model.Assignment, len(vars))
	for i, v := range vars {
		a[i].Var = v
	}
	a.Sort()
	return a
}

// A Set holds assignments.
type Set map[string]bool

func setOf(assignments []model.Assignment) Set {
	s := Set{}
	for _, a := range assignments {
		s.Add(a)
	}
	return s
}

// Add puts an assignment in the set.
func (s Set) Add(a model.Assignment) { s[Key(a)] = true }

// Has reports whether this very assignment is in the set.
func (s Set) Has(a model.Assignment) bool { return s[Key(a)] }

// Key is the same for equal assignments only.
func Key(a model.Assignment) string {
	var text []byte
	for _, b := range a {
		text = binary.AppendVarint(binary.AppendVarint(text, int64(b.Var)), int64(b.Value))
	}
	return string(text)
}
