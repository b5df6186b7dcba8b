package utility

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"elicit/events"
	"elicit/internal/preference/swaps"
)

// An option is an outcome's features, and what the weights that are held fixed add to its utility.
type option struct {
	features sparse
	fixed    float64
}

// An Observation is a choice, with its options' features. The preferred option is first.
type Observation struct {
	swaps.Choice
	options []option
}

// Observations are independent, but for their weights.
type Observations []Observation

// An Observer states a table's choices in features. One goroutine uses it at a time.
type Observer func([]swaps.Choice) Observations

// newObserver describes each stored outcome once, since a rated row is in many choices, and a choice in many folds.
func newObserver(describe func(at int32) option) Observer {
	described := map[int32]option{}
	return func(choices []swaps.Choice) Observations {
		observations := make(Observations, len(choices))
		for i, choice := range choices {
			observations[i] = Observation{choice, make([]option, len(choice.Options))}
			for j, at := range choice.Options {
				o, known := described[at]
				if !known {
					o = describe(at)
					described[at] = o
				}
				observations[i].options[j] = o
			}
		}
		return observations
	}
}

// utilities returns each option's. It reuses the buffer.
func (o Observation) utilities(buffer, weights []float64) []float64 {
	buffer = buffer[:0]
	for _, option := range o.options {
		buffer = append(buffer, option.fixed+option.features.dot(weights))
	}
	return buffer
}

// chances returns the probability of each option, and the logarithm of the preferred one's. It reuses the buffer.
func (o Observation) chances(buffer, weights []float64) (chances []float64, logChance float64) {
	const least = -600 // No chance rounds to 0.
	chances = o.utilities(buffer, weights)
	preferred, highest, total := chances[0], floats.Max(chances), 0.0
	for option, utility := range chances {
		chances[option] = math.Exp(max(utility-highest, least))
		total += chances[option]
	}
	floats.Scale(1/total, chances)
	return chances, preferred - highest - math.Log(total)
}

// LogLikelihood is that of the weights.
func (os Observations) LogLikelihood(weights []float64) (sum float64) {
	var chances []float64
	for _, o := range os {
		var logChance float64
		chances, logChance = o.chances(chances, weights)
		sum += float64(o.Weight) * logChance
	}
	return sum
}

// expand returns the log-likelihood, and adds its gradient and the upper triangle of its curvature: the negated Hessian.
// That is the covariance of the features under the chances, which Welford's method builds up beside their mean.
func (os Observations) expand(weights, gradient, curvature []float64) (logLikelihood float64) {
	n := len(weights)
	mean, away := make([]float64, n), make([]float64, n)
	var chances []float64
	for _, o := range os {
		var logChance float64
		chances, logChance = o.chances(chances, weights)
		weight, counted := float64(o.Weight), chances[0]
		clear(mean)
		o.options[0].features.addTo(mean, 1)
		for i, option := range o.options[1:] {
			share := chances[i+1] / (counted + chances[i+1])
			floats.ScaleTo(away, -1, mean)
			option.features.addTo(away, 1)
			for row, x := range away {
				if x != 0 {
					floats.AddScaled(curvature[row*n+row:][:n-row], weight*counted*share*x, away[row:])
				}
			}
			floats.AddScaled(mean, share, away)
			counted += chances[i+1]
		}
		o.options[0].features.addTo(gradient, weight)
		floats.AddScaled(gradient, -weight, mean)
		logLikelihood += weight * logChance
	}
	return logLikelihood
}

// Judge counts the choices whose preferred option the weights put first. A tie is unknown. Lead is over chance, and Weight its variance.
// Chance is how many a guess would get right.
func (os Observations) Judge(weights func(person int32) []float64) (accuracy events.Accuracy, chance float64) {
	const rounding = 1e-9
	var utilities []float64
	for _, o := range os {
		utilities = o.utilities(utilities, weights(o.Person))
		guess, weight := 1/float64(len(utilities)), float64(o.Weight)
		switch lead := utilities[0] - slices.Max(utilities[1:]); {
		case lead > rounding:
			accuracy.Right, accuracy.Lead = accuracy.Right+1, accuracy.Lead+weight
		case lead < -rounding:
			accuracy.Wrong++
		default:
			accuracy.Unknown++
		}
		accuracy.Lead, accuracy.Weight, chance = accuracy.Lead-weight*guess, accuracy.Weight+weight*guess*(1-guess), chance+guess
	}
	return accuracy, chance
}
