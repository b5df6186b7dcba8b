package labernia

import (
	"errors"
	"slices"

	"elicit/events"
	"elicit/internal/fault"
	"elicit/internal/preference/swaps"
	"elicit/model"
)

// Name is the algorithm's name in a session's settings.
const Name = "labernia"

// jobsPerCall is how many ways the candidates of one call are shared out.
const jobsPerCall = 4

// A Learner runs the algorithm on a table, with workers scoring the candidates of searchParent.
type Learner struct{ whole *run }

// New prepares to learn from data that Suits accepts.
func New(data *swaps.Data, settings events.Settings) *Learner {
	return &Learner{newRun(data, settings, 0)}
}

// Suits refuses attributes with more than two values.
func Suits(attributes model.Attributes) error {
	for _, a := range attributes {
		if len(a.Values) > 2 {
			return fault.Inputf("labernia learns two-valued attributes, and %q has %d values", a.Name, len(a.Values)).
				WithHint("use --algorithm search, or make numbers two-valued with --cut")
		}
	}
	return nil
}

// Learn returns the net, or nil while it waits for results. It claims nothing about other nets.
func (l *Learner) Learn(results func(call int, jobs []events.Scoring) []events.Scored) (*model.CPNet, events.Structured) {
	done := l.whole.learn(func(call, attribute int, candidates events.ParentSet) (splits []events.Split) {
		var jobs []events.Scoring
		for share := range slices.Chunk(slices.Collect(candidates.All), (candidates.Len()+jobsPerCall-1)/jobsPerCall) {
			jobs = append(jobs, events.Scoring{Step: events.SearchParent, Attribute: attribute, Among: events.SetOf(share...)})
		}
		for _, result := range results(call, jobs) {
			splits = append(splits, result.Splits...)
		}
		return splits
	})
	if !done {
		return nil, events.Structured{}
	}
	return l.whole.net(), events.Structured{}
}

// Without returns the net learned without a fold.
func (l *Learner) Without(fold int) *model.CPNet { return Alone(l.whole.data, l.whole.settings, fold) }

// Alone runs the algorithm with no workers, on the table less a fold, or for fold 0 on all of it.
func Alone(data *swaps.Data, settings events.Settings, fold int) *model.CPNet {
	r := newRun(data, settings, fold)
	r.learn(func(_, attribute int, candidates events.ParentSet) []events.Split {
		return split(r.data, attribute, candidates, swaps.Without(fold))
	})
	return r.net()
}

// Score does a worker's part: it counts how each candidate splits the attribute's swaps.
func Score(data *swaps.Data, job events.Scoring) []events.Split {
	return split(data, job.Attribute, job.Among, swaps.Whole)
}

func split(data *swaps.Data, attribute int, among events.ParentSet, part swaps.Part) []events.Split {
	candidates := slices.Collect(among.All)
	splits := make([]events.Split, len(candidates))
	for _, s := range data.Swaps(attribute, part) {
		outcome := data.Outcome(s.At)
		for i, candidate := range candidates {
			splits[i][outcome[candidate]][0] += s.Wins
			splits[i][outcome[candidate]][1] += s.Losses
		}
	}
	return splits
}

// Check refuses a result that cannot be a job's.
func Check(job events.Scoring, splits []events.Split) error {
	negative := func(s events.Split) bool { return min(s[0][0], s[0][1], s[1][0], s[1][1]) < 0 }
	if len(splits) != job.Among.Len() || slices.ContainsFunc(splits, negative) {
		return errors.New("it does not have counts for each candidate")
	}
	return nil
}
