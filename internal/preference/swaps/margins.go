package swaps

import (
	"math"
	"slices"

	"elicit/events"
)

// Limits on the parent sets that an interview rules out.
const (
	MaxSets     = 200_000
	MaxContexts = 1024
	// With no bound given, every set of FirstHorizon parents is ruled out, and of one more than
	// an attribute proves to need, up to LastHorizon.
	FirstHorizon = 2
	LastHorizon  = 4
)

// The answers must be so much likelier under the net than under a rival. Some set among hundreds
// will happen to explain a few slips, so the odds against fewer parents must be higher.
const (
	RuleOdds   = 2e3
	ParentOdds = 2e6
)

// Reach is the most parents that an attribute can be asked about within the limits.
func (in *Interview) Reach(attribute int) int {
	var sizes []int
	for other := range events.Others(len(in.Attributes), attribute).All {
		sizes = append(sizes, len(in.Attributes[other].Values))
	}
	slices.SortFunc(sizes, func(a, b int) int { return b - a })
	contexts, exactly, sets := 1, 1, 1
	for k, size := range sizes {
		contexts, exactly = contexts*size, exactly*(len(sizes)-k)/(k+1)
		if sets += exactly; contexts > MaxContexts || sets > MaxSets {
			return k
		}
	}
	return len(sizes)
}

// Margin is how many more answers must be for a rule than against it, to give it these odds.
func Margin(odds, noise float64) int {
	return max(1, int(math.Ceil(math.Log(odds)/math.Log((1-noise)/noise))))
}

// Plausible is the most of so many answers that noise would get wrong.
func Plausible(noise float64, answers int) int {
	if noise == 0 {
		return 0
	}
	mean := noise * float64(answers)
	return int(mean + 4*math.Sqrt(mean*(1-noise)) + 3)
}
