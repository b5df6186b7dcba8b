package table

import (
	"cmp"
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
			head = append(head, record{slices.Clone(r.cells), r.line, r.copies})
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

// filled counts the cells that have a value, and merged ones as one.
func (r record) filled() (n int) {
	for _, cell := range r.cells {
		if cell != "" {
			n++
		}
	}
	return max(min(n, 1), n-r.copies)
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

// findHeader returns the first row that is not a title, or two rows as one.
func findHeader(head []record) record {
	width := usualWidth(head)
	for ; len(head) > 1; head = head[1:] {
		if joined, ok := joinHeader(head[0], head[1], head[2:]); ok {
			return joined
		}
		if !isTitle(head, width) {
			break
		}
	}
	return head[0]
}

// joinHeader reads a header of two rows, in which the upper names groups of columns and the lower repeats in each:
// Mon and Tue above early and late. A group's name is merged over its columns, or stands in the first.
func joinHeader(upper, lower record, rows []record) (joined record, ok bool) {
	joined.line = lower.line
	group, repeats := "", false
	names, parts := map[string]bool{}, map[string]bool{}
	for col := range max(len(upper.cells), len(lower.cells)) {
		name, part := upper.cell(col), lower.cell(col)
		if part != "" && part != name {
			group, repeats = cmp.Or(name, group), repeats || parts[part]
			name, parts[part] = strings.TrimSpace(group+" "+part), true
		} else {
			group = ""
		}
		if name != "" && names[name] {
			return joined, false
		}
		joined.cells, names[name] = append(joined.cells, name), true
	}
	// What the lower row says must not be what the rows say, or it is one of them.
	isValue := func(r record) bool {
		return slices.ContainsFunc(r.cells, func(cell string) bool { return parts[cell] })
	}
	numbered := lower.numbers() > 0 && upper.copies == 0
	return joined, repeats && !upper.namesEach(lower) && !numbered && len(rows) > 0 && !slices.ContainsFunc(rows, isValue)
}

// namesEach reports whether a row has a name of its own above each cell of another, but perhaps the first.
func (r record) namesEach(below record) bool {
	for col := 1; col < len(below.cells); col++ {
		if below.cells[col] != "" && (r.cell(col) == "" || r.cell(col) == r.cell(col-1)) {
			return false
		}
	}
	return true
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
