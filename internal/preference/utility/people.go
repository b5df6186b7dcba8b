package utility

import (
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"

	"elicit/events"
	"elicit/internal/preference/swaps"
)

// A Panel is each person's choices, in the weights in which people differ. The other weights are the pooled ones.
type Panel struct {
	People []Observations
	// Pooled has the pooled values of the weights in which people differ, and free their places among all.
	Pooled   []float64
	free     []int
	estimate Estimate
}

// Panel sorts a table's choices by person.
func (e Estimate) Panel(choices []swaps.Choice) *Panel {
	p := &Panel{People: make([]Observations, len(e.data.People)), free: e.personal(), estimate: e}
	places, describe := slices.Repeat([]int{None}, e.Size), e.describer(e.data)
	for place, column := range p.free {
		places[column], p.Pooled = place, append(p.Pooled, e.Weights[column])
	}
	for _, o := range newObserver(func(at int32) (own option) {
		all := describe(at).features
		own.features = all[:0]
		for _, f := range all {
			if place := places[f.column]; place == None {
				own.fixed += f.value * e.Weights[f.column]
			} else {
				own.features = append(own.features, entry{place, f.value})
			}
		}
		return own
	})(choices) {
		p.People[o.Person] = append(p.People[o.Person], o)
	}
	return p
}

// Whole returns all the model's weights, given those in which people differ.
func (p *Panel) Whole(own []float64) []float64 {
	weights := slices.Clone(p.estimate.Weights)
	for i, column := range p.free {
		weights[column] = own[i]
	}
	return weights
}

// Estimate is a person's whole model.
func (p *Panel) Estimate(person Posterior) Estimate {
	size := p.estimate.Size
	e := Estimate{p.estimate.Design, p.Whole(person.Mean), make([]float64, size*size)}
	for i, a := range p.free {
		for j, b := range p.free {
			e.Covariance[a*size+b] = person.Covariance[i*len(p.free)+j]
		}
	}
	return e
}

// A Posterior is what a person's choices and the population say of their weights.
type Posterior struct{ Mode, Mean, Covariance []float64 }

// Exactly is so near a mode, in nats, that where the search began makes no difference.
const Exactly = 1e-8

// Posteriors fits some of the people, to within so many nats. It starts from their earlier posteriors, if there are any.
func (p *Panel) Posteriors(people []Observations, population *events.Population, earlier []Posterior, within float64) ([]Posterior, error) {
	if n := len(p.free); population == nil || len(population.Mean) != n || len(population.Covariance) != n*n {
		return nil, errors.New("the population does not have the weights in which people differ")
	}
	precision, err := Inverse(population.Covariance)
	posteriors := make([]Posterior, len(people))
	copy(posteriors, earlier)
	for i := 0; err == nil && i < len(people); i++ {
		posteriors[i], err = people[i].posterior(Normal{population.Mean, precision}, posteriors[i].Mode, within)
	}
	return posteriors, err
}

// damping shortens the step from the mode to the mean, which the third derivatives overstate: taken whole, it makes a population spread without end.
const damping = 0.7

// posterior is Laplace's approximation. A few choices that all agree bound a weight on one side only,
// so the mean lies beyond the mode; the third derivatives say how far.
func (os Observations) posterior(prior Normal, start []float64, within float64) (Posterior, error) {
	mode, step := os.Mode(prior, start, within)
	covariance, err := Inverse(step.Precision)
	if err != nil {
		return Posterior{}, err
	}
	floats.Add(mode, step.Direction)
	n := len(mode)
	skew, mean, away := make([]float64, n), make([]float64, n), make([]float64, n)
	var chances []float64
	for _, o := range os {
		chances, _ = o.chances(chances, mode)
		clear(mean)
		for i, option := range o.options {
			option.features.addTo(mean, chances[i])
		}
		for i, option := range o.options {
			floats.ScaleTo(away, -1, mean)
			option.features.addTo(away, 1)
			floats.AddScaled(skew, -damping*float64(o.Weight)*chances[i]*square(covariance, away)/2, away)
		}
	}
	return Posterior{mode, floats.AddTo(mean, mode, times(covariance, skew)), covariance}, nil
}
