package sheets

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"elicit/internal/axes"
	"elicit/internal/fault"
	"elicit/internal/text"
	"elicit/internal/ui/words"
	"elicit/model"
)

// A roster is one period of a timeline, laid over the problem's rows and days.
type roster struct {
	at     Place
	start  day
	dating dating
	cells  [][]cell
	// days are those of the period that the file covers, by index.
	days []int
}

// A cell that is not known is left unassigned. One that is known and empty is a day off.
type cell struct {
	entry
	known bool
}

func (c cell) filled() bool { return c.text != "" }

// solutions cuts the history into the frame's periods. With open, empty cells are unassigned.
func (h *history) solutions(f *frame, open bool) (*Solutions, error) {
	if h.given.Period != 0 && h.given.Period != f.span() && h.given.Period != (f.span()+6)/7*7 {
		return nil, fault.Inputf("the period is %d days, and the problem's is %d", h.given.Period, f.span()).
			WithHint("rosters are cut to the problem's days: draft another problem with that period, or leave the period out")
	}
	var rosters []*roster
	timelines := joined(h.timelines(), f.span())
	for _, t := range timelines {
		cut, err := h.cut(t, f)
		if err != nil {
			return nil, err
		}
		rosters = append(rosters, cut...)
	}
	if !open {
		if rosters = h.withoutEmpty(rosters); len(rosters) == 0 {
			return nil, fault.Inputf("the roster is empty").At(h.file, 0).WithHint("write each shift in its cell")
		}
		h.markAbsences(rosters, f)
	}
	h.describe(timelines, rosters, f, open)
	reader := &valueReader{history: h, frame: f, open: open, key: sync.OnceValue(h.readKey), values: map[string]model.Value{}}
	solutions := make([]Solution, len(rosters))
	for i, r := range rosters {
		var err error
		if solutions[i], err = reader.solution(r); err != nil {
			return nil, err
		}
	}
	return &Solutions{h.reading, slices.Values(solutions)}, nil
}

func (h *history) cut(t *timeline, f *frame) (rosters []*roster, err error) {
	anchor, span := t.anchor(f.period), f.span()
	if start, given := parseISO(h.given.Start); given && t.dating == byDate {
		if anchor = start; f.dating != numbered && start.weekday() != f.start.weekday() {
			return nil, f.otherWeekday(start)
		}
	}
	slots := map[day]slot{}
	var r *roster
	for _, d := range t.days {
		start := d.back(anchor, span)
		if span%7 != 0 && t.dating != numbered && f.dating != numbered { // Such periods cannot follow each other on the same weekdays.
			if start = d.back(f.start, 7); r != nil && d < r.start+day(span) {
				start = r.start
			}
		}
		i, ok := slices.BinarySearch(f.offsets, int(d-start))
		if !ok {
			continue
		}
		if r == nil || r.start != start {
			r = &roster{start: start, dating: t.dating, cells: slices.Collect(slices.Chunk(make([]cell, f.array.Len()), len(f.offsets)))}
			if rosters, h.cells = append(rosters, r), h.cells+f.array.Len(); h.cells > MaxCells {
				return nil, tooLarge(h.file)
			}
		}
		slots[d] = slot{r, i}
		r.days = append(r.days, i)
	}
	for _, b := range t.blocks {
		if err := h.lay(b, f, slots); err != nil {
			return nil, err
		}
	}
	return rosters, nil
}

// A slot is where a day falls.
type slot struct {
	*roster
	index int
}

// lay puts a block's cells in their rosters.
func (h *history) lay(b *block, f *frame, slots map[day]slot) error {
	for _, d := range b.days {
		for row := 0; slots[d].roster != nil && !b.listed && row < len(f.rows); row++ {
			slots[d].cells[row][slots[d].index].known = true
		}
	}
	for _, r := range b.rows {
		row, ok := f.row(r.name)
		if !ok {
			return r.at.fault(h.file, "the problem has no %s %q", cmp.Or(f.heading, "row"), text.Clip(r.name)).
				WithHint("add the name to the problem's labels, or leave it out with --skip").Suggesting(r.name, f.rows)
		}
		for _, e := range r.cells {
			if err := h.put(e, r.name, slots[e.day], row); err != nil {
				return err
			}
		}
	}
	return nil
}

func (h *history) put(e entry, name string, s slot, row int) error {
	if s.roster == nil {
		if e.text == "" || isOff(e.text) {
			return nil
		}
		return e.at.fault(h.file, "%s is on a %s, and the problem has no such day", e.at.Cell(), e.day.weekday()).WithHint("add the day to the problem's labels")
	}
	c := &s.cells[row][s.index]
	if c.filled() && e.text != "" && identity(c.text) != identity(e.text) {
		return e.at.fault(h.file, "%s has both %q in %s and %q in %s on one day", name, text.Clip(c.text), c.at.Cell(), text.Clip(e.text), e.at.Cell()).
			WithHint("keep one; tell namesakes apart, and give a double shift a code of its own")
	}
	if !c.filled() {
		*c = cell{e, true}
	}
	if s.at.Row == 0 || s.at.Sheet == e.at.Sheet && e.at.Row < s.at.Row {
		s.at = e.at
	}
	return nil
}

func (h *history) describe(timelines []*timeline, rosters []*roster, f *frame, open bool) {
	reading := &h.reading
	reading.Count, reading.Days, reading.Period = len(rosters), len(f.offsets), f.span()
	if reading.People == nil {
		reading.People = f.rows
	}
	if reading.ByShift, reading.noun = axes.Mentions(f.heading, shiftWords...), nounOf(f.heading); namesPeople(reading.noun) {
		reading.noun = "person"
	}
	if len(rosters) > 0 && allDated(timelines) {
		reading.Start = rosters[0].start.String()
	}
	if f.dating != numbered && slices.ContainsFunc(timelines, func(t *timeline) bool { return t.dating == numbered }) {
		h.note("Days with no date or weekday are counted from a %s, as the problem's are. A title with the month and the year dates them.", f.start.weekday())
	}
	if t := overlap(timelines); t != nil {
		h.note("The roster at %s repeats the dates of another, and both count. --skip leaves a sheet out.", t.at.In(filepath.Base(h.file)))
	}
	if short := count(rosters, func(r *roster) bool { return len(r.days) < len(f.offsets) }); short > 0 && !open {
		note := fmt.Sprintf("Only some of the problem's %d days are covered by %s.", len(f.offsets), words.Count(short, "roster"))
		if f.dating != numbered && timelines[0].dating != numbered {
			note += fmt.Sprintf(" They are lined up by weekday, from a %s; --start names a day on which a roster starts.", f.start.weekday())
		}
		h.note("%s", note)
	}
}
