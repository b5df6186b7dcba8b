package model

import (
	"slices"
	"strconv"

	"elicit/internal/fault"
	"elicit/internal/text"
)

// loop reads what follows "for", and puts its binders in force.
func (in *parser) loop() *Loop {
	l := &Loop{}
	for more := true; more; more = in.accept(",") {
		b := &Binder{Name: in.name("a name"), level: len(in.binders)}
		if in.binder(b.Name) != nil {
			in.check(fault.Inputf("the rule uses the name %s twice", b.Name).WithHint("give each loop a name of its own"))
		}
		if len(in.binders) == MaxBinders {
			in.check(fault.Inputf("the rule has more than the limit of %d names at once", MaxBinders).WithHint("split it into several rules"))
		}
		in.expect("in")
		if in.extent(b); b.Array != nil {
			b.anchor = l
		}
		l.Binders, in.binders = append(l.Binders, b), append(in.binders, b)
	}
	if in.accept("where") {
		l.Where = in.formula()
	}
	return l
}

// extent reads what a binder runs through.
func (in *parser) extent(b *Binder) {
	switch b.Domain = in.values(); {
	case b.Domain != nil:
		b.Members = b.Domain.Values()
	case slices.Contains([]string{".", ",", ":", ")", "only", "except", "where", ""}, in.ahead(1)):
		if b.Array, b.Dimension = in.axis(); in.err != nil {
			return
		}
		for i := range b.Array.Shape[b.Dimension] {
			b.Members = append(b.Members, i)
		}
	default:
		b.From = in.formula()
		in.expect("..")
		b.To = in.formula()
		b.anchor = in.anchor(b.From, b.To)
		return
	}
	for in.token() == "only" || in.token() == "except" {
		only, listed := in.take() == "only", map[Value]bool{}
		for in.member(b, listed); in.token() == "," && in.ahead(2) != "in"; in.member(b, listed) {
			in.take()
		}
		b.Members = slices.DeleteFunc(b.Members, func(m Value) bool { return listed[m] != only })
	}
}

// values reads values(x), if that comes next.
func (in *parser) values() *Domain {
	if in.token() != "values" || in.ahead(1) != "(" {
		return nil
	}
	in.take()
	in.take()
	p, name := in.problem, in.name("a variable's name")
	in.expect(")")
	if a := p.Array(name); a != nil {
		return p.Variables[a.First].Domain
	}
	v, err := p.Resolve(name)
	in.check(err)
	return p.Variables[v].Domain
}

// member reads an item after "only" or "except", and marks what it stands for. A weekday stands for all such days.
func (in *parser) member(b *Binder, listed map[Value]bool) {
	from, to := in.from, in.from // A date or a negative number is several tokens, with no space between them.
	for in.from == to && !slices.Contains([]string{"", ",", ":", ")"}, in.token()) {
		to = in.to
		in.take()
	}
	token := in.source[from:to]
	if token == "" {
		in.unexpected("a label or a value")
		return
	}
	content, quoted := unquote(token)
	if b.Domain != nil {
		value, ok := b.Domain.Parse(content)
		if listed[value] = true; !ok {
			in.check(cannotCarry("there is no value %q", text.Clip(content)).WithHint("the values are %s", b.Domain))
		}
		return
	}
	axis := b.Array.Axes[b.Dimension]
	if wanted, ok := parseWeekday(content); ok && !quoted && axis.Weekdays() != nil {
		for i, day := range axis.Weekdays() {
			listed[i] = listed[i] || day == wanted
		}
		return
	}
	i, ok := axis.find(token, b.Array.Shape[b.Dimension])
	if at := slices.Index(axis.Labels, token); at >= 0 && ok && at != i {
		in.check(fault.Inputf("%s could be an index of %s, or its label", token, in.problem.AxisName(b.Array, b.Dimension)).
			WithHint("put a label in quotes, as in %q", token))
	} else if at >= 0 {
		i, ok = at, true
	}
	if listed[i] = true; !ok {
		in.check(in.problem.lacksLabel(b.Array, b.Dimension, content))
	}
}

func (p *Problem) lacksLabel(a *Array, d int, label string) error {
	return cannotCarry("%s has no %q", p.AxisName(a, d), text.Clip(label)).
		WithHint("take it out of the rule, or give the axis that label").Suggesting(label, a.Axes[d].Labels)
}

// axis reads the name of an axis, or an array's name, a dot and the axis's name or number. The array is nil after a fault.
func (in *parser) axis() (*Array, int) {
	name := in.name("an axis")
	if !in.accept(".") {
		a, d, err := in.problem.findAxis(name)
		in.check(err)
		return a, d
	}
	a, part := in.array(name), in.token()
	if isDigits(part) {
		in.take()
	} else {
		part = in.name("an axis's name or number")
	}
	for d := 0; a != nil && d < len(a.Axes); d++ {
		if part == strconv.Itoa(d+1) || text.Fold(part) == text.Fold(a.Axes[d].Name) {
			return a, d
		}
	}
	in.check(cannotCarry("%s has no axis %q", name, text.Clip(part)).WithHint("name an axis, or count them from 1, as in %s.1", Spell(name)))
	return nil, 0
}

// findAxis finds the axis of a name. Several may have it, if they are alike.
func (p *Problem) findAxis(name string) (found *Array, dimension int, err error) {
	var names []string
	for _, a := range p.Arrays {
		for d, axis := range a.Axes {
			switch names = append(names, axis.Name); {
			case axis.Name == "" || text.Fold(axis.Name) != text.Fold(name):
			case found == nil:
				found, dimension = a, d
			case a.Shape[d] != found.Shape[dimension] || !slices.Equal(axis.Labels, found.Axes[dimension].Labels):
				return nil, 0, fault.Inputf("several axes are named %s", name).WithHint("say whose, as in %s.%d", Spell(a.Name), d+1)
			}
		}
	}
	if found == nil {
		return nil, 0, cannotCarry("it has no axis %q", text.Clip(name)).
			WithHint("name the axis in the problem file, as in axes: [{name: %s}]", text.Clip(name)).Suggesting(name, names)
	}
	return found, dimension, nil
}

// AxisName is what rules call a dimension of an array: its name, or else its number from 1, as in grid.2.
func (p *Problem) AxisName(a *Array, d int) string {
	if _, _, err := p.findAxis(a.Axes[d].Name); err == nil {
		return Spell(a.Axes[d].Name)
	}
	return Spell(a.Name) + "." + strconv.Itoa(d+1)
}
