// Package lift states a flat network as a model: a few rules over axes, with their exceptions.
//
// Each constraint is read as a template and a tuple of indices. A rule is a box of a template's tuples,
// and the model is a greedy cover of the network by such rules. Each is grounded again before it is taken.
package lift

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"elicit/model"
)

// A Line is one rule of a model.
type Line struct {
	Text string
	Rule *model.Rule // Nil for a constraint that is too long to be one.
	// Constraints is what the text grounds to. An all-different stands for its pairs.
	Constraints []model.Constraint
	// Stated is the places in the network of the constraints that it covers.
	Stated []int

	pinned []string // What the rule's places or limits require of a problem.
}

// A Model has the same solutions as its network. The rules that hold on any size come first.
type Model []Line

// String is the model's text. A "require" line stands before the first rule that needs it.
func (m Model) String() string {
	var b strings.Builder
	required := map[string]bool{}
	for _, line := range m {
		for _, condition := range line.pinned {
			if !required[condition] {
				required[condition] = true
				b.WriteString("require " + condition + "\n")
			}
		}
		b.WriteString(line.Text + "\n")
	}
	return b.String()
}

// Network returns a short model of the constraints. Its rules may also state those that are implied, and need not.
func Network(p *model.Problem, constraints []model.Constraint, implied ...model.Constraint) Model {
	l := &lifter{problem: p, axes: axesOf(p), byText: map[string]*item{}}
	items := l.itemsOf(constraints, implied)
	// Whole rows and blocks come first, since they spare looking at their many pairs.
	l.cover(slices.DeleteFunc(slices.Clone(items), func(it *item) bool { return !it.clique || !it.shape().folded }))
	for {
		items = slices.DeleteFunc(items, func(it *item) bool { return l.gain(it.stated) == 0 && !it.implied })
		if !slices.ContainsFunc(items, func(it *item) bool { return !it.implied }) {
			break
		}
		l.cover(items)
	}
	slices.SortStableFunc(l.chosen, func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(min(1, len(a.pinned)), min(1, len(b.pinned))), cmp.Compare(slices.Min(a.Stated), slices.Min(b.Stated)))
	})
	l.favourCommonest()
	m := make(Model, len(l.chosen))
	for i, c := range l.chosen {
		m[i] = c.Line
	}
	return m
}

// Texts states flat constraints as rules, for this size only. It returns nil unless that is shorter.
func Texts(p *model.Problem, flat []string) (rules []string) {
	constraints, err := p.ParseEach(flat)
	if err != nil || p.Arrays == nil || len(flat) == 0 {
		return nil
	}
	for _, line := range Network(p, constraints) {
		rules = append(rules, line.Text)
	}
	if len(strings.Join(rules, "")) >= len(strings.Join(flat, "")) || !Same(p, rules, flat) {
		return nil
	}
	return rules
}

// Same reports whether two lists of lines state the same constraints, but for their order and that of their operands.
func Same(p *model.Problem, first, second []string) bool {
	stated := func(lines []string) (map[string]bool, error) {
		constraints, err := p.ParseConstraints("", []byte(strings.Join(lines, "\n")))
		texts := map[string]bool{}
		for _, c := range p.Pairwise(constraints) {
			texts[p.Format(normal(p, c))] = true
		}
		return texts, err
	}
	a, errFirst := stated(first)
	b, errSecond := stated(second)
	return errFirst == nil && errSecond == nil && maps.Equal(a, b)
}

// A lifter covers one network.
type lifter struct {
	problem *model.Problem
	axes    map[*model.Array][]*axis
	byText  map[string]*item
	covered []bool // By constraint.
	chosen  []*candidate
}

// An item is something that a rule may ground to: a constraint, or a clique of differences as one all-different.
type item struct {
	constraint      model.Constraint
	shape           func() *shape
	stated          []int // The constraints that it covers.
	clique, implied bool
}

func (l *lifter) itemsOf(constraints, implied []model.Constraint) (items []*item) {
	p := l.problem
	add := func(c model.Constraint) *item {
		c = normal(p, c)
		key := p.Format(c)
		if l.byText[key] == nil {
			l.byText[key] = &item{constraint: c, shape: sync.OnceValue(func() *shape { return l.shapeOf(c) }), implied: true}
			items = append(items, l.byText[key])
		}
		return l.byText[key]
	}
	l.covered = make([]bool, len(constraints))
	for i, c := range constraints {
		it := add(c)
		it.stated, it.implied = append(it.stated, i), false
	}
	for _, c := range implied {
		add(c)
	}
	groups, _ := p.Cliques(slices.Concat(constraints, implied))
	for n, stated := range model.Sources(groups, constraints) {
		it := add(p.MustConstrain(model.Apply(model.OpAllDifferent, model.Cells(groups[n])...)))
		it.stated, it.clique, it.implied = stated, true, stated == nil
	}
	return items
}

func (l *lifter) gain(stated []int) (n int) {
	for _, i := range stated {
		if !l.covered[i] {
			n++
		}
	}
	return n
}

// A candidate is a box of one template, written as a rule.
type candidate struct {
	Line
	box   *box
	worth int // How many constraints it covers, and twice that if it does on any size.
}

// cover takes the best of the rules that the items suggest, and of the others those that mostly say something new.
func (l *lifter) cover(items []*item) {
	var candidates []*candidate
	for _, t := range templatesOf(l.problem, items) {
		for _, b := range t.boxes() {
			c := &candidate{box: b}
			for _, it := range b.items {
				c.Stated = append(c.Stated, it.stated...)
			}
			if slices.Sort(c.Stated); len(c.Stated) > 0 && (len(b.items) > 1 || t.plain) {
				c.Stated = slices.Compact(c.Stated)
				c.Text, c.pinned = b.write(l.problem)
				c.worth = l.gain(c.Stated) * (2 - min(1, len(c.pinned)))
				candidates = append(candidates, c)
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(b.worth, a.worth), cmp.Compare(len(a.box.params), len(b.box.params)))
	})
	for _, c := range candidates {
		fresh := 0
		for _, it := range c.box.items {
			if l.gain(it.stated) > 0 || it.implied {
				fresh++
			}
		}
		if 2*fresh > len(c.box.items) && l.gain(c.Stated) > 0 {
			l.choose(c)
		}
	}
}

// choose takes a rule if it grounds to just what it was made from, and otherwise its constraints one by one.
func (l *lifter) choose(c *candidate) {
	if l.ground(c, c.Text) {
		l.chosen = append(l.chosen, c)
	} else {
		for _, it := range c.box.items {
			if l.gain(it.stated) > 0 {
				l.chosen = append(l.chosen, l.flat(it))
			}
		}
	}
	for _, i := range c.Stated {
		l.covered[i] = true
	}
}

// ground gives a candidate the text, if that states all of its items and nothing outside the network.
func (l *lifter) ground(c *candidate, text string) bool {
	rule, err := l.problem.ParseRule(text)
	if err != nil {
		return false
	}
	constraints, err := l.problem.Ground(rule)
	found := make(map[*item]bool, len(constraints))
	for _, grounded := range constraints {
		found[l.byText[l.problem.Format(normal(l.problem, grounded))]] = true
	}
	if err != nil || found[nil] || slices.ContainsFunc(c.box.items, func(it *item) bool { return !found[it] }) {
		return false
	}
	c.Text, c.Rule, c.Constraints = text, rule, constraints
	return true
}

func (l *lifter) flat(it *item) *candidate {
	c := &candidate{Line: Line{Stated: it.stated, Text: l.problem.Format(it.constraint), Constraints: []model.Constraint{it.constraint}}}
	for _, v := range it.constraint.Scope {
		for _, x := range l.axes[l.problem.Variables[v].Array] {
			c.pinned = append(c.pinned, x.sameSize())
		}
	}
	return c
}

// favourCommonest finds the rules that differ only in their numbers and share out most of an axis, as contracts do.
// It words the widest with "except", so that a row that is added later is held to something.
func (l *lifter) favourCommonest() {
	type family struct {
		form  string
		param int
	}
	widest, rows := map[family]*candidate{}, map[family]int{}
	var families []family
	for _, c := range l.chosen {
		for k := 0; c.box != nil && k < len(c.box.params); k++ {
			f := family{c.box.form(), k}
			if widest[f] == nil {
				families = append(families, f)
			}
			if rows[f] += len(c.box.sets[k]); widest[f] == nil || len(c.box.sets[k]) > len(widest[f].box.sets[k]) {
				widest[f] = c
			}
		}
	}
	for _, f := range families {
		c := widest[f]
		if x := c.box.params[f.param].axis; x != nil && x.named() && rows[f] == x.size {
			c.box.open = append(c.box.open, f.param)
			text, _ := c.box.write(l.problem)
			l.ground(c, text)
		}
	}
}
