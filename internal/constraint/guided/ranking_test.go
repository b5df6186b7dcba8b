package guided

import (
	"math/rand/v2"
	"slices"
	"testing"

	"elicit/internal/constraint/bias"
)

func TestRankingFindsTheFirstHighestScore(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for size := 1; size <= 20; size++ {
		r, scores := newRanking(size), make([]float32, size)
		for range 100 {
			s := rng.IntN(size)
			scores[s] = float32(rng.IntN(3))
			r.set(bias.Scope(s), scores[s])
			top := slices.Max(scores)
			if best, found := r.best(); found != (top > 0) || found && int(best) != slices.Index(scores, top) {
				t.Fatalf("best of %v is %d, found %v", scores, best, found)
			}
		}
	}
}
