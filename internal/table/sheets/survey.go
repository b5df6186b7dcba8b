package sheets

import (
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"elicit/internal/table"
	"elicit/model"
)

// An Outline is what a file's rosters show of their problem.
type Outline struct {
	// Rows are the people, or the shifts if the cells hold people. Days are those of the next period, where there are dates.
	Rows, Days model.Axis
	// Levels are the distinct cells, but for days off and leave. Where gives the first place of each, by its Row.
	Levels []table.Level
	Where  []string
	// Off says that there are days off: empty cells, or a word such as "off".
	Off, ByShift bool
	// Minutes has the length of each shift that a key gives, by its cell.
	Minutes map[string]int
	Notes   []string
}

// Survey outlines the rosters in a file, with no problem to go by. It returns nil for a table with a solution a row.
func Survey(f *table.File, o Options) (*Outline, error) {
	if err := o.check(); err != nil || o.Layout == Rows {
		return nil, err
	}
	h, err := findHistory(f, o, nil)
	if h == nil || err != nil {
		return nil, err
	}
	outline, key := &Outline{ByShift: h.reading.ByShift, Rows: model.Axis{Name: nounOf(h.blocks[0].heading)}, Minutes: o.Minutes}, h.readKey()
	if len(o.Minutes) == 0 {
		outline.Minutes = key.minutes
	}
	people, cells := map[string]bool{}, map[string]int{}
	for _, b := range h.blocks {
		for _, r := range b.rows {
			if !people[identity(r.name)] {
				people[identity(r.name)], outline.Rows.Labels = true, append(outline.Rows.Labels, r.name)
			}
			outline.Off = outline.Off || !b.listed || slices.ContainsFunc(r.cells, func(e entry) bool { return e.text == "" || isOff(e.text) })
		}
	}
	filled := 0
	for _, e := range entries(h.blocks) {
		if filled++; isOff(e.text) || table.Missing(e.text) {
			continue
		}
		if _, seen := cells[e.text]; !seen {
			level := table.LevelOf(e.text)
			level.Row, cells[e.text] = len(outline.Levels), len(outline.Levels)
			outline.Levels, outline.Where = append(outline.Levels, level), append(outline.Where, e.at.In(filepath.Base(f.Name)))
		}
		outline.Levels[cells[e.text]].Uses++
	}
	// Leave is the exception. What is commoner means something else, as Al does among names, or away beside home.
	outline.Levels = slices.DeleteFunc(outline.Levels, func(l table.Level) bool { return key.leave[identity(l.Text)] && 4*l.Uses <= filled })
	next, why := h.nextPeriod()
	outline.Days = model.Axis{Name: "day", Labels: next.labels()}
	if why != "" {
		outline.Notes = append(outline.Notes, fmt.Sprintf("A roster is taken to last %d days, %s; --period and --start change that.", next.span(), why))
	}
	if outline.ByShift {
		outline.Rows.Name = "shift"
	} else if outline.Off {
		outline.Rows.Left = leavers(joined(h.timelines(), 0), outline.Rows.Labels, max(next.span(), 14))
	}
	return outline, nil
}

// nextPeriod returns the period after the last roster and, if its length is a guess, the grounds.
func (h *history) nextPeriod() (next period, why string) {
	timelines := h.timelines()
	span := h.given.Period
	if span == 0 && len(timelines) > 1 {
		span = commonSpan(timelines)
	}
	whole := joined(timelines, span)
	t := whole[len(whole)-1]
	start, fixed := parseISO(h.given.Start)
	if fixed = fixed && t.dating == byDate; !fixed {
		start = t.weekStart(len(timelines) > len(whole))
	}
	if span == 0 {
		span, why = t.guessSpan(start)
	}
	var open [7]bool
	for _, t := range timelines {
		for _, d := range t.days {
			open[d.weekday()] = true
		}
	}
	next = period{dating: t.dating, start: start, offsets: []int{0}}
	for offset := 1; offset < span; offset++ {
		if t.dating == numbered || open[(start+day(offset)).weekday()] {
			next.offsets = append(next.offsets, offset)
		}
	}
	if next.dating == byDate {
		if !fixed {
			start = t.anchor(period{byWeekday, start, next.offsets})
		}
		next.start = t.days[len(t.days)-1].back(start, span) + day((span+6)/7*7)
	}
	return next, why
}

// longestRoster is the most days that a sheet may have and still pass for one roster.
const longestRoster = 42

// weekStart returns a day with the weekday on which rosters start. A run that is not whole weeks was cut off somewhere.
func (t *timeline) weekStart(joined bool) day {
	cutOff := joined || t.length() > longestRoster && t.first().weekday() != time.Sunday
	if cutOff && t.span()%7 != 0 && t.dating != numbered {
		return t.first().back(firstOn(time.Monday), 7)
	}
	return t.first()
}

// guessSpan finds the period of a run of days, from how even it makes the workloads.
func (t *timeline) guessSpan(start day) (span int, why string) {
	const usual, even = 28, "since the workloads are most even over such periods"
	w, best := t.workload(), 1.0
	for weeks := 2; 7*weeks <= longestRoster; weeks++ {
		if _, contrast, marked := w.evenest(7*weeks, t.weekly(7*weeks, start)); marked && contrast < best {
			span, best = 7*weeks, contrast
		}
	}
	first := t.weekly(7, start)[0]
	offset, _, weekly := w.evenest(7, []int{first, first + 2, first + 4})
	switch whole := t.span() <= longestRoster && start == t.first(); {
	case span != 0:
		return span, even
	case whole && t.span() <= 7:
		return t.span(), ""
	case whole:
		return t.span(), "as the sheet does"
	case weekly && offset == first:
		return 7, even
	}
	return usual, "since nothing in the file shows another period"
}
