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

// A Part is some of the data. The zero value is all of it.
type Part struct {
	// Fold, from 1 to Folds, is left out, or is all that is kept if HeldOut is set.
	Fold    int
	HeldOut bool
}

// has reports whether the part includes what was dealt to a fold, counted from 0.
func (p Part) has(dealt int) bool { return p.Fold == 0 || (dealt+1 == p.Fold) == p.HeldOut }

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

// Swaps lists the swaps of one attribute. The caller owns the list.
func (d *Data) Swaps(attribute int, part Part) []Swap {
	if d.Rated {
		return d.ratedSwaps(attribute, part)
	}
	swaps := make([]Swap, 0, len(d.swapRows[attribute]))
	for _, r := range d.swapRows[attribute] {
		if part.has(foldOf(uint64(r.row))) {
			swaps = append(swaps, r.swap())
		}
	}
	return swaps
}

func (r swapRow) swap() Swap {
	if r.better < r.worse {
		return Swap{Duel{1, 0, r.better, r.worse}, 2 * r.row, 1}
	}
	return Swap{Duel{0, 1, r.worse, r.better}, 2 * r.row, 1}
}

// wide lists the rows whose outcomes differ in several attributes.
func (d *Data) wide(part Part) []int32 {
	return slices.DeleteFunc(slices.Clone(d.wideRows), func(row int32) bool { return !part.has(foldOf(uint64(row))) })
}

// wideSwaps lists the wide pairs that differ in an attribute but not in its parents, as if they were swaps.
func (d *Data) wideSwaps(attribute int, parents []int, part Part) []Swap {
	var swaps []Swap
	for _, row := range d.wide(part) {
		r := swapRow{row, d.Outcome(2 * row)[attribute], d.Outcome(2*row + 1)[attribute]}
		if r.better != r.worse && d.Context(parents, 2*row) == d.Context(parents, 2*row+1) {
			swaps = append(swaps, r.swap())
		}
	}
	return swaps
}

// ByContext yields, in order, each context in which an attribute has swaps, with one duel for each
// pair of values. The duels are valid until the next context.
func (d *Data) ByContext(attribute int, parents []int, swaps []Swap) iter.Seq2[model.Context, []Duel] {
	return func(yield func(model.Context, []Duel) bool) {
		order, contexts := d.sortByContext(attribute, parents, swaps)
		var duels []Duel
		for i, at := range order {
			if s, last := swaps[at], len(duels)-1; last >= 0 && duels[last].A == s.A && duels[last].B == s.B {
				duels[last].Wins += s.Wins
				duels[last].Losses += s.Losses
			} else {
				duels = append(duels, s.Duel)
			}
			if i+1 == len(order) || contexts[order[i+1]] != contexts[at] {
				if !yield(contexts[at], duels) {
					return
				}
				duels = duels[:0]
			}
		}
	}
}

func (d *Data) sortByContext(attribute int, parents []int, swaps []Swap) (order []int32, contexts []model.Context) {
	contexts = make([]model.Context, len(swaps))
	var highest model.Context
	for i, s := range swaps {
		contexts[i] = d.Context(parents, s.At)
		highest = max(highest, contexts[i])
	}
	order = count(len(swaps))
	var sorter sorter
	if values := len(d.Attributes[attribute].Values); values > 2 {
		order = sorter.by(order, values, func(i int32) uint16 { return swaps[i].B })
		order = sorter.by(order, values, func(i int32) uint16 { return swaps[i].A })
	}
	for shift := 0; highest>>shift > 0; shift += 8 {
		order = sorter.by(order, 1<<8, func(i int32) uint16 { return uint16(uint8(contexts[i] >> shift)) })
	}
	return order, contexts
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
	for attribute := range d.Attributes {
		for _, s := range d.Swaps(attribute, Part{}) {
			c.Swaps += s.Wins + s.Losses
		}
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
