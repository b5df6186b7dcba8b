package table

import (
	"math"
	"regexp"
	"slices"
	"strings"
)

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
