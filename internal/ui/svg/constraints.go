package svg

import (
	"fmt"
	"io"
	"strings"

	"github.com/mitchellh/go-wordwrap"
	"gonum.org/v1/gonum/spatial/r2"

	"elicit/internal/lists"
	"elicit/internal/ui/words"
	"elicit/model"
)

// MaxVariables bounds what is drawn. A larger network gets a note in place of its picture.
const MaxVariables = 2500

const (
	bandStyle = `fill="%[1]s" stroke="%[1]s" opacity=".3"`
	lineStyle = `fill="%[1]s" stroke="%[1]s" stroke-width="1.6"`
)

// Constraints draws a network: an all-different group as a band, a constraint on one variable as a ring,
// on two as a line, and on more as a hub. Like constraints share a colour, which a key explains.
// Of a count or a run over cells it draws one copy, as a band, since all of them would hide the grid.
func Constraints(w io.Writer, problem *model.Problem, network []model.Constraint) error {
	p := &places{problem: problem, shapes: make([]shape, len(problem.Variables)), bands: map[model.Var]int{}, lines: map[[2]model.Var]int{}}
	if len(problem.Variables) > MaxVariables {
		note := fmt.Sprintf("A network of more than %d variables is not drawn.", MaxVariables)
		p.text(r2.Vec{}, start, faintStyle, note)
		return p.write(w, note)
	}
	groups, rest := problem.Cliques(network)
	p.arrange(append(lists.Map(rest, func(c model.Constraint) []model.Var { return c.Scope }), groups...))
	var key []string
	for n, alike := range lists.Group(groups, p.form) {
		for _, group := range alike {
			names := lists.Map(group, func(v model.Var) string { return words.Variable(problem, v) })
			p.group(`class="group" `+pen(bandStyle, n%len(palette)), "all different: "+strings.Join(names, ", "), func() { p.band(group) })
		}
		key = []string{"all different"}
	}
	sentence := words.Singly(problem)
	// The more lines, the fainter, so that a dense network shows its shape.
	faint := fmt.Sprintf(` opacity="%.2f"`, min(1, 0.4+60/float64(len(rest)+1)))
	for _, alike := range lists.Group(rest, func(c model.Constraint) *model.Relation { return c.Relation }) {
		label := p.caption(alike, len(key))
		if !p.spans(alike[0]) {
			for _, c := range alike {
				p.group(`class="constraint" `+pen(lineStyle, len(key))+faint, sentence(c), func() { p.line(c) })
			}
		} else if label != "" {
			p.group(`class="rule" `+pen(bandStyle, len(key)), label, func() { p.band(p.clearest(alike).Scope) })
		}
		key = append(key, label)
	}
	p.drawVariables()
	p.drawKey(key)
	return p.write(w, fmt.Sprintf("A constraint network. Variables: %d. All-different groups: %d. Other constraints: %d.",
		len(problem.Variables), len(groups), len(rest)))
}

// pen gives a style the nth colour, or grey once they run out.
func pen(style string, n int) string {
	if n >= len(palette) {
		return fmt.Sprintf(style, grey)
	}
	return fmt.Sprintf(style, palette[n])
}

// caption words the like constraints that have the nth colour. It is empty if they have none.
func (p *places) caption(alike []model.Constraint, n int) string {
	if n >= len(palette) {
		return ""
	}
	if sentences := words.Sentences(p.problem, alike); len(sentences) == 1 {
		return sentences[0]
	}
	return fmt.Sprintf("%s, and %d more like it", words.Constraint(p.problem, alike[0]), len(alike)-1)
}

// drawKey says, below the picture, what each colour means.
func (c *canvas) drawKey(key []string) {
	const swatch, narrowest = 12, 360
	at := r2.Vec{X: c.bounds.Min.X + swatch, Y: c.bounds.Max.Y + 1.2*lineHeight}
	letters := uint(max(narrowest, c.bounds.Size().X-3*swatch) / textWidth("x"))
	for n, label := range key[:min(len(key), len(palette)+1)] {
		if n == len(palette) {
			label = words.Count(len(key)-n, "other kind") + " of rule"
		}
		c.box(shape{at, r2.Vec{X: swatch, Y: 3}}, 3, pen(lineStyle, n))
		for line := range strings.SplitSeq(wordwrap.WrapString(fmt.Sprintf("%.300s", label), letters), "\n") {
			c.text(r2.Add(at, r2.Vec{X: 2 * swatch}), start, faintStyle, line)
			at.Y += lineHeight
		}
	}
}
