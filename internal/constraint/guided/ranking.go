package guided

import (
	"math/bits"

	"elicit/internal/constraint/bias"
)

// A ranking keeps a score for each scope, and finds the best at once. It is a tournament tree.
type ranking struct {
	scores []float32 // The second half holds the scopes' scores; each other entry the better of its two children.
}

func newRanking(scopes int) ranking {
	return ranking{scores: make([]float32, 2<<bits.Len(uint(scopes)))}
}

func (r ranking) score(s bias.Scope) float32 { return r.scores[len(r.scores)/2+int(s)] }

func (r ranking) set(s bias.Scope, score float32) {
	for at := len(r.scores)/2 + int(s); at > 0 && r.scores[at] != score; at /= 2 {
		r.scores[at] = score
		if rival := r.scores[at^1]; rival > score {
			score = rival
		}
	}
}

// best returns the first of the scopes with the highest score, and false if none is above zero.
func (r ranking) best() (bias.Scope, bool) {
	at := 1
	for at < len(r.scores)/2 {
		if at *= 2; r.scores[at] < r.scores[at+1] {
			at++
		}
	}
	return bias.Scope(at - len(r.scores)/2), r.scores[1] > 0
}
