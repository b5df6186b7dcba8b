package conjoint

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"elicit/events"
	"elicit/internal/preference/utility"
)

const (
	// Held-out accuracy stops changing after about twenty rounds.
	rounds = 30
	// A person's own weights are larger than the pooled ones, and people differ most of all in how firmly they choose.
	// Starting from there saves dozens of rounds.
	firstSize, firstFirmness = 1.5, 0.3
	// nearMode is near enough to a person's mode, in nats, for one more step to arrive.
	nearMode = 0.2
	// The population is fitted to an even sample of so many people, divided by the number of weights, and of no fewer than the least.
	sampleBudget, leastSample = 12_000, 400
)

// fitPopulation finds how people's weights are distributed, by expectation-maximisation.
func fitPopulation(panel *utility.Panel) (_ *events.Population, err error) {
	n := len(panel.Pooled)
	mean, covariance := floats.ScaleTo(make([]float64, n), firstSize, panel.Pooled), mat.NewDense(n, n, utility.Prior(n, 1).Precision)
	covariance.RankOne(covariance, firstFirmness, mat.NewVecDense(n, mean), mat.NewVecDense(n, mean))
	population := &events.Population{Mean: mean, Covariance: covariance.RawMatrix().Data}
	sample := thin(panel.People, max(leastSample, sampleBudget/n))
	var people []utility.Posterior
	for range rounds {
		if people, err = panel.Posteriors(sample, population, people, nearMode); err != nil {
			return nil, err
		}
		population = summarise(people, n)
	}
	return population, nil
}

// summarise counts a few imagined people too, whose weights vary independently: the usual inverse Wishart prior.
func summarise(people []utility.Posterior, n int) *events.Population {
	imagined, mean, away := float64(n+3), make([]float64, n), mat.NewVecDense(n, nil)
	scatter := mat.NewDense(n, n, utility.Prior(n, 1).Precision)
	scatter.Scale(imagined, scatter)
	for _, p := range people {
		floats.AddScaled(mean, 1/float64(len(people)), p.Mean)
	}
	for _, p := range people {
		floats.SubTo(away.RawVector().Data, p.Mean, mean)
		scatter.RankOne(scatter, 1, away, away)
		floats.Add(scatter.RawMatrix().Data, p.Covariance)
	}
	scatter.Scale(1/(imagined+float64(len(people))), scatter)
	return &events.Population{Mean: mean, Covariance: scatter.RawMatrix().Data}
}
