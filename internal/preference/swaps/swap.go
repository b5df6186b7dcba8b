package swaps

import (
	"iter"
	"slices"

	"elicit/model"
)

// Folds is the number of folds in cross-validation.
const Folds = 5

// TestFolds is how many of the folds are held out in turn. In a large table, one is as good as all.
func (d *Data) TestFolds() int {
	if d.Rows() > 250_000 {
		return 1
	}
	return Folds
}

// A Part is some of the data, with a bit for each fold, the first lowest.
type Part uint8

// Whole is all of the data.
const Whole Part = 1<<Folds - 1

// Only is one fold, from 1 to Folds. For 0 it is nothing.
func Only(fold int) Part { return 1 << fold >> 1 }

// Without is all but one fold. For 0 it is the whole.
func Without(fold int) Part { return Whole &^ Only(fold) }

// has reports whether the part includes what was dealt to a fold, counted from 0.
func (p Part) has(dealt int) bool { return p>>dealt&1 != 0 }

// foldOf deals a number to a fold, with the finaliser of SplitMix64.
func foldOf(x uint64) int {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return int((x ^ x>>31) % Folds)
}

// A Duel counts how often value A won and lost against value B. A is the lower of the two.
type Duel struct {
	Wins, Losses int64
	A, B         uint16
}

// A Swap is a duel with all else equal.
type Swap struct {
	Duel
	// At is a stored outcome that has the other attributes' values.
	At int32
	// Weight is what each win or loss is worth in independent comparisons.
	Weight float32
}

// Swaps lists the swaps of one attribute. The caller must not change them.
func (d *Data) Swaps(attribute int, part Part) []Swap {
	switch {
	case part == Whole:
		return d.swaps[attribute]
	case d.Rated:
		return d.ratedSwaps(attribute, part)
	}
	return slices.DeleteFunc(slices.Clone(d.swaps[attribute]), func(s Swap) bool { return !part.has(foldOf(uint64(s.At / 2))) })
}

// swapIn takes a pair as a swap of one attribute.
func (d *Data) swapIn(row int32, attribute int) Swap {
	better, worse := d.Outcome(2 * row)[attribute], d.Outcome(2*row + 1)[attribute]
	if better < worse {
		return Swap{Duel{1, 0, better, worse}, 2 * row, 1}
	}
	return Swap{Duel{0, 1, worse, better}, 2 * row, 1}
}

// wide lists the rows whose outcomes differ in several attributes.
func (d *Data) wide(part Part) []int32 {
	return slices.DeleteFunc(slices.Clone(d.wideRows), func(row int32) bool { return !part.has(foldOf(uint64(row))) })
}

// wideSwaps lists the wide pairs that differ in an attribute but not in its parents, as if they were swaps.
func (d *Data) wideSwaps(attribute int, parents []int, part Part) []Swap {
	var swaps []Swap
	for _, row := range d.wide(part) {
		if s := d.swapIn(row, attribute); s.A != s.B && d.Context(parents, 2*row) == d.Context(parents, 2*row+1) {
			swaps = append(swaps, s)
		}
	}
	return swaps
}

// ByContext yields, in order, each context in which an attribute has swaps, with one duel for each
// pair of values. The duels are valid until the next context.
func (d *Data) ByContext(attribute int, parents []int, swaps []Swap) iter.Seq2[model.Context, []Duel] {
	return func(yield func(model.Context, []Duel) bool) {
		pooled, contexts := d.pool(attribute, parents, swaps)
		var duels []Duel
		for i, s := range pooled {
			if duels = append(duels, s.Duel); i+1 == len(pooled) || contexts[i+1] != contexts[i] {
				if !yield(contexts[i], duels) {
					return
				}
				duels = duels[:0]
			}
		}
	}
}

// pool adds up the swaps of the same values in the same context, and sorts the sums by context.
func (d *Data) pool(attribute int, parents []int, swaps []Swap) (pooled []Swap, theirs []model.Context) {
	contexts := make([]model.Context, len(swaps))
	var highest model.Context
	for i, s := range swaps {
		contexts[i] = d.Context(parents, s.At)
		highest = max(highest, contexts[i])
	}
	order := count(len(swaps))
	var sorter sorter
	if values := len(d.Attributes[attribute].Values); values > 2 {
		order = sorter.by(order, values, func(i int32) uint16 { return swaps[i].B })
		order = sorter.by(order, values, func(i int32) uint16 { return swaps[i].A })
	}
	for shift := 0; highest>>shift > 0; shift += 8 {
		order = sorter.by(order, 1<<8, func(i int32) uint16 { return uint16(uint8(contexts[i] >> shift)) })
	}
	for _, i := range order {
		if s, last := swaps[i], len(pooled)-1; last >= 0 && theirs[last] == contexts[i] && pooled[last].A == s.A && pooled[last].B == s.B {
			pooled[last].Wins += s.Wins
			pooled[last].Losses += s.Losses
		} else {
			pooled, theirs = append(pooled, s), append(theirs, contexts[i])
		}
	}
	return pooled, theirs
}

// Census says how many rows of each sort a table has.
type Census struct {
	// Swaps counts swaps, which in a rated table are pairs of rows.
	Swaps int64
	// InSwaps counts the rows that are a swap, or part of one.
	InSwaps int
	// Wide counts the pairs that differ in several attributes.
	Wide int
	// Idle counts the rated rows that are in no swap, or the pairs of equal outcomes.
	Idle       int
	Incomplete int
}

// Census counts the table's rows by sort.
func (d *Data) Census() Census {
	if d.Survey() {
		return Census{Wide: d.Rows(), Incomplete: d.Incomplete}
	}
	c := Census{Wide: len(d.wideRows), Incomplete: d.Incomplete}
	for _, swaps := range d.swaps {
		c.Swaps += Total(swaps)
	}
	if c.InSwaps = int(c.Swaps); d.Rated {
		c.InSwaps = d.ratedInSwaps()
	}
	c.Idle = d.Rows() - c.InSwaps - c.Wide
	return c
}

func (d *Data) ratedInSwaps() int {
	// A row is in a swap unless all the rows one attribute away share its rating.
	runs := d.groups.runs
	lowest, highest := slices.Repeat([]int32{MaxRows}, len(runs)), slices.Repeat([]int32{-1}, len(runs))
	for attribute := range d.Attributes {
		for group := range d.groups.of(attribute) {
			for _, run := range group {
				for _, other := range group {
					if other != run {
						lowest[run], highest[run] = min(lowest[run], d.ratings[runs[other]]), max(highest[run], d.ratings[runs[other+1]-1])
					}
				}
			}
		}
	}
	rows := 0
	for run := range len(runs) - 1 {
		for _, rating := range d.ratings[runs[run]:runs[run+1]] {
			if rating > lowest[run] || rating < highest[run] {
				rows++
			}
		}
	}
	return rows
}

// comparable reports whether the data holds any comparison.
func (d *Data) comparable() bool {
	for options := range d.eachTask {
		// Some two differ in both outcome and rating if some two differ in each.
		differs := func(at int32) bool { return !slices.Equal(d.Outcome(at), d.Outcome(options[0])) }
		if slices.ContainsFunc(options, differs) && slices.ContainsFunc(options, func(at int32) bool { return d.rating(at) != d.rating(options[0]) }) {
			return true
		}
	}
	return false
}
