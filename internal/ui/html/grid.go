package html

import (
	"slices"
	"strconv"

	"elicit/internal/axes"
	"elicit/internal/ui/layout"
	"elicit/internal/ui/words"
	"elicit/model"
)

const (
	// A larger array is drawn without its empty rows, or the empty columns at its ends.
	mostCells = 100
	// mostColumns is how many a phone has room for.
	mostColumns = 9
	// With one axis and more values than this, a list is easier to read than one long row.
	longestRow = 8
	// colours is how many the style sheet has.
	colours = 12
)

// A Grid is an array, or some of its columns, with the values that a question gives it.
type Grid struct {
	// Name is empty for a lone array.
	Name     string
	Headings [][]layout.Heading
	Rows     []Row
	// Totals are those of a row that has them, for their labels, which stand after so many Columns.
	Totals  []Value
	Columns int
	// Week says that the columns are most of one, for which a phone needs its whole width.
	Week bool
}

// A Row has a cell for each variable, and the total of each weight if all have values.
type Row struct {
	Label  string
	Cells  []Value
	Totals []Value
}

// A Value is a variable and its value, as people read them. The value is empty if it is not in question.
type Value struct {
	Label, Value string
	// Colour is a class of the style sheet, which equal values share.
	Colour string
	Var    model.Var
	// Marked says that it breaks a rule, or was given.
	Marked bool
}

// A Picture is an assignment, ready for the template "assignment".
type Picture struct {
	Grids          []Grid
	Values, Totals []Value
}

// A painter colours the values of one assignment.
type painter struct {
	*model.Problem
	assignment model.Assignment
	marked     []model.Var
	// repeated lists the values that come more than once, which alone get colours where there are too few for all.
	repeated []model.Value
}

// Lay draws an assignment, and marks some of its variables.
func Lay(problem *model.Problem, assignment model.Assignment, marked ...model.Var) (drawn Picture) {
	p := &painter{Problem: problem, assignment: assignment, marked: slices.Sorted(slices.Values(marked))}
	seen := map[model.Value]int{}
	for _, b := range assignment {
		if seen[b.Value]++; seen[b.Value] == 2 && len(p.repeated) < colours {
			p.repeated = append(p.repeated, b.Value)
		}
	}
	arrays, listed := layout.Split(problem, assignment)
	if len(assignment) == len(problem.Variables) {
		drawn.Totals = p.totals(listed.Vars())
	}
	for _, part := range arrays {
		if s := layout.Of(problem.Variables[part[0].Var].Array); s.Rows == 1 && len(part) > longestRow && s.Array.Axes[0].Weekdays() == nil {
			listed = append(listed, part...)
		} else {
			drawn.Grids = append(drawn.Grids, p.grids(s, part)...)
		}
	}
	for _, b := range listed {
		drawn.Values = append(drawn.Values, p.value(b.Var))
	}
	return drawn
}

// grids cuts an array into parts that each fit a phone, so that no value is out of sight. On a wider screen they stand side by side.
func (p *painter) grids(s layout.Sheet, assigned model.Assignment) (parts []Grid) {
	const longestGaps = 62 // Two months: the days between two in question matter too.
	rows, columns := s.InUse(assigned)
	daily := s.Array.Axes[len(s.Array.Axes)-1].Weekdays() != nil
	if first, last := columns[0], columns[len(columns)-1]; s.Rows*s.Columns <= mostCells {
		rows, columns = layout.All(s.Rows), layout.All(s.Columns)
	} else if last-first < longestGaps && daily {
		columns = layout.All(last + 1)[first:]
	}
	width := mostColumns
	if daily {
		width = 7
	}
	for part := range slices.Chunk(columns, width) {
		g := Grid{Headings: s.Headings(part), Columns: len(part), Week: daily && len(s.Array.Axes) <= 2 && len(part) > 4}
		if len(p.Arrays) > 1 {
			g.Name = s.Array.Name
		}
		for _, row := range rows {
			drawn := p.row(s, row, part)
			if g.Rows = append(g.Rows, drawn); drawn.Totals != nil {
				g.Totals = drawn.Totals
			}
		}
		parts = append(parts, g)
	}
	return parts
}

// row has the totals if it is the end of a row that is all there.
func (p *painter) row(s layout.Sheet, row int, columns []int) Row {
	drawn := Row{Label: s.RowLabel(row)}
	for _, column := range columns {
		drawn.Cells = append(drawn.Cells, p.value(s.Var(row, column)))
	}
	if columns[len(columns)-1] == s.Columns-1 {
		var vars []model.Var
		for column := range s.Columns {
			vars = append(vars, s.Var(row, column))
		}
		if len(p.assignment.On(vars)) == s.Columns {
			drawn.Totals = p.totals(vars)
		}
	}
	return drawn
}

func (p *painter) value(v model.Var) Value {
	shown := Value{Label: words.Variable(p.Problem, v), Var: v, Colour: "open"}
	value, ok := p.assignment.Value(v)
	if !ok {
		return shown
	}
	_, shown.Marked = slices.BinarySearch(p.marked, v)
	domain := p.Variables[v].Domain
	colour, _ := domain.Index(value)
	if domain.Len() > colours {
		colour = slices.Index(p.repeated, value)
	}
	shown.Value, shown.Colour = domain.Literal(value).String(), "c"+strconv.Itoa(colour)
	if off, ok := axes.Off(p.Problem, v); ok && value == off || colour < 0 {
		shown.Colour = "plain"
	}
	return shown
}

// totals spares the reader adding up the weights of some variables.
func (p *painter) totals(vars []model.Var) (totals []Value) {
	for _, w := range p.Weights {
		total, weighs := 0, false
		for _, b := range p.assignment.On(vars) {
			_, has := slices.BinarySearch(w.Vars, b.Var)
			total, weighs = total+w.Of(b.Var, b.Value), weighs || has
		}
		if weighs {
			totals = append(totals, Value{Label: w.Name, Value: strconv.Itoa(total)})
		}
	}
	return totals
}
