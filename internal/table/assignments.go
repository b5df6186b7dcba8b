package table

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"elicit/internal/fault"
	"elicit/model"
)

// A Row is a row of a table as values of a problem's variables. An empty cell is the blank, or leaves its variable out.
type Row struct {
	Assignment model.Assignment
	Line       int
}

// EachAssignment reads a table with a column for each of the problem's variables. Other columns are left aside.
// A row's assignment is valid only until the next.
func EachAssignment(t *Table, p *model.Problem) (iter.Seq[Row], error) {
	columns, err := t.matchColumns(p)
	if err != nil {
		return nil, err
	}
	values := make([][]model.Value, len(columns))
	for v, col := range columns {
		if col == noColumn {
			continue
		}
		if values[v], err = t.values(col, p, model.Var(v)); err != nil {
			return nil, err
		}
	}
	return func(yield func(Row) bool) {
		a := make(model.Assignment, 0, len(columns))
		for row := range t.Len() {
			a = a[:0]
			for v, col := range columns {
				if col == noColumn {
					continue
				}
				if value := values[v][t.columns[col].codes[row]]; value != unassigned {
					a = append(a, model.Binding{Var: model.Var(v), Value: value})
				}
			}
			if len(a) > 0 && !yield(Row{a, t.Line(row)}) {
				return
			}
		}
	}, nil
}

// Places returns the place in the file of each variable's column, from 0.
func (t *Table) Places(p *model.Problem) ([]int, error) {
	columns, err := t.matchColumns(p)
	for v, col := range columns {
		if col != noColumn {
			columns[v] = t.columns[col].place
		}
	}
	return columns, err
}

const unassigned, noColumn = math.MinInt, -1

// values reads a column's distinct cells as values of v.
func (t *Table) values(col int, p *model.Problem, v model.Var) ([]model.Value, error) {
	c, domain := t.columns[col], p.Variables[v].Domain
	values := make([]model.Value, len(c.values))
	var odd []int
	for code, cell := range c.values {
		var ok bool
		if values[code], ok = domain.Parse(cell); cell == "" || !domain.Named() && Missing(cell) {
			values[code] = unassigned
			if blank, ok := p.Blank(v); ok && cell == "" && !t.Open {
				values[code] = blank
			}
		} else if !ok {
			odd = append(odd, code)
		}
	}
	if odd == nil {
		return values, nil
	}
	numbers, err := t.numbers(col)
	if err != nil {
		return nil, err
	}
	for _, code := range odd {
		if values[code], err = parseValue(p, v, c.values[code], numbers[code]); err != nil {
			return nil, fault.Locate(err, t.File, t.Line(c.firstRow(code)))
		}
	}
	return values, nil
}

// ParseValue reads one cell as a value of v, however a spreadsheet has spelt it.
func ParseValue(p *model.Problem, v model.Var, cell string) (model.Value, error) {
	if value, ok := p.Variables[v].Domain.Parse(cell); ok {
		return value, nil
	}
	return parseValue(p, v, cell, LevelOf(cell).Number)
}

func parseValue(p *model.Problem, v model.Var, cell string, number float64) (model.Value, error) {
	spelling := Unpunctuated(cell)
	if !math.IsNaN(number) {
		spelling = formatNumber(number)
		spelling = cmp.Or(namesByNumber(p.Variables[v].Domain)[spelling], spelling)
	}
	return p.ParseValue(v, spelling)
}

// namesByNumber maps numbers to the named values that a spreadsheet turns into them: 4 to "4.0", 1 to "true".
// A number that two names share maps to neither.
func namesByNumber(d *model.Domain) map[string]string {
	names := map[string]string{}
	for i := 0; d.Named() && i < d.Len(); i++ {
		name := d.Literal(d.At(i)).Name
		number := readNumber(name).point
		if truth := slices.Index([]string{"false", "true"}, strings.ToLower(name)); truth >= 0 {
			number = float64(truth)
		}
		key := formatNumber(number)
		if _, shared := names[key]; shared || math.IsNaN(number) {
			name = ""
		}
		names[key] = name
	}
	return names
}

// A heading is a way to head the column of an array's cell.
type heading func(v *model.Variable) string

func subscripts(v *model.Variable, label func(model.Axis, int) string) (s string) {
	for d, i := range v.Index {
		s += "[" + label(v.Array.Axes[d], i) + "]"
	}
	return s
}

func bareLabel(axis model.Axis, i int) string {
	if axis.Labels == nil {
		return strconv.Itoa(i)
	}
	return axis.Labels[i]
}

// headings are tried in turn, and one must fit a whole array. So x1 is x[1] only if there is an x0.
var headings = []heading{
	func(v *model.Variable) string { return v.Name },
	func(v *model.Variable) string { return v.Array.Name + subscripts(v, bareLabel) },
	func(v *model.Variable) string { return v.Array.Name + subscripts(v, model.Axis.Label) },
	func(v *model.Variable) string { return subscripts(v, bareLabel) },
	func(v *model.Variable) string { return subscripts(v, model.Axis.Label) },
}

// matchColumns returns each variable's column. An open table may lack some, if it has no others that might be mistyped.
func (t *Table) matchColumns(p *model.Problem) ([]int, error) {
	m := newMatcher(t)
	columns := make([]int, 0, len(p.Variables))
	var lacks error
	for len(columns) < len(p.Variables) {
		block, ways := p.Variables[len(columns):][:1], headings[:1]
		if array := block[0].Array; array != nil {
			block, ways = p.Variables[array.First:][:array.Len()], headings
		}
		found, lacking := m.match(block, ways)
		if found == nil && lacks == nil {
			lacks = t.noColumn(lacking).WithHint("each variable needs a column headed by its name; the columns here are %s", Listed(t.Header))
		}
		if found == nil {
			found = slices.Repeat([]int{noColumn}, len(block))
		}
		columns = append(columns, found...)
	}
	owners := make([]string, len(t.Header))
	for v, col := range columns {
		if col == noColumn {
			continue
		}
		if owners[col] != "" {
			return nil, fault.Inputf("the column %q could be %s or %s", t.Header[col], owners[col], p.Variables[v].Name).
				At(t.File, t.HeaderLine).WithHint("give each variable a column headed by its exact name")
		}
		owners[col] = p.Variables[v].Name
	}
	if lacks != nil && (!t.Open || slices.Contains(owners, "")) {
		return nil, lacks
	}
	return columns, nil
}

type matcher struct {
	exact, loose map[string]int // In loose, -1 where columns share a key.
}

func newMatcher(t *Table) matcher {
	m := matcher{map[string]int{}, map[string]int{}}
	for col, name := range t.Header {
		m.exact[name] = col
		key := Key(name)
		if _, shared := m.loose[key]; shared {
			col = -1
		}
		m.loose[key] = col
	}
	return m
}

// match returns the columns of a block of variables or, failing that, the heading at which the best way stopped.
func (m matcher) match(block []model.Variable, ways []heading) (columns []int, lacking string) {
	furthest := -1
	for _, way := range ways {
		columns = columns[:0]
		for i := range block {
			name := way(&block[i])
			col, ok := m.exact[name]
			if !ok {
				col, ok = m.loose[Key(name)]
			}
			if !ok || col < 0 {
				if i > furthest {
					furthest, lacking = i, name
				}
				break
			}
			columns = append(columns, col)
		}
		if len(columns) == len(block) {
			return columns, ""
		}
	}
	return nil, lacking
}
