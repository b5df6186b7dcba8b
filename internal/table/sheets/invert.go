package sheets

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"elicit/internal/axes"
	"elicit/internal/fault"
	"elicit/internal/text"
)

// inverted reports whether the cells hold the people, where the problem has them as rows or a shift has several.
func (f *finder) inverted(h *history) bool {
	if f.frame == nil {
		people, several := holdPeople(h.blocks)
		h.reading.ByShift = people && !several && h.reading.Layout != List
		return people && several && h.reading.Layout != List
	}
	fit, pairs := 0, map[[2]string]int{}
	for r, e := range entries(h.blocks) {
		pairs[[2]string{r.name, e.text}]++
	}
	for pair, n := range pairs {
		name, cell := pair[0], pair[1]
		fit += n * (max(f.frame.fit(cell, name), f.frame.fit(append(namesOf(cell), "")[0], name)) - f.frame.fit(name, cell))
	}
	return fit > 0
}

// entries yields each filled cell with its row.
func entries(blocks []*block) iter.Seq2[row, entry] {
	return func(yield func(row, entry) bool) {
		for _, b := range blocks {
			for _, r := range b.rows {
				for _, e := range r.cells {
					if e.text != "" && !yield(r, e) {
						return
					}
				}
			}
		}
	}
}

// settleRows leaves each block with a row for each person, or for each shift, and nothing else.
func (f *finder) settleRows(h *history) error {
	if f.inverted(h) {
		var cells []string
		for _, e := range entries(h.blocks) {
			cells = append(cells, e.text)
		}
		split := f.splitter(cells)
		for _, b := range h.blocks {
			b.invert(split)
		}
	}
	var blocks []*block
	for _, b := range h.blocks {
		b.rows = slices.DeleteFunc(b.rows, func(r row) bool { return f.skips(r.name) })
		for _, r := range b.rows {
			if err := f.checkRow(r); err != nil {
				return err
			}
		}
		if len(b.rows) > 0 {
			blocks = append(blocks, b.stacked()...)
		}
	}
	if h.blocks = blocks; blocks == nil {
		return fault.Inputf("the rosters name nobody").At(f.file, 0).WithHint("give rosters that were worked")
	}
	return nil
}

// invert makes the people in a block's cells its rows, and its rows' names their values.
func (b *block) invert(split func(string) []string) {
	people := gathering{}
	name := ""
	for _, r := range b.rows {
		if r.name != "" { // A shift with several rows may be named on its first alone.
			name = r.name
		}
		for _, e := range r.filled() {
			for _, person := range split(e.text) {
				if !isOff(person) {
					people.add(person, e.at, entry{e.day, name, e.at})
				}
			}
		}
	}
	b.rows, b.listed, b.heading = people.rows(), false, ""
}

// holdPeople reports whether the cells name people, who unlike shifts come once a day; and whether a shift has several.
func holdPeople(blocks []*block) (people, several bool) {
	type slot struct {
		name string
		day  day
	}
	var names, twice int
	for _, b := range blocks {
		values, posts := map[slot]bool{}, map[slot]bool{}
		for r, e := range entries([]*block{b}) {
			for _, name := range namesOf(e.text) {
				value, post := slot{strings.ToLower(name), e.day}, slot{r.name, e.day}
				if names++; values[value] && !isOff(name) {
					twice++
				}
				several = several || posts[post] || r.name == ""
				values[value], posts[post] = true, true
			}
		}
	}
	first := blocks[0]
	shifts := axes.Mentions(first.heading, shiftWords...) || slices.ContainsFunc(first.rows, func(r row) bool { return axes.Mentions(r.name, shiftNames...) })
	people = !namesPeople(first.heading) && (shifts && 5*twice <= names || several && 20*twice <= names)
	return people, several
}

// A gathering makes rows of people who are named here and there.
type gathering map[string]*row

func (g gathering) add(name string, at Place, e entry) {
	key := identity(name)
	if g[key] == nil {
		g[key] = &row{name: text.OneLine(name), at: at}
	}
	g[key].cells = append(g[key].cells, e)
}

// rows are in alphabetical order, with N9 before N10.
func (g gathering) rows() (rows []row) {
	for _, key := range slices.Sorted(maps.Keys(g)) {
		rows = append(rows, *g[key])
	}
	order := collate.New(language.Und, collate.Numeric)
	slices.SortStableFunc(rows, func(x, y row) int { return order.CompareString(x.name, y.name) })
	return rows
}
