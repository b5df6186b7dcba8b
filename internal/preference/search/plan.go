package search

import (
	"math"
	"slices"
)

// A budget bounds the sets that a job tries. Work is counted, never timed, so that every worker
// gives the same result; a step takes about a nanosecond.
type budget struct{ steps, sets float64 }

const (
	fewestSteps   = 500e3
	mostSteps     = 40e6
	thoroughSteps = 20e9 // For a whole net.
	mostSets      = 2e6
	// Nearly every set beats its subsets in a best fit, and so goes into the log.
	mostBestFitSets  = 40e3
	mostBestFitParts = 1024
	mostCells        = 4e6
)

// budget grows faster than the swaps do, since more swaps can also support more parents.
func (f *family) budget(thorough bool) budget {
	b := budget{min(max(100*math.Pow(float64(len(f.swaps)), 1.5), fewestSteps), mostSteps), mostSets}
	if thorough {
		b.steps = thoroughSteps / float64(len(f.data.Attributes))
	}
	switch {
	case f.bestFit && thorough:
		b.sets = mostBestFitSets
	case f.bestFit:
		b.sets = mostBestFitParts
	}
	return b
}

// affordable is the size up to which every set fits the budget. Single parents are always tried.
func (f *family) affordable(among []int, most int, b budget) int {
	upTo := min(1, most)
	for upTo < most {
		if _, steps := f.plan(among, upTo+1); steps > b.steps || sum(subsets(len(among), upTo+1)) > b.sets {
			break
		}
		upTo++
	}
	return upTo
}

// plan finds the cheapest way to try every set up to a size: a sweep with these blocks,
// or, if they are nil, a sort of the swaps for each set.
func (f *family) plan(among []int, upTo int) (blocks []block, steps float64) {
	const perSet, perSortedSwap = 150, 15
	sizes := make([]float64, len(among))
	for i, attribute := range among {
		sizes[i] = float64(len(f.data.Attributes[attribute].Values))
	}
	sets, contexts, swaps := sum(subsets(len(among), upTo)), sum(products(sizes, upTo)), float64(len(f.swaps))
	pairs := float64(f.pairs())
	steps = sets * swaps * perSortedSwap * float64(1+upTo)
	for _, limit := range []int{1, 4, 8, 16, 32, 128, 1 << 10, 1 << 15, 1 << 20} {
		trial := f.blocks(among, limit)
		if cost := sets*perSet + contexts*pairs + sweepSteps(trial, upTo, swaps, pairs); cost < steps {
			blocks, steps = trial, cost
		}
	}
	return blocks, steps + min(contexts, sets*swaps)*f.rankingSteps()
}

// blocks packs attributes into blocks with at most limit combinations of values, or of one attribute.
func (f *family) blocks(among []int, limit int) []block {
	var blocks []block
	for _, attribute := range among {
		size := len(f.data.Attributes[attribute].Values)
		if len(blocks) == 0 || blocks[len(blocks)-1].size*size > limit {
			blocks = append(blocks, block{size: 1})
		}
		last := &blocks[len(blocks)-1]
		last.attributes, last.size = append(last.attributes, attribute), last.size*size
	}
	return blocks
}

func sweepSteps(blocks []block, upTo int, swaps, pairs float64) float64 {
	sizes := make([]float64, len(blocks))
	for i, b := range blocks {
		sizes[i] = float64(b.size)
	}
	slices.Sort(sizes)
	largest := pairs
	for _, size := range sizes[max(0, len(sizes)-upTo):] {
		largest *= size
	}
	if largest > mostCells {
		return math.Inf(1)
	}
	return 2*swaps*sum(subsets(len(blocks), upTo)) + 2*float64(1+upTo)*pairs*sum(products(sizes, upTo))
}

// rankingSteps estimates the work of ordering the values in one context.
func (f *family) rankingSteps() float64 {
	values := f.values
	switch {
	case values <= 2:
		return 0
	case values <= f.exactValues():
		return float64(12*values*values + values<<values)
	}
	return float64(12 * values * values)
}

// products sums, for each k from 1 to upTo, the products of every k of the numbers.
func products(numbers []float64, upTo int) []float64 {
	sums := make([]float64, upTo+1)
	sums[0] = 1
	for _, number := range numbers {
		for k := upTo; k > 0; k-- {
			sums[k] += sums[k-1] * number
		}
	}
	return sums[1:]
}

// subsets counts the subsets of n things, for each size from 1 to upTo.
func subsets(n, upTo int) []float64 { return products(slices.Repeat([]float64{1}, n), upTo) }

func sum(numbers []float64) (total float64) {
	for _, number := range numbers {
		total += number
	}
	return total
}
