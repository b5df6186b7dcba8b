package guided

import (
	"cmp"
	"math"
	"slices"

	"elicit/internal/constraint/bias"
	"elicit/model"
)

// A palette lists the positions in a domain that questions are built from: all of them, unless the
// domain is large. A candidate that no tuple of the palettes breaks is left to the driver.
type palette []int

const (
	maxPalette = 128
	// maxTuples bounds one grid, and allTuples all of them together.
	maxTuples, allTuples = 1 << 17, 1 << 24
)

// palettes chooses a palette for each variable.
func palettes(b *bias.Bias) []palette {
	arity := 1
	for _, table := range b.Tables() {
		arity = max(arity, len(table.Domains))
	}
	tuples := min(maxTuples, allTuples/max(1, len(b.Tables())))
	size := min(maxPalette, int(math.Pow(float64(tuples), 1/float64(arity))))

	byDomain := map[*model.Domain]palette{}
	for _, v := range b.Problem.Variables {
		if byDomain[v.Domain] == nil {
			// A run of neighbours has every small difference.
			run := v.Domain.Len()
			if run > size {
				run = size * 2 / 3
			}
			for position := range run {
				byDomain[v.Domain] = append(byDomain[v.Domain], position)
			}
		}
	}
	for _, table := range b.Tables() {
		addExamples(byDomain, table, size)
	}
	all := make([]palette, len(b.Problem.Variables))
	for i, v := range b.Problem.Variables {
		all[i] = byDomain[v.Domain]
	}
	return all
}

// addExamples fills up palettes with a tuple of each of a table's cells, the smallest cells first.
func addExamples(byDomain map[*model.Domain]palette, table *bias.Table, size int) {
	smallestFirst := func(a, b bias.Cell) int { return cmp.Compare(a.Share, b.Share) }
	for _, cell := range slices.SortedStableFunc(slices.Values(table.Cells), smallestFirst) {
		for i, domain := range table.Domains {
			if p := byDomain[domain]; len(p) < min(size, domain.Len()) && !slices.Contains(p, cell.Example[i]) {
				byDomain[domain] = append(p, cell.Example[i])
			}
		}
	}
}
