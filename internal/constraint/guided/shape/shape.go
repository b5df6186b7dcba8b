// Package shape finds the ways in which a problem's variables might be arranged, from their names and
// their order alone. It says nothing of which arrangement matters: the answers do.
package shape

import (
	"math"
	"slices"

	"elicit/model"
)

// None stands for a neighbour that is not there.
const None model.Var = -1

// A Step gives the variables just before and just after each variable, along one axis.
type Step [][2]model.Var

// A Shape is what the declarations suggest.
type Shape struct {
	// Views are rival ways to class scopes, the plainest first. The first has only one class.
	Views []View
	Steps []Step

	axes []axis
}

// Of finds a problem's shape.
func Of(p *model.Problem) *Shape {
	n := len(p.Variables)
	order := orderAxis(n)
	s := &Shape{axes: namedAxes(p.Variables)}
	if len(s.axes) == 0 {
		s.axes = []axis{order}
	}
	layouts := [][]axis{s.axes}
	if len(s.axes) > 1 || !slices.Equal(s.axes[0].place, order.place) {
		layouts = append(layouts, []axis{order})
	}
	// A list may be a grid written out: a square one, or one whose rows are permutations.
	for _, width := range slices.Compact([]int{int(math.Sqrt(float64(n))), p.Variables[0].Domain.Len()}) {
		if len(s.axes) == 1 && 2 < width && width < n && n%width == 0 {
			layouts = append(layouts, folded(n, width))
		}
	}
	s.Views, s.Steps = views(layouts), steps(s.axes)
	return s
}

// Distance is the number of steps between two variables.
func (s *Shape) Distance(x, y model.Var) int {
	_, steps := s.spread([]model.Var{x, y})
	return steps
}

// spread counts the axes along which some variables differ, and the steps that they reach from the first.
func (s *Shape) spread(vars []model.Var) (axes, steps int) {
	for _, a := range s.axes {
		reach := int32(0)
		for _, v := range vars[1:] {
			gap := a.place[v] - a.place[vars[0]]
			reach = max(reach, gap, -gap)
		}
		if reach > 0 {
			axes, steps = axes+1, steps+int(reach)
		}
	}
	return axes, steps
}

// BasePrior is the chance, before any answer, that there is a constraint on some variables. It is higher
// for those that are close together, or in line: in a grid, apart along one axis only.
func (s *Shape) BasePrior(vars []model.Var) (chance float64, inLine bool) {
	const nextDoor, alongLine = 0.4, 0.5
	chance = min(0.25, 1/float64(len(s.axes[0].place)))
	axes, steps := s.spread(vars)
	if steps > 0 {
		chance += nextDoor / (float64(steps) * float64(steps))
	}
	if axes == 1 && len(s.axes) > 1 {
		return alongLine + chance/4, true
	}
	return chance, false
}
