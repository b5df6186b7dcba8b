package sheets

import (
	"slices"
	"strconv"
	"strings"

	"elicit/internal/axes"
	"elicit/internal/fault"
	"elicit/internal/table"
	"elicit/model"
)

// A frame is a problem's roster: an array with an axis of days, whose other axes make its rows.
type frame struct {
	problem *model.Problem
	array   *model.Array
	axis    int
	heading string
	rows    []string
	vars    [][]model.Var // By row, then by day.
	byName  map[string]int
	left    map[model.Var]bool // The cells of those who have left.
	period
}

// A period is the days of one roster.
type period struct {
	dating dating
	// start is the first day, if only by its weekday, and offsets are each day's distance from it.
	start   day
	offsets []int
}

// span is the number of days from the first to the last, and on over any weekdays that the period never has.
func (p period) span() int {
	span := p.offsets[len(p.offsets)-1] + 1
	for span%7 != 0 && len(p.offsets) < span && !slices.Contains(p.offsets, span%7) {
		span++
	}
	return span
}

// frameOf returns the first array of the problem that is a roster, or nil.
func frameOf(p *model.Problem) *frame {
	for _, array := range p.Arrays {
		axis := slices.IndexFunc(array.Axes, func(x model.Axis) bool { return x.Weekdays() != nil })
		if axis < 0 {
			axis = slices.IndexFunc(array.Axes, func(x model.Axis) bool { return axes.Mentions(x.Name, dayWords...) })
		}
		if axis >= 0 && len(array.Axes) > 1 && array.Shape[axis] > 1 && (array.Axes[axis].Dates() == nil || slices.IsSorted(array.Axes[axis].Labels)) {
			f := &frame{problem: p, array: array, axis: axis, byName: map[string]int{}, left: map[model.Var]bool{}, period: periodOf(array.Axes[axis], array.Shape[axis])}
			f.nameRows()
			f.findLeavers()
			return f
		}
	}
	return nil
}

func periodOf(axis model.Axis, size int) period {
	p := period{offsets: make([]int, size)}
	dates, weekdays := axis.Dates(), axis.Weekdays()
	for i := range size {
		switch {
		case dates != nil:
			p.dating, p.start, p.offsets[i] = byDate, dayOf(dates[0]), int(dayOf(dates[i])-dayOf(dates[0]))
		case weekdays != nil && i > 0:
			p.dating, p.start, p.offsets[i] = byWeekday, firstOn(weekdays[0]), p.offsets[i-1]+int(weekdays[i]-weekdays[i-1]+6)%7+1
		default:
			p.offsets[i] = i
		}
	}
	return p
}

func (f *frame) nameRows() {
	var headings []string
	for d, axis := range f.array.Axes {
		if d != f.axis {
			headings = append(headings, axis.Name)
		}
	}
	f.heading = strings.TrimSpace(strings.Join(headings, " "))
	for i, v := range f.problem.Variables[f.array.First:][:f.array.Len()] {
		if v.Index[f.axis] > 0 {
			continue
		}
		var name, bare []string
		for d, axis := range f.array.Axes {
			if d != f.axis && axis.Labels != nil {
				name, bare = append(name, axis.Labels[v.Index[d]]), append(bare, axis.Label(v.Index[d]))
			} else if d != f.axis {
				name, bare = append(name, axis.Label(v.Index[d])), append(bare, axis.Name+" "+axis.Label(v.Index[d]))
			}
		}
		f.byName[table.Key(strings.Join(bare, " "))] = len(f.rows)
		f.rows = append(f.rows, strings.Join(name, " "))
		index, row := slices.Clone(v.Index), []model.Var{f.array.First + model.Var(i)}
		for index[f.axis] = 1; index[f.axis] < len(f.offsets); index[f.axis]++ {
			row = append(row, f.array.At(index...))
		}
		f.vars = append(f.vars, row)
	}
	// A name as it is written comes before one that only has its words.
	for _, key := range slices.Backward(spellings) {
		for i, name := range f.rows {
			f.byName[key(name)] = i
		}
	}
}

// spellings are ever looser ways to match a name: "Li, Ann" is Ann Li at last.
var spellings = []func(string) string{identity, table.Key, func(name string) string {
	return strings.Join(slices.Sorted(strings.FieldsSeq(table.Key(name))), " ")
}}

func (f *frame) row(name string) (int, bool) {
	for _, key := range spellings {
		if i, ok := f.byName[key(name)]; ok {
			return i, true
		}
	}
	return 0, false
}

// names reports whether there is a problem, and it has a row of this name.
func (f *frame) names(name string) bool {
	if f == nil {
		return false
	}
	_, ok := f.row(name)
	return ok
}

// knowsAny reports whether there is a problem, and it has a name in the blocks' rows or cells.
func (f *frame) knowsAny(blocks []*block) bool {
	for r := range rowsOf(blocks) {
		if f != nil && (f.names(r.name) || slices.ContainsFunc(r.values(), f.names)) {
			return true
		}
	}
	return false
}

func (f *frame) domain() *model.Domain { return f.problem.Variables[f.array.First].Domain }

// hasValue reports whether there is a problem, and its roster has this value.
func (f *frame) hasValue(cell string) bool {
	if f == nil {
		return false
	}
	_, ok := f.domain().Parse(cell)
	return ok
}

// teach adds the problem's own labels for its days, whatever they are.
func (f *frame) teach(labels map[string]label) {
	if f == nil || f.dating != numbered {
		return
	}
	for i, name := range f.array.Axes[f.axis].Labels {
		if _, known := labels[name]; !known {
			labels[name] = label{count: i + 1}
		}
	}
}

// Redate returns the problem with its days from another date, which has the same weekday. Its variables and values
// keep their numbers. With no date, or no weekdays in the problem, it returns p.
func Redate(p *model.Problem, start string) (*model.Problem, error) {
	f := frameOf(p)
	first, ok := parseISO(start)
	switch {
	case start != "" && !ok:
		return nil, Options{Start: start}.check()
	case start == "" || f == nil || f.dating == numbered || f.dating == byDate && first == f.start:
		return p, nil
	case first.weekday() != f.start.weekday():
		return nil, f.otherWeekday(first)
	}
	dated := slices.Clone(f.array.Axes)
	dated[f.axis].Labels = period{byDate, first, f.offsets}.labels()
	spec := *p.Spec()
	spec.Variables, spec.Known = slices.Clone(spec.Variables), nil
	spec.Variables[slices.IndexFunc(spec.Variables, func(v model.VariableSpec) bool { return v.Name == f.array.Name })].Axes = dated
	for _, c := range p.Known { // By index, since they may name the old dates.
		spec.Known = append(spec.Known, p.Format(c))
	}
	return spec.Compile()
}

func (p period) otherWeekday(start day) error {
	return fault.Inputf("%s is a %s, and the problem's days start on a %s", start, start.weekday(), p.start.weekday()).
		WithHint("start on a %s, since rules may depend on the weekday", p.start.weekday())
}

// labels are the days as a problem names them: dates, or Mon to Sun with the number of their week, or numbers.
func (p period) labels() (labels []string) {
	for i, offset := range p.offsets {
		d := p.start + day(offset)
		switch {
		case p.dating == byDate:
			labels = append(labels, d.String())
		case p.dating == numbered:
			labels = append(labels, strconv.Itoa(i+1))
		case p.span() > 7:
			labels = append(labels, d.weekday().String()[:3]+strconv.Itoa(offset/7+1))
		default:
			labels = append(labels, d.weekday().String()[:3])
		}
	}
	return labels
}

// oneDay reports whether a constraint is about several cells of the roster, all on one day.
func (f *frame) oneDay(c model.Constraint) bool {
	all := f.problem.Variables
	return len(c.Scope) > 1 && !slices.ContainsFunc(c.Scope, func(v model.Var) bool {
		return all[v].Array != f.array || all[v].Index[f.axis] != all[c.Scope[0]].Index[f.axis]
	})
}
