// Package model holds variables, constraints and CP-nets, and reads and writes their files.
package model

import (
	"slices"
	"strconv"
	"strings"

	"elicit/internal/fault"
	"elicit/internal/text"
)

// A Var is an index into a problem's Variables.
type Var int32

// A Variable is a scalar or one cell of an array.
type Variable struct {
	Name   string // For a cell, with its indices: "roster[0][2]".
	Domain *Domain
	Array  *Array // Nil for a scalar.
	Index  []int
}

// An Array is a block of variables with one domain, in row-major order from First.
type Array struct {
	Name  string
	Shape []int
	First Var
	Axes  []Axis // One for each dimension, blank where the file says nothing.
}

// An Axis says what a dimension of an array stands for.
type Axis struct {
	Name   string   `json:"name,omitempty"`
	Labels []string `json:"labels,omitempty"` // One for each index, or none.
	// Left are the labels of people who have left. Past rosters have them, and new ones do not.
	Left []string `json:"left,omitempty"`
}

// A Problem is variables, the relations that may constrain them, and the constraints known from the start.
// It comes from ParseProblem or ProblemSpec.Compile, is not changed afterwards, and is safe for concurrent use.
type Problem struct {
	Name      string
	Variables []Variable
	Arrays    []*Array
	Language  []*Relation // Distinct, with slots in order of first appearance.
	Known     []Constraint
	Weights   []*Weight // Sorted by name.

	spec      *ProblemSpec
	names     []string // By Var, as are the spellings.
	spellings []string // As an expression writes the names.
	byName    *text.Index
	byArray   *text.Index
	values    []string // Named values, by code.
	byValue   *text.Index
	blanks    map[Var]Value
	relations relationPool
}

// Len is the number of cells.
func (a *Array) Len() int {
	cells := 1
	for _, size := range a.Shape {
		cells *= size
	}
	return cells
}

// At returns the cell at an index for each dimension.
func (a *Array) At(index ...int) Var {
	offset := 0
	for d, i := range index {
		offset = offset*a.Shape[d] + i
	}
	return a.First + Var(offset)
}

// Label names index i for people. A label that is a number follows the axis's name, so as not to pass for an index.
func (x Axis) Label(i int) string {
	switch {
	case x.Labels == nil:
		return strconv.Itoa(i)
	case !isDigits(x.Labels[i]):
		return x.Labels[i]
	case x.Name == "":
		return strconv.Quote(x.Labels[i])
	}
	return x.Name + " " + x.Labels[i]
}

// find is the inverse of Label, and also takes a bare index or a quoted label.
func (x Axis) find(s string, size int) (int, bool) {
	s = strings.TrimSpace(s)
	if isDigits(s) {
		i, err := strconv.Atoi(s)
		return i, err == nil && i < size
	}
	for _, key := range []string{text.Fold(s), text.Fold(strings.Trim(s, "\"'`"))} {
		for i, label := range x.Labels {
			if key == text.Fold(label) || key == text.Fold(x.Label(i)) {
				return i, true
			}
		}
	}
	return 0, false
}

// Spec returns the problem as a log stores it. The caller must not change it.
func (p *Problem) Spec() *ProblemSpec { return p.spec }

// ValueNames returns the named values by code. The caller must not change them.
func (p *Problem) ValueNames() []string { return p.values }

// Label names a variable for people, by its axes' labels where it has them: "roster[Mon][early]".
func (p *Problem) Label(v Var) string {
	variable := &p.Variables[v]
	if variable.Array == nil {
		return variable.Name
	}
	return variable.Array.Name + variable.subscripts()
}

func (v *Variable) subscripts() string {
	var b strings.Builder
	for d, i := range v.Index {
		b.WriteString("[" + v.Array.Axes[d].Label(i) + "]")
	}
	return b.String()
}

// Lookup finds a variable by its name or its label, in another letter case if that leaves no doubt.
func (p *Problem) Lookup(name string) (Var, bool) {
	if i, ok := p.byName.Find(name); ok {
		return Var(i), true
	}
	array, subscripts := p.splitCell(name)
	if array == nil || len(subscripts) != len(array.Shape) {
		return 0, false
	}
	index := make([]int, len(subscripts))
	for d, s := range subscripts {
		var ok bool
		if index[d], ok = array.Axes[d].find(s, array.Shape[d]); !ok {
			return 0, false
		}
	}
	return array.At(index...), true
}

// Array finds an array as Lookup does a variable, or returns nil.
func (p *Problem) Array(name string) *Array {
	if i, ok := p.byArray.Find(name); ok {
		return p.Arrays[i]
	}
	return nil
}

// splitCell takes "x[1][2]" or "x[1, 2]" apart. The array is nil if there is none of that name.
func (p *Problem) splitCell(name string) (*Array, []string) {
	base, rest, _ := strings.Cut(name, "[")
	rest, closed := strings.CutSuffix(strings.TrimSpace(rest), "]")
	array := p.Array(base)
	if array == nil || !closed {
		return array, nil
	}
	subscripts := strings.Split(strings.ReplaceAll(rest, "]", ""), "[")
	if len(subscripts) == 1 && len(array.Shape) > 1 {
		subscripts = strings.Split(rest, ",")
	}
	return array, subscripts
}

// Resolve is Lookup with an error that offers the nearest name.
func (p *Problem) Resolve(name string) (Var, error) {
	if v, ok := p.Lookup(name); ok {
		return v, nil
	}
	err := fault.Inputf("the problem has no variable %q", text.Clip(name))
	if array, _ := p.splitCell(name); array != nil {
		return 0, err.WithHint("%s runs from %s to %s", array.Name, p.names[array.First], p.names[int(array.First)+array.Len()-1])
	}
	if slices.Contains(p.values, name) {
		return 0, err.WithHint("a named value goes in quotes: %q", name)
	}
	return 0, err.WithHint("use the names that the problem file declares, such as %s", p.spellings[0]).Suggesting(name, p.names)
}

// Widens returns nil if p has the variables and known constraints of old, and at least its language.
// Vars and Values then mean the same in both.
func (p *Problem) Widens(old *Problem) error {
	const hint = "a session keeps its variables and known constraints; only its language may grow"
	if len(p.Variables) != len(old.Variables) {
		return fault.Inputf("the problem has %d variables, and the session's has %d", len(p.Variables), len(old.Variables)).WithHint(hint)
	}
	alike := map[[2]*Domain]bool{}
	for i, v := range p.Variables {
		was := old.Variables[i]
		if v.Name != was.Name {
			return fault.Inputf("the problem has %s where the session's has %s", v.Name, was.Name).WithHint(hint)
		}
		pair := [2]*Domain{v.Domain, was.Domain}
		if !alike[pair] && v.Domain.key() != was.Domain.key() {
			return fault.Inputf("%s has the values %s, and in the session %s", v.Name, v.Domain, was.Domain).WithHint(hint)
		}
		alike[pair] = true
	}
	if lost := missing(old.Language, (*Relation).String, p.Language, (*Relation).String); lost != "" {
		return fault.Inputf("the language lacks the session's relation %s", lost).WithHint(hint)
	}
	if lost := missing(old.Known, old.Format, p.Known, p.Format); lost != "" {
		return fault.Inputf("the problem lacks the session's known constraint %s", lost).WithHint(hint)
	}
	if added := missing(p.Known, p.Format, old.Known, old.Format); added != "" {
		return fault.Inputf("the problem adds the known constraint %s", added).WithHint(hint)
	}
	return nil
}

// missing spells the first of wanted that is not among had, or returns "".
func missing[T any](wanted []T, spellWanted func(T) string, had []T, spellHad func(T) string) string {
	present := make(map[string]bool, len(had))
	for _, item := range had {
		present[spellHad(item)] = true
	}
	for _, item := range wanted {
		if s := spellWanted(item); !present[s] {
			return s
		}
	}
	return ""
}
