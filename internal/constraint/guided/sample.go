package guided

import (
	"cmp"
	"math"
	"slices"

	"elicit/internal/constraint/bias"
	"elicit/model"
)

// A valueSample lists the positions in a domain that questions are built from: all of them, unless the
// domain is large. A candidate that no tuple of the value samples breaks is left to the driver.
type valueSample []int

const (
	maxValues = 128
	// maxTuples bounds one grid, and allTuples all of them together.
	maxTuples, allTuples = 1 << 17, 1 << 24
)

// valueSamples chooses a value sample for each variable.
func valueSamples(b *bias.Bias) []valueSample {
	arity := 1
	for _, table := range b.Tables() {
		arity = max(arity, len(table.Domains))
	}
	tuples := min(maxTuples, allTuples/max(1, len(b.Tables())))
	size := min(maxValues, int(math.Pow(float64(tuples), 1/float64(arity))))

	byDomain := map[*model.Domain]valueSample{}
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
	all := make([]valueSample, len(b.Problem.Variables))
	for i, v := range b.Problem.Variables {
		all[i] = byDomain[v.Domain]
	}
	return all
}

// addExamples fills up value samples with a tuple of each of a table's cells, the smallest cells first.
func addExamples(byDomain map[*model.Domain]valueSample, table *bias.Table, size int) {
	smallestFirst := func(a, b bias.Cell) int { return cmp.Compare(a.Tuples, b.Tuples) }
	for _, cell := range slices.SortedStableFunc(slices.Values(table.Cells), smallestFirst) {
		for i, domain := range table.Domains {
			if p := byDomain[domain]; len(p) < min(size, domain.Len()) && !slices.Contains(p, cell.Example[i]) {
				byDomain[domain] = append(p, cell.Example[i])
			}
		}
	}
}
