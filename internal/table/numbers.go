package table

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"elicit/internal/fault"
	"elicit/internal/text"
)

var (
	pointNumber = regexp.MustCompile(`^[-+]?((\d+|[1-9]\d{0,2}([, ']\d{3})+)(\.\d+)?|\.\d+)([eE][-+]?\d+)?$`)
	typography  = strings.NewReplacer("−", "-", "\u00a0", " ", "\u202f", " ", "’", "'")
	swapMarks   = strings.NewReplacer(",", ".", ".", ",")
	ungroup     = strings.NewReplacer(",", "", " ", "", "'", "")
)

// A reading is a cell as a number if the decimal mark is a point, and if it is a comma: NaN where it is none.
type reading struct{ point, comma float64 }

func readNumber(cell string) reading {
	if n, err := strconv.Atoi(cell); err == nil {
		return reading{float64(n), float64(n)}
	}
	cell = typography.Replace(width.Fold.String(cell))
	return reading{readPointNumber(cell), readPointNumber(swapMarks.Replace(cell))}
}

func readPointNumber(s string) float64 {
	if pointNumber.MatchString(s) {
		if x, err := strconv.ParseFloat(ungroup.Replace(s), 64); err == nil {
			return x
		}
	}
	return math.NaN()
}

func (r reading) valid() bool     { return !math.IsNaN(r.point) || !math.IsNaN(r.comma) }
func (r reading) onlyPoint() bool { return !math.IsNaN(r.point) && math.IsNaN(r.comma) }
func (r reading) onlyComma() bool { return math.IsNaN(r.point) && !math.IsNaN(r.comma) }

// numbers reads a column's distinct cells, with NaN for those that are not numbers.
// The column's other cells settle one that could be read two ways, such as 1,234.
func (t *Table) numbers(col int) ([]float64, error) {
	c := t.columns[col]
	readings := make([]reading, len(c.values))
	where := fmt.Sprintf("under %q", t.Header[col])
	for code, cell := range c.values {
		if err := RefuseError(cell, where); err != nil {
			return nil, err.At(t.File, t.Line(c.firstRow(code)))
		}
		readings[code] = readNumber(cell)
	}
	points, commas := slices.ContainsFunc(readings, reading.onlyPoint), slices.ContainsFunc(readings, reading.onlyComma)
	numbers := make([]float64, len(readings))
	for code, r := range readings {
		switch {
		case !r.valid() || r.onlyPoint() || r.point == r.comma:
			numbers[code] = r.point
		case r.onlyComma() || commas && !points:
			numbers[code] = r.comma
		case !commas && (points || t.plainlyDecimal(c.values[code])):
			numbers[code] = r.point
		default:
			return nil, t.Fault(c.firstRow(code), "%s under %q could be %s or %s", c.values[code], t.Header[col], formatNumber(r.point), formatNumber(r.comma)).
				WithHint("save the table with no thousands separators, and with commas between the cells")
		}
	}
	return numbers, nil
}

// plainlyDecimal judges a cell such as 1.234 by its file. Where semicolons separate, a point may mark thousands;
// so it may where a program would have dropped a last zero, as from 1.200, unless commas separate.
func (t *Table) plainlyDecimal(cell string) bool {
	return !strings.Contains(cell, ",") && (t.separator == ',' || t.separator != ';' && !strings.HasSuffix(cell, "0"))
}

// formatNumber keeps the 15 digits that a spreadsheet does, and so drops the noise of binary fractions.
func formatNumber(x float64) string {
	if x == math.Trunc(x) && math.Abs(x) < 1<<53 {
		return strconv.Itoa(int(x))
	}
	return strconv.FormatFloat(x, 'g', 15, 64)
}

// A Level is one of the distinct values of a column.
type Level struct {
	Text   string  // Blank for an empty cell; a number is in its shortest form, with a point.
	Number float64 // NaN for a name.
	Row    int     // The first that has it.
	Uses   int
}

var spreadsheetError = regexp.MustCompile(`^#(N/A|DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!|SPILL!|CALC!|###+)$`)

// RefuseError refuses a cell that shows a failure in place of its value.
func RefuseError(cell, where string) *fault.Input {
	switch {
	case cell == Uncomputed:
		return fault.Inputf("a formula %s has no stored value", where).
			WithHint("open the workbook in a spreadsheet and save it again, which stores every formula's value")
	case strings.HasPrefix(cell, "#") && spreadsheetError.MatchString(cell):
		return fault.Inputf("%s %s is a spreadsheet's error, not a value", cell, where).WithHint("mend the cell, or delete the row")
	}
	return nil
}

var missingMarks = []string{"n/a", "na", "n.a.", "n/k", "nan", "null", "unknown", "missing", "tbc", "tbd", "?", "-", "--", "–", "—"}

// Missing reports whether a cell among numbers says that its number is not known.
func Missing(cell string) bool { return slices.Contains(missingMarks, strings.ToLower(cell)) }

var marks = strings.Fields("x ✓ ✔ • * 1 y yes true")

// IsMark reports whether a cell only ticks a box.
func IsMark(cell string) bool { return slices.Contains(marks, strings.ToLower(cell)) }

// Unpunctuated is a cell without the punctuation that ends a sentence or a list's item.
func Unpunctuated(cell string) string { return cmp.Or(strings.TrimRight(cell, ".,;: "), cell) }

// Meant is a cell as it would be written out with care: unpunctuated, and with yes and no for Y and N.
func Meant(cell string) string {
	return cmp.Or(map[string]string{"y": "yes", "n": "no"}[strings.ToLower(cell)], Unpunctuated(cell))
}

// Levels returns a column's distinct values in order of first appearance, and the index of each row's.
// Spellings of one number are one level, as are names that differ only in letter case; the commonest stands for them.
func (t *Table) Levels(col int) (levels []Level, byRow []int32, err error) {
	numbers, err := t.numbers(col)
	if err != nil {
		return nil, nil, err
	}
	c := t.columns[col]
	uses, firstRows := make([]int, len(c.values)), make([]int, len(c.values))
	for row, code := range slices.Backward(c.codes) {
		uses[code]++
		firstRows[code] = row
	}
	merged := make([]int32, len(c.values))
	byKey := make(map[string]int32, len(c.values))
	var mostUses []int // By level.
	for code, cell := range c.values {
		spelling, key := spell(cell, numbers[code])
		level, ok := byKey[key]
		if !ok {
			level = int32(len(levels))
			byKey[key], mostUses = level, append(mostUses, 0)
			levels = append(levels, Level{Number: numbers[code], Row: firstRows[code]})
		}
		levels[level].Uses += uses[code]
		if merged[code] = level; uses[code] > mostUses[level] {
			levels[level].Text, mostUses[level] = spelling, uses[code]
		}
	}
	byRow = make([]int32, t.Len())
	for row, code := range c.codes {
		byRow[row] = merged[code]
	}
	return levels, byRow, nil
}

// LevelOf reads a cell that has no column to settle its decimal mark. A point wins.
func LevelOf(cell string) Level {
	r := readNumber(cell)
	if r.onlyComma() {
		r.point = r.comma
	}
	spelling, _ := spell(cell, r.point)
	return Level{Text: spelling, Number: r.point}
}

// IsNumber reports whether a cell is a number, with either decimal mark.
func IsNumber(cell string) bool {
	return strings.ContainsAny(cell, "0123456789") && readNumber(cell).valid()
}

// spell tidies a cell, and gives the key that it shares with other spellings of its value.
func spell(cell string, number float64) (spelling, key string) {
	if math.IsNaN(number) {
		return text.OneLine(cell), text.Fold(cell)
	}
	spelling = formatNumber(number)
	return spelling, spelling
}

var quantity = regexp.MustCompile(`^([A-Z]{0,3}\p{Sc}? ?)([-−]?\d(?:[\d., ']*\d)?)(\D*)$`)

// Quantities is Levels, but where all the numbers carry one unit, as in 9,50 €, they are respelled with a decimal point.
func (t *Table) Quantities(col int) ([]Level, []int32, error) {
	levels, byRow, err := t.Levels(col)
	bare, units := &column{values: make([]string, len(levels)), codes: byRow}, map[[2]string]bool{}
	for i, level := range levels {
		if match := quantity.FindStringSubmatch(level.Text); match != nil && math.IsNaN(level.Number) {
			bare.values[i], units[[2]string{match[1], match[3]}] = match[2], true
		}
	}
	// Amounts such as $1,200 that nothing marks as decimal commas stay as they are written.
	grouped := slices.ContainsFunc(bare.values, func(s string) bool { return strings.Contains(s, ",") }) &&
		!slices.ContainsFunc(bare.values, func(s string) bool { return readNumber(s).onlyComma() })
	if err != nil || len(units) != 1 || grouped {
		return levels, byRow, err
	}
	alone := Table{File: t.File, Header: t.Header[col : col+1], columns: []*column{bare}, lines: t.lines, separator: t.separator}
	numbers, err := alone.numbers(0)
	for i, number := range numbers {
		if written := bare.values[i]; !math.IsNaN(number) && (strings.ContainsAny(written, " '−") || number != readNumber(written).point) {
			levels[i].Text = strings.Replace(levels[i].Text, written, formatNumber(number), 1)
		}
	}
	return levels, byRow, err
}
