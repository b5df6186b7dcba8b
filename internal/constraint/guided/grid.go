package guided

import (
	"math/rand/v2"
	"slices"

	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/guided/prior"
	"elicit/model"
)

// A grid sorts the tuples of a table's value samples into cells. A tuple's positions are in the samples.
type grid struct {
	bias.Grid
	table   *bias.Table
	forms   *prior.Forms
	indexes *prior.FormIndexes
	samples [][]bias.Tuple // A uniform sample of each cell.
	// deferrable holds, for each cell, the candidates that a no there would not prove, though a no in another would.
	deferrable []bias.Mask
	// rarity is, for each candidate, how many tuples there are for each that breaks it.
	rarity []float32
}

const (
	maxCells   = 1024
	maxSamples = 48
)

func newGrid(table *bias.Table, values []valueSample, forms *prior.Forms, rng *rand.Rand) *grid {
	sizes := make([]int, len(values))
	for i, sample := range values {
		sizes[i] = len(sample)
	}
	g := &grid{Grid: bias.NewGrid(sizes, maxCells), table: table, forms: forms, samples: [][]bias.Tuple{nil}}
	// The first cell stands for those past the limit. It breaks everything, so it is shunned.
	g.Cells = []bias.Cell{{Violated: table.All}}
	positions := make([]int, len(values))
	for t := range g.Every() {
		for i, sample := range values {
			positions[i] = sample[t[i]]
		}
		switch id := int(g.Add(t, table.ViolatedAt(positions, table.All))); {
		case id == 0:
		case id == len(g.samples):
			g.samples = append(g.samples, []bias.Tuple{t})
		case len(g.samples[id]) < maxSamples:
			g.samples[id] = append(g.samples[id], t)
		default:
			if i := rng.IntN(g.Cells[id].Tuples); i < maxSamples {
				g.samples[id][i] = t
			}
		}
	}
	g.markDeferrable()
	var tightness []float64
	for _, tuples := range g.Forbidden(len(table.Forms)) {
		share := float64(tuples) / float64(len(g.CellAt))
		tightness, g.rarity = append(tightness, share), append(g.rarity, float32(1/max(share, 1e-3)))
	}
	g.indexes = forms.FormIndexes(table, tightness)
	return g
}

// markDeferrable finds the candidates that one no can prove: some cell breaks them, and nothing that they imply.
func (g *grid) markDeferrable() {
	g.deferrable = make([]bias.Mask, len(g.Cells))
	for i := range g.table.Forms {
		weaker := g.table.Weaker(i).Without(bias.Bit(i))
		if slices.ContainsFunc(g.Cells, func(c bias.Cell) bool { return c.Violated.Has(i) && !c.Violated.Meets(weaker) }) {
			for id, c := range g.Cells {
				if c.Violated.Meets(weaker) {
					g.deferrable[id] = g.deferrable[id].Or(bias.Bit(i))
				}
			}
		}
	}
}

// implying returns a candidate and those that imply it: they are broken in every cell where it is.
func (g *grid) implying(candidate int) bias.Mask {
	all, broken := g.table.All, false
	for _, c := range g.Cells[1:] {
		if c.Violated.Has(candidate) {
			all, broken = all.And(c.Violated), true
		}
	}
	if !broken {
		return bias.Bit(candidate)
	}
	return all
}

// cellOf returns the cell of a scope's variables, which are some of those to which a tuple gives values.
func (g *grid) cellOf(vars, among []model.Var, t bias.Tuple) uint16 {
	at, next := 0, 0
	for i, v := range among {
		if next < len(vars) && vars[next] == v {
			at += g.Strides[next] * t[i]
			next++
		}
	}
	return g.CellAt[at]
}
