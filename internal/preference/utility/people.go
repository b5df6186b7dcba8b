package utility

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"

	"elicit/events"
	"elicit/internal/preference/swaps"
)

// A Panel is each person's choices, in the weights in which people differ. The other weights are the pooled ones.
type Panel struct {
	People []Observations
	pooled Estimate
	free   []int
}

// Panel sorts a table's choices by person.
func (e Estimate) Panel(choices []swaps.Choice) *Panel {
	p := &Panel{make([]Observations, len(e.data.People)), e, e.Personal()}
	for _, o := range e.Observe(e.data, choices) {
		p.People[o.Person] = append(p.People[o.Person], o.varying(p.free, e.Weights))
	}
	return p
}

// Pooled returns the pooled values of the weights in which people differ.
func (p *Panel) Pooled() (weights []float64) {
	for _, column := range p.free {
		weights = append(weights, p.pooled.Weights[column])
	}
	return weights
}

// Whole returns all the model's weights, given those in which people differ.
func (p *Panel) Whole(own []float64) []float64 {
	weights := slices.Clone(p.pooled.Weights)
	for i, column := range p.free {
		weights[column] = own[i]
	}
	return weights
}

// Estimate is Whole, with a covariance of the weights in which people differ.
func (p *Panel) Estimate(own, covariance []float64) Estimate {
	size := p.pooled.Size
	e := Estimate{p.pooled.Design, p.Whole(own), make([]float64, size*size)}
	for i, a := range p.free {
		for j, b := range p.free {
			e.Covariance[a*size+b] = covariance[i*len(p.free)+j]
		}
	}
	return e
}

// Prior is what a population says of a person before their own choices do.
func (p *Panel) Prior(population *events.Population) (Normal, error) {
	if n := len(p.free); population == nil || len(population.Mean) != n || len(population.Covariance) != n*n {
		return Normal{}, errors.New("the population does not have the weights in which people differ")
	}
	precision, err := Inverse(population.Covariance)
	return Normal{population.Mean, precision}, err
}

// A Posterior is what a person's choices and the population say of their weights.
type Posterior struct{ Mode, Mean, Covariance []float64 }

// Posterior is Laplace's approximation, from a start near the mode. A few choices that all agree bound a weight on one side only,
// so the mean lies beyond the mode; the third derivatives say how far.
func (os Observations) Posterior(prior Normal, start []float64, within float64) (Posterior, error) {
	mode, step := os.Mode(prior, start, within)
	covariance, err := Inverse(step.Precision)
	if err != nil {
		return Posterior{}, err
	}
	floats.Add(mode, step.Direction)
	n := len(mode)
	skew, centred, spread := make([]float64, n), make([]float64, n), make([]float64, n)
	var chances, rows []float64
	for i := range os {
		o := &os[i]
		chances, _ = o.Chances(chances, mode)
		rows = o.centre(rows, chances)
		clear(centred)
		for option, chance := range chances {
			for j, column := range o.columns {
				centred[column] = rows[option*len(o.columns)+j]
			}
			blas64.Symv(1, symmetric(covariance), vector(centred), 0, vector(spread))
			floats.AddScaled(skew, -damping*float64(o.Weight)*chance*floats.Dot(centred, spread)/2, centred)
		}
	}
	mean := slices.Clone(mode)
	blas64.Symv(1, symmetric(covariance), vector(skew), 1, vector(mean))
	return Posterior{mode, mean, covariance}, nil
}

// damping shortens the step from the mode to the mean, which the third derivatives overstate: taken whole, it makes a population spread without end.
const damping = 0.7

// Exactly is so near a mode, in nats, that where the search began makes no difference.
const Exactly = 1e-8

// Verify checks that a person's weights are those that their choices and the population give, to within rounding.
func (p *Panel) Verify(prior Normal, person int, weights []float64) (Posterior, error) {
	const rounding = 1e-3
	posterior, err := p.People[person].Posterior(prior, nil, Exactly)
	if err == nil && !floats.EqualApprox(posterior.Mean, weights, rounding) {
		err = fmt.Errorf("the strengths of %q are not those that their choices give", p.pooled.data.People[person])
	}
	posterior.Mean = weights
	return posterior, err
}
