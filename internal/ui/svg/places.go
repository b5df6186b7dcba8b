package svg

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"elicit/internal/lists"
	"elicit/internal/ui/view"
	"elicit/internal/ui/words"
	"elicit/model"
)

const (
	// pitch is the distance between neighbouring cells of a grid.
	pitch     = 40
	dotRadius = 4.5
	panelGap  = 48
	// Up to this many nodes stand in a ring, where they keep their places as the network grows.
	largestRing = 14
)

// places is a canvas on which each variable has a place. An array of two or more axes keeps its own grid;
// the other variables are labelled nodes.
type places struct {
	canvas
	problem *model.Problem
	shapes  []shape
	// These count what has been drawn over a variable, and between two.
	bands map[model.Var]int
	lines map[[2]model.Var]int
}

func (p *places) inGrid(v model.Var) bool { return len(p.problem.Variables[v].Index) > 1 }

// arrange places the variables, with the members of each tie close together, and labels the grids' axes.
func (p *places) arrange(ties [][]model.Var) {
	left := 0.0
	for _, array := range p.problem.Arrays {
		if p.inGrid(array.First) {
			p.placeGrid(view.Flat(array), left)
			left = p.bounds.Max.X + panelGap
		}
	}
	_, loose := lists.Split(lists.Span(0, model.Var(len(p.shapes)-1)), p.inGrid)
	nodes := lists.Map(loose, func(v model.Var) *stop { return &stop{shape: pill(p.label(v))} })
	if len(nodes) <= largestRing {
		ring(nodes)
	} else {
		for _, tie := range ties {
			for _, v := range tie {
				from, first := slices.BinarySearch(loose, tie[0])
				if to, other := slices.BinarySearch(loose, v); first && other && from != to {
					nodes[from].join(nodes[to])
				}
			}
		}
		settle(forest(nodes))
	}
	var extent canvas
	for _, node := range nodes {
		extent.include(node.shape)
	}
	for i, node := range nodes {
		p.shapes[loose[i]] = shape{r2.Add(node.at, r2.Sub(r2.Vec{X: left}, extent.bounds.Min)), node.half}
	}
}

// ring is wide enough that no two nodes touch.
func ring(nodes []*stop) {
	n, widest := float64(len(nodes)), 0.0
	for _, node := range nodes {
		widest = max(widest, node.half.X)
	}
	for i, node := range nodes {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / n)
		node.at = r2.Vec{X: max(90, (n+1)*(widest+nodeGap)/3) * sin, Y: -max(80, n*14) * cos}
	}
}

func (p *places) placeGrid(g view.Grid, left float64) {
	indent := 0.0
	for _, row := range g.Rows {
		indent = max(indent, textWidth(shorten(g.Label(row))))
	}
	p.text(r2.Vec{X: left, Y: lineHeight / 2}, start, boldStyle, shorten(g.Array.Name))
	corner := r2.Vec{X: math.Ceil(left+indent) + 8, Y: lineHeight} // Whole, so that a cell's neighbour is exactly a pitch away.
	for _, line := range g.Headings() {
		corner.Y += p.drawHeadings(corner, line)
	}
	for _, row := range g.Rows {
		y := corner.Y + (float64(row)+0.5)*pitch
		p.text(r2.Vec{X: corner.X - 8, Y: y}, end, faintStyle, shorten(g.Label(row)))
		for _, column := range g.Columns {
			cell := shape{r2.Vec{X: corner.X + (float64(column)+0.5)*pitch, Y: y}, r2.Vec{X: dotRadius, Y: dotRadius}}
			p.shapes[g.Var(row, column)] = cell
			p.include(cell.grown(pitch/2 - dotRadius))
		}
	}
}

// drawHeadings draws one line of headings, staggered if they are wider than their columns, and returns its height.
func (c *canvas) drawHeadings(corner r2.Vec, line []view.Heading) float64 {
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

// label leaves out the array's name where every variable has it.
func (p *places) label(v model.Var) string {
	if array := p.problem.Variables[v].Array; array != nil && array.Shape[0] == len(p.shapes) && array.Axes[0].Labels == nil {
		return fmt.Sprint(int(v))
	}
	return shorten(words.Variable(p.problem, v))
}

func (p *places) drawVariables() {
	for i, s := range p.shapes {
		v := model.Var(i)
		p.group("", words.Variable(p.problem, v), func() {
			if p.inGrid(v) {
				p.box(s, dotRadius, inkStyle)
				return
			}
			p.box(s, s.half.Y, nodeStyle)
			p.text(s.at, middle, inkStyle, p.label(v))
		})
	}
}
