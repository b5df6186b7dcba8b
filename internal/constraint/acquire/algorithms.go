package acquire

import (
	"slices"

	"elicit/events"
	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/guided"
	"elicit/internal/constraint/measures"
	"elicit/internal/constraint/multiacq"
	"elicit/internal/constraint/strategy"
	"elicit/internal/fault"
	"elicit/model"
)

// Algorithms lists the ways to choose questions, the default first.
var Algorithms = []string{"guided", "multiacq", "macq-co", "quacq"}

var strategies = map[string]strategy.Constructor{
	"guided":   func(env strategy.Env) strategy.Strategy { return guided.New(env) },
	"multiacq": multiacq.MultiAcq,
	"macq-co":  multiacq.MacqCo,
	"quacq":    multiacq.QuAcq,
}

// Validate cheaply refuses a session that could not be learned.
func Validate(start events.Started) error {
	settings := start.Settings
	switch {
	case start.Problem == nil:
		return fault.Inputf("learning constraints needs a problem")
	case !slices.Contains(Algorithms, settings.Algorithm):
		return model.OneOf(fault.Inputf("no algorithm for constraints is called %q", settings.Algorithm), settings.Algorithm, Algorithms)
	case !(settings.Noise >= 0 && settings.Noise < 0.5):
		return fault.Inputf("the noise must be at least 0 and below 0.5, and is %v", settings.Noise).
			WithHint("it is the share of answers that are wrong, such as 0.02")
	case settings.Probes < events.AutoProbes:
		return fault.Inputf("the number of probes cannot be negative")
	}
	problem, err := start.Problem.Compile()
	if err != nil {
		return err
	}
	return CheckProblem(problem)
}

// CheckProblem cheaply refuses a problem that has too many candidates.
func CheckProblem(problem *model.Problem) error {
	if len(problem.Language) == 0 {
		_, err := measures.Of(problem, false)
		return err
	}
	return bias.Check(problem)
}
