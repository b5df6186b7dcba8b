package ask

import (
	"math"
	"slices"

	"elicit/events"
	"elicit/internal/fault"
	"elicit/internal/preference/swaps"
	"elicit/model"
)

// Limits on learning by asking. Past them the questions would run to the tens of thousands.
const (
	MaxValues   = 32
	MaxSets     = 200_000
	MaxContexts = 1024
)

// With no bound given, it starts by ruling out sets of two parents, and looks one further than an
// attribute proves to need.
const (
	firstHorizon = 2
	lastHorizon  = 4
)

// spareAnswers is how many answers each attribute gets at least, beyond those that state its table.
const spareAnswers = 8

// The answers must be so much likelier under the leader than under a rival. Some set among
// hundreds will happen to explain a few slips, so the odds against fewer parents must be higher.
const (
	ruleOdds   = 2e3
	parentOdds = 2e6
)

// Validate refuses a problem or settings past the limits.
func Validate(start events.Started) error {
	interview, err := swaps.NewInterview(start.Problem)
	if err != nil {
		return err
	}
	attributes, settings := interview.Attributes, start.Settings
	if !(settings.Noise >= 0 && settings.Noise < 0.5) {
		return fault.Inputf("nothing can be learned at a noise of %v", settings.Noise).WithHint("give --noise from 0 to under 0.5")
	}
	for attribute, a := range attributes {
		if len(a.Values) > MaxValues {
			return fault.Inputf("%q has %d values, and asking can rank at most %d", a.Name, len(a.Values), MaxValues).
				WithHint("list the few that are worth comparing")
		}
		if most := reach(attributes, attribute); settings.MaxParents != nil && min(*settings.MaxParents, len(attributes)-1) > most {
			return fault.Inputf("ruling out every %d parents of %q would take too many questions", *settings.MaxParents, a.Name).
				WithHint("give --max-parents %d or less", most)
		}
	}
	return nil
}

// reach is the most parents that an attribute can be asked about within the limits.
func reach(attributes model.Attributes, attribute int) int {
	var sizes []int
	for other := range events.Others(len(attributes), attribute).All {
		sizes = append(sizes, len(attributes[other].Values))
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

// leadFor is how many more answers must be for a rule than against it, to give it these odds.
func leadFor(odds, noise float64) int {
	return max(1, int(math.Ceil(math.Log(odds)/math.Log((1-noise)/noise))))
}

// plausible is the most of so many answers that noise would get wrong.
func plausible(noise float64, answers int) int {
	if noise == 0 {
		return 0
	}
	mean := noise * float64(answers)
	return int(mean + 4*math.Sqrt(mean*(1-noise)) + 3)
}
