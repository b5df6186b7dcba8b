package html

import (
	"elicit/internal/ui/layout"
	"elicit/internal/ui/words"
	"elicit/model"
)

// A larger array is drawn without its empty rows or columns.
const (
	mostRows    = 16
	mostColumns = 10
	// With one axis and more values than this, a list is easier to read than one long row.
	longestRow = 8
)

// A Grid is an array, with the values that a question gives it.
type Grid struct {
	Name     string
	Headings [][]layout.Heading
	Rows     []Row
	// Named says that the values are words, which need wider cells.
	Named bool
}

// A Row has an empty cell for each variable that is not in question.
type Row struct {
	Label string
	Cells []string
}

// A Value is a variable and its value, as people read them.
type Value struct{ Label, Value string }

func grids(problem *model.Problem, assignment model.Assignment) ([]Grid, []Value) {
	var drawn []Grid
	arrays, listed := layout.Split(problem, assignment)
	for _, part := range arrays {
		s := layout.Of(problem.Variables[part[0].Var].Array)
		if s.Rows == 1 && len(part) > longestRow {
			listed = append(listed, part...)
		} else {
			drawn = append(drawn, grid(problem, s, part))
		}
	}
	return drawn, labelled(problem, problem.Values(listed))
}

func grid(problem *model.Problem, s layout.Sheet, assigned model.Assignment) Grid {
	rows, columns := s.InUse(assigned)
	if s.Rows <= mostRows {
		rows = layout.All(s.Rows)
	}
	if s.Columns <= mostColumns {
		columns = layout.All(s.Columns)
	}
	g := Grid{Name: s.Array.Name, Headings: s.Headings(columns), Named: problem.Variables[s.Array.First].Domain.Named()}
	for _, row := range rows {
		cells := make([]string, len(columns))
		for i, column := range columns {
			if value, ok := assigned.Value(s.Var(row, column)); ok {
				cells[i] = problem.Literal(s.Var(row, column), value).String()
			}
		}
		g.Rows = append(g.Rows, Row{s.RowLabel(row), cells})
	}
	return g
}

func labelled(problem *model.Problem, values model.Values) []Value {
	list := make([]Value, len(values))
	for i, named := range values {
		list[i] = Value{named.Variable, named.Value.String()}
		if v, ok := problem.Lookup(named.Variable); ok {
			list[i].Label = words.Variable(problem, v)
		}
	}
	return list
}
