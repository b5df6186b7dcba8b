package measures

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"elicit/model"
)

// A Bound is the rule that a measure does not pass a level.
type Bound struct {
	*Measure
	Level int
}

// Number is the bound as people state it: 4,320 minutes, or a run of at least 2.
func (b Bound) Number() int {
	if b.Lower {
		return -b.Level * b.unit
	}
	return b.Level * b.unit
}

// Lost reports whether every completion of a partial assignment breaks the bound.
func (b Bound) Lost(cells Cells) bool {
	lost, _ := b.Measure.Level(cells)
	return lost > b.Level
}

// String names the bound in a log, as in "count of N in roster[3][*] <= 4".
func (b Bound) String() string { return b.Name() + " " + strconv.Itoa(b.Number()) }

// Name is the text of the measure's bounds, up to their number. It is unique in a catalogue.
func (m *Measure) Name() string {
	what := m.Slice.condition(m.When)
	switch {
	case m.Weight != nil:
		what = strconv.Quote(m.Weight.Name)
	case m.Numeric():
		what = "the values"
	case m.Kind == Succession:
		what += " then " + m.Slice.condition(m.Then)
	}
	kind := [...]string{"count", "weekends", "total", "window", "week", "longest run", "shortest run", "succession", "occurrence", "occurrence"}[m.Kind]
	if m.Kind == Window {
		kind += " " + strconv.Itoa(m.Width)
	}
	if m.Lower {
		return fmt.Sprintf("%s of %s in %s >=", kind, what, m.Slice.Name)
	}
	return fmt.Sprintf("%s of %s in %s <=", kind, what, m.Slice.Name)
}

func (s *Slice) condition(c Condition) string {
	if s.Domain == nil {
		return ""
	}
	text := s.Domain.Literal(s.Domain.At(int(c.Value))).Quoted()
	switch {
	case c.Other && c.None:
		return "only " + text
	case c.Other:
		return "not " + text
	case c.None:
		return "no " + text
	}
	return text
}

// Parse is the inverse of Bound.String. It reports false for any other text.
func (c *Catalogue) Parse(text string) (Bound, bool) {
	at := max(0, strings.LastIndexByte(text, ' '))
	m := c.byName()[text[:at]]
	number, err := strconv.Atoi(strings.TrimSpace(text[at:]))
	if m == nil || err != nil {
		return Bound{}, false
	}
	return Bound{m, m.LevelOf(number)}, true
}

// Constraints states the bound flat: a constraint for each place where it could be broken.
func (b Bound) Constraints() []model.Constraint {
	var constraints []model.Constraint
	for _, e := range b.conditions() {
		constraints = append(constraints, b.Slice.problem.MustConstrain(e))
	}
	return constraints
}

// Constraint states a bound below Top as one conjunction.
func (b Bound) Constraint() model.Constraint {
	const chain = model.MaxTokens / 10
	parts := b.conditions()
	if len(parts) > chain {
		return b.Slice.problem.MustConstrain(model.Apply(model.OpGe, model.Apply(model.OpCount, parts...), model.Number(len(parts))))
	}
	return b.Slice.problem.MustConstrain(model.Apply(model.OpAnd, parts...))
}

func (b Bound) conditions() (all []*model.Expr) {
	op := model.OpLe
	if b.Lower {
		op = model.OpGe
	}
	for _, p := range b.parts() {
		if p.pattern == nil {
			all = append(all, model.Apply(op, b.sum(p.span), model.Number(b.Number())))
			continue
		}
		ways := make([]*model.Expr, len(p.pattern))
		for i, c := range p.pattern {
			ways[i] = b.unmet(c, b.Steps[p.from+i])
		}
		all = append(all, model.Apply(model.OpOr, ways...))
	}
	return all
}

// A part is one place where a bound can be broken: steps that it adds up, or steps that must not all meet their conditions.
type part struct {
	span
	pattern []Condition
}

// parts lists those of a bound, the longest last.
func (b Bound) parts() (parts []part) {
	forbid := func(pattern ...Condition) {
		for from := 0; b.Level < b.Top && from+len(pattern) <= len(b.Steps); from++ {
			parts = append(parts, part{span{from, from + len(pattern)}, pattern})
		}
	}
	switch when := []Condition{b.When}; b.Kind {
	case LongestRun:
		forbid(slices.Repeat(when, b.Level+1)...)
	case ShortestRun:
		edge := []Condition{b.When.not()}
		for length := 1; length < -b.Level; length++ {
			forbid(slices.Concat(edge, slices.Repeat(when, length), edge)...)
		}
	case Succession:
		forbid(b.When, b.Then)
	case Never, Place:
		forbid(b.When)
	default:
		for _, s := range b.spans {
			if _, most := b.reach(s); most > b.Level {
				parts = append(parts, part{span: s})
			}
		}
	}
	return parts
}

// Sites lists the smallest sets of variables on which a measure can be shown to be at a level.
func (m *Measure) Sites(level int) (sites [][]model.Var) {
	parts := Bound{m, level - 1}.parts()
	for _, p := range parts {
		if len(p.pattern) == len(parts[len(parts)-1].pattern) {
			sites = append(sites, slices.Sorted(slices.Values(slices.Concat(m.Steps[p.from:p.to]...))))
		}
	}
	return sites
}

// unmet states that a step does not meet a condition.
func (m *Measure) unmet(c Condition, step []model.Var) *model.Expr {
	some, value := c.None, m.Slice.Domain.At(int(c.Value))
	cells := make([]*model.Expr, len(step))
	for i, v := range step {
		if cells[i] = m.Slice.problem.IsNot(v, value); some != c.Other {
			cells[i] = m.Slice.problem.Is(v, value)
		}
	}
	if some {
		return model.Apply(model.OpOr, cells...)
	}
	return model.Apply(model.OpAnd, cells...)
}

func (m *Measure) sum(s span) *model.Expr {
	steps := m.Steps[s.from:s.to]
	if m.Weight != nil {
		return m.Slice.problem.Total(m.Weight, slices.Concat(steps...))
	}
	terms := make([]*model.Expr, len(steps))
	for i, step := range steps {
		if terms[i] = model.Cell(step[0]); !m.Numeric() {
			terms[i] = m.unmet(m.When.not(), step)
		}
	}
	switch {
	case !m.Numeric():
		return model.Apply(model.OpCount, terms...)
	case len(terms) == 1:
		return terms[0]
	}
	return model.Apply(model.OpSum, terms...)
}

// reach returns the least and the greatest level that one span can have.
func (m *Measure) reach(s span) (least, most int) {
	if most = s.to - s.from; m.Numeric() {
		most = 0
		for _, a := range m.amounts[s.from:s.to] {
			least, most = least+a.least, most+a.most
		}
	}
	if m.Lower {
		return -most, -least
	}
	return least, most
}
