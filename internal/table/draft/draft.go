// Package draft writes a first problem file from a table of past solutions.
package draft

import (
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"elicit/internal/fault"
	"elicit/internal/table"
	"elicit/internal/table/sheets"
	"elicit/internal/text"
	"elicit/model"
)

// A Draft is a problem file, with which its table can be read as examples.
type Draft struct {
	File    []byte
	Problem *model.Problem
	// Notes tell of the guesses that a person should check.
	Notes []string
	// Reading says how the file reads with this problem.
	Reading sheets.Reading
}

// A column is a table's column with its distinct values.
type column struct {
	heading string
	levels  []table.Level
}

// A group is the columns that become one scalar or one array.
type group struct {
	spec    model.VariableSpec
	columns []*column
}

// New drafts a problem from a file of rosters, or a table with one solution a row.
func New(f *table.File, o sheets.Options) (*Draft, error) {
	outline, err := sheets.Survey(f, o)
	if err != nil {
		return nil, err
	}
	name := strings.TrimSuffix(filepath.Base(f.Name), filepath.Ext(f.Name))
	if outline == nil {
		return fromRows(f, o, name)
	}
	variable, notes, err := roster(outline)
	if err != nil {
		return nil, fault.Locate(err, f.Name, 0)
	}
	return finish(f, o, &model.ProblemSpec{Name: name, Variables: []model.VariableSpec{variable}}, notes)
}

// finish checks that the file reads with the problem, and writes the problem out.
func finish(f *table.File, o sheets.Options, spec *model.ProblemSpec, notes []string) (*Draft, error) {
	spec.Name = strings.TrimSpace(text.Clip(spec.Name))
	problem, err := spec.Compile()
	if err != nil {
		return nil, fault.Locate(err, f.Name, 0)
	}
	solutions, err := sheets.Read(f, problem, o)
	if err != nil {
		return nil, err
	}
	d := &Draft{Problem: problem, Notes: notes, Reading: solutions.Reading}
	d.File = write(spec, filepath.Base(f.Name), d)
	return d, text.CheckSize(f.Name+"'s problem", len(d.File), model.MaxProblemBytes)
}

func fromRows(f *table.File, o sheets.Options, name string) (*Draft, error) {
	t, err := f.Without(o.Skip).Table()
	if err != nil {
		return nil, err
	}
	var columns []*column
	for col, heading := range t.Header {
		if slices.ContainsFunc(o.Skip, func(skip string) bool { return table.Key(skip) == table.Key(heading) }) {
			continue
		}
		levels, _, err := t.Levels(col)
		if err != nil {
			return nil, err
		}
		columns = append(columns, &column{heading, levels})
	}
	if len(t.Header) == 1 && len(columns) == 1 && len(columns[0].levels) == t.Len() {
		return nil, fault.Inputf("this is lines of text, not a table: there is one column, and no value repeats").At(t.File, 0).
			WithHint("give rosters, or a table with a column for each choice")
	}
	o.Layout = sheets.Rows
	// Headings can be too much alike to tell an array's cells by; each is always good for a scalar.
	var d *Draft
	for _, groups := range [][]group{findArrays(columns, name), scalars(columns)} {
		spec, notes := compose(t, groups)
		if spec.Name = name; spec.Variables == nil {
			return nil, fault.Inputf("no column looks like a choice").At(t.File, t.HeaderLine).
				WithHint("the table needs a column for each variable, and a past solution in each row")
		}
		if d, err = finish(f, o, spec, notes); err == nil {
			break
		}
	}
	return d, err
}

func levelsOf(columns []*column) (levels []table.Level) {
	for _, c := range columns {
		levels = append(levels, c.levels...)
	}
	return levels
}

func scalars(columns []*column) []group {
	groups := make([]group, len(columns))
	for i, c := range columns {
		groups[i] = group{model.VariableSpec{Name: c.heading}, []*column{c}}
	}
	return groups
}

func compose(t *table.Table, found []group) (spec *model.ProblemSpec, notes []string) {
	spec = &model.ProblemSpec{}
	for _, g := range found {
		values, doubts := newTally(levelsOf(g.columns)).values(func(l table.Level) string { return fmt.Sprintf("on line %d", t.Line(l.Row)) })
		if reason := g.unfit(values, len(found)); reason != "" {
			notes = append(notes, fmt.Sprintf("Left out %q: %s.", g.spec.Name, reason))
			continue
		}
		notes = append(notes, doubts...)
		if stray, ok := strayName(values); ok {
			notes = append(notes, fmt.Sprintf("The values of %q count as names, not numbers, because of %q on line %d.", g.spec.Name, stray.Text, t.Line(stray.Row)))
		}
		g.spec.Domain = domainOf(withOpposite(values))
		if isTicked(values, g.columns) {
			g.spec.Domain, g.spec.Blank = model.Names("no", values[0].Text), "no"
		}
		spec.Variables = append(spec.Variables, g.spec)
		if axes := g.spec.Axes; len(axes) == 1 && axes[0].Weekdays() != nil {
			notes = append(notes, "If the rows together are one roster or timetable, say so with --layout across.")
		}
	}
	return spec, notes
}

// bookkeeping matches the Key of a heading that tells of a record, and not of what was chosen.
var bookkeeping = regexp.MustCompile(`^(#|no|row|timestamp|notes?|comments?|remarks|(.+ )?(id|date)|(order|invoice|customer|client|buyer|dealer)( (no|nr|number|name|ref))?)$`)

// outcome matches the Key of a heading that tells of what an order came to.
var outcome = regexp.MustCompile(`(^| )(price|cost|total|amount|weight)( |$)`)

// unfit says why a group, among so many, is no variable, or returns "".
func (g group) unfit(values []table.Level, among int) string {
	const fewRows, manyRows = 5, 12 // Fewer could count up, or all differ, by chance.
	c := g.columns[0]
	distinct := len(values) == len(c.levels) && !slices.ContainsFunc(c.levels, func(l table.Level) bool { return l.Uses > 1 })
	if len(values) == 0 {
		return "it is empty"
	}
	switch middle := values[len(values)/2]; {
	case len(g.columns) > 1 || isSwitch(values):
		return ""
	case bookkeeping.MatchString(table.Key(c.heading)):
		return "its heading suggests bookkeeping"
	case among > 3 && len(values) >= fewRows && outcome.MatchString(table.Key(c.heading)) && (isNumber(middle) || quantity.MatchString(middle.Text)):
		return "it looks like a total. If it has a limit, add what each choice adds to it as weights"
	case distinct && len(values) >= fewRows && countsUp(c.levels):
		return "it counts the rows"
	case distinct && (model.Axis{Labels: []string{values[0].Text, values[len(values)-1].Text}}).Dates() != nil:
		return "it dates each row"
	case distinct && len(values) >= manyRows && !slices.ContainsFunc(values, isNumber):
		return "it names each row"
	}
	return ""
}

// countsUp reports whether the levels rise by ones, or by sevens as the serial numbers of weeks' dates do.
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
