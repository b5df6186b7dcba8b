package table

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// sample returns the first rows that are not blank, trimmed. Those before an error come with it.
func sample(rows records) (head []record, err error) {
	const most = 50
	for r, err := range rows {
		if err != nil {
			return head, err
		}
		if r.trim(); !r.blank() {
			head = append(head, record{slices.Clone(r.cells), r.line})
		}
		if len(head) == most {
			break
		}
	}
	return head, nil
}

func (r record) trim() {
	for i, cell := range r.cells {
		if cell != "" && (!isPlain(cell[0]) || !isPlain(cell[len(cell)-1])) {
			r.cells[i] = trimCell(cell)
		}
	}
}

func isPlain(c byte) bool { return c > '\'' && c < utf8.RuneSelf }

// trimCell takes off spaces, invisible marks, and the apostrophe that keeps a cell from running as a formula.
func trimCell(cell string) string {
	cell = strings.TrimFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' })
	if rest, guarded := strings.CutPrefix(cell, "'"); guarded && couldRun(rest) {
		return rest
	}
	return cell
}

// blank reports whether a row is empty, or only a # comment or the fence that a chat puts around a table.
func (r record) blank() bool {
	if len(r.cells) == 1 {
		cell := r.cells[0]
		return cell == "" || cell == "#" || strings.HasPrefix(cell, "# ") || strings.HasPrefix(cell, "```")
	}
	return !slices.ContainsFunc(r.cells, func(cell string) bool { return cell != "" })
}

func (r record) filled() (n int) {
	for _, cell := range r.cells {
		if cell != "" {
			n++
		}
	}
	return n
}

func (r record) numbers() (n int) {
	for _, cell := range r.cells {
		if readNumber(cell).valid() {
			n++
		}
	}
	return n
}

// usualWidth is the greatest number of cells that two rows fill, so that one ragged row does not count.
func usualWidth(head []record) int {
	widths := make([]int, len(head))
	for i, r := range head {
		widths[i] = r.filled()
	}
	slices.Sort(widths)
	return widths[max(0, len(widths)-2)]
}

// findHeader returns the first row that is not a title.
func findHeader(head []record) record {
	width := usualWidth(head)
	for len(head) > 1 && isTitle(head, width) {
		head = head[1:]
	}
	return head[0]
}

// isTitle judges the first of at least two rows. A nearly full row passes for a title only on further evidence:
// it may be a header that lacks a name, and then the first row of values must not take its place.
func isTitle(head []record, width int) bool {
	first, next := head[0], head[1]
	if filled := first.filled(); 2*filled <= width && (filled > 1 || first.cells[0] != "" || width > 2) {
		return true
	}
	short, apart := first.filled() < width, next.line > first.line+1
	switch {
	case short && first.cells[0] != "" && (apart || next.filled() < width):
		return true
	case len(head) > 2 && (short || apart):
		return next.numbers() == 0 && head[2].numbers() > 0
	}
	return false
}
