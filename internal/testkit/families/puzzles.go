package families

import (
	"fmt"
	"slices"

	"elicit/model"
)

// Golomb is a ruler whose marks are in order, with no two pairs of them the same distance apart.
// The length must be enough for the marks: 17 for six, 34 for eight, 85 for twelve.
func Golomb(marks, length int) Instance {
	in := Instance{Name: fmt.Sprintf("golomb-%d", marks), Language: Comparisons(distances()...)}
	mark := in.declare("mark", model.Range(0, length), marks)
	var segments [][2]string
	for i, low := range mark {
		for _, high := range mark[i+1:] {
			in.require("%s < %s", low, high)
			segments = append(segments, [2]string{low, high})
		}
	}
	in.differInLength(segments)
	return in
}

// Langford places two copies of each number k up to n in a row, with k places between them.
// It takes an n that leaves 0 or 3 when divided by 4: no other has a solution.
func Langford(n int) Instance {
	in := Instance{Name: fmt.Sprintf("langford-%d", n), Language: []string{"a == b", "a != b"}}
	place := in.declare("place", model.Range(1, 2*n), n, 2)
	in.differ(place, func(_, _ int) bool { return true })
	for k := range n {
		in.Language = append(in.Language, fmt.Sprintf("a + %d == b", k+2))
		in.require("%s + %d == %s", place[2*k], k+2, place[2*k+1])
	}
	return in
}

// Murder matches the members of several categories, such as suspects and motives, one to one.
// Each clue says that two of different categories go together, or that they do not.
func Murder(categories, size, clues int, seed uint64) Instance {
	in := Instance{Name: fmt.Sprintf("murder-%dx%d", categories, size), Language: []string{"a == b", "a != b"}}
	x := in.declare("x", model.Range(1, size), categories, size)
	in.match(x, size, clues, seed, func(gap int) string {
		if gap == 0 {
			return "%s == %s"
		}
		return "%s != %s"
	})
	return in
}

// Zebra puts the members of several categories in a row of houses. Each clue fixes a house, or says
// that two share one or are neighbours. The variables are scalars whose names share nothing.
func Zebra(categories, houses, clues int, seed uint64) Instance {
	in := Instance{
		Name:     fmt.Sprintf("zebra-%dx%d", categories, houses),
		Language: Comparisons("abs(a - b) == 1", "abs(a - b) != 1", "a + 1 == b"),
	}
	for house := 1; house <= houses; house++ {
		in.Language = append(in.Language, fmt.Sprintf("a == %d", house), fmt.Sprintf("a != %d", house))
	}
	var x []string
	for i := range categories * houses {
		x = append(x, in.declare(string([]byte{'n', 'a' + byte(i*7%26), 'a' + byte(i/26)}), model.Range(1, houses))...)
	}
	solution := in.match(x, houses, clues-2, seed, func(gap int) string {
		return map[int]string{0: "%s == %s", 1: "%s + 1 == %s", -1: "abs(%s - %s) == 1"}[gap]
	})
	for _, i := range []int{0, len(x) - 1} {
		in.require("%s == %d", x[i], solution[i]+1)
	}
	return in
}

// match makes each run of size variables a permutation, draws a solution, and adds clues that are
// true of it. Half of them are about equal values. Word gives the clue for two values that far apart,
// or "" if there is none.
func (in *Instance) match(x []string, size, clues int, seed uint64, word func(gap int) string) (solution []int) {
	rng := source(seed)
	solution = permutations(len(x)/size, size, rng)
	in.differ(x, func(i, j int) bool { return i/size == j/size })
	unused := pairs(len(x), rng)
	for clue := range clues {
		next := slices.IndexFunc(unused, func(p [2]int) bool {
			gap := solution[p[1]] - solution[p[0]]
			return p[0]/size != p[1]/size && (gap == 0) == (clue%2 == 0) && word(gap) != ""
		})
		if next < 0 {
			break
		}
		i, j := unused[next][0], unused[next][1]
		in.require(word(solution[j]-solution[i]), x[i], x[j])
		unused = slices.Delete(unused, next, next+1)
	}
	return solution
}
