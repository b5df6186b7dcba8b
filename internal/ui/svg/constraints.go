package svg

import (
	"fmt"
	"io"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"elicit/internal/ui/words"
	"elicit/model"
)

// MaxVariables bounds what is drawn. A larger network gets a note in place of its picture.
const MaxVariables = 2500

// Constraints draws a network: all-different groups as bands, a constraint on two variables as a line,
// on one as a ring, and on more as a hub. A rule that spans many cells of an array is a band, shown once. A key names them all.
func Constraints(w io.Writer, problem *model.Problem, network []model.Constraint) error {
	var c canvas
	if len(problem.Variables) > MaxVariables {
		note := fmt.Sprintf("A network of more than %d variables is not drawn.", MaxVariables)
		c.text(r2.Vec{}, start, faintStyle, note)
		return c.write(w, note)
	}
	groups, rest := problem.Cliques(network)
	ties := slices.Clone(groups)
	for _, constraint := range rest {
		ties = append(ties, constraint.Scope)
	}
	p := arrange(&c, problem, ties)
	p.drawGroups(&c, groups)
	spanning := slices.DeleteFunc(slices.Clone(rest), func(c model.Constraint) bool { return !p.spans(c) })
	rules := words.Network(problem, spanning)
	p.drawRules(&c, rules)
	relations := p.drawConstraints(&c, slices.DeleteFunc(slices.Clone(rest), p.spans))
	p.drawVariables(&c)
	drawKey(&c, len(groups) > 0, relations)
	drawRuleKey(&c, rules)
	return c.write(w, fmt.Sprintf("A constraint network. Variables: %d. All-different groups: %d. Other constraints: %d.",
		len(problem.Variables), len(groups), len(rest)))
}

// A pen is how one relation is drawn.
type pen struct {
	relation *model.Relation
	colour   string
	directed bool
}

func (p pen) style() string { return fmt.Sprintf(`stroke="%[1]s" fill="%[1]s"`, p.colour) }

// drawConstraints returns a pen for each relation, in order of appearance.
func (p *places) drawConstraints(c *canvas, constraints []model.Constraint) []pen {
	var pens []pen
	penOf := map[*model.Relation]pen{}
	drawn := map[[2]model.Var]int{}
	sentence := words.Singly(p.problem)
	// The more lines, the fainter, so that a dense network shows its shape.
	c.printf(`<g stroke-width="1.6" opacity="%.2f">`, min(1, 0.4+60/float64(len(constraints)+1)))
	for _, constraint := range constraints {
		ink, known := penOf[constraint.Relation]
		if !known {
			ink = pen{relation: constraint.Relation, colour: grey, directed: p.directed(constraint)}
			if len(pens) < len(palette) {
				ink.colour = palette[(len(pens)+4)%len(palette)] // Groups take theirs from the start.
			}
			pens, penOf[constraint.Relation] = append(pens, ink), ink
		}
		scope := constraint.Scope
		if len(scope) == 0 {
			continue
		}
		ends := [2]model.Var{slices.Min(scope), slices.Max(scope)}
		drawn[ends]++
		c.group(`class="constraint" `+ink.style(), sentence(constraint), func() { p.drawScope(c, scope, drawn[ends], ink.directed) })
	}
	c.printf("</g>\n")
	return pens
}

// drawScope draws the nth constraint between the same variables clear of those before it.
func (p *places) drawScope(c *canvas, scope []model.Var, nth int, directed bool) {
	first := p.shapes[scope[0]]
	switch len(scope) {
	case 1:
		ring := first.grown(1 + 3*float64(min(nth, 4)))
		c.box(ring, ring.half.Y, `fill="none"`)
	case 2:
		second := p.shapes[scope[1]]
		via := bend(first.at, second.at, nth)
		from, to := first.grown(1).edge(via), second.grown(2).edge(via)
		c.include(shape{at: midpoint(via, midpoint(from, to))})
		c.printf(`<path d="M%sQ%s %s" fill="none"/>`, xy(from), xy(via), xy(to))
		if directed {
			c.arrowhead(via, to)
		}
	default:
		hub := r2.Vec{X: pitch / 4, Y: pitch / 4 * float64(nth)} // Off centre, which may be a variable's place.
		for _, v := range scope {
			hub = r2.Add(hub, r2.Scale(1/float64(len(scope)), p.shapes[v].at))
		}
		for _, v := range scope {
			c.printf(`<path d="M%sL%s"/>`, xy(hub), xy(p.shapes[v].edge(hub)))
		}
		c.box(shape{hub, r2.Vec{X: 3, Y: 3}}, 0, "")
	}
}

func midpoint(a, b r2.Vec) r2.Vec { return r2.Scale(0.5, r2.Add(a, b)) }

// bend is the control point of a curve between two places. A straight line would run through the cells between them.
func bend(from, to r2.Vec, nth int) r2.Vec {
	along := r2.Sub(to, from)
	depth := 2 * math.Sqrt(r2.Norm(along)) * (0.4 + 0.6*float64(min(nth, 6)))
	return r2.Add(midpoint(from, to), r2.Scale(depth, normal(r2.Unit(along))))
}

// directed reports whether the order of a binary constraint's variables matters, judging by their first values.
func (p *places) directed(constraint model.Constraint) bool {
	const sample = 32
	if len(constraint.Scope) != 2 {
		return false
	}
	first, second := p.problem.Variables[constraint.Scope[0]].Domain, p.problem.Variables[constraint.Scope[1]].Domain
	for i := range min(first.Len(), sample) {
		for j := range min(second.Len(), sample) {
			a, b := first.At(i), second.At(j)
			if constraint.Relation.Holds([]model.Value{a, b}) != constraint.Relation.Holds([]model.Value{b, a}) {
				return true
			}
		}
	}
	return false
}

// drawKey says, below the picture, what the bands and the colours mean.
func drawKey(c *canvas, groups bool, pens []pen) {
	const swatch = 24
	left, right := c.bounds.Min.X, max(c.bounds.Max.X, 300)
	at := r2.Vec{X: left, Y: c.bounds.Max.Y + 1.2*lineHeight}
	entry := func(label string, draw func(from, to r2.Vec)) {
		width := swatch + 8 + textWidth(label)
		if at.X > left && at.X+width > right {
			at = r2.Vec{X: left, Y: at.Y + lineHeight}
		}
		draw(at, r2.Add(at, r2.Vec{X: swatch}))
		c.text(r2.Add(at, r2.Vec{X: swatch + 8}), start, faintStyle, label)
		at.X += width + 16
	}
	if groups {
		entry("all different", func(from, to r2.Vec) {
			c.box(shape{midpoint(from, to), r2.Vec{X: swatch / 2, Y: 6}}, 6, fmt.Sprintf(`fill="%s" opacity=".3"`, palette[0]))
		})
	}
	for i, ink := range pens[:min(len(pens), len(palette)+1)] {
		label := words.Relation(ink.relation)
		if i == len(palette) {
			label, ink.directed = "other relations", false
		}
		entry(shorten(label), func(from, to r2.Vec) {
			c.group(ink.style(), label, func() {
				c.printf(`<path d="M%sL%s" stroke-width="2"/>`, xy(from), xy(to))
				if ink.directed {
					c.arrowhead(from, r2.Add(to, r2.Vec{X: 3}))
				}
			})
		})
	}
}
