package model

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"elicit/internal/fault"
	"elicit/internal/text"
)

// Compile checks the problem and makes it ready for use. The problem keeps s, which must not change afterwards.
func (s *ProblemSpec) Compile() (*Problem, error) {
	return s.compile(&places{})
}

// places holds the line of each part of a problem file, by its index in the spec.
type places struct {
	file                                string
	variables, domains, language, known []int
}

func (at *places) locate(err error, lines []int, i int) error {
	if i >= len(lines) {
		return err
	}
	return fault.Locate(err, at.file, lines[i])
}

func (s *ProblemSpec) compile(at *places) (*Problem, error) {
	if s == nil || len(s.Variables) == 0 {
		return nil, fault.Inputf("the problem has no variables").At(at.file, 0).
			WithHint("declare them like this: variables: [{name: x, shape: [4], domain: 1..4}]")
	}
	if s.Name != "" {
		if err := checkText("the problem's name", s.Name); err != nil {
			return nil, fault.Locate(err, at.file, 0)
		}
	}
	p := &Problem{Name: s.Name, spec: s, blanks: map[Var]Value{}}
	if err := p.declareAll(s.Variables, at); err != nil {
		return nil, err
	}
	if err := p.adoptLanguage(s.Language, at); err != nil {
		return nil, err
	}
	budget := MaxGroundingSteps
	for i, source := range s.Known {
		stated, err := p.parseLine(source, &budget)
		if err != nil {
			return nil, at.locate(err, at.known, i)
		}
		p.Known = append(p.Known, stated...)
	}
	return p, nil
}

func (p *Problem) declareAll(specs []VariableSpec, at *places) error {
	domains := domainPool{byKey: map[string]*Domain{}, codes: map[string]Value{}}
	taken := map[string]bool{}
	for i, spec := range specs {
		domain, err := domains.add(spec.Domain)
		if err != nil {
			return at.locate(fault.Inputf("%s: %w", text.Clip(spec.Name), err), at.domains, i)
		}
		first := Var(len(p.Variables))
		if err = p.declare(spec, domain, taken); err == nil {
			err = p.annotate(spec, first)
		}
		if err != nil {
			return at.locate(err, at.variables, i)
		}
	}
	arrays := make([]string, len(p.Arrays))
	for i, a := range p.Arrays {
		arrays[i] = a.Name
	}
	p.values = domains.names
	p.byName, p.byArray, p.byValue = text.NewIndex(p.names), text.NewIndex(arrays), text.NewIndex(p.values)
	return nil
}

func (p *Problem) declare(spec VariableSpec, domain *Domain, taken map[string]bool) error {
	if err := checkText("a variable's name", spec.Name); err != nil {
		return err
	}
	if strings.Contains(spec.Name, "`") {
		return fault.Inputf("the name %q has a backquote in it", spec.Name).WithHint("backquotes go around names in expressions only")
	}
	if len(spec.Shape) == 0 && len(spec.Axes) == 0 {
		return p.addVariable(Variable{Name: spec.Name, Domain: domain}, Spell(spec.Name), taken)
	}
	array, err := newArray(spec, Var(len(p.Variables)))
	if err != nil {
		return err
	}
	if err := claim(array.Name, taken); err != nil {
		return err
	}
	p.Arrays = append(p.Arrays, array)
	spelling := Spell(array.Name)
	for cell := range array.Len() {
		index, suffix := make([]int, len(array.Shape)), ""
		for d, size := range slices.Backward(array.Shape) {
			index[d], cell = cell%size, cell/size
			suffix = "[" + strconv.Itoa(index[d]) + "]" + suffix
		}
		if err := p.addVariable(Variable{array.Name + suffix, domain, array, index}, spelling+suffix, taken); err != nil {
			return err
		}
	}
	return nil
}

func (p *Problem) addVariable(v Variable, spelling string, taken map[string]bool) error {
	if len(p.Variables) == MaxVariables {
		return tooManyVariables()
	}
	p.Variables, p.names, p.spellings = append(p.Variables, v), append(p.names, v.Name), append(p.spellings, spelling)
	return claim(v.Name, taken)
}

func claim(name string, taken map[string]bool) error {
	if taken[name] {
		return fault.Inputf("%s is declared twice", name).WithHint("give each variable a name of its own")
	}
	taken[name] = true
	return nil
}

func tooManyVariables() error {
	return fault.Inputf("the problem has more than the limit of %d variables", MaxVariables).
		WithHint("shrink the shapes, or learn a smaller instance of the same rules")
}

func newArray(spec VariableSpec, first Var) (*Array, error) {
	a := &Array{Name: spec.Name, Shape: spec.Shape, First: first, Axes: spec.Axes}
	if len(a.Shape) == 0 {
		for _, axis := range a.Axes {
			a.Shape = append(a.Shape, len(axis.Labels))
		}
	}
	if len(a.Axes) == 0 {
		a.Axes = make([]Axis, len(a.Shape))
	}
	switch {
	case strings.ContainsAny(a.Name, "[]"):
		return nil, fault.Inputf("the array's name %q has brackets in it", a.Name).WithHint("give its sizes under shape alone")
	case len(a.Shape) > MaxDimensions:
		return nil, fault.Inputf("%s has more than the limit of %d dimensions", a.Name, MaxDimensions).WithHint("merge some of them")
	case len(a.Axes) != len(a.Shape):
		return nil, fault.Inputf("%s has %d dimensions and %d axes", a.Name, len(a.Shape), len(a.Axes)).WithHint("give one axis for each size in the shape")
	}
	cells := 1
	for d, size := range a.Shape {
		if size < 1 {
			return nil, fault.Inputf("dimension %d of %s has no indices", d+1, a.Name).WithHint("give it a size of 1 or more under shape, or labels under axes")
		}
		if size > MaxVariables/cells {
			return nil, tooManyVariables()
		}
		cells *= size
		if err := a.Axes[d].check(size); err != nil {
			return nil, fault.Inputf("axis %d of %s: %w", d+1, a.Name, err)
		}
	}
	return a, nil
}

func (x Axis) check(size int) error {
	if x.Name != "" {
		if err := checkText("its name", x.Name); err != nil {
			return err
		}
	}
	if x.Labels != nil && len(x.Labels) != size {
		return fault.Inputf("%d labels for %d indices", len(x.Labels), size).WithHint("give one label for each index, or leave the shape out")
	}
	seen := map[string]bool{}
	for _, label := range x.Labels {
		if err := checkText("a label", label); err != nil {
			return err
		}
		key := text.Fold(label)
		if seen[key] || strings.ContainsAny(label, "[]") {
			return fault.Inputf("%q cannot be a label", label).WithHint("labels differ from one another, and have no brackets")
		}
		seen[key] = true
	}
	for _, label := range x.Left {
		if !seen[text.Fold(label)] {
			return fault.Inputf("%q has left, and is not a label", label).WithHint("list under left only names that are under labels")
		}
	}
	return nil
}

// checkText keeps out what would garble a line of a file or a terminal.
func checkText(what, s string) error {
	unfit := func(r rune) bool {
		return unicode.IsControl(r) || unicode.In(r, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
	}
	switch {
	case strings.TrimSpace(s) == "":
		return fault.Inputf("%s is missing", what).WithHint("write one that is not blank")
	case utf8.RuneCountInString(s) > MaxNameLength:
		return fault.Inputf("%s is longer than the limit of %d characters", what, MaxNameLength).WithHint("shorten %q", text.Clip(s))
	case !utf8.ValidString(s) || strings.ContainsFunc(s, unfit):
		return fault.Inputf("%s, %q, has a control character in it", what, s).WithHint("keep it to printable text on one line")
	}
	return nil
}

func (p *Problem) adoptLanguage(sources []string, at *places) error {
	if len(sources) > MaxRelations {
		err := fault.Inputf("the language has more than the limit of %d relations", MaxRelations).WithHint("keep the relations that your rules may need")
		return at.locate(err, at.language, MaxRelations)
	}
	largest := 0
	for _, v := range p.Variables {
		largest = max(largest, v.Domain.magnitude())
	}
	seen := map[*Relation]bool{}
	for i, source := range sources {
		r, err := p.ParseRelation(source)
		if err == nil {
			err = r.checkOverflow(func(int) int { return largest })
		}
		if err != nil {
			return at.locate(err, at.language, i)
		}
		if !seen[r] {
			seen[r] = true
			p.Language = append(p.Language, r)
		}
	}
	return nil
}
