package measures

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"time"

	"elicit/model"
)

// A Slice is the variables that some measures share: a row, a column, a block, one cell, or all that carry a weight.
type Slice struct {
	ID       int
	Name     string // As in roster[3][*].
	Vars     []model.Var
	Measures []*Measure
	// Domain is that of all its variables. It is nil for those of a weight.
	Domain *model.Domain
	// Blank is the position of the value that stands for nothing, or Unset. Timed says that the slice runs along time.
	Blank int32
	Timed bool

	problem *model.Problem
	table   *table
	free    axisSet
	labels  []string // Of the axes that it fixes.
}

// An axisSet has a bit for each axis of a table.
type axisSet uint

func (s axisSet) has(d int) bool { return s>>d&1 != 0 }

func (s axisSet) single() bool { return bits.OnesCount(uint(s)) == 1 }

// maxAxes is the most axes of a table that is cut in every way. One with more is cut into lines and cells.
const maxAxes = 4

// cuts lists the sets of axes along which the table is measured. Where the axes say who, the blocks are each one's
// own cells: a limit on a whole ward follows from those on its rows, at a cost that no question repays.
func (t *table) cuts() (cuts []axisSet) {
	all := axisSet(1)<<len(t.Axes) - 1
	for free := range all + 1 {
		trailing := free != all && (free|(free-1)) == all
		if free == 0 || free.single() || len(t.Axes) <= maxAxes && (t.blank == Unset || trailing) {
			cuts = append(cuts, free)
		}
	}
	return cuts
}

// cut returns the slices that run along some axes, and fix the others.
func (t *table) cut(p *model.Problem, free axisSet) (found []*Slice) {
	byName := map[string]*Slice{}
	for _, v := range t.At {
		indices := make([]string, len(t.Axes))
		var labels []string
		for d, i := range t.places[v].Index {
			if indices[d] = "*"; !free.has(d) {
				indices[d], labels = strconv.Itoa(i), append(labels, t.Axes[d].Labels[i])
			}
		}
		name := t.Spell(indices)
		if byName[name] == nil {
			byName[name] = &Slice{Name: name, Domain: t.domain, Blank: t.blank, problem: p, table: t, free: free, labels: labels}
			found = append(found, byName[name])
		}
		byName[name].Vars = append(byName[name].Vars, v)
	}
	return found
}

// cells makes a step of each variable.
func (s *Slice) cells() [][]model.Var { return slices.Collect(slices.Chunk(s.Vars, 1)) }

// timeline returns the axis along which the slice is a sequence, and its steps; or no steps.
func (s *Slice) timeline() (axis int, steps [][]model.Var) {
	t := s.table
	if axis = bits.TrailingZeros(uint(s.free)); s.free.single() && t.ordered(axis) {
		return axis, s.cells()
	}
	if axis = t.calendar; axis < 0 || !s.free.has(axis) {
		return -1, nil
	}
	stride := 1
	for d := axis + 1; d < len(t.Axes); d++ {
		if s.free.has(d) {
			stride *= len(t.Axes[d].Labels)
		}
	}
	steps = make([][]model.Var, len(t.weekdays))
	for i, v := range s.Vars {
		day := i / stride % len(steps)
		steps[day] = append(steps[day], v)
	}
	return axis, steps
}

// weeks cuts a calendar into its weeks, and leaves out the short ones at its ends if asked.
func (t *table) weeks(wholeOnly bool) (weeks []span) {
	for i, day := range t.weekdays {
		if i == 0 || (day+6)%7 <= (t.weekdays[i-1]+6)%7 {
			weeks = append(weeks, span{from: i})
		}
		weeks[len(weeks)-1].to = i + 1
	}
	if len(weeks) < 2 {
		return nil
	}
	longest := 0
	for _, w := range weeks {
		longest = max(longest, w.to-w.from)
	}
	return slices.DeleteFunc(weeks, func(w span) bool { return wholeOnly && w.to-w.from < longest })
}

// weekends joins the steps of each week's Saturday and Sunday.
func (t *table) weekends(days [][]model.Var) (weekends [][]model.Var) {
	for _, week := range t.weeks(false) {
		var cells []model.Var
		for i := week.from; i < week.to; i++ {
			if t.weekdays[i] == time.Saturday || t.weekdays[i] == time.Sunday {
				cells = append(cells, days[i]...)
			}
		}
		if cells != nil {
			weekends = append(weekends, cells)
		}
	}
	return weekends
}

// byValue reports whether the values say who, so that a class of measures has a row for each value.
func (s *Slice) byValue() bool {
	t := s.table
	return t != nil && t.blank == Unset && t.domain.Named() && t.weights == nil
}

// place is what tells the slice from others of its cut, as in "A" or "Sun night".
func (s *Slice) place() string { return strings.Join(s.labels, " ") }

func (s *Slice) label(value int32) string { return s.Domain.Literal(s.Domain.At(int(value))).String() }
