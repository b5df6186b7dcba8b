package search

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"elicit/events"
	"elicit/internal/preference/swaps"
	"elicit/model"
)

func randomData(random *rand.Rand) *swaps.Data {
	attributes := make(model.Attributes, 3+random.IntN(4))
	for i := range attributes {
		attributes[i] = model.Attribute{Name: strconv.Itoa(i), Values: make([]string, 2+random.IntN(3))}
	}
	return swaps.FromPairs(attributes, func(yield func(swaps.Pair) bool) {
		for range 150 {
			better := make(model.Outcome, len(attributes))
			for i, a := range attributes {
				better[i] = random.IntN(len(a.Values))
			}
			worse := slices.Clone(better)
			worse[0] = random.IntN(len(attributes[0].Values))
			yield(swaps.Pair{Better: better, Worse: worse})
		}
	})
}

func TestEveryWayOfCountingGivesTheSameScores(t *testing.T) {
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 0))
		data := randomData(random)
		others := events.Others(len(data.Attributes), 0)
		among, upTo := slices.Collect(others.All), 1+random.IntN(others.Len())
		scoresBy := func(count func(*family)) map[events.ParentSet]int64 {
			f := newFamily(data, 0, 0, seed%2 == 0)
			f.floor = math.MinInt64
			count(f)
			return f.scores
		}
		want := scoresBy(func(f *family) {
			for set := others; set != 0; set = (set - 1) & others {
				if set.Len() <= upTo {
					f.try(set)
				}
			}
		})
		if got := scoresBy(func(f *family) { f.tryEach(0, among, upTo) }); !maps.Equal(got, want) {
			t.Fatalf("seed %d, set by set: got %v, want %v", seed, got, want)
		}
		for _, limit := range []int{1, 8, 16, 1 << 20} {
			if got := scoresBy(func(f *family) { f.sweep(f.blocks(among, limit), upTo) }); !maps.Equal(got, want) {
				t.Fatalf("seed %d, blocks of %d: got %v, want %v", seed, limit, got, want)
			}
		}
	}
}
