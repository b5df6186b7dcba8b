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
	pairs := Parallel(len(d.Attributes), func(attribute int) (pairs int) {
		g.members[attribute], pairs = d.group(attribute, g.runs, shared)
		return pairs
	})
	if i := slices.IndexFunc(pairs, func(n int) bool { return n > MaxDistinctSwaps }); i >= 0 {
		return fault.Inputf("over %d pairs of outcomes differ only in %q", MaxDistinctSwaps, d.Attributes[i].Name).
			WithHint("group its values, or leave it out with --ignore %q", d.Attributes[i].Name)
	}
	d.groups = g
	d.swaps = Parallel(len(d.Attributes), func(attribute int) []Swap { return d.ratedSwaps(attribute, Whole) })
	return nil
}

// group lists one attribute's groups, and counts the pairs in them. The runs that agree on all the attributes before it lie together,
// and sorting them by those after it brings each group together. That is quick, since each value's runs are in that order already.
func (d *Data) group(attribute int, runs []int32, shared []uint8) (members []int32, pairs int) {
	compare := func(a, b int32) int {
		return slices.Compare(d.Outcome(runs[a])[attribute+1:], d.Outcome(runs[b])[attribute+1:])
	}
	order := count(len(shared))
	for start, end := 0, 1; start < len(order); end++ {
		if end < len(order) && int(shared[end]) >= attribute {
			continue
		}
		slices.SortStableFunc(order[start:end], compare)
		for start < end {
			size := 1
			for start+size < end && compare(order[start], order[start+size]) == 0 {
				size++
			}
			if size > 1 {
				members, pairs = append(append(members, order[start:start+size]...), endOfGroup), pairs+size*(size-1)/2
			}
			start += size
		}
	}
	return members, pairs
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
