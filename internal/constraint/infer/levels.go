package infer

import (
	"maps"
	"math"
	"slices"

	"elicit/internal/constraint/measures"
	"elicit/model"
)

// A histogram counts how often a measure, or a class of them, had each level.
type histogram map[int]int

// atLeast counts the levels from one up.
func (h histogram) atLeast(level int) (n int) {
	for l, count := range h {
		if l >= level {
			n += count
		}
	}
	return n
}

func (h histogram) len() int { return h.atLeast(math.MinInt) }

// beyond is the chance of passing a level, once it is reached. It errs low where there is little to go by.
func (h histogram) beyond(level int) float64 {
	return float64(h.atLeast(level+1)) / float64(h.atLeast(level)+1)
}

// A record is the levels that solutions had.
type record struct {
	histogram
	// by lists the solutions that had each level, as far as they are few.
	by map[int][]int
}

func newRecord() record { return record{histogram{}, map[int][]int{}} }

func (r record) add(level, solution, slips int) {
	if r.histogram[level]++; len(r.by[level]) <= slips && !slices.Contains(r.by[level], solution) {
		r.by[level] = append(r.by[level], solution)
	}
}

// pressure is the surprise that solutions came up to a level so often, and went on so seldom.
// A limit shows as such a cliff, where a habit tails off.
func (h histogram) pressure(level int, chance histogram) float64 {
	return surprise(h.atLeast(level), h.atLeast(level+1), chance.beyond(level))
}

// cliff is how many times as often a limit must have been reached as broken, for the breaches to be slips.
const cliff = 10

// limit returns the highest level, or a lower one that a few solutions pass and that is a cliff all the same.
// One row seldom shows a cliff, so all those of its class that mostly keep to the level count together.
func (r record) limit(chance histogram, slips int, class []record, enough float64) int {
	levels := slices.Sorted(maps.Keys(r.histogram))
	for _, level := range slices.Backward(levels[:len(levels)-1]) {
		if r.passing(level, map[int]bool{}) > slips {
			break
		}
		peers, passing := histogram{}, map[int]bool{}
		for _, peer := range class {
			if passed := peer.atLeast(level + 1); 4*passed <= peer.len() {
				peers[level], peers[level+1] = peers[level]+peer.histogram[level], peers[level+1]+passed
				peer.passing(level, passing)
			}
		}
		if len(passing) <= slips && peers[level] >= cliff*peers[level+1] && peers.pressure(level, chance) > enough {
			return level
		}
	}
	return levels[len(levels)-1]
}

// passing adds the solutions that pass a level to a set, and returns its size. That is exact while they are few.
func (r record) passing(level int, set map[int]bool) int {
	for l, solutions := range r.by {
		for _, solution := range solutions {
			if l > level {
				set[solution] = true
			}
		}
	}
	return len(set)
}

// observe measures each solution. A slice with empty cells, such as the row of someone absent, counts only for what it shows.
func observe(class []*measures.Measure, solutions []measures.Cells, slips int) (rows []record, pooled record) {
	pooled = newRecord()
	fewest := len(class[0].Slice.Vars)
	for _, m := range class {
		for _, cells := range solutions {
			fewest = min(fewest, len(unset(m.Slice, cells)))
		}
	}
	for _, m := range class {
		row := newRecord()
		for i, cells := range solutions {
			if level, tells := levelOf(m, cells, fewest); tells {
				row.add(level, i, slips)
				pooled.add(level, i, slips)
			}
		}
		rows = append(rows, row)
	}
	return rows, pooled
}

func unset(s *measures.Slice, cells measures.Cells) (vars []model.Var) {
	for _, v := range s.Vars {
		if cells[v] == measures.Unset {
			vars = append(vars, v)
		}
	}
	return vars
}

// levelOf takes whoever a day's cells leave out for off, or a ward that ever had a leaver would show no cover at all.
// A day with more absent than the fewest shows how low cover may be, but not how high.
func levelOf(m *measures.Measure, cells measures.Cells, fewest int) (level int, tells bool) {
	s, absent := m.Slice, unset(m.Slice, cells)
	lost, shown := m.Level(cells)
	if absent == nil || s.Timed || s.Domain == nil || s.Blank == measures.Unset || len(absent) == len(s.Vars) {
		return shown, shown > m.Floor || absent == nil
	}
	cells = slices.Clone(cells)
	for _, v := range absent {
		cells[v] = s.Blank
	}
	_, level = m.Level(cells)
	return level, len(absent) == fewest || level > lost
}

// The levels that chance gives a class come from so many measurements, of at most so many random solutions.
const measurements, mostDraws = 2000, 500

func byChance(class []*measures.Measure, draws []measures.Cells) histogram {
	h := histogram{}
	for _, cells := range draws[:min(len(draws), 1+measurements/len(class))] {
		for _, m := range class {
			_, level := m.Level(cells)
			h[level]++
		}
	}
	return h
}
