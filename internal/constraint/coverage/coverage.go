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
	// Unvaried counts the variables that have several values, and the same one in every yes.
	Unvaried int `json:"unvaried,omitempty"`
	// NeverAccepted lists the values, as "x = 1", that are barred on the evidence of complete questions, which cannot prove it.
	NeverAccepted []string `json:"never_accepted,omitempty"`
}

// Full reports whether every pair and every breach has been shown.
func (r Report) Full() bool { return r.PairsShown == r.Pairs && r.BreachesShown == r.Breaches }

// Answers are the assignments that an oracle accepted, and those that it rejected.
type Answers struct {
	Yeses, Noes []model.Assignment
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
	r.Unvaried = unvaried(problem, answers.Yeses)
	pairs.Forbid(network)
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
	for _, no := range answers.Noes {
		if len(no) > MaxWidth || len(no) == len(problem.Variables) {
			if c, alone := BrokenAlone(network, no); alone {
				rejected.Add(no.On(c.Scope))
			}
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

func unvaried(problem *model.Problem, yeses []model.Assignment) (count int) {
	for v, variable := range problem.Variables {
		values := map[model.Value]bool{}
		for i := 0; i < len(yeses) && len(values) < 2; i++ {
			if value, assigned := yeses[i].Value(model.Var(v)); assigned {
				values[value] = true
			}
		}
		if len(values) < min(2, variable.Domain.Len()) {
			count++
		}
	}
	return count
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

// BrokenAlone returns the constraint that an assignment breaks, if it breaks just one.
func BrokenAlone(network []model.Constraint, a model.Assignment) (broken model.Constraint, alone bool) {
	for _, c := range network {
		if c.Rejects(a) {
			if alone {
				return broken, false
			}
			broken, alone = c, true
		}
	}
	return broken, alone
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
