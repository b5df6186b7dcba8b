package sheets

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"sync"

	"elicit/internal/axes"
	"elicit/internal/fault"
	"elicit/internal/table"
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

// A cutter cuts a history into the problem's rosters. With open, their empty cells are unassigned.
type cutter struct {
	*history
	*frame
	open    bool
	rosters []*roster
	key     func() key
	// values and onLeave have what is made of each distinct cell.
	values  map[string]model.Value
	onLeave map[string]bool
}

func (h *history) solutions(open bool) (*Solutions, error) {
	span := h.frame.span()
	c := &cutter{history: h, frame: h.frame, open: open, key: sync.OnceValue(h.readKey), values: map[string]model.Value{}, onLeave: map[string]bool{}}
	if h.given.Period != 0 && h.given.Period != span && h.given.Period != wholeWeeks(span) {
		return nil, fault.Inputf("the period is %d days, and the problem's is %d", h.given.Period, span).
			WithHint("rosters are cut to the problem's days: draft another problem with that period, or leave the period out")
	}
	timelines := joined(h.timelines(), span)
	for _, t := range timelines {
		if err := c.cut(t); err != nil {
			return nil, err
		}
	}
	if !open {
		if c.dropEmpty(); len(c.rosters) == 0 {
			return nil, fault.Inputf("the roster is empty").At(h.file, 0).WithHint("write each shift in its cell")
		}
		c.markAbsences()
	}
	c.describe(timelines)
	solutions := make([]Solution, len(c.rosters))
	for i, r := range c.rosters {
		var err error
		if solutions[i], err = c.solution(r); err != nil {
			return nil, err
		}
	}
	return &Solutions{h.reading, slices.Values(solutions)}, nil
}

// A slot is where a day falls.
type slot struct {
	*roster
	index int
}

func (c *cutter) cut(t *block) error {
	anchor, span := t.anchor(c.period), c.span()
	if start, given := parseISO(c.given.Start); given && t.dating == byDate {
		if anchor = start; c.dating != numbered && start.weekday() != c.start.weekday() {
			return c.otherWeekday(start)
		}
	}
	slots := map[day]slot{}
	var r *roster
	for _, d := range t.days {
		start := d.back(anchor, span)
		if span%7 != 0 && t.dating != numbered && c.dating != numbered { // Such periods cannot follow each other on the same weekdays.
			if start = d.back(c.start, 7); r != nil && d < r.start+day(span) {
				start = r.start
			}
		}
		i, ok := slices.BinarySearch(c.offsets, int(d-start))
		if !ok {
			continue
		}
		if r == nil || r.start != start {
			r = &roster{start: start, dating: t.dating, cells: slices.Collect(slices.Chunk(make([]cell, c.array.Len()), len(c.offsets)))}
			if c.rosters = append(c.rosters, r); len(c.rosters)*c.array.Len() > MaxCells {
				return tooLarge(c.file)
			}
		}
		slots[d], r.days = slot{r, i}, append(r.days, i)
		for _, cells := range r.cells {
			cells[i].known = c.sparse
		}
	}
	var err error
	for i := 0; i < len(t.rows) && err == nil; i++ {
		err = c.lay(t.rows[i], slots)
	}
	return err
}

// lay puts a row's cells in their rosters.
func (c *cutter) lay(r row, slots map[day]slot) error {
	row, ok := c.row(r.name)
	if !ok {
		return c.fault(r.at, "the problem has no %s %q", cmp.Or(c.heading, "row"), text.Clip(r.name)).
			WithHint("add the name to the problem's labels, or leave it out with --skip").Suggesting(r.name, c.rows)
	}
	for _, e := range r.cells {
		s := slots[e.day]
		if s.roster == nil && isWork(e.text) {
			return c.fault(e.at, "%s is on a %s, and the problem has no such day", e.at.Cell(), e.day.weekday()).WithHint("add the day to the problem's labels")
		} else if s.roster == nil {
			continue
		}
		if held := &s.cells[row][s.index]; !held.filled() {
			*held = cell{e, true}
		} else if e.filled() && identity(held.text) != identity(e.text) {
			return c.fault(e.at, "%s has both %q in %s and %q in %s on one day", r.name, text.Clip(held.text), held.at.Cell(), text.Clip(e.text), e.at.Cell()).
				WithHint("keep one; tell namesakes apart, and give a double shift a code of its own")
		}
		if s.at.Row == 0 || s.at.Sheet == e.at.Sheet && e.at.Row < s.at.Row {
			s.at = e.at
		}
	}
	return nil
}

func (c *cutter) describe(timelines []*block) {
	reading := &c.reading
	reading.Count, reading.Days, reading.Period = len(c.rosters), len(c.offsets), c.span()
	if reading.People == nil {
		reading.People = c.rows
	}
	if reading.ByShift, reading.noun = axes.Mentions(c.heading, shiftWords...), nounOf(c.heading); namesPeople(reading.noun) {
		reading.noun = "person"
	}
	if len(c.rosters) > 0 && allDated(timelines) {
		reading.Start = c.rosters[0].start.String()
	}
	if c.dating != numbered && slices.ContainsFunc(timelines, func(t *block) bool { return t.dating == numbered }) {
		c.note("Days with no date or weekday are counted from a %s, as the problem's are. A title with the month and the year dates them.", c.start.weekday())
	}
	if t := overlap(timelines); t != nil {
		c.note("The roster at %s repeats the dates of another, and both count. --skip leaves a sheet out.", c.source(t.at))
	}
	if short := slices.DeleteFunc(slices.Clone(c.rosters), func(r *roster) bool { return len(r.days) == len(c.offsets) }); len(short) > 0 && !c.open {
		c.note("Only some of the problem's %d days are covered by %s, from %s on.", len(c.offsets), words.Count(len(short), "roster"), c.source(short[0].at))
		if c.dating != numbered && timelines[0].dating != numbered {
			c.note("Rosters are lined up by weekday, from a %s; --start names a day on which a roster starts.", c.start.weekday())
		}
	}
}

func (h *history) source(at Place) string { return at.In(filepath.Base(h.file)) }

// Cells that give no value. Someone who is away is neither at work nor having a day off.
const missing, away model.Value = math.MinInt, math.MinInt + 1

func (c *cutter) solution(r *roster) (Solution, error) {
	s := Solution{Source: c.source(r.at), At: r.at, IsRoster: true, Partial: len(r.days) < len(c.offsets) || c.array.Len() < len(c.problem.Variables), oneDay: c.oneDay}
	if r.dating == byDate {
		s.Start, s.Name = r.start.String(), "the roster from "+r.start.String()
	}
	blank, hasBlank := c.problem.Blank(c.array.First)
	places := make([]Place, len(c.problem.Variables))
	for row, vars := range c.vars {
		for _, i := range r.days {
			value, err := c.value(r.cells[row][i])
			switch {
			case err != nil:
				return s, err
			case value > away:
				s.Assignment, places[vars[i]] = append(s.Assignment, model.Binding{Var: vars[i], Value: value}), r.cells[row][i].at
				if c.onLeave[r.cells[row][i].text] {
					s.Leave = append(s.Leave, vars[i])
				}
				continue
			case value == away && hasBlank:
				s.staffed = append(s.staffed, model.Binding{Var: vars[i], Value: blank})
			}
			s.Partial = s.Partial || !c.left[vars[i]]
		}
	}
	if s.Assignment.Sort(); s.staffed != nil {
		s.staffed = append(s.staffed, s.Assignment...)
		s.staffed.Sort()
	}
	s.place = func(v model.Var) (Place, bool) { return places[v], places[v].Row != 0 }
	return s, nil
}

func (c *cutter) value(cell cell) (model.Value, error) {
	if !cell.known {
		return away, nil
	}
	value, known := c.values[cell.text]
	if !known {
		if value, known = c.parse(cell.text); !known && cell.text == anyShift && c.reading.Layout == List {
			return 0, c.fault(cell.at, "the row names no shift").WithHint("add a column headed Shift; for a day's leave, write leave in it")
		} else if !known {
			return 0, c.fault(cell.at, "%q in %s is not a value of %s", text.Clip(cell.text), cell.at.Cell(), c.array.Name).
				WithHint("its values are %s: mend the cell, or add to the problem's domain", c.domain())
		}
		c.values[cell.text] = value
	}
	return value, nil
}

// parse reads a cell's text. Another word for a day off is the blank, and so is leave in a roster that is yet to be made.
func (c *cutter) parse(cell string) (model.Value, bool) {
	blank, hasBlank := c.problem.Blank(c.array.First)
	switch value, err := table.ParseValue(c.problem, c.array.First, cell); {
	case cell == "" && (c.open || !hasBlank), err != nil && table.Missing(cell) && !isOff(cell):
		return missing, true
	case err == nil:
		return value, true
	case cell == "" || isOff(cell):
		return blank, hasBlank
	case cell == anyShift && c.domain().Len() == 2:
		return c.domain().At(0) + c.domain().At(1) - blank, hasBlank
	}
	code := c.key()[identity(cell)]
	if hasBlank && (code.off || code.leave && c.open) {
		c.note("%q is read as %s.", cell, c.problem.Literal(c.array.First, blank))
		c.onLeave[cell] = !code.off
		return blank, true
	}
	c.note("%q is read as leave, which is neither a shift nor a day off. If it is a shift, add it to the domain.", cell)
	return away, code.leave && !c.open
}
