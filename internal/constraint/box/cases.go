package box

import (
	"slices"

	"elicit/model"
)

// maxCases bounds the cases of one expression.
const maxCases = 128

// A piece is a region, and the value that an expression has there. A truth value is 1 or 0.
type piece struct {
	where []linear
	value linear
}

// pieces splits an expression into regions in which it is linear. Slot i is the formula's variable at[i].
// It returns nil if the expression is not of that sort, or has too many.
func pieces(e *model.Expr, at []int) []piece {
	var leaf linear
	switch e.Op {
	case model.OpSlot:
		leaf.factors[at[e.Slot]] = 1
		return []piece{{value: leaf}}
	case model.OpNumber, model.OpName:
		leaf.constant = e.Value
		return checked([]piece{{value: leaf}})
	case model.OpNeg, model.OpAbs, model.OpNot:
		return joined(e.Op, pieces(e.Args[0], at), []piece{{}})
	case model.OpDiv, model.OpMod, model.OpCount, model.OpAllDifferent:
		return nil
	default:
		result := pieces(e.Args[0], at)
		for _, arg := range e.Args[1:] {
			result = joined(e.Op, result, pieces(arg, at))
		}
		return result
	}
}

// joined applies an operator wherever a piece of each argument holds.
func joined(op model.Op, left, right []piece) (result []piece) {
	for _, x := range left {
		for _, y := range right {
			parts := applied(op, x.value, y.value)
			if parts == nil {
				return nil
			}
			for _, part := range parts {
				if !slices.ContainsFunc(part.where, func(l linear) bool { return l.fixed() && l.constant < 0 }) {
					result = append(result, piece{slices.Concat(x.where, y.where, part.where), part.value})
				}
			}
		}
	}
	return checked(result)
}

func checked(all []piece) []piece {
	if len(all) > maxCases || slices.ContainsFunc(all, func(p piece) bool { return !p.value.small() }) {
		return nil
	}
	return all
}

// applied is an operator on two linear values. A unary one is given zero as its second.
func applied(op model.Op, x, y linear) []piece {
	below, above := x.less(y), y.less(x)
	atLeast, atMost := x.plus(-1, y), y.plus(-1, x)
	either := func(ifBelow, otherwise linear) []piece {
		return []piece{{[]linear{below}, ifBelow}, {[]linear{atLeast}, otherwise}}
	}
	yes, no := linear{constant: 1}, linear{}
	switch op {
	case model.OpAdd, model.OpSum:
		return []piece{{value: x.plus(1, y)}}
	case model.OpSub:
		return []piece{{value: atLeast}}
	case model.OpNeg:
		return []piece{{value: atMost}}
	case model.OpNot:
		return []piece{{value: yes.plus(-1, x)}}
	case model.OpMul:
		return product(x, y)
	case model.OpAbs:
		return either(atMost, x)
	case model.OpMin, model.OpAnd:
		return either(x, y)
	case model.OpMax, model.OpOr:
		return either(y, x)
	case model.OpLt:
		return either(yes, no)
	case model.OpGe:
		return either(no, yes)
	case model.OpGt:
		return applied(model.OpLt, y, x)
	case model.OpLe:
		return applied(model.OpGe, y, x)
	case model.OpNe:
		yes, no = no, yes
		fallthrough
	case model.OpEq:
		return []piece{{[]linear{below}, no}, {[]linear{atLeast, atMost}, yes}, {[]linear{above}, no}}
	default:
		return nil
	}
}

func product(x, y linear) []piece {
	for _, pair := range [][2]linear{{x, y}, {y, x}} {
		if k := pair[0].constant; pair[0].fixed() && max(k, -k) <= maxFactor {
			return []piece{{value: pair[1].times(k)}}
		}
	}
	return nil
}

// A split lists the regions in which a clause is true.
type split struct {
	clause  int
	regions [][]linear
}

// splits returns the formula's clauses that are piecewise linear, those with the fewest regions first.
func (f *Formula) splits() []split {
	all := []split{}
clauses:
	for i, clause := range f.Clauses {
		s := split{clause: i}
		for _, literal := range clause {
			at := make([]int, len(literal.Constraint.Scope))
			for slot, v := range literal.Constraint.Scope {
				at[slot] = slices.Index(f.Vars, v)
			}
			parts := pieces(literal.Constraint.Relation.Expr(), at)
			if parts == nil {
				continue clauses
			}
			for _, part := range parts {
				if (part.value.constant == 0) == literal.Broken {
					s.regions = append(s.regions, part.where)
				}
			}
		}
		all = append(all, s)
	}
	slices.SortStableFunc(all, func(a, b split) int { return len(a.regions) - len(b.regions) })
	return all[:min(len(all), 64)]
}

// excludes reports whether the linear clauses leave no point of the current box, and marks those that took.
func (s *search) excludes() bool {
	if s.splits == nil {
		s.splits = s.formula.splits()
	}
	var bounds system
	for i, side := range s.sides {
		var x linear
		x.factors[i] = 1
		bounds.with(linear{constant: side.values.Lo - 1}.less(x))
		bounds.with(x.less(linear{constant: side.values.Hi + 1}))
	}
	s.systems = maxSystems
	from, refuted := s.branch(bounds, 0)
	for i, split := range s.splits {
		if refuted && from>>i&1 == 1 {
			s.used[split.clause] = true
		}
	}
	return refuted
}

// branch tries each region of one clause with what holds so far. Where a contradiction owes nothing
// to that clause, it skips the other regions.
func (s *search) branch(holding system, next int) (from uint64, refuted bool) {
	if s.systems--; next == len(s.splits) || s.systems < 0 {
		return 0, false
	}
	bit := uint64(1) << next
	for _, region := range s.splits[next].regions {
		s.boxes -= boxesASystem
		narrowed := append(make(system, 0, len(holding)+len(region)), holding...)
		cause, empty := uint64(0), false
		for i := 0; i < len(region) && !empty; i++ {
			l := region[i]
			l.from = bit
			cause, empty = narrowed.with(l)
		}
		if !empty {
			cause, empty = narrowed.refute(len(s.sides))
		}
		if !empty {
			cause, empty = s.branch(narrowed, next+1)
		}
		if !empty || cause&bit == 0 {
			return cause, empty
		}
		from |= cause
	}
	return from | bit, true
}
