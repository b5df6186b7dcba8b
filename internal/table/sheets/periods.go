package sheets

import (
	"cmp"
	"math"
	"slices"
	"time"
)

func (b *block) first() day  { return b.days[0] }
func (b *block) last() day   { return b.days[len(b.days)-1] }
func (b *block) length() int { return int(b.last()-b.first()) + 1 }

// span is the length, with the weekend after a block of working days.
func (b *block) span() int {
	if n := b.length(); n%7 == 5 && b.dating != numbered && b.first().weekday() == time.Monday {
		return n + 2
	}
	return b.length()
}

func wholeWeeks(days int) int { return (days + 6) / 7 * 7 }

// timelines joins the blocks of different people on the same days, as a ward's teams are.
// It splits one with no dates where a name comes again, since its rosters stand under one header.
func (h *history) timelines() (timelines []*block) {
	latest, people := map[[2]day]*block{}, map[*block]map[string]bool{}
	for _, b := range h.blocks {
		days := [2]day{b.first(), b.last()}
		t := latest[days]
		again := func(r row) bool { return people[t][identity(r.name)] }
		for i, r := range b.rows {
			if t == nil || i == 0 && (t.dating != b.dating || slices.ContainsFunc(b.rows, again)) || i > 0 && b.dating != byDate && !h.sparse && again(r) && b.rows[i-1].name != r.name {
				t = &block{at: b.at, dating: b.dating, days: b.days}
				timelines, latest[days], people[t] = append(timelines, t), t, map[string]bool{}
			}
			t.rows, people[t][identity(r.name)] = append(t.rows, r), true
		}
	}
	if allDated(timelines) {
		slices.SortStableFunc(timelines, func(x, y *block) int { return int(x.first() - y.first()) })
	}
	return timelines
}

func allDated(timelines []*block) bool {
	return !slices.ContainsFunc(timelines, func(t *block) bool { return t.dating != byDate })
}

// overlap returns a timeline that repeats days of the one before it, or nil.
func overlap(timelines []*block) *block {
	for i, t := range timelines[1:] {
		if before := timelines[i]; t.dating == byDate && before.dating == byDate && t.first() <= before.last() {
			return t
		}
	}
	return nil
}

// commonSpan is the span that most timelines have, or 0.
func commonSpan(timelines []*block) int {
	counts := map[int]int{}
	for _, t := range timelines {
		counts[t.span()]++
	}
	for span, n := range counts {
		if 3*n >= 2*len(timelines) && (span%7 == 0 || n == len(timelines)) {
			return span
		}
	}
	return 0
}

// joined makes one timeline of dated ones, unless they are rosters of this span as they stand.
func joined(timelines []*block, span int) []*block {
	common := commonSpan(timelines)
	if common != 0 && (common == span || common == wholeWeeks(span)) || !allDated(timelines) || len(timelines) == 1 || overlap(timelines) != nil && common != 0 {
		return timelines
	}
	whole := &block{at: timelines[0].at, dating: byDate}
	for _, t := range timelines {
		whole.rows, whole.days = append(whole.rows, t.rows...), append(whole.days, t.days...)
	}
	slices.Sort(whole.days)
	whole.days = slices.Compact(whole.days)
	return []*block{whole}
}

// A workload is each person's running total of shifts along a timeline.
type workload map[string][]int

func (b *block) workload() workload {
	totals := workload{}
	for r, e := range entries([]*block{b}) {
		name := identity(r.name)
		if len(totals)*b.length() > MaxCells {
			return nil
		} else if totals[name] == nil {
			totals[name] = make([]int, b.length()+1)
		}
		if isWork(e.text) {
			totals[name][e.day-b.first()+1] = 1
		}
	}
	for _, total := range totals {
		for i := range total[1:] {
			total[i+1] += total[i]
		}
	}
	return totals
}

// unevenness is the mean squared change in a person's shifts from one period to the next, if periods start at an offset.
func (w workload) unevenness(span, offset int) (mean, changes float64) {
	var sum float64
	for _, total := range w {
		for i := offset; i+2*span < len(total); i += span {
			if this, next := total[i+span]-total[i], total[i+2*span]-total[i+span]; this > 0 && next > 0 {
				sum, changes = sum+float64((this-next)*(this-next)), changes+1
			}
		}
	}
	return sum / changes, changes
}

// evenest picks the offset at which workloads are most even, as contracts make them over the true periods.
// Its contrast is its unevenness over the runner-up's. On random shifts the logarithm of that has a deviation
// of about 2/√changes at most, so a marked one is 2.5 of those below 0, and large as well.
func (w workload) evenest(span int, offsets []int) (offset int, contrast float64, marked bool) {
	const fewestChanges, mostContrast = 8, 0.7
	unevenness, fewest := map[int]float64{}, math.Inf(1)
	for _, offset := range offsets {
		mean, changes := w.unevenness(span, offset)
		unevenness[offset], fewest = mean, min(fewest, changes)
	}
	if len(offsets) < 2 || fewest < fewestChanges {
		return 0, 1, false
	}
	offsets = slices.SortedStableFunc(slices.Values(offsets), func(x, y int) int { return cmp.Compare(unevenness[x], unevenness[y]) })
	contrast = unevenness[offsets[0]] / unevenness[offsets[1]]
	return offsets[0], contrast, contrast < min(mostContrast, math.Exp(-5/math.Sqrt(fewest)))
}

// weekly lists the offsets within a span that fall on the weekday of start.
func (b *block) weekly(span int, start day) (offsets []int) {
	for offset := int((b.first()+6).back(start, 7) - b.first()); offset < span && span%7 == 0; offset += 7 {
		offsets = append(offsets, offset)
	}
	return offsets
}

// anchor returns a day on which a period starts.
func (b *block) anchor(p period) day {
	span := p.span()
	if b.dating == numbered || p.dating == numbered {
		return b.first()
	}
	// A timeline of whole periods is evidence too, and takes more to overrule.
	const overruling = 0.4
	aligned := b.first().weekday() == p.start.weekday()
	whole := aligned && b.span()%span == 0
	if offset, contrast, marked := b.workload().evenest(span, b.weekly(span, p.start)); marked && (!whole || contrast < overruling) {
		return b.first() + day(offset)
	}
	dated := b.dating == byDate && p.dating == byDate
	overlaps := dated && b.first() < p.start+day(span) && p.start < b.first()+day(b.length())
	switch {
	case !whole && dated && b.first().back(p.start, span) == b.last().back(p.start, span):
		return p.start
	case whole || aligned && !overlaps:
		return b.first()
	case overlaps || dated && b.length() > span:
		return p.start
	case b.length() > span:
		return (b.first() + 6).back(p.start, 7)
	}
	return b.first().back(p.start, 7)
}
