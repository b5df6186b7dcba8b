package lift

import (
	"slices"
	"strconv"

	"elicit/model"
)

// shortestChain is the fewest conditions, joined by && or ||, that read better as a loop.
const shortestChain = 4

// A loop is how the arguments of a folded list move along one dimension. It has no name if they do not.
type loop struct {
	name   string
	origin int // Where the first argument's first cell is.
	width  int // Of a window; 0 for a loop along the axis itself.
	filter string
}

// fold writes a list whose arguments are one another moved along axes, as in count(x[d] == 1 for d in day).
func (s *shaper) fold(e *model.Expr) bool {
	opening, closing, args := e.Op.String()+"(", "", e.Args
	weight, cells := s.weighed(e)
	switch {
	case weight != nil && len(cells) == len(weight.Vars) && s.problem.Variables[cells[0].Slot].Array == nil:
		s.text(model.Spell(weight.Name))
		return true
	case weight != nil:
		opening, closing, args = "sum("+model.Spell(weight.Name)+"(", ")", cells
	case e.Op == model.OpOr || e.Op == model.OpAnd:
		if opening, args = "any(", e.Operands(e.Op); e.Op == model.OpAnd {
			opening = "all("
		}
		if len(args) < shortestChain {
			return false
		}
	case !e.Op.Aggregate():
		return false
	}
	array, sets, reach := s.translations(args)
	if array == nil {
		return false
	}
	loops := make([]loop, len(sets))
	for d, set := range sets {
		var ok bool
		if loops[d], ok = s.loopOver(s.axes[array][d], set, reach[d]); !ok {
			return false
		}
	}
	for d, along := range loops {
		if along.name != "" && along.width == 0 && s.followsSize(e, s.axes[array], d) {
			s.pinned = append(s.pinned, s.axes[array][d].sameSize())
		}
	}
	s.folded, s.loops = true, loops
	s.text(opening)
	first := len(s.holes)
	s.write(args[0])
	s.text(closing)
	s.header(s.axes[array], first)
	s.text(")")
	s.loops = nil
	return true
}

// header writes the loops after their argument, whose holes start at first.
func (s *shaper) header(axes []*axis, first int) {
	separator := " for "
	for d, along := range s.loops {
		switch {
		case along.name == "":
			continue
		case along.width == 0:
			s.text(separator + along.name + " in " + axes[d].name + along.filter)
		default:
			start := first + slices.IndexFunc(s.holes[first:], func(h hole) bool { return h.axis == axes[d] })
			s.text(separator + along.name + " in 0..")
			s.parts = append(s.parts, part{kind: widthPart, text: strconv.Itoa(along.width - 1), hole: start})
		}
		separator = ", "
	}
}

// weighed recognises the total of a weight, and returns its cells.
func (s *shaper) weighed(e *model.Expr) (*model.Weight, []*model.Expr) {
	if e.Op != model.OpAdd && e.Op != model.OpMul || !slices.Contains(s.root.Args, e) {
		return nil, nil
	}
	vars := slices.Compact(slices.Sorted(slices.Values(varsOf(e))))
	for _, w := range s.problem.Weights {
		for _, among := range [][]model.Var{w.Vars, vars} {
			if equal(s.problem.Total(w, among), e) {
				return w, model.Cells(among)
			}
		}
	}
	return nil, nil
}

// translations returns, for each dimension, the indices of the arguments' first cells, and how far before and after
// those their other cells lie. The array is nil unless the arguments are one pattern, moved to every combination of the indices.
func (s *shaper) translations(args []*model.Expr) (array *model.Array, sets [][]int, reach []model.Interval) {
	variables, pattern := s.problem.Variables, varsOf(args[0])
	if len(args) < 2 || len(pattern) == 0 || variables[pattern[0]].Array == nil {
		return nil, nil, nil
	}
	array = variables[pattern[0]].Array
	sets, reach = make([][]int, len(array.Shape)), make([]model.Interval, len(array.Shape))
	for n, arg := range args {
		vars := varsOf(arg)
		if !alike(arg, args[0]) || n > 0 && firstVar(arg) <= firstVar(args[n-1]) ||
			slices.ContainsFunc(vars, func(v model.Var) bool { return variables[v].Array != array }) {
			return nil, nil, nil
		}
		for d, origin := range variables[vars[0]].Index {
			sets[d] = append(sets[d], origin)
			for k, v := range vars {
				offset := variables[v].Index[d] - origin
				if offset != variables[pattern[k]].Index[d]-variables[pattern[0]].Index[d] {
					return nil, nil, nil
				}
				reach[d] = model.Interval{Lo: min(reach[d].Lo, offset), Hi: max(reach[d].Hi, offset)}
			}
		}
	}
	combinations := 1
	for d := range sets {
		slices.Sort(sets[d])
		sets[d] = slices.Compact(sets[d])
		combinations *= len(sets[d])
	}
	if combinations != len(args) {
		return nil, nil, nil
	}
	return array, sets, reach
}

// loopOver fails on indices that have nothing in common, which read better as the list that they are.
func (s *shaper) loopOver(x *axis, set []int, reach model.Interval) (loop, bool) {
	indices := selection{x.size, set, func(i int) bool { return i+reach.Lo < 0 || i+reach.Hi >= x.size }}
	switch whole := indices.others() == nil; {
	case len(set) == 1 && x.size > 1:
		return loop{}, true
	case !whole && !x.named() && set[len(set)-1]-set[0] == len(set)-1:
		return loop{name: s.namer.name("kmq"), width: len(set)}, true
	case !whole && x.named() && reach != model.Interval{}:
		return loop{}, false
	}
	filter, portable := x.byWeekday(indices)
	if !portable {
		filter, portable = x.filter(indices, most)
	}
	return loop{name: s.namer.name(x.letters), origin: set[0], filter: filter}, portable
}

// followsSize reports whether the limit on a list along dimension d may be another where that is longer or shorter.
// One network cannot tell, so only these are taken to stay: "none" and "all"; and, unless the list runs through time,
// "one", which is also what "any" and "all different" say, and the needs of one day.
func (s *shaper) followsSize(list *model.Expr, axes []*axis, d int) bool {
	limit := -1
	switch bound := s.root.Args[len(s.root.Args)-1]; {
	case list.Op == model.OpAnd:
		limit = 0
	case list.Op.Boolean():
		limit = 1
	case list.Op == model.OpCount && s.root.Args[0] == list && bound.Op == model.OpNumber:
		limit = bound.Value + map[model.Op]int{model.OpLt: -1, model.OpGt: 1, model.OpNe: 1}[s.root.Op]
	}
	daily := slices.ContainsFunc(axes, func(x *axis) bool { return x.weekdays != nil })
	return limit != 0 && (axes[d].timed || limit != 1 && !daily)
}
