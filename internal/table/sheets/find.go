package sheets

import (
	"cmp"
	"fmt"
	"iter"
	"regexp"
	"slices"

	"elicit/internal/axes"
	"elicit/internal/fault"
	"elicit/internal/table"
	"elicit/internal/text"
)

// Limits on a file of rosters.
const (
	// MaxCells counts the rectangles that its sheets fill.
	MaxCells  = 5_000_000
	maxPeriod = 1000
	// sampleCells is how much of a file must show rosters before all of it is held in memory.
	sampleCells = 100_000
)

// A history is the rosters of a file, before they are cut into periods.
type history struct {
	file   string
	sheets []table.Cells
	labels map[string]label
	given  Options
	frame  *frame // Nil where there is no problem yet.

	blocks []*block
	// sparse says that only shifts are written down. Otherwise someone with no row is absent.
	sparse  bool
	reading Reading
	// latest is the last date found, whose year a later one may leave out.
	latest day
	// suspicion says why what looked like a roster is none, for the case that no other is found.
	suspicion error
}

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

// findHistory returns nil and no error for a file with no rosters, unless the options say that it has some.
func findHistory(file *table.File, o Options, frame *frame) (h *history, err error) {
	for _, limit := range []int{sampleCells, MaxCells} {
		h = &history{file: file.Name, given: o, frame: frame}
		var whole bool
		if h.sheets, whole, err = file.Without(o.Skip).Cells(limit); err != nil {
			return nil, err
		} else if !whole && limit == MaxCells {
			return nil, tooLarge(file.Name)
		}
		if err = h.find(); whole || h.blocks == nil && err == nil && o.Layout == "" {
			break
		}
	}
	switch {
	case err != nil:
		return nil, err
	case h.blocks != nil:
		return h, h.settle()
	case o.Layout != "":
		return nil, fault.Inputf("no rosters were found in the layout %q", o.Layout).At(file.Name, 0).
			WithHint("a grid has names beside a run of dates or weekdays; a list has columns headed Date, Shift and Name")
	}
	return nil, nil
}

func tooLarge(file string) error {
	return fault.Inputf("the rosters take more than the limit of %d cells", MaxCells).At(file, 0).WithHint("keep the latest ones")
}

// find tries the layouts in turn. A short list, as of leave, gives way to rosters on the other sheets.
func (h *history) find() (err error) {
	o := h.given
	h.labels, o.Dates = readLabels(h.sheets, o.Dates)
	h.frame.teach(h.labels)
	lines := 0
	for _, s := range h.sheets {
		lines += len(s.Rows)
	}
	for i, layout := range []Layout{Across, List, Down, List} {
		if cmp.Or(h.given.Layout, layout) != layout || i == 3 && len(h.sheets) == 1 {
			continue
		}
		o.Layout, h.latest = layout, 0
		if start, given := parseISO(o.Start); given {
			h.latest = start
		}
		h.reading, h.sparse = Reading{Options: o}, layout == List
		h.blocks, err = h.blocksIn(layout)
		listed := 0
		for _, b := range h.blocks {
			listed += len(h.sheet(b.at).Rows)
		}
		if err != nil || h.blocks != nil && (i != 1 || 2*listed >= lines) {
			return err
		}
	}
	return h.suspicion
}

func (h *history) blocksIn(layout Layout) (blocks []*block, err error) {
	for _, s := range h.sheets {
		v := &view{history: h, Cells: s, height: len(s.Rows), width: s.Width}
		if layout == Down {
			v = v.turn()
		}
		if layout != List {
			blocks = append(blocks, v.grids()...)
		} else if found, err := v.list(); err != nil {
			return nil, err
		} else {
			blocks = append(blocks, found...)
		}
	}
	blocks = preferably(blocks, func(b *block) bool { return !axes.Mentions(b.at.Sheet, sideSheets...) })
	if layout == List {
		return blocks, nil
	}
	stock := takeStock(blocks)
	blocks = preferably(h.keepPeople(blocks, stock), func(b *block) bool {
		return slices.ContainsFunc(b.rows, func(r row) bool { return slices.ContainsFunc(r.cells, entry.filled) })
	})
	if len(blocks) == 0 || h.given.Layout == "" && !h.frame.knowsAny(blocks) && !areRosters(blocks, layout) {
		return nil, nil
	}
	for _, b := range blocks {
		err = cmp.Or(err, b.badDate, h.checkOthers(b, stock))
	}
	return blocks, err
}

// preferably returns the blocks that pass a test, or all of them if none does.
func preferably(blocks []*block, is func(*block) bool) []*block {
	if !slices.ContainsFunc(blocks, is) {
		return blocks
	}
	return slices.DeleteFunc(blocks, func(b *block) bool { return !is(b) })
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

func (h *history) sheet(at Place) table.Cells {
	return h.sheets[slices.IndexFunc(h.sheets, func(s table.Cells) bool { return s.Name == at.Sheet })]
}

func (h *history) skips(name string) bool {
	return slices.ContainsFunc(h.given.Skip, func(skip string) bool { return identity(skip) == identity(name) })
}

func (h *history) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(h.reading.Notes, note) {
		h.reading.Notes = append(h.reading.Notes, note)
	}
}

// noteList notes some names, if there are any.
func (h *history) noteList(format string, names []string) {
	if len(names) > 0 {
		h.note(format, table.Listed(names))
	}
}

func (h *history) suspect(err error) { h.suspicion = cmp.Or(h.suspicion, err) }

func (h *history) fault(at Place, format string, args ...any) *fault.Input {
	return fault.Inputf(format, args...).At(at.file(h.file), at.Row)
}

func (h *history) refuseError(e entry) error {
	if err := table.RefuseError(e.text, "in a roster"); err != nil {
		return h.fault(e.at, "%s: %w", e.at.Cell(), err)
	}
	return nil
}
