package utility

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"elicit/events"
	"elicit/internal/preference/swaps"
	"elicit/model"
)

// Sure is how many standard errors one value must lead another by, for their order to be no guess. Where a prior knows
// something, as a population does of a person, that is enough.
const Sure = 1

// SureAmong raises that for so many attributes, of which some may not matter at all (Bonferroni's correction).
func SureAmong(attributes int) float64 {
	return -distuv.UnitNormal.Quantile(distuv.UnitNormal.CDF(-Sure) / float64(attributes))
}

// An Estimate is a design's weights, and how far they may be off.
type Estimate struct {
	*Design
	Weights    []float64
	Covariance []float64
}

// Tolerance is how much log-posterior stored weights may fall short of the most probable ones by. Rounding differs between machines.
const Tolerance = 0.01

// Estimate takes a fit's weights as they are, with no covariance.
func (s *Space) Estimate(fit events.Fit) (Estimate, error) {
	design, err := s.Design(fit.Terms)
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
	step := e.Observe(s.data, choices).Step(Prior(e.Size, fit.Scale), fit.Weights)
	if !(step.Gain <= Tolerance) {
		return Estimate{}, fmt.Errorf("other strengths fit the table better, by %.3g nats", step.Gain)
	}
	e.Covariance, err = Inverse(step.Precision)
	return e, err
}

// Bounds on the standard deviation of the prior. Choices without noise would drive it up for ever.
const (
	LeastScale = 1.0
	MostScale  = 50.0
)

func (e Estimate) dot(features []entry) (sum float64) {
	for _, f := range features {
		sum += f.value * e.Weights[f.column]
	}
	return sum
}

// cell returns the features that an attribute gives an outcome: its own, and its terms with its parents.
func (d *Design) cell(attribute int, o model.Outcome) (features []entry) {
	for _, b := range d.blocks {
		if b.Child == attribute {
			features = b.at(features, o)
		}
	}
	return features
}

// Net reads rules and strengths off the weights. A rule orders an attribute's values by their utility, on average over
// its children. One is known to be preferred to another if it leads whatever the children are, and by so many standard errors.
func (e Estimate) Net(sure float64) *model.CPNet {
	net := e.Unruled()
	o := make(model.Outcome, len(e.Attributes))
	for attribute := range net.Tables {
		table := &net.Tables[attribute]
		strengths, children := model.Strengths{Parents: table.Parents}, e.children(attribute)
		contexts, _ := e.Attributes.Contexts(table.Parents)
		for context := range contexts {
			for i, value := range e.Attributes.ContextValues(table.Parents, context) {
				o[table.Parents[i]] = value
			}
			var cells [][]entry
			var utilities []float64
			for o[attribute] = range e.Attributes[attribute].Values {
				cell := e.cell(attribute, o)
				cells, utilities = append(cells, cell), append(utilities, e.dot(cell))
			}
			strengths.Utilities = append(strengths.Utilities, utilities)
			setRule(table, context, utilities, func(a, b int) bool {
				lead, least := utilities[a]-utilities[b], 0.0
				for _, child := range children {
					least += floats.Min(floats.SubTo(make([]float64, len(child[a])), child[a], child[b]))
				}
				variance := e.covary(cells[a], cells[a]) + e.covary(cells[b], cells[b]) - 2*e.covary(cells[a], cells[b])
				return lead+least > 0 && lead > sure*math.Sqrt(variance)
			})
		}
		net.Strengths = append(net.Strengths, strengths)
	}
	return net
}

// children has, for each child of an attribute, what their terms add for each value of the attribute and then of the child.
func (e Estimate) children(attribute int) (children [][][]float64) {
	o := make(model.Outcome, len(e.Attributes))
	for child, a := range e.Attributes {
		var table [][]float64
		for _, b := range e.blocks {
			for value := 0; b.Child == child && b.Parent == attribute && value < len(e.Attributes[attribute].Values); value++ {
				if len(table) == value {
					table = append(table, make([]float64, len(a.Values)))
				}
				for o[attribute], o[child] = value, 0; o[child] < len(a.Values); o[child]++ {
					table[value][o[child]] += e.dot(b.at(nil, o))
				}
			}
		}
		if table != nil {
			children = append(children, table)
		}
	}
	return children
}

func (e Estimate) covary(first, second []entry) (sum float64) {
	for _, a := range first {
		for _, b := range second {
			sum += a.value * b.value * e.Covariance[a.column*e.Size+b.column]
		}
	}
	return sum
}
