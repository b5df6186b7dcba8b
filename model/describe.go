package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const (
	screenful     = 40 // A description with more lines has its series folded.
	shortestFold  = 4
	shortestRange = 3 // Two neighbouring cells read better listed than as a range.
)

// A sentence is one line of a description.
type sentence struct {
	text     string
	relation *Relation // Nil for an all-different group.
	vars     []Var
}

// Describe words a network for people: its all-different groups, then its other constraints, a line each.
// Where that passes a screenful, a line that repeats along an array is given twice and then summed up.
func (p *Problem) Describe(constraints []Constraint) []string {
	groups, rest := p.Cliques(constraints)
	var sentences []sentence
	for _, group := range groups {
		sentences = append(sentences, sentence{"all different: " + p.describeGroup(group), nil, group})
	}
	for _, c := range rest {
		sentences = append(sentences, sentence{p.FormatLabelled(c), c.Relation, c.Scope})
	}
	lines := make([]string, 0, len(sentences))
	if len(sentences) <= screenful {
		for _, s := range sentences {
			lines = append(lines, s.text)
		}
		return lines
	}
	for _, series := range p.series(sentences) {
		lines = append(lines, sentences[series[0]].text)
		if last := len(series) - 1; last > 0 {
			lines = append(lines, sentences[series[1]].text,
				fmt.Sprintf("  … and so on, %d in all, up to %s", len(series), sentences[series[last]].text))
		}
	}
	return lines
}

// series sorts sentences, by index, into runs that each move one sentence along arrays in equal steps.
// A sentence that is in no long run stands alone.
func (p *Problem) series(sentences []sentence) (all [][]int) {
	families := map[string][]int{}
	for i, s := range sentences {
		offsets := make([]Var, len(s.vars))
		for j, v := range s.vars {
			offsets[j] = v - s.vars[0]
		}
		key := fmt.Sprint(s.relation, offsets)
		families[key] = append(families[key], i)
	}
	for _, family := range families {
		slices.SortStableFunc(family, func(i, j int) int { return cmp.Compare(sentences[i].vars[0], sentences[j].vars[0]) })
		step := func(n int) []int { return p.step(sentences[family[n-1]].vars, sentences[family[n]].vars) }
		for len(family) > 0 {
			n := 1
			for n < len(family) && step(n) != nil && slices.Equal(step(n), step(1)) {
				n++
			}
			if n < shortestFold {
				n = 1
			}
			all, family = append(all, family[:n]), family[n:]
		}
	}
	slices.SortFunc(all, func(x, y []int) int { return cmp.Compare(x[0], y[0]) })
	return all
}

// step returns how far each index moves between two lists of cells, or nil unless they are cells of the same arrays.
func (p *Problem) step(from, to []Var) (moves []int) {
	for i := range from {
		x, y := &p.Variables[from[i]], &p.Variables[to[i]]
		if x.Array == nil || x.Array != y.Array {
			return nil
		}
		for d := range x.Index {
			moves = append(moves, y.Index[d]-x.Index[d])
		}
	}
	return moves
}

// A block is a box of an array's cells, from its first to its last, or one scalar.
type block struct{ first, last Var }

// describeGroup lists sorted variables for people, with blocks of cells as "grid[0..2][*]".
func (p *Problem) describeGroup(vars []Var) string {
	blocks := make([]block, len(vars))
	for i, v := range vars {
		blocks[i] = block{v, v}
	}
	for fromLast := range MaxDimensions {
		blocks = p.mergeBlocks(blocks, fromLast)
	}
	var parts []string
	for _, b := range blocks {
		parts = append(parts, p.describeBlock(b))
	}
	return strings.Join(parts, ", ")
}

// mergeBlocks joins the blocks that follow one another along a dimension, counted from the last, and are alike along the others.
func (p *Problem) mergeBlocks(blocks []block, fromLast int) (merged []block) {
	awaited := map[block]int{} // The block that would extend each merged one.
	for _, b := range blocks {
		i, extends := awaited[b]
		if extends {
			merged[i].last = b.last
		} else {
			i, merged = len(merged), append(merged, b)
		}
		v := &p.Variables[b.first]
		if d := len(v.Index) - 1 - fromLast; d >= 0 && v.Index[d]+1 < v.Array.Shape[d] {
			next := slices.Clone(v.Index)
			next[d]++
			stride := v.Array.At(next...) - b.first
			awaited[block{b.first + stride, b.last + stride}] = i
		}
	}
	return merged
}

func (p *Problem) describeBlock(b block) string {
	first, last := &p.Variables[b.first], &p.Variables[b.last]
	if b.first == b.last {
		return p.spellLabelled(b.first)
	}
	text, cells := Spell(first.Array.Name), 1
	for d, axis := range first.Array.Axes {
		size := last.Index[d] - first.Index[d] + 1
		cells *= size
		switch size {
		case 1:
			text += "[" + axis.Label(first.Index[d]) + "]"
		case first.Array.Shape[d]:
			text += "[*]"
		default:
			text += "[" + axis.Label(first.Index[d]) + ".." + axis.Label(last.Index[d]) + "]"
		}
	}
	if cells < shortestRange && !strings.HasSuffix(text, "[*]") {
		return p.spellLabelled(b.first) + ", " + p.spellLabelled(b.last)
	}
	return text
}
