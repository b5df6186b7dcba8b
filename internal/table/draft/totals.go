package draft

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"elicit/internal/table"
	"elicit/model"
)

// outcome matches the Key of a heading that tells of what an order came to.
var outcome = regexp.MustCompile(`(^| )(price|cost|total|amount|weight)( |$)`)

// isTotal reports whether a group is a column of amounts that follow from the choices.
func (g group) isTotal(values []table.Level) bool {
	amount := func(l table.Level) bool { return isNumber(l) || quantity.MatchString(l.Text) }
	return g.spec.Shape == nil && outcome.MatchString(table.Key(g.spec.Name)) && len(values) > 4 && amount(values[len(values)/2])
}

// apportion gives each option's values their weights in a total, if the rows settle them and are all matched exactly.
// The first option also bears what every row has in common.
func apportion(total *column, options []group) bool {
	const spareRows, mostUnknowns, mostRows = 5, 500, 5000
	unknowns, first := 1, make([]int, len(options))
	for i, g := range options {
		if len(g.columns) > 1 || slices.ContainsFunc(g.columns[0].levels, func(l table.Level) bool { return !g.has(l) }) {
			return false
		}
		first[i], unknowns = unknowns, unknowns+len(g.columns[0].levels)-1
	}
	rows := min(len(total.byRow), mostRows)
	if unknowns > mostUnknowns || rows < unknowns+spareRows || len(options) == 0 {
		return false
	}
	chosen, totals := mat.NewDense(rows, unknowns, nil), mat.NewVecDense(rows, nil)
	for row := range rows {
		chosen.Set(row, 0, 1)
		totals.SetVec(row, total.at(row).Number)
		for i, g := range options {
			if level := int(g.columns[0].byRow[row]); level > 0 {
				chosen.Set(row, first[i]+level-1, 1)
			}
		}
	}
	var fitted mat.VecDense
	if mat.Cond(chosen, 2) > 1e8 || fitted.SolveVec(chosen, totals) != nil {
		return false
	}
	// Each option's cheapest value weighs nothing.
	fit, weights := fitted.RawVector().Data, make([]map[string]int, len(options))
	extras := func(i int) []float64 {
		return append([]float64{0}, fit[first[i]:][:len(options[i].columns[0].levels)-1]...)
	}
	base := fit[0]
	for i := range slices.Backward(options) {
		least := slices.Min(extras(i))
		if base += least; i == 0 {
			least -= base
		}
		weights[i] = map[string]int{}
		for level, extra := range extras(i) {
			if weight := int(math.Round(extra - least)); weight != 0 {
				weights[i][options[i].columns[0].levels[level].Text] = weight
			}
		}
	}
	return weigh(options, weights, total)
}

// weigh gives the options their weights, unless those miss the total in some row.
func weigh(options []group, weights []map[string]int, total *column) bool {
	for row := range total.byRow {
		sum := 0
		for i, g := range options {
			sum += weights[i][g.columns[0].at(row).Text]
		}
		if float64(sum) != total.at(row).Number {
			return false
		}
	}
	for i, weight := range weights {
		if spec := &options[i].spec; len(weight) > 0 {
			if spec.Weights == nil {
				spec.Weights = map[string]map[string]int{}
			}
			spec.Weights[strings.ReplaceAll(table.Key(total.heading), " ", "_")] = weight
		}
	}
	return true
}

func (c *column) at(row int) table.Level { return c.levels[c.byRow[row]] }

// has reports whether a level is in the domain as it stands, and not missing or mistyped.
func (g group) has(level table.Level) bool {
	return !isNamed(g.spec.Domain) && isNumber(level) || slices.Contains(g.spec.Domain.List, model.Literal{Name: level.Text})
}
