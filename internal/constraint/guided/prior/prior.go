// Package prior learns, while the questions are being asked, where constraints tend to be and what they
// tend to say. It has two levels. Links is the chance that a scope carries any constraint; Forms is the
// odds of each candidate, on a scope that does. Neither ever settles anything.
package prior

import (
	"cmp"
	"math"
	"slices"

	"elicit/internal/constraint/guided/shape"
)

// A mixture weighs rival views by how well each has foretold the answers.
type mixture struct {
	weights []float64
	order   []int // By weight, as of the last call of leaders.
}

// leastWeight is the least weight of a rival, relative to the leader. A view that was wrong at first
// can still take over when the questions reach the part of the problem that it explains.
const leastWeight = 1e-9

func newMixture(views []shape.View) mixture {
	c := mixture{}
	for i, v := range views {
		c.weights, c.order = append(c.weights, v.Prior), append(c.order, i)
	}
	return c
}

// rescale keeps the greatest weight at one. Call it after each round of multiplying the weights.
func (c *mixture) rescale() {
	scale := 1 / slices.Max(c.weights)
	for i, w := range c.weights {
		c.weights[i] = max(w*scale, leastWeight)
	}
}

// leaders returns the heaviest views: at most count, and none too light to matter.
func (c *mixture) leaders(count int) []int {
	const negligible = 0.01
	slices.SortStableFunc(c.order, func(a, b int) int { return cmp.Compare(c.weights[b], c.weights[a]) })
	count = min(count, len(c.order))
	for c.weights[c.order[count-1]] < negligible*c.weights[c.order[0]] {
		count--
	}
	return c.order[:count]
}

// certainty is how near to 0 or 1 a chance may come.
const certainty = 1e-7

func clamp(p float64) float64 { return min(max(p, certainty), 1-certainty) }

func logit(p float64) float64 { return math.Log(p / (1 - p)) }

func logistic(x float64) float64 { return clamp(1 / (1 + math.Exp(-x))) }
