package utility

import (
	"elicit/events"
	"elicit/model"
)

// A Promise is a term, and about how much log-likelihood it would add beyond what noise gives.
type Promise struct {
	events.Term
	Gain float64
}

// Screen estimates, from a model's residuals, what each term between two attributes would add to it: a score test that leaves out correlations.
func (d *Design) Screen(observations Observations, weights []float64) (promises []Promise) {
	var residuals, variances, chances []float64
	levels := make([][]int, len(d.factors))
	for _, o := range observations {
		chances, _ = o.chances(chances, weights)
		for option, at := range o.Options {
			p, weight := chances[option], float64(o.Weight)
			residuals, variances = append(residuals, weight*(indicator(option == 0)-p)), append(variances, weight*p*(1-p))
			for attribute, value := range d.data.Outcome(at) {
				levels[attribute] = append(levels[attribute], d.places[attribute][value].Nearest())
			}
		}
	}
	for a := range d.factors {
		for b := a + 1; b < len(d.factors) && d.factors[a].contrast.size > 0; b++ {
			if d.factors[b].contrast.size == 0 {
				continue
			}
			width := len(d.Attributes[b].Values)
			cells := make([][2]float64, len(d.Attributes[a].Values)*width)
			for i, level := range levels[a] {
				if other := levels[b][i]; level != model.Unset && other != model.Unset {
					cells[level*width+other][0] += residuals[i]
					cells[level*width+other][1] += variances[i]
				}
			}
			for _, bent := range []int{None, a, b} {
				if block := d.block(events.Term{Child: b, Parent: a, Bent: bent}); block.size() > 0 {
					promises = append(promises, Promise{block.Term, block.promise(cells, width)})
				}
			}
		}
	}
	return promises
}

// promise takes the residuals and their variances, summed for each two values.
func (b block) promise(cells [][2]float64, width int) (gain float64) {
	scores, information := make([]float64, b.size()), make([]float64, b.size())
	var features sparse
	for i, cell := range cells {
		features = b.appendTo(features[:0], b.bases[0].rows[i/width], b.bases[1].rows[i%width])
		for _, e := range features {
			scores[e.column] += cell[0] * e.value
			information[e.column] += cell[1] * e.value * e.value
		}
	}
	for i, score := range scores {
		gain += (score*score - information[i]) / (information[i] + 0.1) / 2
	}
	return gain
}
