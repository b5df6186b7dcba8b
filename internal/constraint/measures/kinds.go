package measures

import (
	"slices"

	"elicit/model"
)

const (
	// The most values that are each counted, if they are names, numbers that label, or amounts.
	maxNames, maxLabels, maxAmounts = 64, 16, 6
	// maxSuccessive is the most values whose successions are measured, where relations cover the usual ones.
	maxSuccessive = 4
	// longestBlock is the most that a shortest run can be required to be.
	longestBlock = 7
	week         = 7
)

// values lists a condition for each value that is worth counting by itself.
func (t *table) values() (each []Condition) {
	most := maxLabels
	if t.domain.Named() {
		most = maxNames
	} else if t.quantities() && t.blank == Unset {
		most = maxAmounts
	}
	for at := range int32(t.domain.Len()) {
		if t.domain.Len() <= most && at != t.blank {
			each = append(each, Condition{Value: at})
		}
	}
	return each
}

// filled returns the condition that a cell is not blank or not zero, if there is one.
func (t *table) filled() []Condition {
	if t.blank == Unset && !t.quantities() {
		return nil
	}
	return []Condition{{Value: max(t.blank, 0), Other: true}}
}

// counted lists the conditions that are counted, no two of which are the same or each other's opposite.
func (t *table) counted() []Condition {
	each := t.values()
	switch {
	case t.blank != Unset && t.domain.Len() == 2:
		each = nil
	case t.blank == Unset && t.quantities() && each != nil:
		each = each[1:]
	}
	return append(t.filled(), each...)
}

// numeric reports whether the values are worth adding up.
func (t *table) numeric() bool { return !t.domain.Named() && t.domain.Len() > 2 && t.weights == nil }

func (c *Catalogue) addCell(s *Slice) {
	t := s.table
	each := t.values()
	if t.blank != Unset {
		each = append(each, Condition{Value: t.blank})
	}
	if t.blank != Unset && t.domain.Len() > 2 { // A fixed day off.
		each = append(each, t.filled()...)
	}
	for _, when := range each {
		c.add(Measure{Kind: Place, Slice: s, Steps: s.cells(), When: when, Top: 1})
	}
	if t.numeric() && t.values() == nil {
		c.addBoth(s.total(nil))
	}
}

func (c *Catalogue) addSlice(s *Slice) {
	t, cells := s.table, s.cells()
	axis, steps := s.timeline()
	s.Timed = steps != nil
	var sums []Measure
	counted := t.counted()
	for _, w := range t.weights {
		// A weight that only counts the filled cells makes one of the two needless. Over time, people speak of the weight.
		switch total := s.total(w); {
		case !t.countsFilled(total):
			sums = append(sums, total)
		case steps != nil && slices.Contains(counted, t.filled()[0]):
			sums, counted = append(sums, total), counted[1:]
		}
	}
	if t.numeric() {
		sums = append(sums, s.total(nil))
	}
	for _, total := range sums {
		c.addBoth(total)
	}
	for _, when := range counted {
		c.addBoth(Measure{Kind: Count, Slice: s, Steps: cells, When: when, spans: []span{{0, len(cells)}}})
	}
	for _, when := range t.values() {
		c.add(Measure{Kind: Never, Slice: s, Steps: cells, When: when, Top: 1})
	}
	if len(steps) > 2 {
		c.addSequence(s, steps, axis == t.calendar)
	}
	for _, total := range sums {
		if len(steps) == len(cells) && !t.countsFilled(total) {
			c.addWindows(total, axis == t.calendar)
		}
	}
}

// countsFilled reports whether a total is a multiple of the count of cells that are not blank.
func (t *table) countsFilled(total Measure) bool {
	for at, amount := range total.amounts[0].of {
		if (amount == 0) != (int32(at) == t.blank) || amount > 1 || amount < 0 {
			return false
		}
	}
	return t.blank != Unset
}

// addSequence adds the measures that depend on the order of a slice's steps.
func (c *Catalogue) addSequence(s *Slice, steps [][]model.Var, calendar bool) {
	t, single := s.table, len(steps[0]) == 1
	conditions := t.counted()
	if !single && t.blank != Unset {
		conditions = t.filled()
	}
	for _, when := range conditions {
		rests := when.Other || !single
		if weekends := t.weekends(steps); calendar && len(weekends) > 1 && (rests || t.blank == Unset) {
			c.add(Measure{Kind: Weekends, Slice: s, Steps: weekends, When: when, spans: []span{{0, len(weekends)}}})
		}
		c.addRuns(s, steps, when)
		c.addWindows(Measure{Slice: s, Steps: steps, When: when}, calendar)
		if when.None = true; rests {
			c.addRuns(s, steps, when)
		}
	}
	values := int32(t.domain.Len())
	if !single || values < 3 || t.values() == nil || t.blank == Unset && values > maxSuccessive {
		return
	}
	for first := range values {
		for second := range values {
			if first != second {
				c.add(Measure{Kind: Succession, Slice: s, Steps: steps, When: Condition{Value: first}, Then: Condition{Value: second}, Top: 1})
			}
		}
	}
}

func (c *Catalogue) addRuns(s *Slice, steps [][]model.Var, when Condition) {
	c.add(Measure{Kind: LongestRun, Slice: s, Steps: steps, When: when, Floor: 1, Top: len(steps)})
	c.add(Measure{Kind: ShortestRun, Lower: true, Slice: s, Steps: steps, When: when, Floor: -min(longestBlock, len(steps)-1), Top: -1})
}

// addWindows bounds a sum over every few steps in a row, and over each week of a calendar.
// Only what fills cells is bounded from below.
func (c *Catalogue) addWindows(m Measure, calendar bool) {
	add := func(kind Kind, spans, whole []span) {
		m.Kind, m.Lower, m.spans = kind, false, spans
		c.add(m)
		if m.Lower, m.spans = true, whole; m.Numeric() || m.When.Other {
			c.add(m)
		}
	}
	widths := []int{3, 4, 5, week}
	if calendar {
		add(Week, m.Slice.table.weeks(false), m.Slice.table.weeks(true))
		widths = []int{week}
	}
	for _, m.Width = range widths {
		var spans []span
		for from := 0; m.Width < len(m.Steps) && from+m.Width <= len(m.Steps); from++ {
			spans = append(spans, span{from, from + m.Width})
		}
		add(Window, spans, spans)
	}
}

// total adds up a weight over a slice or, with none, its values.
func (s *Slice) total(w *model.Weight) Measure {
	m := Measure{Kind: Total, Slice: s, Steps: s.cells(), Weight: w, spans: []span{{0, len(s.Vars)}}}
	var distinct []*amount
	for i, v := range s.Vars {
		if i == 0 || s.Domain == nil {
			domain, a := s.problem.Variables[v].Domain, &amount{}
			for at := range domain.Len() {
				if a.of = append(a.of, domain.At(at)); w != nil {
					a.of[at] = w.Of(v, domain.At(at))
				}
				m.unit = gcd(m.unit, a.of[at])
			}
			distinct = append(distinct, a)
		}
		m.amounts = append(m.amounts, distinct[len(distinct)-1])
	}
	for _, a := range distinct {
		for at := range a.of {
			a.of[at] /= max(m.unit, 1)
		}
		a.least, a.most = slices.Min(a.of), slices.Max(a.of)
	}
	return m
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}
