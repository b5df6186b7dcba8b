package families

import (
	"fmt"

	"elicit/model"
)

// Latin is a Latin square of order n.
func Latin(n int) Instance {
	return square(fmt.Sprintf("latin-%d", n), n, func(cell int) int { return cell / n })
}

// Sudoku has boxes of the given height and width: Sudoku(3, 3) is the usual puzzle.
func Sudoku(height, width int) Instance {
	n := height * width
	return square(fmt.Sprintf("sudoku-%d", n), n, func(cell int) int { return cell/n/height*n + cell%n/width })
}

// Jigsaw is a Sudoku of order n whose regions are irregular.
func Jigsaw(n int, seed uint64) Instance {
	region := jigsawRegions(n, seed)
	return square(fmt.Sprintf("jigsaw-%d", n), n, func(cell int) int { return region[cell] })
}

// Futoshiki is a Latin square of order n with signs between some neighbouring cells.
func Futoshiki(n, signs int, seed uint64) Instance {
	rng := source(seed)
	in := Latin(n)
	in.Name = fmt.Sprintf("futoshiki-%d", n)
	x := cells(in.Variables[0])
	rows, columns := rng.Perm(n), rng.Perm(n)
	solution := func(cell int) int { return (rows[cell/n] + columns[cell%n]) % n }
	for _, pair := range pairs(n*n, rng) {
		if i, j := pair[0], pair[1]; signs > 0 && adjacent(i, j, n) {
			signs--
			if solution(i) > solution(j) {
				i, j = j, i
			}
			in.require("%s < %s", x[i], x[j])
		}
	}
	return in
}

// Queens places n queens, one in each row, so that none attacks another.
func Queens(n int) Instance {
	in := Instance{Name: fmt.Sprintf("queens-%d", n), Language: Comparisons()}
	queen := in.declare("queen", model.Range(1, n), n)
	in.differ(queen, func(_, _ int) bool { return true })
	for gap := 1; gap < n; gap++ {
		in.Language = append(in.Language, fmt.Sprintf("abs(a - b) != %d", gap))
		for i := range n - gap {
			in.require("abs(%s - %s) != %d", queen[i], queen[i+gap], gap)
		}
	}
	return in
}

// square is a grid whose rows, columns and regions each hold different values.
func square(name string, n int, region func(cell int) int) Instance {
	in := Instance{Name: name, Language: Comparisons()}
	in.differ(in.declare("x", model.Range(1, n), n, n), func(i, j int) bool {
		return i/n == j/n || i%n == j%n || region(i) == region(j)
	})
	return in
}

func adjacent(i, j, n int) bool {
	rows, columns := i/n-j/n, i%n-j%n
	return rows*rows+columns*columns == 1
}

// jigsawRegions deals each value of a Latin square to the regions, so that the square is a solution.
// Cells with the same value then trade regions while that brings them nearer to the regions' middles.
func jigsawRegions(n int, seed uint64) []int {
	rng := source(seed)
	region, middles, shifts := make([]int, n*n), make([][2]int, n), rng.Perm(n)
	holding := func(value, row int) int { return row*n + (value+shifts[row])%n }
	for value := range n {
		for row, r := range rng.Perm(n) {
			region[holding(value, row)] = r
			middles[r][0], middles[r][1] = middles[r][0]+row, middles[r][1]+holding(value, row)%n
		}
	}
	// The middles are kept as sums, so as to stay whole.
	distance := func(cell, r int) int {
		rows, columns := cell/n*n-middles[r][0], cell%n*n-middles[r][1]
		return rows*rows + columns*columns
	}
	move := func(r, from, to int) {
		region[to] = r
		middles[r][0], middles[r][1] = middles[r][0]+to/n-from/n, middles[r][1]+to%n-from%n
	}
	for range 40 * n * n * n {
		value := rng.IntN(n)
		i, j := holding(value, rng.IntN(n)), holding(value, rng.IntN(n))
		if a, b := region[i], region[j]; distance(i, b)+distance(j, a) < distance(i, a)+distance(j, b) {
			move(a, i, j)
			move(b, j, i)
		}
	}
	return region
}
