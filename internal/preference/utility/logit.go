package utility

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"

	"elicit/events"
	"elicit/internal/preference/swaps"
)

// An Observation is a choice, as how each other option's features differ from the preferred one's.
type Observation struct {
	swaps.Choice
	columns []int32
	// differences has a row for each other option, with a number for each of the columns.
	differences []float64
	// offsets has what the weights that are held fixed add to each other option's utility. It may be nil.
	offsets []float64
}

// Observations are independent, but for their weights.
type Observations []Observation

// Observe states a table's choices in the design's features.
func (d *Design) Observe(data *swaps.Data, choices []swaps.Choice) Observations {
	observations, featuresOf := make(Observations, len(choices)), d.featurer(data)
	places := make([]int, d.Size) // One more than each column's place in the observation, or 0.
	var features []entry
	var ends []int
	var dense []float64
	for i, choice := range choices {
		o := Observation{Choice: choice}
		features, ends = features[:0], append(ends[:0], 0)
		for _, at := range choice.Options {
			features = featuresOf(features, at)
			ends = append(ends, len(features))
		}
		o.columns = make([]int32, 0, min(d.Size, len(features)))
		for _, e := range features {
			if places[e.column] == 0 {
				o.columns = append(o.columns, int32(e.column))
				places[e.column] = len(o.columns)
			}
		}
		width := len(o.columns)
		dense = append(dense[:0], make([]float64, width*len(choice.Options))...)
		for option := range choice.Options {
			row := dense[option*width:][:width]
			for _, e := range features[ends[option]:ends[option+1]] {
				row[places[e.column]-1] = e.value
			}
			if option > 0 {
				floats.Sub(row, dense[:width])
			}
		}
		for _, column := range o.columns {
			places[column] = 0
		}
		o.differences = slices.Clone(dense[width:])
		observations[i] = o
	}
	return observations
}

// varying holds all weights fixed but those listed, which are then numbered as the list has them.
func (o *Observation) varying(free []int, weights []float64) Observation {
	v := Observation{Choice: o.Choice, offsets: make([]float64, len(o.Options)-1)}
	for i, difference := range o.differences {
		option, column := i/len(o.columns), o.columns[i%len(o.columns)]
		if place := slices.Index(free, int(column)); place < 0 {
			v.offsets[option] += difference * weights[column]
		} else if v.differences = append(v.differences, difference); option == 0 {
			v.columns = append(v.columns, int32(place))
		}
	}
	return v
}

// leads appends how far each other option's utility is above the preferred one's.
func (o *Observation) leads(leads, weights []float64) []float64 {
	for option := range len(o.Options) - 1 {
		lead := 0.0
		for j, difference := range o.differences[option*len(o.columns):][:len(o.columns)] {
			lead += difference * weights[o.columns[j]]
		}
		if o.offsets != nil {
			lead += o.offsets[option]
		}
		leads = append(leads, lead)
	}
	return leads
}

// Chances returns the probability of each option, the preferred one first, and the logarithm of that one's. It reuses the buffer.
func (o *Observation) Chances(buffer, weights []float64) (chances []float64, logChance float64) {
	chances = o.leads(append(buffer[:0], 0), weights)
	highest, total := slices.Max(chances), 0.0
	for option, lead := range chances {
		chances[option] = math.Exp(lead - highest)
		total += chances[option]
	}
	floats.Scale(1/total, chances)
	return chances, -highest - math.Log(total)
}

// LogLikelihood is that of the weights.
func (os Observations) LogLikelihood(weights []float64) float64 { return os.expand(weights, nil, nil) }

// centre fills rows with how each option's features differ from their mean under the chances, the preferred one first.
func (o *Observation) centre(rows, chances []float64) []float64 {
	width := len(o.columns)
	rows = append(append(rows[:0], make([]float64, width)...), o.differences...)
	for option := 1; option < len(chances); option++ {
		floats.AddScaled(rows[:width], -chances[option], rows[option*width:][:width])
	}
	for option := 1; option < len(chances); option++ {
		floats.Add(rows[option*width:][:width], rows[:width])
	}
	return rows
}

// expand returns the log-likelihood. Unless they are nil, it adds its gradient, and its curvature: the negated Hessian.
func (os Observations) expand(weights, gradient, curvature []float64) (logLikelihood float64) {
	var chances, local, centred []float64
	for i := range os {
		o := &os[i]
		var logChance float64
		chances, logChance = o.Chances(chances, weights)
		weight, width := float64(o.Weight), len(o.columns)
		if logLikelihood += weight * logChance; gradient == nil {
			continue
		}
		centred, local = o.centre(centred, chances), append(local[:0], make([]float64, width*width)...)
		// The curvature is the covariance of the features under the chances.
		for option, chance := range chances {
			blas64.Implementation().Dsyr(blas.Upper, width, weight*chance, centred[option*width:], 1, local, max(1, width))
		}
		for j, a := range o.columns {
			gradient[a] += weight * centred[j]
			for k, b := range o.columns[j:] {
				curvature[int(min(a, b))*len(weights)+int(max(a, b))] += local[j*width+j+k]
			}
		}
	}
	return logLikelihood
}

// Judge counts the choices whose preferred option the weights put first. A tie is unknown. Lead is over chance, and Weight its variance.
func (os Observations) Judge(weights func(person int32) []float64) (accuracy events.Accuracy, chance float64) {
	const rounding = 1e-9
	var leads []float64
	for i := range os {
		leads = os[i].leads(leads[:0], weights(os[i].Person))
		guess, weight := 1/float64(len(leads)+1), float64(os[i].Weight)
		switch rival := slices.Max(leads); {
		case rival < -rounding:
			accuracy.Right, accuracy.Lead = accuracy.Right+1, accuracy.Lead+weight
		case rival > rounding:
			accuracy.Wrong++
		default:
			accuracy.Unknown++
		}
		accuracy.Lead, accuracy.Weight, chance = accuracy.Lead-weight*guess, accuracy.Weight+weight*guess*(1-guess), chance+guess
	}
	return accuracy, chance
}
