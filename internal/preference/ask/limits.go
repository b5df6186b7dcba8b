package ask

import (
	"elicit/events"
	"elicit/internal/fault"
	"elicit/internal/preference/swaps"
)

// MaxValues bounds the values of an attribute. Past it the questions would run to the tens of thousands.
const MaxValues = 32

// spareAnswers is how many answers each attribute gets at least, beyond those that state its table.
const spareAnswers = 8

// Validate refuses a problem or settings past the limits.
func Validate(start events.Started) error {
	interview, err := swaps.NewInterview(start)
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
		if most := interview.Reach(attribute); settings.MaxParents != nil && min(*settings.MaxParents, len(attributes)-1) > most {
			return fault.Inputf("ruling out every %d parents of %q would take too many questions", *settings.MaxParents, a.Name).
				WithHint("give --max-parents %d or less", most)
		}
	}
	return nil
}
