package sheets

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"elicit/internal/table"
	"elicit/model"
)

// An Outline is what a file's rosters show of their problem.
type Outline struct {
	// Rows are the people, or the shifts if the cells hold people. Days are those of the next period, where there are dates.
	Rows, Days model.Axis
	// People are the rows' names, and Levels the distinct cells but for days off and leave. Where gives the first place of each, by its Row.
	People, Levels []table.Level
	Where          []string
	// Off says that there are days off: empty cells, or a word such as "off".
	Off, ByShift bool
	// Minutes has the length of each shift that a key gives, by its level's text.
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
	outline := &Outline{ByShift: h.reading.ByShift, Off: h.hasEmptyDays(), Rows: model.Axis{Name: nounOf(h.blocks[0].heading)}, Minutes: map[string]int{}}
	add := func(levels *[]table.Level, e entry, uses int) {
		level := table.LevelOf(e.text)
		level.Row, level.Uses = len(outline.Where), uses
		*levels, outline.Where = append(*levels, level), append(outline.Where, h.source(e.at))
	}
	people, shares, filled := map[string]int{}, map[string]bool{}, 0
	for r := range rowsOf(h.blocks) {
		if _, seen := people[identity(r.name)]; !seen {
			people[identity(r.name)], outline.Rows.Labels = len(people), append(outline.Rows.Labels, r.name)
			add(&outline.People, entry{text: r.name, at: r.at}, 0)
		}
		shares[identity(r.name)] = shares[identity(r.name)] || r.likeness == likeWorkers || h.sparse
		outline.People[people[identity(r.name)]].Uses += len(r.cells)
		filled += count(r.cells, entry.filled)
	}
	if h.sparse { // The file gives them no order. N9 comes before N10.
		collate.New(language.Und, collate.Numeric).SortStrings(outline.Rows.Labels)
	}
	key := h.readKey()
	for _, name := range slices.Sorted(maps.Keys(key)) {
		c := key[name]
		// Leave is the exception. What is commoner means something else, as Al does among names, or away beside home.
		if outline.Off = outline.Off || c.off; !c.off && !table.Missing(c.text) && (!c.leave || 4*c.uses > filled) {
			c.text = table.LevelOf(table.Unpunctuated(c.text)).Text
			if add(&outline.Levels, c.entry, c.uses); c.minutes > 0 {
				outline.Minutes[c.text] = c.minutes
			}
		}
	}
	if len(o.Minutes) > 0 {
		outline.Minutes = o.Minutes
	}
	timelines := h.timelines()
	next, why := h.nextPeriod(timelines)
	outline.Days = model.Axis{Name: "day", Labels: next.labels()}
	if why != "" {
		outline.Notes = append(outline.Notes, fmt.Sprintf("A roster is taken to last %d days, %s; --period and --start change that.", next.span(), why))
	}
	if loners := slices.DeleteFunc(slices.Clone(outline.Rows.Labels), func(name string) bool { return shares[identity(name)] }); len(loners) > 0 && 2*len(loners) < len(people) {
		outline.Notes = append(outline.Notes, fmt.Sprintf("Taken for people, though their shifts are mostly their own: %s. --skip leaves them out.", table.Listed(loners)))
	}
	if outline.ByShift {
		outline.Rows.Name = "shift"
	} else if outline.Off {
		outline.Rows.Left = leavers(joined(timelines, 0), outline.Rows.Labels, max(next.span(), 14))
	}
	return outline, nil
}

// nextPeriod returns the period after the last roster and, if its length is a guess, the grounds.
func (h *history) nextPeriod(timelines []*block) (next period, why string) {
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
		next.start = t.last().back(start, span) + day(wholeWeeks(span))
	}
	return next, why
}

// longestRoster is the most days that a sheet may have and still pass for one roster.
const longestRoster = 42

// weekStart returns a day with the weekday on which rosters start. A run that is not whole weeks was cut off somewhere.
func (t *block) weekStart(joined bool) day {
	cutOff := joined || t.length() > longestRoster && t.first().weekday() != time.Sunday
	if cutOff && t.span()%7 != 0 && t.dating != numbered {
		return t.first().back(firstOn(time.Monday), 7)
	}
	return t.first()
}

// guessSpan finds the period of a run of days, from how even it makes the workloads.
func (t *block) guessSpan(start day) (span int, why string) {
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
