package table

import (
	"slices"
	"strings"

	"elicit/internal/fault"
	"elicit/internal/text"
)

// A column holds each distinct cell once, and a code for each row.
type column struct {
	values []string // In order of first appearance.
	codes  []int32
	place  int // In the file, from 0.
	byText map[string]int32
	digits [10]int32 // One more than the code of each lone digit. Most cells are one, and this spares the map.
}

func (c *column) add(cell string) {
	if len(cell) != 1 || cell[0]-'0' > 9 {
		c.codes = append(c.codes, c.code(cell))
		return
	}
	known := &c.digits[cell[0]-'0']
	if *known == 0 {
		*known = c.code(cell) + 1
	}
	c.codes = append(c.codes, *known-1)
}

func (c *column) code(cell string) int32 {
	code, ok := c.byText[cell]
	if !ok {
		code, cell = int32(len(c.values)), strings.Clone(cell)
		c.byText[cell], c.values = code, append(c.values, cell)
	}
	return code
}

// firstRow returns the first row that has the value with this code.
func (c *column) firstRow(code int) int { return slices.Index(c.codes, int32(code)) }

// fill finds the header and takes the rows under it.
func (t *Table) fill(rows records) error {
	head, err := sample(rows)
	if err != nil {
		return err
	}
	if len(head) == 0 {
		return fault.Inputf("the table is empty").At(t.File, 0).WithHint("a table is a row of names with rows of values under it")
	}
	header := findHeader(head)
	last := header.line
	// Qualtrics puts two more rows under its header: each question's text, and its id.
	if len(head) > 2 && strings.HasPrefix(head[2].cell(0), `{"ImportId":`) {
		header, last = head[0], head[2].line
	}
	if err := t.setHeader(header); err != nil {
		return err
	}
	for r, err := range rows {
		if err == nil && r.line > last {
			err = t.add(r, header)
		}
		if err != nil {
			return err
		}
	}
	if t.Len() == 0 {
		return fault.Inputf("the table has no rows under its header").At(t.File, t.HeaderLine).WithHint("add at least one row of values")
	}
	return t.refuseTotals()
}

func (t *Table) setHeader(header record) error {
	t.HeaderLine = header.line
	if header.numbers() == header.filled() {
		return fault.Inputf("the table starts with numbers, not with names").At(t.File, header.line).WithHint("add a row above that names every column")
	}
	t.byName, t.byKey = map[string]int{}, map[string]int{}
	for place, cell := range header.cells {
		// A spreadsheet's heading may wrap over several lines.
		name := text.OneLine(cell)
		if err := RefuseError(name, "in the header"); err != nil {
			return err.At(t.File, header.line)
		}
		if _, seen := t.byName[name]; seen {
			return fault.Inputf("two columns are named %q", text.Clip(name)).At(t.File, header.line).WithHint("the header is one row that gives each column a name of its own")
		}
		if name == "" {
			continue
		}
		t.byName[name] = len(t.columns)
		if _, shared := t.byKey[Key(name)]; shared {
			t.byKey[Key(name)] = noColumn
		} else {
			t.byKey[Key(name)] = len(t.columns)
		}
		t.Header, t.columns = append(t.Header, name), append(t.columns, &column{place: place, byText: map[string]int32{}})
	}
	return nil
}

func (t *Table) add(r, header record) error {
	if r.trim(); r.blank() || slices.Equal(r.cells, header.cells) {
		return nil
	}
	t.lines = append(t.lines, int32(r.line))
	width := t.columns[len(t.columns)-1].place + 1
	switch {
	case t.Len()*len(t.columns) > MaxCells:
		return t.Fault(t.Len()-1, "the table has more than the limit of %d cells", MaxCells).WithHint("use a sample of its rows")
	case len(r.cells) < width && t.separator != 0: // A sheet's rows end at their last value.
		return t.Fault(t.Len()-1, "the row has %d cells, and the header on line %d has %d", len(r.cells), t.HeaderLine, width).
			WithHint("give every row a cell for each column, with the same separator")
	}
	ahead := t.columns
	for place := range max(len(r.cells), width) {
		switch cell := r.cell(place); {
		case len(ahead) > 0 && ahead[0].place == place:
			ahead[0].add(cell)
			ahead = ahead[1:]
		case cell != "" && place > 0: // A first column with no name only labels the rows.
			return t.Fault(t.Len()-1, "%q is in column %d, which the header on line %d does not name", text.Clip(cell), place+1, t.HeaderLine).
				WithHint("name the column; a cell with the separator in it, such as 3,5, goes in quotes")
		}
	}
	return nil
}

var summaryWords = []string{"total", "totals", "grand total", "sum", "average", "mean"}

// refuseTotals keeps a last row that sums up the others, or a remark under them, from passing for one of them.
func (t *Table) refuseTotals() error {
	last := t.Len() - 1
	for col, c := range t.columns {
		cell := t.Cell(last, col)
		if cell == "" {
			continue
		}
		if last > 1 && slices.Contains(summaryWords, Key(cell)) && c.firstRow(int(c.codes[last])) == last {
			return t.Fault(last, "the last row starts with %q, so it may sum up the others", cell).WithHint("delete it, or move it up if it is a row like the rest")
		}
		alone := !slices.ContainsFunc(t.columns, func(other *column) bool { return other != c && other.values[other.codes[last]] != "" })
		if last > 1 && len(t.columns) > 2 && alone && c.firstRow(int(c.codes[last])) == last && len(strings.Fields(cell)) > 2 {
			return t.Fault(last, "the last row has only %q, which may be a remark", text.Clip(cell)).WithHint("delete it, or move it up if it is a row like the rest")
		}
		break
	}
	return nil
}
