package utility

import (
	"errors"
	"fmt"
	"slices"

	"elicit/events"
	"elicit/internal/preference/swaps"
)

// Tolerance is how much log-posterior stored weights may fall short of the most probable ones by. Rounding differs between machines.
const Tolerance = 0.01

// Bounds on the standard deviation of the prior. Choices without noise would drive it up for ever.
const (
	LeastScale = 1.0
	MostScale  = 50.0
)

// LeastNats is what every term of a finished model adds to its log-posterior, at least.
const LeastNats = 2

// An Estimate is a design's weights, and how far they may be off.
type Estimate struct {
	*Design
	Weights    []float64
	Covariance []float64
}

// Estimate takes a fit's weights as they are, with no covariance.
func (s *Space) Estimate(fit events.Fit) (Estimate, error) {
	design, err := s.Design(fit.Terms...)
	if err == nil && (len(fit.Weights) != design.Size || !(fit.Scale >= LeastScale && fit.Scale <= MostScale)) {
		err = errors.New("the fit does not have a weight for each feature, and a scale within bounds")
	}
	return Estimate{Design: design, Weights: fit.Weights}, err
}

// Verify checks that a fit has the most probable weights for the choices, given its terms and its scale.
func (s *Space) Verify(fit events.Fit, choices []swaps.Choice) (Estimate, error) {
	e, err := s.Estimate(fit)
	if err != nil {
		return e, err
	}
	step := e.Observer(s.data)(choices).Step(Prior(e.Size, fit.Scale), fit.Weights)
	if !(step.Gain <= Tolerance) {
		return Estimate{}, fmt.Errorf("other strengths fit the table better, by %.3g nats", step.Gain)
	}
	e.Covariance, err = Inverse(step.Precision)
	return e, err
}

// Unearned returns the place of a term without which the choices are explained within so many nats as well, or -1.
// The covariance clears most terms at once (Wald's test). It understates those that decide every choice, so the rest are fitted again.
func (e Estimate) Unearned(choices []swaps.Choice, scale, nats float64) int {
	const pinned = 1e9
	return slices.IndexFunc(e.blocks[len(e.factors):], func(b block) bool {
		own, covariance := e.Weights[b.start:][:b.size()], []float64(nil)
		prior, start := Prior(e.Size, scale), slices.Clone(e.Weights)
		for i := b.start; i < b.start+b.size(); i++ {
			covariance = append(covariance, e.Covariance[i*e.Size+b.start:][:b.size()]...)
			prior.Precision[i*e.Size+i], start[i] = pinned, 0
		}
		if precision, err := Inverse(covariance); err == nil && square(precision, own)/2 >= nats {
			return false
		}
		observations := e.Observer(e.data)(choices)
		_, without := observations.Mode(prior, start, Tolerance)
		return observations.logPosterior(Prior(e.Size, scale), e.Weights)-without.LogPosterior < nats
	})
}
