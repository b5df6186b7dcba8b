package search

import (
	"math"
	"slices"

	"elicit/events"
	"elicit/internal/preference/swaps"
)

// A sweep scores every parent set up to a size, with far fewer passes over the swaps than there are sets.
//
// The candidates are split into blocks. One pass counts the swaps by the values of a few blocks;
// summing attributes out of those counts then gives every set that has a member in each of them.
// A count is a lead: one value's wins less its losses against another.
type sweep struct {
	*family
	blocks []block
	upTo   int
	// cells[j] has each swap's cell in the table of the first j chosen blocks.
	cells [][]int32
	// tables[i] is the buffer for a table with i attributes still to keep or sum out.
	tables [swaps.MaxAttributes + 1][]int64
}

type block struct {
	attributes []int
	size       int
	// codes has each swap's values of the attributes, as one number.
	codes []int32
}

func (f *family) sweep(blocks []block, upTo int) {
	s := &sweep{family: f, blocks: blocks, upTo: upTo, cells: [][]int32{f.cells(nil)}}
	for len(s.cells) < min(upTo, len(blocks)) {
		s.cells = append(s.cells, make([]int32, len(f.swaps)))
	}
	for b := range blocks {
		blocks[b].codes = make([]int32, len(f.swaps))
		for i, swap := range f.swaps {
			blocks[b].codes[i] = int32(f.data.Context(blocks[b].attributes, swap.At))
		}
	}
	s.choose(0, nil, f.pairs())
}

// cells returns each swap's cell in a table with one for each context and, within it, each pair of values.
func (f *family) cells(parents []int) []int32 {
	cells, pairs := make([]int32, len(f.swaps)), int32(f.pairs())
	for i, s := range f.swaps {
		cells[i] = int32(f.data.Context(parents, s.At))*pairs + int32(s.B)*int32(s.B-1)/2 + int32(s.A)
	}
	return cells
}

// extend scores a set with each candidate added in turn.
func (f *family) extend(set events.ParentSet, candidates []int) {
	parents := slices.Collect(set.All)
	contexts, ok := f.data.Attributes.Contexts(parents)
	if !ok {
		return
	}
	var cells []int32
	var table []int64
	for _, candidate := range candidates {
		wider, values := set|events.SetOf(candidate), len(f.data.Attributes[candidate].Values)
		if _, tried := f.scores[wider]; tried || wider == set {
			continue
		}
		if float64(contexts)*float64(values*f.pairs()) > min(mostCells, 8*float64(len(f.swaps))) {
			f.try(wider)
			continue
		}
		if cells == nil {
			cells = f.cells(parents)
		}
		size := int(contexts) * f.pairs()
		table = append(table[:0], make([]int64, size*values)...)
		for i, cell := range cells {
			table[int(f.data.Outcome(f.swaps[i].At)[candidate])*size+int(cell)] += f.leads[i]
		}
		f.record(wider, f.fitTable(table))
	}
}

// A column is an attribute of a table of counts. Left is how many of its block's attributes come after it.
type column struct{ attribute, size, left, blocksLeft int }

// choose adds each block from first on to those chosen, as the table's slowest-varying columns.
func (s *sweep) choose(first int, columns []column, size int) {
	depth := 0
	if len(columns) > 0 {
		depth = columns[0].blocksLeft + 1
	}
	for b := first; b < len(s.blocks); b++ {
		block, cells := s.blocks[b], s.cells[depth]
		var wider []column
		for i, attribute := range block.attributes {
			wider = append(wider, column{attribute, len(s.data.Attributes[attribute].Values), len(block.attributes) - 1 - i, depth})
		}
		wider = append(wider, columns...)
		table := s.table(len(wider), size*block.size)
		clear(table)
		tally(table, cells, block.codes, int32(size), s.leads)
		s.project(table, wider, 1, 0, false)
		if depth+1 < len(s.cells) && b+1 < len(s.blocks) {
			for i, code := range block.codes {
				s.cells[depth+1][i] = cells[i] + code*int32(size)
			}
			s.choose(b+1, wider, size*block.size)
		}
	}
}

func tally(table []int64, cells, codes []int32, stride int32, leads []int64) {
	cells, leads = cells[:len(codes)], leads[:len(codes)]
	for i, code := range codes {
		table[cells[i]+code*stride] += leads[i]
	}
}

func (s *sweep) table(columns, size int) []int64 {
	s.tables[columns] = slices.Grow(s.tables[columns][:0], size)[:size]
	return s.tables[columns]
}

// project keeps or sums out each column in turn. The kept ones have so many contexts;
// touched says that one of the current block is among them.
func (s *sweep) project(table []int64, columns []column, contexts int, kept events.ParentSet, touched bool) {
	if len(columns) == 0 {
		s.record(kept, s.fitTable(table))
		return
	}
	if kept.Len() == s.upTo && s.pairs() == 1 {
		summed := s.table(0, contexts)
		sumRuns(summed, table)
		s.record(kept, s.fitTable(summed))
		return
	}
	c, rest := columns[0], columns[1:]
	if kept.Len()+1+c.blocksLeft <= s.upTo {
		s.project(table, rest, contexts*c.size, kept|events.SetOf(c.attribute), c.left > 0)
	}
	if touched || c.left > 0 {
		summed := s.table(len(rest), len(table)/c.size)
		sumOut(summed, table, c.size, len(summed)/contexts)
		s.project(summed, rest, contexts, kept, touched && c.left > 0)
	}
}

// sumOut adds up each size consecutive runs of width cells.
func sumOut(summed, table []int64, size, width int) {
	for ; len(summed) > 0; summed, table = summed[width:], table[size*width:] {
		sums, first, second := summed[:width], table[:width], table[width:][:width]
		for i := range sums {
			sums[i] = first[i] + second[i]
		}
		for run := 2; run < size; run++ {
			for i, count := range table[run*width:][:width] {
				sums[i] += count
			}
		}
	}
}

// sumRuns sums out every column that is left, at once.
func sumRuns(summed, table []int64) {
	width := len(table) / len(summed)
	for i := range summed {
		var sum int64
		for _, count := range table[i*width:][:width] {
			sum += count
		}
		summed[i] = sum
	}
}

func (f *family) fitTable(table []int64) (total fit) {
	if f.pairs() == 1 {
		var rules int64
		for _, lead := range table {
			lead = max(lead, -lead)
			total.lead, rules = total.lead+lead, rules+min(lead, 1)
		}
		total.length = float64(rules) * math.Ln2
		return total
	}
	for leads := range slices.Chunk(table, f.pairs()) {
		f.duels = f.duels[:0]
		var a, b uint16 = 0, 1
		for _, lead := range leads {
			if lead != 0 {
				f.duels = append(f.duels, swaps.Duel{Wins: max(0, lead), Losses: max(0, -lead), A: a, B: b})
			}
			if a++; a == b {
				a, b = 0, b+1
			}
		}
		if len(f.duels) > 0 {
			f.addContext(&total, f.duels)
		}
	}
	return total
}
