// Package table reads tables as people save them, in CSV or .xlsx, and writes CSV that cannot run as a formula.
package table

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"elicit/internal/fault"
	"elicit/internal/text"
)

// Limits on a table.
const (
	MaxBytes   = 256 << 20 // For a workbook, unpacked.
	MaxColumns = 100_000
	MaxCells   = 50_000_000
)

// A Table is a header and at least one row. Titles, blank rows, empty columns and stray spaces are gone.
type Table struct {
	File       string
	Header     []string // Distinct, and none blank.
	HeaderLine int
	Sheet      string // Empty for a text file.
	// Open leaves an empty cell unassigned, even where the problem has a blank, and lets columns be left out.
	Open bool

	columns []*column
	// byName and byKey find columns. A Key that several share gives noColumn.
	byName, byKey map[string]int
	lines         []int32
	separator     rune // Zero for a workbook.
}

// Read reads the table at path.
func Read(path string) (*Table, error) {
	f, err := Open(path)
	if err != nil {
		return nil, err
	}
	return f.Table()
}

// Parse is Read for a file's content.
func Parse(file string, data []byte) (*Table, error) {
	f, err := Load(file, data)
	if err != nil {
		return nil, err
	}
	return f.Table()
}

// Len is the number of rows under the header.
func (t *Table) Len() int { return len(t.lines) }

// Cell returns a cell as it is written. Levels gives what it means.
func (t *Table) Cell(row, col int) string {
	c := t.columns[col]
	return c.values[c.codes[row]]
}

// Line returns a row's line in the file, or its number in the sheet.
func (t *Table) Line(row int) int { return int(t.lines[row]) }

// Fault words a fault at a row.
func (t *Table) Fault(row int, format string, args ...any) *fault.Input {
	return fault.Inputf(format, args...).At(t.File, t.Line(row))
}

// Column finds a column by its name, or else by the only name with the same Key.
func (t *Table) Column(name string) (int, error) {
	if col := t.find(name); col != noColumn {
		return col, nil
	}
	return 0, t.noColumn(name)
}

const noColumn = -1

func (t *Table) find(name string) int {
	if col, ok := t.byName[name]; ok {
		return col
	}
	if col, ok := t.byKey[Key(name)]; ok {
		return col
	}
	return noColumn
}

func (t *Table) noColumn(name string) *fault.Input {
	return fault.Inputf("the table has no column %q", text.Clip(name)).At(t.File, t.HeaderLine).
		WithHint("its columns are %s", Listed(t.Header)).Suggesting(name, t.Header)
}

// Key is the same for headings with the same words and numbers, whatever their case and punctuation:
// "Lug boot" and "lug_boot", or "x[1][2]" and "X1.2".
func Key(name string) string {
	words := Words(text.Fold(name))
	if len(words) == 0 {
		return name
	}
	return strings.Join(words, " ")
}

var word = regexp.MustCompile(`[\pL\pM]+|\p{Nd}+`)

// Words splits a heading into its runs of letters and its runs of digits.
func Words(name string) []string { return word.FindAllString(name, -1) }

// Listed quotes the first few distinct names for a message.
func Listed(names []string) string {
	const most = 8
	var shown []string
	for _, name := range names {
		if quoted := strconv.Quote(text.Clip(name)); len(shown) <= most && !slices.Contains(shown, quoted) {
			shown = append(shown, quoted)
		}
	}
	if len(shown) > most {
		shown[most] = "…"
	}
	return strings.Join(shown, ", ")
}
