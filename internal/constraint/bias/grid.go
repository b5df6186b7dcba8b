package bias

import "iter"

// A Tuple gives each variable of a scope a position among its values.
type Tuple = [MaxArity]int

// A Grid sorts tuples into cells: those of a cell break the same candidates.
type Grid struct {
	// Sizes are the numbers of values. Strides turn a tuple into its place in CellAt.
	Sizes, Strides []int
	// CellAt gives the cell of each tuple added, in order.
	CellAt []uint16
	Cells  []Cell

	most   int
	byMask map[Mask]uint16
}

// A Cell is a class of tuples that no candidate tells apart.
type Cell struct {
	Violated Mask
	// Tuples counts those added, and Example is the first.
	Tuples  int
	Example Tuple
}

// NewGrid returns a grid with no tuples. Those that would need more than most cells go, uncounted, to the first.
func NewGrid(sizes []int, most int) Grid {
	g := Grid{Sizes: sizes, most: most, byMask: map[Mask]uint16{}}
	stride := 1
	for _, size := range sizes {
		g.Strides, stride = append(g.Strides, stride), stride*size
	}
	return g
}

// Every yields all the tuples in the order of their places, the first variable varying fastest.
func (g *Grid) Every() iter.Seq[Tuple] {
	return func(yield func(Tuple) bool) {
		for t := (Tuple{}); yield(t); {
			i := 0
			for ; i < len(g.Sizes) && t[i]+1 == g.Sizes[i]; i++ {
				t[i] = 0
			}
			if i == len(g.Sizes) {
				return
			}
			t[i]++
		}
	}
}

// Add files the next tuple, and returns its cell.
func (g *Grid) Add(t Tuple, violated Mask) uint16 {
	id, met := g.byMask[violated]
	if !met && len(g.Cells) < g.most {
		id, met = uint16(len(g.Cells)), true
		g.byMask[violated], g.Cells = id, append(g.Cells, Cell{Violated: violated, Example: t})
	}
	if g.CellAt = append(g.CellAt, id); met {
		g.Cells[id].Tuples++
	}
	return id
}

// Forbidden counts the tuples that break each of some number of candidates.
func (g *Grid) Forbidden(candidates int) []int {
	counts := make([]int, candidates)
	for _, c := range g.Cells {
		for i := range c.Violated.Members() {
			counts[i] += c.Tuples
		}
	}
	return counts
}
