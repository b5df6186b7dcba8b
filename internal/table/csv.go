package table

import (
	"encoding/csv"
	"errors"
	"io"
	"strings"

	"elicit/internal/fault"
	"elicit/internal/text"
)

func readText(file string, data []byte) ([]sheet, error) {
	content, err := text.Decode(file, data)
	if err != nil {
		return nil, err
	}
	if err := refuseText(content); err != nil {
		return nil, err.At(file, 0)
	}
	separator := findSeparator(content)
	if err := checkWidth(file, content, separator); err != nil {
		return nil, err
	}
	return []sheet{{separator: separator, records: csvRecords(file, content, separator)}}, nil
}

// findSeparator picks the sign that cuts the most of the first rows into equally many cells.
// A tie goes against the comma, which also stands in numbers and in prose.
func findSeparator(content string) rune {
	const sampled = 1 << 20
	best, most := ',', 0
	for _, separator := range "\t;|," {
		rows := map[int]int{}
		head, _ := sample(csvRecords("", content[:min(len(content), sampled)], separator))
		for _, r := range head {
			if rows[len(r.cells)]++; len(r.cells) > 1 && rows[len(r.cells)] > most {
				best, most = separator, rows[len(r.cells)]
			}
		}
	}
	return best
}

// checkWidth refuses an endless row before encoding/csv takes memory for each of its cells.
func checkWidth(file, content string, separator rune) error {
	number := 0
	for line := range strings.Lines(content) {
		if number++; len(line) > MaxColumns && strings.Count(line, string(separator)) > MaxColumns {
			return fault.Inputf("the row has more than the limit of %d columns", MaxColumns).At(file, number).WithHint("leave some columns out")
		}
	}
	return nil
}

func csvRecords(file, content string, separator rune) records {
	return func(yield func(record, error) bool) {
		reader := csv.NewReader(strings.NewReader(content))
		reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord = separator, -1, true
		reader.TrimLeadingSpace = separator != '\t'
		for {
			cells, err := reader.Read()
			if bad, ok := errors.AsType[*csv.ParseError](err); ok {
				yield(record{}, fault.Inputf("a quotation mark is out of place").At(file, bad.StartLine).
					WithHint(`quotes go around a whole cell, and one within it is doubled: "a 5"" disk"`))
			}
			if err != nil {
				return
			}
			line, _ := reader.FieldPos(0)
			if !yield(record{cells: cells, line: line}, nil) {
				return
			}
		}
	}
}

// Write writes rows as CSV in which no cell can run as a formula. Parse reads the cells back as they were.
func Write(w io.Writer, rows ...[]string) error {
	guarded := make([][]string, len(rows))
	for i, row := range rows {
		for _, cell := range row {
			if couldRun(cell) {
				cell = "'" + cell
			}
			guarded[i] = append(guarded[i], cell)
		}
	}
	return csv.NewWriter(w).WriteAll(guarded)
}

// couldRun reports whether a spreadsheet might take a cell for a formula.
// It looks past apostrophes, so that the one that guards a cell can be told from the cell's own.
func couldRun(cell string) bool {
	cell = strings.TrimLeft(cell, "' \t\r\n")
	return cell != "" && strings.ContainsAny(cell[:1], "=+-@") && !pointNumber.MatchString(cell)
}
