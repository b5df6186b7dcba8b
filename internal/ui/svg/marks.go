package svg

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/spatial/r2"

	"elicit/internal/lists"
	"elicit/model"
)

// line draws a constraint clear of the earlier ones between the same variables.
func (p *places) line(c model.Constraint) {
	if len(c.Scope) == 0 {
		return
	}
	ends := [2]model.Var{slices.Min(c.Scope), slices.Max(c.Scope)}
	p.lines[ends]++
	first, nth := p.shapes[c.Scope[0]], float64(min(p.lines[ends], 5))
	switch len(c.Scope) {
	case 1:
		ring := first.grown(1 + 3*nth)
		p.box(ring, ring.half.Y, `fill="none"`)
	case 2:
		// It bends, since a straight line would run through the cells between its ends.
		second := p.shapes[c.Scope[1]]
		along := r2.Sub(second.at, first.at)
		depth := 2 * math.Sqrt(r2.Norm(along)) * (0.4 + 0.6*nth)
		via := r2.Add(midpoint(first.at, second.at), r2.Scale(depth, normal(r2.Unit(along))))
		from, to := first.grown(1).edge(via), second.grown(2).edge(via)
		p.include(shape{at: midpoint(via, midpoint(from, to))})
		p.printf(`<path d="M%sQ%s %s" fill="none"/>`, xy(from), xy(via), xy(to))
		if op := c.Relation.Expr().Op; op.Comparison() && op != model.OpEq && op != model.OpNe {
			p.arrowhead(via, to)
		}
	default:
		p.hub(c.Scope, r2.Vec{X: pitch / 4, Y: pitch / 4 * nth}) // Off centre, which may be a variable's place.
	}
}

func midpoint(a, b r2.Vec) r2.Vec { return r2.Scale(0.5, r2.Add(a, b)) }

// hub joins variables to a point near their centre.
func (p *places) hub(scope []model.Var, at r2.Vec) {
	for _, v := range scope {
		at = r2.Add(at, r2.Scale(1/float64(len(scope)), p.shapes[v].at))
	}
	for _, v := range scope {
		p.printf(`<path d="M%sL%s"/>`, xy(at), xy(p.shapes[v].edge(at)))
	}
	p.box(shape{at, r2.Vec{X: 3, Y: 3}}, 0, "")
}

// band covers some variables. Neighbouring cells run together, and a hub joins any that lie apart.
// Lines are narrower than blocks, so that each shows through the other.
func (p *places) band(scope []model.Var) {
	covered, first := map[r2.Vec]bool{}, p.shapes[scope[0]].at
	width := 0.42 * pitch
	for _, v := range scope {
		at := p.shapes[v].at
		covered[at] = true
		p.bands[v]++
		if at.X != first.X && at.Y != first.Y {
			width = 0.75 * pitch
		}
	}
	var path strings.Builder
	joins := 0
	for _, v := range scope {
		s := p.shapes[v]
		has := func(x, y float64) bool { return covered[r2.Add(s.at, r2.Vec{X: x * pitch, Y: y * pitch})] }
		fmt.Fprintf(&path, "M%sh%.0f", xy(r2.Sub(s.at, r2.Vec{X: s.half.X - s.half.Y})), 2*(s.half.X-s.half.Y))
		for _, step := range []r2.Vec{{X: 1}, {Y: 1}} {
			if has(step.X, step.Y) {
				fmt.Fprintf(&path, "M%sl%s", xy(s.at), xy(r2.Scale(pitch, step)))
				joins++
			}
		}
		if has(1, 0) && has(0, 1) && has(1, 1) {
			fmt.Fprintf(&path, "M%sh%[2]dv%[2]dh-%[2]dz", xy(s.at), pitch)
		}
	}
	if !p.inGrid(scope[0]) {
		width = pitch
	}
	p.printf(`<path d="%s" stroke-width="%.0f"/><g stroke-width="5">`, path.String(), width)
	if joins < len(scope)-1 {
		p.hub(scope, r2.Vec{})
	}
	p.printf("</g>")
}

// form is the same for groups that are shifted copies of each other.
func (p *places) form(group []model.Var) string {
	return fmt.Sprint(lists.Map(group, func(v model.Var) r2.Vec { return r2.Sub(p.shapes[v].at, p.shapes[group[0]].at) }))
}

// spans reports whether a constraint is a count, a total or a run over cells.
func (p *places) spans(c model.Constraint) bool {
	const largestHub = 4
	e := c.Relation.Expr()
	listed := len(c.Scope) > 2 && (e.Op == model.OpOr || e.Args[0].Op.Aggregate())
	return (listed || len(c.Scope) > largestHub) && lists.All(c.Scope, p.inGrid)
}

// clearest returns the constraint whose cells the fewest bands cover.
func (p *places) clearest(alike []model.Constraint) model.Constraint {
	crowding := func(c model.Constraint) (n int) {
		for _, v := range c.Scope {
			n += p.bands[v]
		}
		return n
	}
	return slices.MinFunc(alike, func(a, b model.Constraint) int { return cmp.Compare(crowding(a), crowding(b)) })
}
