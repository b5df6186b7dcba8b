// Package measures lists the quantities that a problem's shape suggests a rule might bound: counts, totals,
// windows, runs, successions and single values, along the axes of its arrays. It knows nothing of answers.
//
// Each measure has an integer level, and each rule is an upper bound on one. A least count is a bound on
// the negated count, and a ban is a bound of zero, so that whatever learns or checks bounds has one case.
package measures

import (
	"slices"

	"elicit/model"
)

// A Kind is a way to measure a slice.
type Kind int

// The kinds. Those up to Week add something up, and the others look for a pattern.
const (
	Count       Kind = iota // The cells that meet a condition.
	Weekends                // The weekends with such a cell.
	Total                   // A weight, or the values themselves.
	Window                  // The count or total of any Width steps in a row.
	Week                    // The count or total of any week, Monday to Sunday.
	LongestRun              // The most steps in a row that meet the condition.
	ShortestRun             // The fewest, where the run touches neither end.
	Succession              // Whether one value ever follows another.
	Never                   // Whether a value occurs in the slice.
	Place                   // Whether one cell has a value, or any but the blank.
)

// Adds reports whether the kind's constraints are counts or sums, which oracles judge differently while partly assigned.
func (k Kind) Adds() bool { return k <= Week }

// Bans reports whether the kind's only bound is that something does not occur.
func (k Kind) Bans() bool { return k >= Succession }

// A Condition holds of a step if some cell of it has a value, given by its position in the domain.
type Condition struct {
	Value int32
	// Other asks for any other value instead, and None that no cell passes the test.
	Other, None bool
}

func (c Condition) not() Condition { return Condition{c.Value, c.Other, !c.None} }

// A Measure is one quantity of one slice, to be bounded from one side.
type Measure struct {
	ID    int // Its place in the catalogue.
	Kind  Kind
	Lower bool // The level is the quantity negated.
	Slice *Slice
	// Steps are what is counted, in order: single cells, or the cells of a day or of a weekend.
	Steps [][]model.Var
	// When is what a step must meet, unless amounts are added. Then is what must not follow it, in a Succession.
	When, Then Condition
	Weight     *model.Weight
	Width      int

	// Floor is the level of the tightest bound that is considered. A bound of Top says nothing.
	Floor, Top int
	// Class numbers the measures that are the same but for their Row, such as each nurse's count of nights.
	Class int
	Row   string

	spans   []span    // The runs of steps that are added up, in order.
	amounts []*amount // By step, where more than conditions are added.
	unit    int       // What one level is worth.
}

type span struct{ from, to int }

// An amount is what each value of a cell adds, in units.
type amount struct {
	of          []int
	least, most int
}

// Unset is the position of a variable that has no value.
const Unset = -1

// Cells gives each variable the position of its value in its domain.
type Cells []int32

// Level measures a partial assignment. Every completion of it has at least the lost level, so a person may already
// reject it for that. The shown level counts only constraints that have all their variables, which any oracle judges.
func (m *Measure) Level(cells Cells) (lost, shown int) {
	switch m.Kind {
	case LongestRun:
		lost, shown = m.longestRun(cells)
	case ShortestRun:
		lost, shown = m.shortestRun(cells)
	case Succession:
		lost, shown = m.succession(cells)
	case Never, Place:
		if slices.ContainsFunc(m.Slice.Vars, func(v model.Var) bool { return cells[v] != Unset && (cells[v] == m.When.Value) != m.When.Other }) {
			lost, shown = 1, 1
		}
	default:
		lost, shown = m.greatestSum(cells)
	}
	return max(lost, m.Floor), max(shown, m.Floor)
}

// A truth is how a step stands to a condition.
type truth struct{ on, off, whole bool }

func (c Condition) of(step []model.Var, cells Cells) truth {
	passed, whole := false, true
	for _, v := range step {
		if value := cells[v]; value == Unset {
			whole = false
		} else if (value == c.Value) != c.Other {
			passed = true
		}
	}
	if c.None {
		return truth{whole && !passed, passed, whole}
	}
	return truth{passed, whole && !passed, whole}
}

// term is the least that a step can add to the level, and whether it has all its values.
func (m *Measure) term(i int, cells Cells) (least int, whole bool) {
	if m.amounts == nil {
		switch t := m.When.of(m.Steps[i], cells); {
		case m.Lower && !t.off:
			return -1, t.whole
		case !m.Lower && t.on:
			return 1, t.whole
		default:
			return 0, t.whole
		}
	}
	a, value := m.amounts[i], cells[m.Steps[i][0]]
	switch {
	case value == Unset && m.Lower:
		return -a.most, false
	case value == Unset:
		return a.least, false
	case m.Lower:
		return -a.of[value], true
	}
	return a.of[value], true
}

func (m *Measure) greatestSum(cells Cells) (lost, shown int) {
	// For the steps before each: their sum, and how many lack a value.
	type prefix struct{ sum, gaps int }
	var buffer [43]prefix
	before, p := buffer[:1], prefix{}
	for i := range m.Steps {
		least, whole := m.term(i, cells)
		if p.sum += least; !whole {
			p.gaps++
		}
		before = append(before, p)
	}
	lost, shown = m.Floor, m.Floor
	for _, s := range m.spans {
		sum := before[s.to].sum - before[s.from].sum
		if lost = max(lost, sum); before[s.to].gaps == before[s.from].gaps {
			shown = max(shown, sum)
		}
	}
	return lost, shown
}

func (m *Measure) longestRun(cells Cells) (lost, shown int) {
	run, wholeRun := 0, 0
	for _, step := range m.Steps {
		switch t := m.When.of(step, cells); {
		case !t.on:
			run, wholeRun = 0, 0
		case t.whole:
			run, wholeRun = run+1, wholeRun+1
		default:
			run, wholeRun = run+1, 0
		}
		lost, shown = max(lost, run), max(shown, wholeRun)
	}
	return lost, shown
}

func (m *Measure) shortestRun(cells Cells) (lost, shown int) {
	lost, shown = m.Floor, m.Floor
	opened, whole, run := false, false, 0
	for _, step := range m.Steps {
		t := m.When.of(step, cells)
		if t.on {
			run, whole = run+1, whole && t.whole
			continue
		}
		if opened && t.off && run > 0 {
			if lost = max(lost, -run); whole && t.whole {
				shown = max(shown, -run)
			}
		}
		opened, whole, run = t.off, t.whole, 0
	}
	return lost, shown
}

func (m *Measure) succession(cells Cells) (lost, shown int) {
	for i := 1; i < len(m.Steps); i++ {
		if cells[m.Steps[i-1][0]] == m.When.Value && cells[m.Steps[i][0]] == m.Then.Value {
			return 1, 1
		}
	}
	return 0, 0
}

// Numeric reports whether amounts are added up, rather than steps counted.
func (m *Measure) Numeric() bool { return m.amounts != nil }

// LevelOf returns the level of the bound "at most number", or for a Lower measure "at least number".
func (m *Measure) LevelOf(number int) int {
	if m.Lower {
		number = -number
	}
	level := number / m.unit
	if number%m.unit < 0 {
		level--
	}
	return level
}

// Tells reports whether the level can depend on which of two values a cell has.
func (m *Measure) Tells(a, b int32) bool {
	if m.Numeric() {
		return m.Slice.Domain == nil || m.amounts[0].of[a] != m.amounts[0].of[b]
	}
	return a == m.When.Value || b == m.When.Value || m.Kind == Succession && (a == m.Then.Value || b == m.Then.Value)
}
