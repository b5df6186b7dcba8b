// Package draft writes a first problem file from a table of past solutions.
package draft

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"elicit/internal/fault"
	"elicit/internal/table"
	"elicit/internal/text"
	"elicit/model"
)

// A Draft is a problem file, with which its table can be read as examples.
type Draft struct {
	File    []byte
	Problem *model.Problem
	// Notes tell of the guesses that a person should check.
	Notes []string
}

// A column is a table's column with its distinct values.
type column struct {
	heading string
	levels  []table.Level
	byRow   []int32
}

// A group is the columns that become one scalar or one array.
type group struct {
	spec    model.VariableSpec
	columns []*column
}

// New drafts a problem from a table with one solution a row.
func New(t *table.Table) (*Draft, error) {
	columns := make([]*column, len(t.Header))
	for col, heading := range t.Header {
		levels, byRow, err := t.Levels(col)
		if err != nil {
			return nil, err
		}
		columns[col] = &column{heading, levels, byRow}
	}
	name := strings.TrimSuffix(filepath.Base(t.File), filepath.Ext(t.File))
	d, err := compose(t, name, findArrays(columns, name))
	if err != nil {
		// Headings can be too much alike to tell an array's cells by; each is always good for a scalar.
		d, err = compose(t, name, scalars(columns))
	}
	if err != nil {
		return nil, fault.Locate(err, t.File, t.HeaderLine)
	}
	return d, nil
}

func scalars(columns []*column) []group {
	groups := make([]group, len(columns))
	for i, c := range columns {
		groups[i] = group{model.VariableSpec{Name: c.heading}, []*column{c}}
	}
	return groups
}

func compose(t *table.Table, name string, found []group) (*Draft, error) {
	d := &Draft{}
	spec := &model.ProblemSpec{Name: strings.TrimSpace(text.Clip(name))}
	var groups []group
	for _, g := range found {
		values, notes := g.tally().values(func(l table.Level) string { return fmt.Sprintf("on line %d", t.Line(l.Row)) })
		if reason := g.unfit(values); reason != "" {
			d.Notes = append(d.Notes, fmt.Sprintf("Left out %q: %s.", g.spec.Name, reason))
			continue
		}
		d.Notes = append(d.Notes, notes...)
		if stray, ok := strayName(values); ok {
			d.Notes = append(d.Notes, fmt.Sprintf("The values of %q count as names, not numbers, because of %q on line %d.", g.spec.Name, stray.Text, t.Line(stray.Row)))
		}
		g.spec.Domain = domainOf(values)
		groups, spec.Variables = append(groups, g), append(spec.Variables, g.spec)
	}
	if groups == nil {
		return nil, fault.Inputf("no column looks like a choice").WithHint("the table needs a column for each variable, and a past solution in each row")
	}
	spec.Language = language(groups)
	var err error
	if d.Problem, err = spec.Compile(); err != nil {
		return nil, err
	}
	if _, err := table.EachAssignment(t, d.Problem); err != nil {
		return nil, err
	}
	d.File = write(spec, t, d.Notes)
	return d, text.CheckSize("the problem file", len(d.File), model.MaxProblemBytes)
}

var bookkeeping = []string{"#", "id", "no", "row", "date", "timestamp", "note", "notes", "comment", "comments", "remarks"}

// unfit says why a group is no variable, or returns "".
func (g group) unfit(values []table.Level) string {
	const fewRows, manyRows = 5, 12 // Fewer could count up, or all differ, by chance.
	c := g.columns[0]
	distinct := len(values) == len(c.byRow)
	switch {
	case len(values) == 0:
		return "it is empty"
	case len(g.columns) > 1:
		return ""
	case slices.Contains(bookkeeping, table.Key(c.heading)):
		return "its heading suggests bookkeeping"
	case distinct && len(values) >= fewRows && countsUp(c.levels):
		return "it counts the rows"
	case distinct && len(values) >= manyRows && !slices.ContainsFunc(values, isNumber):
		return "it names each row"
	}
	return ""
}

// countsUp reports whether the levels rise by ones, or by sevens as the dates of weeks do in a workbook.
func countsUp(levels []table.Level) bool {
	step := levels[1].Number - levels[0].Number
	for i, level := range levels[1:] {
		if level.Number-levels[i].Number != step {
			return false
		}
	}
	return step == 1 || step == 7
}

func isNumber(l table.Level) bool { return !math.IsNaN(l.Number) }

func isInteger(l table.Level) bool {
	return l.Number == math.Trunc(l.Number) && math.Abs(l.Number) <= model.MaxValue
}
