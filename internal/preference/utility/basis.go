// Package utility states preferences as utilities, and says how likely they make a table's choices: a multinomial logit.
// Learners and the audit both use it; it chooses no terms.
//
// A Space gives each value a vector, and a Design multiplies those into the features of an outcome. Newton's method finds the
// most probable weights for some Observations, and the rules of a net are read off that Estimate. A Panel does the same for each person.
package utility

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"elicit/internal/preference/swaps"
	"elicit/model"
)

// A numeric attribute with more values than swaps.ExactValues is reduced to so many knots, at its quantiles, unless its numbers may be codes.
const knots = 9

// coded reports whether numbers may stand for names, as 1 to 20 do for brands: they are whole, and leave few gaps.
func coded(numbers []float64) bool {
	const fewest, most = 6, 100
	k := len(numbers)
	return k >= fewest && k <= most && slices.Max(numbers)-slices.Min(numbers) < float64(2*k) &&
		!slices.ContainsFunc(numbers, func(x float64) bool { return x != math.Round(x) })
}

// An entry is one coordinate of a sparse vector.
type entry struct {
	column int
	value  float64
}

// A sparse vector lists the coordinates that are not 0.
type sparse []entry

func (s sparse) dot(dense []float64) (sum float64) {
	for _, e := range s {
		sum += e.value * dense[e.column]
	}
	return sum
}

func (s sparse) addTo(dense []float64, times float64) {
	for _, e := range s {
		dense[e.column] += times * e.value
	}
}

// A basis gives each value of an attribute a vector.
type basis struct {
	attribute, size int
	rows            []sparse
}

// at runs straight between two values' vectors. A missing cell has none, and so counts as an average one.
func (b *basis) at(p model.Place) (row sparse) {
	if p == model.Nowhere {
		return nil
	} else if p.From == p.To {
		return b.rows[p.From]
	}
	for _, e := range b.rows[p.From] {
		row = append(row, entry{e.column, e.value * (1 - p.Share)})
	}
	for i, e := range b.rows[p.To] {
		if row[i].column == e.column {
			row[i].value += e.value * p.Share
		} else {
			row = append(row, entry{e.column, e.value * p.Share})
		}
	}
	return row
}

// A factor is an attribute's bases.
type factor struct {
	// own is its effect by itself: a straight line for numbers, and otherwise a weight for each value.
	// contrast is the same about its mean, for terms with another attribute. bend is what a number's line leaves out,
	// and free gives each of a number's values a weight, if they may be codes.
	own, contrast, bend, free, constant basis
}

// A Space is the attributes that a table's utilities are about.
type Space struct {
	// Attributes are the table's, with only the knots of a number that has many values.
	Attributes model.Attributes
	data       *swaps.Data
	// places has each of the table's values among the attributes'.
	places  [][]model.Place
	factors []factor
}

// NewSpace scales each attribute by how its values are spread in the table.
func NewSpace(data *swaps.Data) *Space {
	s := &Space{data: data, Attributes: slices.Clone(data.Attributes)}
	counts := make([][]float64, len(data.Attributes))
	for attribute, a := range data.Attributes {
		counts[attribute] = make([]float64, len(a.Values)+1)
	}
	for at := range int32(data.Outcomes()) {
		for attribute, value := range data.Outcome(at) {
			counts[attribute][value]++
		}
	}
	for attribute, a := range data.Attributes {
		s.Attributes[attribute] = reduce(a, counts[attribute])
	}
	s.places = data.Places(s.Attributes)
	for attribute, places := range s.places {
		shares := slices.Repeat([]float64{1e-9}, len(s.Attributes[attribute].Values))
		for value, place := range places[:len(places)-1] {
			shares[place.Nearest()] += counts[attribute][value]
		}
		s.factors = append(s.factors, newFactor(attribute, s.Attributes[attribute], shares))
	}
	return s
}

// reduce sorts a numeric attribute's values, and keeps only its knots, if it has many.
func reduce(a model.Attribute, counts []float64) model.Attribute {
	numbers, _ := a.Numbers()
	if len(numbers) <= swaps.ExactValues || coded(numbers) {
		return a
	}
	sorted, weights := slices.Clone(numbers), slices.Clone(counts[:len(numbers)])
	stat.SortWeighted(sorted, weights)
	reduced := model.Attribute{Name: a.Name}
	for knot := range knots {
		number := stat.Quantile(float64(knot)/(knots-1), stat.Empirical, sorted, weights)
		reduced.Values = append(reduced.Values, a.Values[slices.Index(numbers, number)])
	}
	reduced.Values = slices.Compact(reduced.Values)
	return reduced
}

func newFactor(attribute int, a model.Attribute, shares []float64) (f factor) {
	k := len(a.Values)
	f.constant = basis{attribute, 1, slices.Repeat([]sparse{{{0, 1}}}, k)}
	each := basis{attribute, k, make([]sparse, k)}
	for level := range k {
		each.rows[level] = sparse{{level, 1}}
	}
	centred := func(size int, value func(level, column int) float64) basis {
		b, column := basis{attribute, size, make([]sparse, k)}, make([]float64, k)
		for j := range size {
			for level := range k {
				column[level] = value(level, j)
			}
			mean := stat.Mean(column, shares)
			for level := range k {
				b.rows[level] = append(b.rows[level], entry{j, column[level] - mean})
			}
		}
		return b
	}
	switch numbers, _ := a.Numbers(); {
	case k <= 2:
		f.own = centred(k-1, func(level, _ int) float64 { return float64(level) })
		f.contrast = f.own
	case numbers != nil:
		// Two standard deviations make a number's weight comparable to that of a two-valued attribute.
		deviation, ascending := stat.PopStdDev(numbers, shares), slices.Sorted(slices.Values(numbers))
		f.own = centred(1, func(level, _ int) float64 { return numbers[level] / (2 * deviation) })
		// Faster waves are smaller, so that the prior favours smooth curves. Together they can give a few values any shape.
		f.bend = centred(min(k, swaps.ExactValues)-1, func(level, wave int) float64 {
			along := float64(slices.Index(ascending, numbers[level])) / float64(k-1)
			return math.Cos(math.Pi*float64(wave+1)*along) / float64(2*(wave+1))
		})
		if f.contrast = f.own; coded(numbers) {
			f.free = each
		}
	default:
		if f.own = each; k <= swaps.ExactValues {
			f.contrast = centred(k, func(level, column int) float64 { return indicator(level == column) })
		}
	}
	return f
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
