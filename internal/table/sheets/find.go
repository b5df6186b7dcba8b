package sheets

import (
	"fmt"
	"slices"

	"elicit/internal/fault"
	"elicit/internal/table"
)

// Limits on a file of rosters.
const (
	// MaxCells counts the rectangles that its sheets fill.
	MaxCells  = 5_000_000
	maxPeriod = 1000
	// sampleCells is how much of a file must show rosters before all of it is held in memory.
	sampleCells = 100_000
)

// A finder looks for rosters in one file.
type finder struct {
	file     string
	options  Options
	frame    *frame // Nil where there is no problem yet.
	calendar *calendar
	// latest is the last date found, whose year a later header may leave out. yearless tells of dates that had none to go by.
	latest   day
	yearless string
	// nameless is set by a run of dates, for the case that no roster comes of it.
	nameless error
}

// A history is the rosters of a file, before they are cut into periods.
type history struct {
	file    string
	sheets  []table.Cells
	blocks  []*block
	reading Reading
	// given are the options as the user gave them.
	given Options
	// cells counts those of the rosters that have been cut.
	cells int
}

func (h *history) note(format string, args ...any) {
	h.reading.Notes = append(h.reading.Notes, fmt.Sprintf(format, args...))
}

// findHistory returns nil and no error for a file with no rosters, unless the options say that it has some.
func findHistory(file *table.File, o Options, frame *frame) (*history, error) {
	look := func(limit int) (h *history, whole bool, err error) {
		sheets, whole, err := file.Without(o.Skip).Cells(limit)
		if err == nil && !whole && limit == MaxCells {
			err = tooLarge(file.Name)
		}
		if err != nil {
			return nil, whole, err
		}
		f := &finder{file: file.Name, options: o, frame: frame, calendar: newCalendar(sheets, o.Dates)}
		frame.teach(f.calendar)
		h, err = f.find(sheets)
		return h, whole, err
	}
	h, whole, err := look(sampleCells)
	if !whole && (h != nil || err != nil || o.Layout != "") {
		h, _, err = look(MaxCells)
	}
	if h == nil && err == nil && o.Layout != "" {
		err = fault.Inputf("no rosters were found in the layout %q", o.Layout).At(file.Name, 0).
			WithHint("a grid has names beside a run of dates or weekdays; a list has columns headed Date, Shift and Name")
	}
	return h, err
}

func tooLarge(file string) error {
	return fault.Inputf("the rosters take more than the limit of %d cells", MaxCells).At(file, 0).WithHint("keep the latest ones")
}

func (f *finder) find(sheets []table.Cells) (*history, error) {
	for _, layout := range []Layout{Across, List, Down} {
		if f.options.Layout != "" && f.options.Layout != layout {
			continue
		}
		blocks, aside, err := f.blocksIn(sheets, layout)
		if err != nil {
			return nil, err
		}
		if len(blocks) == 0 {
			continue
		}
		if f.calendar.doubt != "" && slices.ContainsFunc(blocks, func(b *block) bool { return b.dating == byDate }) {
			return nil, fault.Inputf("in %s, either the day or the month could come first", f.calendar.doubt).At(f.file, 0).WithHint("say which with --dates dmy or --dates mdy")
		}
		h := &history{file: f.file, sheets: sheets, blocks: blocks, given: f.options, reading: Reading{Options: f.options}}
		h.reading.Layout, h.reading.Dates = layout, f.calendar.order
		if h.noteAside(aside); f.yearless != "" {
			h.note("%s", f.yearless)
		}
		return h, f.settleRows(h)
	}
	return nil, f.nameless
}

func (f *finder) blocksIn(sheets []table.Cells, layout Layout) (blocks []*block, aside []string, err error) {
	f.latest, f.yearless = 0, ""
	if start, given := parseISO(f.options.Start); given {
		f.latest = start
	}
	for _, s := range sheets {
		v := &view{finder: f, Cells: s, height: len(s.Rows), width: s.Width}
		var found []*block
		switch layout {
		case List:
			var b *block
			if b, err = v.list(); b != nil && len(b.rows) > 0 {
				found = []*block{b}
			}
		case Down:
			v.turned, v.height, v.width = true, v.width, v.height
			fallthrough
		default:
			found = v.blocks()
		}
		if err != nil {
			return nil, nil, err
		}
		blocks = append(blocks, found...)
	}
	if layout == List {
		return blocks, nil, nil
	}
	if blocks, aside = f.keepPeople(blocks); f.options.Layout == "" && f.frame == nil && !areRosters(blocks, layout) {
		return nil, nil, nil
	}
	for _, b := range blocks {
		if b.badDate != nil {
			return nil, nil, b.badDate
		}
	}
	return blocks, aside, nil
}

func (f *finder) checkRow(r row) error {
	if r.name == "" {
		return r.at.fault(f.file, "there are shifts with no name in %s", r.at.Cell()).WithHint("write the name there, or clear them")
	}
	for _, e := range append([]entry{{text: r.name, at: r.at}}, r.cells...) {
		if err := table.RefuseError(e.text, "in a roster"); err != nil {
			return e.at.fault(f.file, "%s: %w", e.at.Cell(), err)
		}
	}
	return nil
}

func (f *finder) skips(name string) bool {
	return slices.ContainsFunc(f.options.Skip, func(skip string) bool { return identity(skip) == identity(name) })
}

// fewestDays is how many days make a header, unless the problem has fewer.
func (f *finder) fewestDays(usual int) int {
	if f.frame != nil {
		return max(2, min(usual, len(f.frame.offsets)))
	}
	return usual
}

func (h *history) noteAside(rows []string) {
	var sheets, strays []string
	for _, s := range h.sheets {
		i := slices.IndexFunc(h.blocks, func(b *block) bool { return b.at.Sheet == s.Name })
		if i < 0 && len(s.Rows) > 0 {
			sheets = append(sheets, s.Name)
		}
		// A person's row above the first days may stand under a header that went unrecognised.
		for line := 0; i >= 0 && h.reading.Layout == Across && line < h.blocks[i].at.Row-1; line++ {
			name := s.At(line, h.blocks[i].at.Column-1)
			if slices.ContainsFunc(h.blocks[i].rows, func(r row) bool { return r.name == name && name != "" }) {
				strays = append(strays, fmt.Sprintf("%s on line %d", name, line+1))
			}
		}
	}
	if sheets != nil {
		h.note("Sheets with no roster: %s.", table.Listed(sheets))
	}
	if rows = append(strays, rows...); rows != nil {
		h.note("%s left aside, as totals, keys or notes: %s.", map[bool]string{false: "Rows", true: "Columns"}[h.reading.Layout == Down], table.Listed(rows))
	}
}
