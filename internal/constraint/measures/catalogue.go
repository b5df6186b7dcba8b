package measures

import (
	"slices"
	"strings"
	"sync"

	"elicit/internal/fault"
	"elicit/model"
)

// MaxMeasures bounds a catalogue.
const MaxMeasures = 500_000

// A Catalogue is the measures of one problem. It is safe for concurrent use.
type Catalogue struct {
	Measures []*Measure
	Slices   []*Slice
	// Classes lists the measures of each class.
	Classes [][]*Measure

	problem *model.Problem
	byVar   [][]*Slice
	byName  func() map[string]*Measure
	classes map[class]int
}

// A class is all that tells measures apart, but for their rows.
type class struct {
	table      *table
	free       axisSet
	place      string
	kind       Kind
	lower      bool
	numeric    bool
	when, then Condition
	weight     *model.Weight
	width      int
}

// None returns the catalogue of a problem in which no measure is looked for.
func None(p *model.Problem) *Catalogue {
	c := &Catalogue{problem: p, byVar: make([][]*Slice, len(p.Variables)), classes: map[class]int{}}
	c.byName = sync.OnceValue(func() map[string]*Measure {
		byName := make(map[string]*Measure, len(c.Measures))
		for _, m := range c.Measures {
			byName[m.Name()] = m
		}
		return byName
	})
	return c
}

// Of lists the measures of a problem's weights, and of its arrays that look like plans; with all, of every array.
func Of(p *model.Problem, all bool) (*Catalogue, error) {
	c, tables := None(p), tablesOf(p)
	for _, t := range tables {
		if t.flags() || !t.plan() && !all {
			continue
		}
		for _, free := range t.cuts() {
			for _, s := range t.cut(p, free) {
				if free == 0 {
					c.addCell(s)
				} else if len(s.Vars) > 1 {
					c.addSlice(s)
				}
				if len(c.Measures) > MaxMeasures {
					return nil, fault.Inputf("the problem's shape gives more than the limit of %d measures", MaxMeasures).
						WithHint("learn the rules on a shorter period and carry them over with --model, or state a language")
				}
			}
		}
	}
	for _, w := range p.Weights {
		ofOneTable := func(t *table) bool { return slices.Contains(t.weights, w) && len(t.At) == len(w.Vars) }
		if !slices.ContainsFunc(tables, ofOneTable) {
			s := &Slice{Name: "all", Vars: w.Vars, Blank: Unset, problem: p}
			c.addBoth(s.total(w))
		}
	}
	return c, nil
}

// Cells spreads an assignment over all the variables.
func (c *Catalogue) Cells(a model.Assignment) Cells {
	cells := Cells(slices.Repeat([]int32{Unset}, len(c.problem.Variables)))
	for _, b := range a {
		at, _ := c.problem.Variables[b.Var].Domain.Index(b.Value)
		cells[b.Var] = int32(at)
	}
	return cells
}

// Assignment is the inverse of Cells.
func (c *Catalogue) Assignment(cells Cells) (a model.Assignment) {
	for v, at := range cells {
		if at != Unset {
			a = append(a, model.Binding{Var: model.Var(v), Value: c.problem.Variables[v].Domain.At(int(at))})
		}
	}
	return a
}

// Holding lists the slices that a variable is in.
func (c *Catalogue) Holding(v model.Var) []*Slice { return c.byVar[v] }

// Touching lists the measures of the slices that any of some variables is in.
func (c *Catalogue) Touching(vars []model.Var) (touched []*Measure) {
	seen := make([]bool, len(c.Slices))
	for _, v := range vars {
		for _, s := range c.byVar[v] {
			if !seen[s.ID] {
				seen[s.ID], touched = true, append(touched, s.Measures...)
			}
		}
	}
	return touched
}

func (c *Catalogue) addBoth(m Measure) {
	c.add(m)
	m.Lower = true
	c.add(m)
}

// add numbers a measure and files it, unless it has no bound that says anything.
func (c *Catalogue) add(m Measure) {
	for i, s := range m.spans {
		least, most := m.reach(s)
		if i == 0 {
			m.Floor, m.Top = least, most
		}
		m.Floor, m.Top = max(m.Floor, least), max(m.Top, most)
	}
	if (m.Kind == Window || m.Kind == Week) && !m.Lower && !m.Numeric() {
		m.Floor = 1 // None in any window is none at all.
	}
	if m.Floor >= m.Top {
		return
	}
	s := m.Slice
	if s.Measures == nil {
		s.ID, c.Slices = len(c.Slices), append(c.Slices, s)
		for _, v := range s.Vars {
			c.byVar[v] = append(c.byVar[v], s)
		}
	}
	key := class{s.table, s.free, "", m.Kind, m.Lower, m.Numeric(), m.When, m.Then, m.Weight, m.Width}
	if m.Row = s.place(); s.byValue() && m.Kind != Succession {
		if s.Timed {
			key.place, m.Row = m.Row, ""
		}
		key.when.Value, m.Row = Unset, strings.TrimSpace(s.label(m.When.Value)+" "+m.Row)
	}
	if _, listed := c.classes[key]; !listed {
		c.classes[key], c.Classes = len(c.Classes), append(c.Classes, nil)
	}
	m.ID, m.Class, m.unit = len(c.Measures), c.classes[key], max(m.unit, 1)
	c.Measures, s.Measures, c.Classes[m.Class] = append(c.Measures, &m), append(s.Measures, &m), append(c.Classes[m.Class], &m)
}
