package svg

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/spatial/r2"

	"elicit/internal/ui/layout"
	"elicit/internal/ui/words"
	"elicit/model"
)

// The widths of a group's band differ with its form, so that rows, blocks and scattered cells show through one another.
const (
	blockWidth   = 0.84 * pitch
	lineWidth    = 0.42 * pitch
	scatterWidth = 0.60 * pitch
	linkWidth    = 5
	haloWidth    = 6
)

// drawGroups draws each all-different group as one translucent band. Groups of one form share a colour.
func (p *places) drawGroups(c *canvas, groups [][]model.Var) {
	colours := map[string]string{}
	for _, group := range groups {
		form := p.form(group)
		if colours[form] == "" {
			colours[form] = palette[len(colours)%len(palette)]
		}
		names := make([]string, len(group))
		for i, v := range group {
			names[i] = words.Variable(p.problem, v)
		}
		style := fmt.Sprintf(`class="group" fill="%[1]s" stroke="%[1]s" opacity=".3"`, colours[form])
		c.group(style, "all different: "+strings.Join(names, ", "), func() { p.drawBand(c, group) })
	}
}

// form is the same for groups that are shifted copies of each other.
func (p *places) form(group []model.Var) string {
	var form strings.Builder
	for _, v := range group {
		form.WriteString(xy(r2.Sub(p.shapes[v].at, p.shapes[group[0]].at)))
	}
	return form.String()
}

func (p *places) drawBand(c *canvas, group []model.Var) {
	links := p.links(group)
	var cells strings.Builder
	width := lineWidth
	for _, v := range group {
		if !p.inGrid(v) {
			halo := p.shapes[v].grown(haloWidth)
			c.box(halo, halo.half.Y, "")
			continue
		}
		at := p.shapes[v].at
		right, below := p.holds(group, v, 0, 1), p.holds(group, v, 1, 0)
		fmt.Fprintf(&cells, "M%sh0", xy(at))
		if right {
			fmt.Fprintf(&cells, "M%sh%d", xy(at), pitch)
		}
		if below {
			fmt.Fprintf(&cells, "M%sv%d", xy(at), pitch)
		}
		if right && below && p.holds(group, v, 1, 1) {
			fmt.Fprintf(&cells, "M%sh%[2]dv%[2]dh-%[2]dz", xy(at), pitch)
		}
		if first := p.shapes[group[0]].at; at.X != first.X && at.Y != first.Y {
			width = blockWidth
		}
	}
	if links != "" {
		width = scatterWidth
		c.printf(`<path d="%s" fill="none" stroke-width="%d"/>`, links, linkWidth)
	}
	if cells.Len() > 0 {
		c.printf(`<path d="%s" stroke-width="%.0f"/>`, cells.String(), width)
	}
}

// holds reports whether the group has the cell that is so many rows below v, and columns to its right.
func (p *places) holds(group []model.Var, v model.Var, down, across int) bool {
	s := layout.Of(p.problem.Variables[v].Array)
	row, column := s.Cell(v)
	row, column = row+down, column+across
	return row < s.Rows && column < s.Columns && slices.Contains(group, s.Var(row, column))
}

// links joins the members by the shortest tree, leaving out what neighbouring cells already show.
func (p *places) links(group []model.Var) string {
	type reach struct {
		from, to model.Var
		distance float64
	}
	waiting := make([]reach, len(group)-1)
	for i, v := range group[1:] {
		waiting[i] = reach{to: v, distance: math.Inf(1)}
	}
	var path strings.Builder
	for last := group[0]; len(waiting) > 0; {
		nearest := 0
		for i := range waiting {
			w := &waiting[i]
			if d := r2.Norm(r2.Sub(p.shapes[w.to].at, p.shapes[last].at)); d < w.distance {
				w.from, w.distance = last, d
			}
			if w.distance < waiting[nearest].distance {
				nearest = i
			}
		}
		link := waiting[nearest]
		if !p.inGrid(link.to) || link.distance > pitch+1 {
			from, to := p.shapes[link.from].at, p.shapes[link.to].at
			fmt.Fprintf(&path, "M%sQ%s %s", xy(from), xy(bend(from, to, 1)), xy(to))
		}
		last, waiting = link.to, slices.Delete(waiting, nearest, nearest+1)
	}
	return path.String()
}
