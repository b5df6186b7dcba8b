package swaps

import (
	"iter"
	"math/rand/v2"
	"slices"

	"elicit/internal/fault"
)

// A grouping finds the swaps of a rated table without listing pairs of rows. Equal rows form a run.
// For each attribute, the runs that agree on every other attribute form a group.
type grouping struct {
	// runs has the first row of each run, and then the number of rows.
	runs []int32
	// deals spreads the rows of a run evenly, and at random, over the folds.
	deals []uint8
	// members lists each attribute's groups of two runs or more, each followed by endOfGroup.
	members [][]int32
}

const endOfGroup = -1

func (d *Data) indexRated() *fault.Input {
	g := &grouping{members: make([][]int32, len(d.Attributes))}
	// shared counts the leading attributes on which each run agrees with the one before.
	var shared []uint8
	for row := range int32(d.Rows()) {
		same := 0
		for row > 0 && same < len(d.Attributes) && d.Outcome(row)[same] == d.Outcome(row - 1)[same] {
			same++
		}
		if same < len(d.Attributes) {
			g.runs, shared = append(g.runs, row), append(shared, uint8(same))
		}
	}
	g.runs = append(g.runs, int32(d.Rows()))
	g.deal()
	m := merger{data: d, runs: g.runs, order: make([]int32, len(shared)), spare: make([]int32, len(shared))}
	for attribute, a := range d.Attributes {
		if g.members[attribute] = m.groups(attribute, shared); m.pairs > MaxDistinctSwaps {
			return fault.Inputf("over %d pairs of outcomes differ only in %q", MaxDistinctSwaps, a.Name).
				WithHint("group its values, or leave it out with --ignore %q", a.Name)
		}
	}
	d.groups = g
	return nil
}

// A merger finds one attribute's groups. Among the runs that agree on all the attributes before it,
// those with each of its values are already sorted by the attributes after it; merging these
// stretches brings each group together, and reads the table in order.
type merger struct {
	data               *Data
	runs, order, spare []int32
	attribute, pairs   int
	members            []int32
}

func (m *merger) groups(attribute int, shared []uint8) []int32 {
	m.attribute, m.pairs, m.members = attribute, 0, m.members[:0]
	starts := []int{0}
	for run := range shared {
		m.order[run] = int32(run)
		if next := run + 1; next == len(shared) || int(shared[next]) < attribute {
			if starts = append(starts, next); len(starts) > 2 {
				m.merge(starts)
				m.collect(m.order[starts[0]:next])
			}
			starts = append(starts[:0], next)
		} else if int(shared[next]) == attribute {
			starts = append(starts, next)
		}
	}
	return slices.Clone(m.members)
}

// rest returns a run's values of the later attributes.
func (m *merger) rest(run int32) []uint16 { return m.data.Outcome(m.runs[run])[m.attribute+1:] }

// merge sorts, stably, the sorted stretches of order that lie between the bounds.
func (m *merger) merge(bounds []int) {
	if len(bounds) < 3 {
		return
	}
	middle := len(bounds) / 2
	m.merge(bounds[:middle+1])
	m.merge(bounds[middle:])
	left := m.spare[:copy(m.spare, m.order[bounds[0]:bounds[middle]])]
	right := m.order[bounds[middle]:bounds[len(bounds)-1]]
	for to := bounds[0]; len(left) > 0; to++ {
		if len(right) > 0 && slices.Compare(m.rest(right[0]), m.rest(left[0])) < 0 {
			m.order[to], right = right[0], right[1:]
		} else {
			m.order[to], left = left[0], left[1:]
		}
	}
}

func (m *merger) collect(order []int32) {
	for len(order) > 0 {
		first, size := m.rest(order[0]), 1
		for size < len(order) && slices.Equal(first, m.rest(order[size])) {
			size++
		}
		if size > 1 {
			m.members = append(append(m.members, order[:size]...), endOfGroup)
			m.pairs += size * (size - 1) / 2
		}
		order = order[size:]
	}
}

func (g *grouping) deal() {
	random := rand.New(rand.NewPCG(0, 0))
	g.deals = make([]uint8, g.runs[len(g.runs)-1])
	for run := range len(g.runs) - 1 {
		deals := g.deals[g.runs[run]:g.runs[run+1]]
		for i := range deals {
			deals[i] = uint8(i % Folds)
		}
		random.Shuffle(len(deals), func(i, j int) { deals[i], deals[j] = deals[j], deals[i] })
	}
}

// of yields an attribute's groups. The runs of each are in ascending order of its value.
func (g *grouping) of(attribute int) iter.Seq[[]int32] {
	return func(yield func([]int32) bool) {
		for members := g.members[attribute]; len(members) > 0; {
			end := slices.Index(members, endOfGroup)
			if !yield(members[:end]) {
				return
			}
			members = members[end+1:]
		}
	}
}

// ratedSwaps counts each group's swaps by merging sorted ratings.
//
// The swaps of one attribute in different groups share no row. So a fold holds out small groups
// whole, and a share of the rows of large ones: its swaps then share no row with the others.
func (d *Data) ratedSwaps(attribute int, part Part) []Swap {
	g := d.groups
	var swaps []Swap
	if part&(part-1) != 0 { // It is more than one fold.
		swaps = make([]Swap, 0, len(g.members[attribute])/3)
	}
	var ratings, ends []int32
	for group := range g.of(attribute) {
		ratings, ends = ratings[:0], append(ends[:0], 0)
		offset := foldOf(uint64(group[0])*MaxAttributes + uint64(attribute))
		for _, run := range group {
			for row := g.runs[run]; row < g.runs[run+1]; row++ {
				if part.has((offset + int(g.deals[row])) % Folds) {
					ratings = append(ratings, d.ratings[row])
				}
			}
			ends = append(ends, int32(len(ratings)))
		}
		// With random ratings, wins less losses has (rows+1)/3 times the variance of as many coin flips.
		weight := 3 / float32(len(ratings)+1)
		for i := range group {
			for j := i + 1; j < len(group); j++ {
				wins, losses := duel(ratings[ends[i]:ends[i+1]], ratings[ends[j]:ends[j+1]])
				if wins+losses > 0 {
					a, b := g.runs[group[i]], g.runs[group[j]]
					swaps = append(swaps, Swap{Duel{wins, losses, d.Outcome(a)[attribute], d.Outcome(b)[attribute]}, a, weight})
				}
			}
		}
	}
	return swaps
}

// duel counts the pairs of sorted ratings in which a's is higher, and those in which it is lower.
func duel(a, b []int32) (wins, losses int64) {
	below, notAbove := 0, 0
	for _, rating := range a {
		for below < len(b) && b[below] < rating {
			below++
		}
		for notAbove < len(b) && b[notAbove] <= rating {
			notAbove++
		}
		wins, losses = wins+int64(below), losses+int64(len(b)-notAbove)
	}
	return wins, losses
}
