package svg

import (
	"strings"

	"gonum.org/v1/gonum/spatial/r2"

	"elicit/internal/ui/layout"
	"elicit/model"
)

const (
	// pitch is the distance between neighbouring cells of a grid.
	pitch     = 40
	dotRadius = 4.5
	panelGap  = 48
)

// places says where each variable stands. An array of two or more axes keeps its own grid;
// the other variables are labelled nodes, drawn near those that they share constraints with.
type places struct {
	problem *model.Problem
	shapes  []shape
}

func (p *places) inGrid(v model.Var) bool {
	array := p.problem.Variables[v].Array
	return array != nil && len(array.Shape) > 1
}

// arrange places the variables, and labels the grids' axes.
func arrange(c *canvas, problem *model.Problem, ties [][]model.Var) *places {
	p := &places{problem: problem, shapes: make([]shape, len(problem.Variables))}
	left := 0.0
	for _, array := range problem.Arrays {
		if p.inGrid(array.First) {
			p.placeGrid(c, layout.Of(array), left)
			left = c.bounds.Max.X + panelGap
		}
	}
	p.placeNodes(ties, left)
	return p
}

func (p *places) placeGrid(c *canvas, s layout.Sheet, left float64) {
	indent := 0.0
	for row := range s.Rows {
		indent = max(indent, textWidth(shorten(s.RowLabel(row))))
	}
	c.text(r2.Vec{X: left, Y: lineHeight / 2}, start, inkStyle+` font-weight="600"`, shorten(s.Array.Name))
	corner := r2.Vec{X: left + indent + 8, Y: lineHeight}
	for _, line := range s.Headings(layout.All(s.Columns)) {
		corner.Y += drawHeadings(c, corner, line)
	}
	for row := range s.Rows {
		y := corner.Y + (float64(row)+0.5)*pitch
		c.text(r2.Vec{X: corner.X - 8, Y: y}, end, faintStyle, shorten(s.RowLabel(row)))
		for column := range s.Columns {
			cell := shape{r2.Vec{X: corner.X + (float64(column)+0.5)*pitch, Y: y}, r2.Vec{X: dotRadius, Y: dotRadius}}
			p.shapes[s.Var(row, column)] = cell
			c.include(cell.grown(pitch/2 - dotRadius))
		}
	}
}

// drawHeadings draws one line of headings, staggered if they are wider than their columns, and returns its height.
func drawHeadings(c *canvas, corner r2.Vec, line []layout.Heading) float64 {
	steps := 1
	for _, heading := range line {
		steps = max(steps, 1+int(textWidth(shorten(heading.Label)))/(heading.Span*pitch))
	}
	for i, heading := range line {
		width := float64(heading.Span * pitch)
		c.text(r2.Add(corner, r2.Vec{X: width / 2, Y: (float64(i%steps) + 0.5) * lineHeight}), middle, faintStyle, shorten(heading.Label))
		corner.X += width
	}
	return float64(steps * lineHeight)
}

func (p *places) placeNodes(ties [][]model.Var, left float64) {
	var nodes []shape
	nodeOf := map[model.Var]int{}
	for i := range p.shapes {
		if v := model.Var(i); !p.inGrid(v) {
			nodeOf[v] = len(nodes)
			nodes = append(nodes, pill(p.label(v)))
		}
	}
	var nodeTies [][]int
	for _, tie := range ties {
		var members []int
		for _, v := range tie {
			if node, ok := nodeOf[v]; ok {
				members = append(members, node)
			}
		}
		if len(members) > 1 {
			nodeTies = append(nodeTies, members)
		}
	}
	spread(nodes, nodeTies)

	var extent canvas
	for _, node := range nodes {
		extent.include(node)
	}
	shift := r2.Sub(r2.Vec{X: left}, extent.bounds.Min)
	for v, node := range nodeOf {
		p.shapes[v] = shape{r2.Add(nodes[node].at, shift), nodes[node].half}
	}
}

// label leaves out the array's name where every variable has it.
func (p *places) label(v model.Var) string {
	label := p.problem.Label(v)
	if array := p.problem.Variables[v].Array; array != nil && array.Shape[0] == len(p.shapes) {
		label = strings.TrimPrefix(layout.Of(array).Headings([]int{int(v)})[0][0].Label, "#")
	}
	return shorten(label)
}

func (p *places) drawVariables(c *canvas) {
	for i, s := range p.shapes {
		v := model.Var(i)
		c.group("", p.problem.Label(v), func() {
			if p.inGrid(v) {
				c.box(s, dotRadius, inkStyle)
				return
			}
			c.box(s, s.half.Y, nodeStyle)
			c.text(s.at, middle, inkStyle, p.label(v))
		})
	}
}
