package acyclic

import (
	"math/rand/v2"
	"slices"
	"testing"

	"elicit/events"
)

func randomScores(n int, random *rand.Rand) []map[events.ParentSet]int64 {
	scores := make([]map[events.ParentSet]int64, n)
	for attribute := range scores {
		scores[attribute] = map[events.ParentSet]int64{0: 0}
		for range random.IntN(8) {
			scores[attribute][events.ParentSet(random.Uint64()&random.Uint64())&events.Others(n, attribute)] = random.Int64N(50)
		}
	}
	return scores
}

// bestTotal tries every order of the attributes.
func bestTotal(scores []map[events.ParentSet]int64, placed events.ParentSet) (best int64) {
	for attribute := range scores {
		if placed.Has(attribute) {
			continue
		}
		var own int64
		for set, score := range scores[attribute] {
			if set.Within(placed) {
				own = max(own, score)
			}
		}
		best = max(best, own+bestTotal(scores, placed|events.SetOf(attribute)))
	}
	return best
}

func TestSelectIsAcyclicAndBestWhenItSaysSo(t *testing.T) {
	const runs = 300
	for name, c := range map[string]struct {
		effort         Effort
		keep, mostLost int
	}{
		"exact":   {Effort{Exactly: 6}, 100, 0},
		"local":   {Effort{Restarts: 10}, 100, 3},
		"trimmed": {Effort{Exactly: 6}, 2, runs / 2},
	} {
		random, lost, inexact := rand.New(rand.NewPCG(1, 1)), 0, 0
		for range runs {
			scores := randomScores(2+random.IntN(5), random)
			var lists []events.Shortlist
			for _, s := range scores {
				list := Shortlist(s)
				if last := len(list.Sets) - 1; last > c.keep {
					list = events.Shortlist{Sets: slices.Delete(list.Sets, c.keep, last), Scores: slices.Delete(list.Scores, c.keep, last), Trimmed: true}
				}
				lists = append(lists, list)
			}
			parents, order, exact := Select(lists, c.effort)
			var total int64
			for place, attribute := range order {
				if total += scores[attribute][parents[attribute]]; !parents[attribute].Within(events.SetOf(order[:place]...)) {
					t.Fatalf("%s: %b do not follow the order %v", name, parents, order)
				}
			}
			if best := bestTotal(scores, 0); len(order) != len(scores) || exact && total != best {
				t.Fatalf("%s: %v gave %d in the order %v, and the best is %d", name, scores, total, order, best)
			} else if total != best {
				lost++
			}
			if !exact {
				inexact++
			}
		}
		if lost > c.mostLost || (inexact == 0) != (c.mostLost == 0) {
			t.Errorf("%s: %d runs were not exact, and %d missed the best", name, inexact, lost)
		}
	}
}
