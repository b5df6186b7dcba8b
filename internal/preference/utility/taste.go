package utility

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"elicit/events"
	"elicit/internal/preference/swaps"
	"elicit/model"
)

const (
	// hesitation is the error with which a person weighs two outcomes, where the prior gives each value's utility a deviation of 1.
	hesitation = 0.35
	// leastSlips is the share of answers taken to be slips, unless the settings expect more.
	leastSlips = 0.04
)

// A Taste is a normal belief about one person's utility for each value of each attribute. An outcome's utility is their sum.
type Taste struct {
	Attributes model.Attributes
	// Mean has the attributes' values end to end, each attribute's from its offset.
	Mean       []float64
	offsets    []int
	covariance blas64.Symmetric
	slips      float64
}

// Believe returns the belief after an interview's standing answers.
func Believe(interview *swaps.Interview, ledger *events.Ledger) (*Taste, error) {
	t := &Taste{Attributes: interview.Attributes, slips: max(leastSlips, ledger.Start.Settings.Noise)}
	for _, a := range t.Attributes {
		t.offsets, t.Mean = append(t.offsets, len(t.Mean)), append(t.Mean, make([]float64, len(a.Values))...)
	}
	t.covariance = symmetric(Prior(len(t.Mean), 1).Precision)
	if prior := ledger.Start.Prior; prior != nil {
		if len(prior) != len(t.Mean) {
			return nil, errors.New("the prior does not have a utility for each value")
		}
		copy(t.Mean, prior)
	}
	t.expectTrends(interview.Problem)
	for pair := range interview.Pairs(ledger) {
		t.learn(pair.Better, pair.Worse)
	}
	return t, nil
}

// expectTrends lets utilities follow an attribute's numbers, and each of the problem's weights, such as the price, up or down.
func (t *Taste) expectTrends(problem *model.Problem) {
	follow := func(trend []float64) {
		if size := floats.Norm(trend, math.Inf(1)); size > 0 {
			blas64.Syr(2/(size*size), vector(trend), t.covariance)
		}
	}
	centre := func(trend []float64, attribute int, numbers []float64) {
		copy(trend[t.offsets[attribute]:], numbers)
		floats.AddConst(-stat.Mean(numbers, nil), trend[t.offsets[attribute]:][:len(numbers)])
	}
	for attribute, a := range t.Attributes {
		if numbers, _ := a.Numbers(); len(numbers) > 2 {
			trend := make([]float64, len(t.Mean))
			for i := range numbers {
				t.covariance.Data[(t.offsets[attribute]+i)*(t.covariance.N+1)] = 0.25
			}
			centre(trend, attribute, numbers)
			follow(trend)
		}
	}
	for _, weight := range problem.Weights {
		trend := make([]float64, len(t.Mean))
		for _, v := range weight.Vars {
			numbers := make([]float64, len(t.Attributes[v].Values))
			for i := range numbers {
				numbers[i] = float64(weight.Of(v, problem.Variables[v].Domain.At(i))) / 2
			}
			centre(trend, int(v), numbers)
		}
		follow(trend)
	}
}

// Place is where a value of an attribute stands in a vector of utilities.
func (t *Taste) Place(attribute, value int) int { return t.offsets[attribute] + value }

// Sum is an outcome's utility.
func (t *Taste) Sum(utilities []float64, o model.Outcome) (sum float64) {
	for attribute, value := range o {
		sum += utilities[t.Place(attribute, value)]
	}
	return sum
}

// An Update is what hearing that one outcome is preferred to another would do to a belief: its mean moves by Shift times Direction.
type Update struct {
	Chance, Shift float64
	Direction     []float64
	// shrink times the square of Direction comes off the covariance.
	shrink float64
}

// Foresee matches the mean and covariance of the belief after an answer (assumed-density filtering).
func (t *Taste) Foresee(better, worse model.Outcome) Update {
	difference := make([]float64, len(t.Mean))
	for attribute := range better {
		difference[t.Place(attribute, better[attribute])]++
		difference[t.Place(attribute, worse[attribute])]--
	}
	direction := times(t.covariance.Data, difference)
	deviation := math.Sqrt(floats.Dot(difference, direction) + hesitation*hesitation)
	z := floats.Dot(difference, t.Mean) / deviation
	chance := t.slips + (1-2*t.slips)*distuv.UnitNormal.CDF(z)
	shift := (1 - 2*t.slips) * distuv.UnitNormal.Prob(z) / (chance * deviation)
	return Update{chance, shift, direction, shift * (shift + z/deviation)}
}

func (t *Taste) learn(better, worse model.Outcome) {
	u := t.Foresee(better, worse)
	floats.AddScaled(t.Mean, u.Shift, u.Direction)
	blas64.Syr(-u.shrink, vector(u.Direction), t.covariance)
}

// Favourite returns the outcome that is believed best among those that were answered about, or nil.
func (t *Taste) Favourite(interview *swaps.Interview, ledger *events.Ledger) (best model.Outcome) {
	for pair := range interview.Pairs(ledger) {
		for _, o := range []model.Outcome{pair.Better, pair.Worse} {
			if best == nil || t.Sum(t.Mean, o) > t.Sum(t.Mean, best) {
				best = o
			}
		}
	}
	return best
}

// Net states the belief as a net with no arcs.
func (t *Taste) Net() *model.CPNet {
	net := model.NewCPNet(t.Attributes)
	for attribute, a := range t.Attributes {
		offset := t.offsets[attribute]
		utilities := slices.Clone(t.Mean[offset:][:len(a.Values)])
		covary := func(a, b int) float64 { return t.covariance.Data[(offset+min(a, b))*t.covariance.N+offset+max(a, b)] }
		net.Strengths = append(net.Strengths, model.Strengths{Utilities: [][]float64{utilities}})
		setRule(&net.Tables[attribute], 0, utilities, func(a, b int) bool {
			return utilities[a]-utilities[b] > Sure*math.Sqrt(covary(a, a)+covary(b, b)-2*covary(a, b))
		})
	}
	return net
}

// PriorOf reads a population's strengths as the utilities to expect of one more person, in units of how much people differ,
// which is taken to be as much as the values of an attribute do.
// A value that the net does not know gets its attribute's average. It is nil if the net has no strengths for any of the attributes.
func PriorOf(net *model.CPNet, attributes model.Attributes) (prior []float64) {
	effects, matched, size := net.Effects(), 0, 0.0
	for _, a := range attributes {
		utilities := make([]float64, len(a.Values))
		if i := net.Attributes.Index(a.Name); i >= 0 && net.Strengths != nil {
			locate, mean := net.Attributes[i].Locator(), stat.Mean(effects[i], nil)
			for value, name := range a.Values {
				if p := locate(name); p != model.Nowhere {
					utilities[value] = effects[i][p.From] + p.Share*(effects[i][p.To]-effects[i][p.From]) - mean
				}
			}
			matched, size = matched+1, size+stat.PopStdDev(effects[i], nil)
		}
		prior = append(prior, utilities...)
	}
	if matched == 0 {
		return nil
	}
	// The deviation of two or three draws about their own mean is about three quarters of theirs.
	floats.Scale(0.75*float64(matched)/cmp.Or(size, 1), prior)
	return prior
}
