package sheets

import (
	"slices"

	"elicit/internal/ui/words"
	"elicit/model"
)

// findLeavers notes the cells of those who have left, if they can be blank.
func (f *frame) findLeavers() {
	_, hasBlank := f.problem.Blank(f.array.First)
	for _, axis := range f.array.Axes {
		for _, name := range axis.Left {
			if row, ok := f.row(name); ok && hasBlank {
				for _, v := range f.vars[row] {
					f.left[v] = true
				}
			}
		}
	}
}

// WithoutLeavers returns the rules and the given cells for a new roster. Those who have left are off, unless given, and their own rules lapse.
func WithoutLeavers(p *model.Problem, network []model.Constraint, given model.Assignment) ([]model.Constraint, model.Assignment) {
	f := frameOf(p)
	if f == nil || len(f.left) == 0 {
		return network, given
	}
	blank, _ := p.Blank(f.array.First)
	fixed := slices.Clone(given)
	for v := range f.left {
		if _, ok := given.Value(v); !ok {
			fixed = append(fixed, model.Binding{Var: v, Value: blank})
		}
	}
	fixed.Sort()
	return slices.DeleteFunc(slices.Clone(network), func(c model.Constraint) bool {
		return len(c.Scope) > 0 && !slices.ContainsFunc(c.Scope, func(v model.Var) bool { return !f.left[v] })
	}), fixed
}

// leavers returns those of the people who have no cell in the last days that anyone has one.
func leavers(timelines []*block, people []string, days int) (left []string) {
	last, before, end := map[string]int{}, 0, 0
	for _, t := range timelines {
		for r, e := range entries([]*block{t}) {
			at, name := before+int(e.day-t.first()), identity(r.name)
			last[name], end = max(last[name], at), max(end, at)
		}
		before += t.span()
	}
	for _, name := range people {
		if at, worked := last[identity(name)]; worked && at <= end-days {
			left = append(left, name)
		}
	}
	return left
}

// dropEmpty drops the forms that nobody has filled in yet.
func (c *cutter) dropEmpty() {
	before := len(c.rosters)
	c.rosters = slices.DeleteFunc(c.rosters, func(r *roster) bool {
		return !slices.ContainsFunc(r.cells, func(row []cell) bool { return slices.ContainsFunc(row, cell.filled) })
	})
	if len(c.rosters) < before {
		c.note("Left out, since nobody works: %s.", words.Count(before-len(c.rosters), "roster"))
	}
}

// markAbsences keeps the empty cells of someone who has not joined yet, or has left, from passing for days off.
func (c *cutter) markAbsences() {
	var absent []string
	for row, name := range c.rows {
		var cells []*cell // Those of the rosters in which the person appears.
		present := 0
		for _, r := range c.rosters {
			if len(c.rosters) > 1 && !slices.ContainsFunc(r.cells[row], cell.filled) {
				clear(r.cells[row])
			}
			if slices.ContainsFunc(r.cells[row], func(c cell) bool { return c.known }) {
				present++
				for i := range r.cells[row] {
					cells = append(cells, &r.cells[row][i])
				}
			}
		}
		if present > 0 {
			c.reading.People = append(c.reading.People, name)
		}
		if trimmed := present > 2 && trimEnds(cells); trimmed || present < len(c.rosters) && (present > 0 || !c.left[c.vars[row][0]]) {
			absent = append(absent, name)
		}
	}
	c.noteList("Absent for some of the time, which does not count as days off: %s.", absent)
}

// trimEnds forgets the empty cells at either end, if they run for over a week and far longer than any in between.
func trimEnds(cells []*cell) (trimmed bool) {
	var gaps []int
	run := 0
	for _, c := range cells {
		if c.filled() {
			gaps, run = append(gaps, run), 0
		} else if c.known {
			run++
		}
	}
	longest := 7
	for _, gap := range gaps[1:] {
		longest = max(longest, gap+gap/2)
	}
	for _, end := range []int{gaps[0], run} {
		for i := 0; end > longest && !cells[i].filled(); i++ {
			cells[i].known, trimmed = false, true
		}
		slices.Reverse(cells)
	}
	return trimmed
}
