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

// Assignments reads each row, with its line, from the columns that Match gave. An empty cell is the blank, or leaves its variable out.
func (t *Table) Assignments(p *model.Problem, columns []int) (_ iter.Seq2[int, model.Assignment], err error) {
	values := make([][]model.Value, len(columns))
	for v, col := range columns {
		if col == noColumn {
			continue
		}
		if values[v], err = t.values(col, p, model.Var(v)); err != nil {
			return nil, err
		}
	}
	return func(yield func(int, model.Assignment) bool) {
		for row := range t.Len() {
			a := make(model.Assignment, 0, len(columns))
			for v, col := range columns {
				if col == noColumn {
					continue
				}
				if value := values[v][t.columns[col].codes[row]]; value != unassigned {
					a = append(a, model.Binding{Var: model.Var(v), Value: value})
				}
			}
			if len(a) > 0 && !yield(t.Line(row), a) {
				return
			}
		}
	}, nil
}

// Place returns where a column stands in the file, from 1.
func (t *Table) Place(col int) int { return t.columns[col].place + 1 }

const unassigned = math.MinInt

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
	if _, ok := p.Variables[v].Domain.Parse(Meant(cell)); ok {
		spelling = Meant(cell)
	}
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

// Match returns each variable's column. Others are left aside. An open table may lack some, if it has no others that might be mistyped.
func (t *Table) Match(p *model.Problem) ([]int, error) {
	columns := make([]int, 0, len(p.Variables))
	var lacks error
	for len(columns) < len(p.Variables) {
		block, ways := p.Variables[len(columns):][:1], headings[:1]
		if array := block[0].Array; array != nil {
			block, ways = p.Variables[array.First:][:array.Len()], headings
		}
		found, lacking := t.match(block, ways)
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

// match returns the columns of a block of variables or, failing that, the heading at which the best way stopped.
func (t *Table) match(block []model.Variable, ways []heading) (columns []int, lacking string) {
	furthest := -1
	for _, way := range ways {
		columns = columns[:0]
		for i := range block {
			name := way(&block[i])
			col := t.find(name)
			if col == noColumn {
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
