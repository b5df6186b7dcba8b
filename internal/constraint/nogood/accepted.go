package nogood

import (
	"math/rand/v2"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"elicit/model"
)

// accepted indexes the assignments that had a yes.
type accepted struct {
	all  []model.Assignment
	with map[model.Binding]*bitset.BitSet
	// solutions counts the complete ones, and inSolutions those of them that have each value.
	solutions   int
	inSolutions map[model.Binding]int
}

func newAccepted() *accepted {
	return &accepted{with: map[model.Binding]*bitset.BitSet{}, inSolutions: map[model.Binding]int{}}
}

func (a *accepted) add(yes model.Assignment, complete bool) {
	for _, b := range yes {
		if a.with[b] == nil {
			a.with[b] = bitset.New(0)
		}
		if a.with[b].Set(uint(len(a.all))); complete {
			a.inSolutions[b]++
		}
	}
	if a.all = append(a.all, yes); complete {
		a.solutions++
	}
}

// containing returns the yeses that contain some values.
func (a *accepted) containing(part model.Assignment) *bitset.BitSet {
	common := bitset.New(uint(len(a.all))).SetAll()
	for _, b := range part {
		if a.with[b] == nil {
			return bitset.New(0)
		}
		common.InPlaceIntersection(a.with[b])
	}
	return common
}

func (a *accepted) contains(part model.Assignment) bool { return a.containing(part).Any() }

// nearest returns the yes that contains a part of a no, and the most of the rest; or nil.
func (a *accepted) nearest(no, part model.Assignment) model.Assignment {
	candidates, shared := a.containing(part), make([]int, len(a.all))
	for _, b := range no {
		if a.with[b] != nil {
			for i := range a.with[b].Intersection(candidates).EachSet() {
				shared[i]++
			}
		}
	}
	best, found := candidates.NextSet(0)
	if !found {
		return nil
	}
	for i := range candidates.EachSet() {
		if shared[i] > shared[best] {
			best = i
		}
	}
	return a.all[best]
}

// byRarity sorts values by how many yeses have them, the rarest first.
func (a *accepted) byRarity(values model.Assignment) []model.Binding {
	counts := map[model.Binding]int{}
	for _, b := range values {
		if a.with[b] != nil {
			counts[b] = int(a.with[b].Count())
		}
	}
	return slices.SortedStableFunc(slices.Values(values), func(x, y model.Binding) int { return counts[x] - counts[y] })
}

// around returns a random yes that has as many of some values as come together, the rarest first.
func (a *accepted) around(values model.Assignment, rng *rand.Rand) model.Assignment {
	common := a.containing(nil)
	for _, b := range a.byRarity(values) {
		if a.with[b] != nil && common.IntersectionCardinality(a.with[b]) > 0 {
			common.InPlaceIntersection(a.with[b])
		}
	}
	return a.all[common.Select(rng.UintN(common.Count()))]
}
