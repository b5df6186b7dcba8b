package families

import "fmt"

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
	x := in.Variables[0].names()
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
	queen := in.declare("queen", span(1, n), n)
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
	in.differ(in.declare("x", span(1, n), n, n), func(i, j int) bool {
		return i/n == j/n || i%n == j%n || region(i) == region(j)
	})
	return in
}

func adjacent(i, j, n int) bool {
	rows, columns := i/n-j/n, i%n-j%n
	return rows*rows+columns*columns == 1
}

// jigsawRegions starts from the rows, and lets cells trade regions while each stays in one piece.
// Only cells with the same value in a fixed Latin square trade, so that square stays a solution.
func jigsawRegions(n int, seed uint64) []int {
	rng := source(seed)
	region := make([]int, n*n)
	for cell := range region {
		region[cell] = cell / n
	}
	shifts := rng.Perm(n)
	for range 40 * n * n {
		value, rows := rng.IntN(n), rng.Perm(n)
		i, j := rows[0]*n+(value+shifts[rows[0]])%n, rows[1]*n+(value+shifts[rows[1]])%n
		region[i], region[j] = region[j], region[i]
		if !connected(region, i, n) || !connected(region, j, n) {
			region[i], region[j] = region[j], region[i]
		}
	}
	return region
}

// connected reports whether the region of a cell is in one piece, corners counting as joins.
func connected(region []int, cell, n int) bool {
	reached, seen := []int{cell}, map[int]bool{cell: true}
	for next := 0; next < len(reached); next++ {
		row, column := reached[next]/n, reached[next]%n
		for r := max(row-1, 0); r <= min(row+1, n-1); r++ {
			for c := max(column-1, 0); c <= min(column+1, n-1); c++ {
				if other := r*n + c; region[other] == region[cell] && !seen[other] {
					seen[other] = true
					reached = append(reached, other)
				}
			}
		}
	}
	return len(reached) == n
}
