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
		totals.SetVec(row, total.levels[total.byRow[row]].Number)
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
	weights, base := make([][]int, len(options)), int(math.Round(fitted.AtVec(0)))
	for i, g := range options {
		weights[i] = make([]int, len(g.columns[0].levels))
		for level := 1; level < len(weights[i]); level++ {
			weights[i][level] = int(math.Round(fitted.AtVec(first[i] + level - 1)))
		}
		least := slices.Min(weights[i])
		shift(weights[i], -least)
		base += least
	}
	shift(weights[0], base)
	for row, level := range total.byRow {
		sum := 0
		for i, g := range options {
			sum += weights[i][g.columns[0].byRow[row]]
		}
		if float64(sum) != total.levels[level].Number {
			return false
		}
	}
	for i := range options {
		options[i].weigh(total.heading, weights[i])
	}
	return true
}

func shift(weights []int, by int) {
	for i := range weights {
		weights[i] += by
	}
}

func (g *group) weigh(heading string, weights []int) {
	byValue := map[string]int{}
	for level, weight := range weights {
		if weight != 0 {
			byValue[g.columns[0].levels[level].Text] = weight
		}
	}
	if len(byValue) == 0 {
		return
	}
	if g.spec.Weights == nil {
		g.spec.Weights = map[string]map[string]int{}
	}
	g.spec.Weights[strings.ReplaceAll(table.Key(heading), " ", "_")] = byValue
}

// has reports whether a level is in the domain as it stands, and not missing or mistyped.
func (g group) has(level table.Level) bool {
	return !isNamed(g.spec.Domain) && isNumber(level) || slices.Contains(g.spec.Domain.List, model.Literal{Name: level.Text})
}
