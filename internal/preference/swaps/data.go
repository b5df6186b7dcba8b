// Package swaps holds comparisons between outcomes, and counts how they bear on a CP-net.
// Learners and the audit both use it; it chooses no arcs.
//
// The read*.go files turn a table of any layout into options, and those into Data. Data lists an attribute's swaps
// for the learners of rules, and its choices for the learners of strengths. An Interview gives the same from answers.
package swaps

import (
	"cmp"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"elicit/internal/fault"
	"elicit/model"
)

// Limits on the data.
const (
	// MaxAttributes lets a set of parents fit in one word.
	MaxAttributes = 64
	// MaxValues bounds the values that are ranked one by one. Numbers that are put on a scale may be more.
	MaxValues = 1000
	MaxRows   = 10_000_000
	// MaxDistinctSwaps bounds the pairs of distinct outcomes that differ only in one given attribute.
	MaxDistinctSwaps = 5_000_000
)

// Data is a rated table, a list of pairs, or a survey. It never changes, and is safe for concurrent use.
type Data struct {
	Attributes model.Attributes
	// Rated says that each row is an outcome and its rating. Otherwise it is a better and a worse outcome, or an option of a survey.
	Rated bool
	// Incomplete counts the rows that were left out for a missing cell.
	Incomplete int
	// Reading is how its table was understood. It is zero for data from elsewhere.
	Reading Reading
	// People names who answered a survey, if each is to get a model. Labels names the options' places in a task, such as A and B.
	People, Labels []string

	// cells holds outcomes end to end: one for each rated row or option, two for each pair.
	// Rated rows are sorted by outcome, then by rating.
	cells   []uint16
	ratings []int32
	// lines has each row's line in its file, or the number of its question.
	lines []int32

	// swaps has each attribute's in the whole table. A survey has none.
	swaps [][]Swap
	// For pairs: the rows that differ in several attributes.
	wideRows []int32
	// For rated rows.
	groups *grouping
	// For a survey: each option's task, person and label. A task's options are together.
	tasks, people, labels []int32
}

// Parallel calls work for each number below n, on all the cores, and returns the results in order.
func Parallel[T any](n int, work func(i int) T) []T {
	results := make([]T, n)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range results {
		group.Go(func() error {
			results[i] = work(i)
			return nil
		})
	}
	_ = group.Wait() // No work fails.
	return results
}

// A Pair is one comparison, and the line or question that it came from.
type Pair struct {
	Better, Worse model.Outcome
	Line          int
}

// FromPairs holds comparisons between outcomes of these attributes, which must be within the limits.
func FromPairs(attributes model.Attributes, pairs func(yield func(Pair) bool)) *Data {
	d := &Data{Attributes: attributes}
	for pair := range pairs {
		for _, outcome := range []model.Outcome{pair.Better, pair.Worse} {
			for _, value := range outcome {
				d.cells = append(d.cells, uint16(value))
			}
		}
		d.lines = append(d.lines, int32(pair.Line))
	}
	d.indexPairs()
	return d
}

// CheckLimits refuses attributes that are too many, or have too many values, to learn about.
func CheckLimits(attributes model.Attributes) *fault.Input {
	if len(attributes) == 0 || len(attributes) > MaxAttributes {
		return fault.Inputf("there are %d attributes, and preferences are learned over 1 to %d", len(attributes), MaxAttributes).
			WithHint("keep those that matter; --ignore leaves a column out")
	}
	for _, a := range attributes {
		if numbers, _ := a.Numbers(); len(a.Values) > MaxValues && numbers == nil {
			return tooManyValues(a.Name)
		}
	}
	return nil
}

// Rankable refuses attributes that have too many values to rank them one by one.
func Rankable(attributes model.Attributes) *fault.Input {
	if i := slices.IndexFunc(attributes, func(a model.Attribute) bool { return len(a.Values) > MaxValues }); i >= 0 {
		return tooManyValues(attributes[i].Name)
	}
	return CheckLimits(attributes)
}

func tooManyValues(name string) *fault.Input {
	return fault.Inputf("%q has over %d different values", name, MaxValues).
		WithHint("if it is an id or a comment, leave it out with --ignore %q; otherwise group its values, or use --cut", name)
}

// Rows counts the rows that are stored.
func (d *Data) Rows() int { return len(d.lines) }

// Outcome returns the values of a stored outcome, which the caller must not change.
func (d *Data) Outcome(at int32) []uint16 {
	n := len(d.Attributes)
	return d.cells[int(at)*n : int(at)*n+n]
}

// Context numbers a stored outcome's values for the parents.
func (d *Data) Context(parents []int, at int32) model.Context {
	outcome := d.Outcome(at)
	var context model.Context
	for _, parent := range parents {
		context = context*model.Context(len(d.Attributes[parent].Values)) + model.Context(outcome[parent])
	}
	return context
}

func (d *Data) unpack(at int32) model.Outcome {
	return d.unpackTo(make(model.Outcome, 0, len(d.Attributes)), at)
}

func (d *Data) unpackTo(buffer model.Outcome, at int32) model.Outcome {
	buffer = buffer[:0]
	for _, value := range d.Outcome(at) {
		buffer = append(buffer, int(value))
	}
	return buffer
}

func (d *Data) indexPairs() {
	d.swaps = make([][]Swap, len(d.Attributes))
	for row := range int32(d.Rows()) {
		worse, differences, last := d.Outcome(2*row+1), 0, 0
		for attribute, value := range d.Outcome(2 * row) {
			if value != worse[attribute] {
				differences, last = differences+1, attribute
			}
		}
		if differences == 1 {
			d.swaps[last] = append(d.swaps[last], d.swapIn(row, last))
		} else if differences > 1 {
			d.wideRows = append(d.wideRows, row)
		}
	}
}

// sortRated puts rated rows in their stored order, so that nothing depends on the file's order.
func (d *Data) sortRated() {
	order := count(d.Rows())
	slices.SortFunc(order, func(a, b int32) int { return cmp.Or(cmp.Compare(d.ratings[a], d.ratings[b]), cmp.Compare(a, b)) })
	var sorter sorter
	for attribute := len(d.Attributes) - 1; attribute >= 0; {
		// Each pass sorts by as many attributes as fit in a key.
		var digit []int
		size := 1
		for ; attribute >= 0 && size*len(d.Attributes[attribute].Values) <= 1<<12; attribute-- {
			digit, size = slices.Insert(digit, 0, attribute), size*len(d.Attributes[attribute].Values)
		}
		order = sorter.by(order, size, func(row int32) uint16 { return uint16(d.Context(digit, row)) })
	}
	cells, ratings, lines := make([]uint16, 0, len(d.cells)), make([]int32, len(order)), make([]int32, len(order))
	for i, row := range order {
		cells, ratings[i], lines[i] = append(cells, d.Outcome(row)...), d.ratings[row], d.lines[row]
	}
	d.cells, d.ratings, d.lines = cells, ratings, lines
}

// count lists the numbers below n.
func count(n int) []int32 {
	numbers := make([]int32, n)
	for i := range numbers {
		numbers[i] = int32(i)
	}
	return numbers
}

// A sorter is a stable counting sort that keeps its buffers.
type sorter struct {
	spare []int32
	keys  []uint16
}

// by sorts items by keys below size. The result replaces items, which the sorter keeps.
func (s *sorter) by(items []int32, size int, key func(int32) uint16) []int32 {
	sorted := slices.Grow(s.spare[:0], len(items))[:len(items)]
	s.keys = slices.Grow(s.keys[:0], len(items))[:len(items)]
	starts := make([]int32, size+1)
	for i, item := range items {
		s.keys[i] = key(item)
		starts[s.keys[i]+1]++
	}
	for k := range size {
		starts[k+1] += starts[k]
	}
	for i, k := range s.keys {
		sorted[starts[k]] = items[i]
		starts[k]++
	}
	s.spare = items
	return sorted
}
