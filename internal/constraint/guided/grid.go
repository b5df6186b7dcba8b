package guided

import (
	"math/rand/v2"
	"slices"

	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/guided/prior"
	"elicit/model"
)

// A tuple gives each variable of a scope an index into its palette.
type tuple [bias.MaxArity]uint8

// A grid sorts the tuples of a table's palettes into cells: those of a cell break the same candidates.
type grid struct {
	table   *bias.Table
	forms   *prior.Forms
	menus   *prior.Menus
	sizes   []int    // Of the palettes.
	strides []int    // Into cellAt.
	cellAt  []uint16 // For each tuple.
	cells   []cell
	// rarity is, for each candidate, how many tuples there are for each that breaks it.
	rarity []float32
}

// A cell is the tuples that break the same candidates.
type cell struct {
	breaks bias.Mask
	tuples int
	// hasty holds the candidates that a no here would not prove, though a no in another cell would.
	hasty   bias.Mask
	samples []tuple
}

const (
	maxCells   = 1024
	maxSamples = 48
)

func newGrid(table *bias.Table, palettes []palette, forms *prior.Forms, rng *rand.Rand) *grid {
	g := &grid{table: table, forms: forms}
	tuples := 1
	for _, p := range palettes {
		g.sizes, g.strides = append(g.sizes, len(p)), append(g.strides, tuples)
		tuples *= len(p)
	}
	g.cellAt = make([]uint16, tuples)
	// The first cell stands for those that there is no room for. It breaks everything, so it is shunned.
	g.cells = []cell{{breaks: table.All}}
	ids := map[bias.Mask]uint16{}
	var t tuple
	positions := make([]int, len(palettes))
	for at := range g.cellAt {
		for i, p := range palettes {
			positions[i] = p[t[i]]
		}
		breaks := table.ViolatedAt(positions, table.All)
		id, met := ids[breaks]
		if !met && len(g.cells) < maxCells {
			id = uint16(len(g.cells))
			ids[breaks], g.cells = id, append(g.cells, cell{breaks: breaks})
		}
		if g.cellAt[at] = id; id > 0 {
			g.cells[id].sample(t, rng)
		}
		g.advance(&t)
	}
	g.markHasty()
	tightness := g.tightness()
	for _, share := range tightness {
		g.rarity = append(g.rarity, float32(1/max(share, 1e-3)))
	}
	g.menus = forms.Menus(table, tightness)
	return g
}

// advance moves to the next tuple, the first variable fastest.
func (g *grid) advance(t *tuple) {
	for i, size := range g.sizes {
		if t[i]++; int(t[i]) < size {
			return
		}
		t[i] = 0
	}
}

// sample counts a tuple, and keeps a uniform sample of them.
func (c *cell) sample(t tuple, rng *rand.Rand) {
	if c.tuples++; len(c.samples) < maxSamples {
		c.samples = append(c.samples, t)
	} else if i := rng.IntN(c.tuples); i < maxSamples {
		c.samples[i] = t
	}
}

// markHasty finds the candidates that one no can prove: some cell breaks them, and nothing that they imply.
func (g *grid) markHasty() {
	for i := range g.table.Forms {
		weaker := g.table.Weaker(i).Without(bias.Bit(i))
		if slices.ContainsFunc(g.cells, func(c cell) bool { return c.breaks.Has(i) && !c.breaks.Meets(weaker) }) {
			for id := range g.cells {
				if c := &g.cells[id]; c.breaks.Meets(weaker) {
					c.hasty = c.hasty.Or(bias.Bit(i))
				}
			}
		}
	}
}

// tightness is the share of the tuples that break each candidate.
func (g *grid) tightness() []float64 {
	shares := make([]float64, len(g.table.Forms))
	for _, c := range g.cells {
		for i := range c.breaks.Members() {
			shares[i] += float64(c.tuples) / float64(len(g.cellAt))
		}
	}
	return shares
}

// implying returns a candidate and those that imply it: they are broken in every cell where it is.
func (g *grid) implying(candidate int) bias.Mask {
	all, broken := g.table.All, false
	for _, c := range g.cells[1:] {
		if c.breaks.Has(candidate) {
			all, broken = all.And(c.breaks), true
		}
	}
	if !broken {
		return bias.Bit(candidate)
	}
	return all
}

// cellOf returns the cell of a scope's variables, which are some of those to which a tuple gives values.
func (g *grid) cellOf(vars, among []model.Var, t tuple) uint16 {
	at, next := 0, 0
	for i, v := range among {
		if next < len(vars) && vars[next] == v {
			at += g.strides[next] * int(t[i])
			next++
		}
	}
	return g.cellAt[at]
}
