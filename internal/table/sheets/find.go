package sheets

import (
	"cmp"
	"fmt"
	"slices"

	"elicit/internal/axes"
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
