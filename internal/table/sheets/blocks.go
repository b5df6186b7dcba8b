package sheets

import (
	"cmp"
	"fmt"
	"iter"
	"regexp"
	"slices"

	"elicit/internal/fault"
	"elicit/internal/text"
)

// A block is named rows under a run of days. Every layout comes down to these.
type block struct {
	at      Place
	heading string // Of the names.
	dating  dating
	days    []day // In order.
	rows    []row

	// These matter only once a grid is taken for a roster.
	badDate  error
	sporadic bool
	others   []other
}

// A row is a name and its cells. The name is a person's, or a shift's if the cells hold people.
type row struct {
	name  string
	at    Place
	cells []entry
	// apart says that a blank line stands between it and the block's first rows.
	apart    bool
	likeness likeness
}

// An entry is a cell under a day.
type entry struct {
	day  day
	text string
	at   Place
}

func (e entry) filled() bool { return e.text != "" }

// An other is a heading among the days that is no day, with its filled cells.
type other struct {
	entry
	cells []string
}

func rowsOf(blocks []*block) iter.Seq[*row] {
	return func(yield func(*row) bool) {
		for _, b := range blocks {
			for i := range b.rows {
				if !yield(&b.rows[i]) {
					return
				}
			}
		}
	}
}

// entries yields each filled cell with its row.
func entries(blocks []*block) iter.Seq2[*row, *entry] {
	return func(yield func(*row, *entry) bool) {
		for r := range rowsOf(blocks) {
			for i, e := range r.cells {
				if e.filled() && !yield(r, &r.cells[i]) {
					return
				}
			}
		}
	}
}

// settle leaves each block with rows for people, or for shifts, and nothing else.
func (h *history) settle() error {
	h.noteUnread()
	if !h.sparse && h.inverted() {
		h.invert()
	}
	var names, cells []*string
	for _, b := range h.blocks {
		b.rows = slices.DeleteFunc(b.rows, func(r row) bool { return h.skips(r.name) })
	}
	if h.blocks = slices.DeleteFunc(h.blocks, func(b *block) bool { return len(b.rows) == 0 }); len(h.blocks) == 0 {
		return fault.Inputf("the rosters name nobody").At(h.file, 0).WithHint("give rosters that were worked")
	}
	for r := range rowsOf(h.blocks) {
		if names = append(names, &r.name); r.name == "" {
			return h.fault(r.at, "there are shifts with no name in %s", r.at.Cell()).WithHint("write the name there, or clear them")
		} else if err := h.refuseError(entry{text: r.name, at: r.at}); err != nil {
			return err
		}
	}
	for _, e := range entries(h.blocks) {
		if err := h.refuseError(*e); err != nil {
			return err
		}
		cells = append(cells, &e.text)
	}
	const rarer = 4 // A shift that is often marked may be one of its own.
	h.unmark(names, h.frame.names, 1)
	h.unmark(cells, h.frame.hasValue, rarer)
	return nil
}

var remark = regexp.MustCompile(`\s*(\(.*\)|[*†?!]+)$`)

// unmark takes a remark off a name or a shift, as in "E*" or "Ann (bank)", where the problem has it only without, or the file mostly does.
func (h *history) unmark(texts []*string, known func(string) bool, rarer int) {
	uses, plain := map[string]int{}, map[string]string{}
	for _, t := range texts {
		uses[*t]++
	}
	var marked []string
	for t, n := range uses {
		if bare := remark.ReplaceAllString(t, ""); bare != t && bare != "" && !known(t) && (known(bare) || uses[bare] >= rarer*n) {
			plain[t], marked = bare, append(marked, t)
		}
	}
	for _, t := range texts {
		*t = cmp.Or(plain[*t], *t)
	}
	slices.Sort(marked)
	h.noteList("Read without their marks and remarks: %s.", marked)
}

// noteUnread names the sheets with no roster, and people's rows above a sheet's first days, whose own may have gone unrecognised.
func (h *history) noteUnread() {
	var sheets, strays []string
	for _, s := range h.sheets {
		i := slices.IndexFunc(h.blocks, func(b *block) bool { return b.at.Sheet == s.Name })
		if i < 0 && len(s.Rows) > 0 {
			sheets = append(sheets, s.Name)
		}
		for line := 0; i >= 0 && h.reading.Layout == Across && line < h.blocks[i].at.Row-1; line++ {
			name := text.OneLine(s.At(line, h.blocks[i].at.Column-1))
			if slices.ContainsFunc(h.blocks[i].rows, func(r row) bool { return r.name == name && name != "" }) {
				strays = append(strays, fmt.Sprintf("%s on line %d", name, line+1))
			}
		}
	}
	h.noteList("Sheets with no roster: %s.", sheets)
	h.noteList("Rows left aside, since no days stand above them: %s.", strays)
}
