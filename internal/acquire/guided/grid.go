package guided

import (
	"math"
	"math/rand/v2"

	"elicit/internal/acquire/guided/prior"
	"elicit/internal/bias"
	"elicit/model"
)

// A palette lists the positions in a domain that questions are built from: all of them, unless the
// domain is large. A candidate that no tuple of the palettes breaks is asked about by itself.
type palette []int

// A tuple gives each variable of a scope an index into its palette.
type tuple [bias.MaxArity]uint8

// A grid sorts the tuples of a table's palettes into cells: those of a cell break the same candidates.
type grid struct {
	table   *bias.Table
	forms   *prior.Forms
	menu    *prior.Menu
	sizes   []int    // Of the palettes.
	strides []int    // Into cellAt.
	cellAt  []uint16 // For each tuple.
	cells   []cell
	// rarity is, for each candidate, how many tuples there are for each that breaks it.
	rarity []float32
}

type cell struct {
	breaks  bias.Mask
	tuples  int
	samples []tuple
}

const (
	maxPalette = 128
	// maxTuples bounds one grid, and allTuples all of them together.
	maxTuples, allTuples = 400_000, 40_000_000
	maxCells             = 1024
	maxSamples           = 48
)

// palettes chooses a palette for each variable.
func palettes(b *bias.Bias) []palette {
	arity := 1
	for _, table := range b.Tables() {
		arity = max(arity, len(table.Domains))
	}
	tuples := min(maxTuples, allTuples/max(1, len(b.Tables())))
	size := min(maxPalette, int(math.Pow(float64(tuples), 1/float64(arity))))

	byDomain := map[*model.Domain]palette{}
	all := make([]palette, len(b.Problem.Variables))
	for i, v := range b.Problem.Variables {
		if byDomain[v.Domain] == nil {
			byDomain[v.Domain] = paletteOf(v.Domain.Len(), size)
		}
		all[i] = byDomain[v.Domain]
	}
	return all
}

// paletteOf takes a run of the lowest positions, which gives every small difference, and spreads the rest evenly.
func paletteOf(positions, size int) palette {
	run := min(positions, size)
	if positions > size {
		run = size * 2 / 3
	}
	p := make(palette, min(positions, size))
	for i := range p {
		if p[i] = i; i >= run {
			p[i] = positions - 1 - (positions-run)/(size-run)*(size-1-i)
		}
	}
	return p
}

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
	tightness := g.tightness()
	for _, share := range tightness {
		g.rarity = append(g.rarity, float32(1/max(share, 1e-3)))
	}
	g.menu = forms.Menu(table, tightness)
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
