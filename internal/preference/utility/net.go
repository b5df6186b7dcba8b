package utility

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"elicit/events"
	"elicit/internal/preference/swaps"
	"elicit/model"
)

// sure is how many standard errors one value must lead another by, for their order to be no guess: it is then right 19 times in 20.
const sure = 1.645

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

// cells returns the features of each of an attribute's values in an outcome's context: its own, and its terms with its parents.
func (d *Design) cells(attribute int, o model.Outcome) [][]entry {
	cells := make([][]entry, len(d.Attributes[attribute].Values))
	for value := range cells {
		o[attribute] = value
		for _, b := range d.blocks {
			if b.Child == attribute {
				cells[value] = b.at(cells[value], o)
			}
		}
	}
	return cells
}

// Net reads rules and strengths off the weights. A rule orders an attribute's values by their utility, on average over
// its children. One is known to be preferred to another if it leads whatever the children are, and by more than its error.
// With no covariance, there are only strengths.
func (e Estimate) Net() *model.CPNet {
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
			cells := e.cells(attribute, o)
			utilities := make([]float64, len(cells))
			for value, features := range cells {
				utilities[value] = e.dot(features)
			}
			if strengths.Utilities = append(strengths.Utilities, utilities); e.Covariance == nil {
				continue
			}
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
