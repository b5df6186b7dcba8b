package circuit

import (
	"maps"
	"math"
	"slices"

	"elicit/model"
)

const (
	// gateSize is what one input of a gate counts against the room, where a value of a variable counts 1.
	gateSize = 4
	// heaviest bounds the weights of one sum together, so that no total overflows.
	heaviest = 2 * model.MaxIntermediate
)

// Allow sets how much more may be built. Past that, Condition and Cost fail.
func (c *Circuit) Allow(room int) { c.room = room }

// Room is how much more may be built.
func (c *Circuit) Room() int { return max(c.room, 0) }

func (c *Circuit) fits(size int) bool {
	c.room -= size
	return c.room >= 0
}

// Condition returns the literal that holds exactly where the constraint does.
func (c *Circuit) Condition(constraint model.Constraint) (l Lit, ok bool) {
	t := c.translator(constraint.Scope)
	l = t.condition(constraint.Relation.Expr())
	return c.All(l, -c.Any(t.failures...)), c.room >= 0
}

// Is returns the literal that says that a variable is at a position of its domain.
func (c *Circuit) Is(x model.Var, position int) Lit {
	candidates := []int{position, min(position+1, c.problem.Variables[x].Domain.Len()-1)}
	return c.where(x, candidates, func(i int) bool { return i == position })
}

// Cost returns an objective's value, wherever it divides by no zero.
func (c *Circuit) Cost(objective model.Objective) (cost Linear, ok bool) {
	for _, term := range objective {
		c.translator(term.Scope).collect(&cost, 1, term.Expr)
	}
	c.weigh(cost)
	return cost, c.room >= 0
}

// AtMost returns the literal that says that a cost is within a limit.
func (c *Circuit) AtMost(cost Linear, most int) (l Lit, ok bool) {
	l = -c.atLeast(c.quantity(cost), most+1)
	return l, c.room >= 0
}

// weigh uses up the room if the weights are too heavy.
func (c *Circuit) weigh(f Linear) {
	mass := 0.0
	for _, t := range f.Terms {
		mass += math.Abs(float64(t.Weight))
	}
	if mass > heaviest {
		c.room = -1
	}
}

// A translator adds one expression to a circuit.
type translator struct {
	*Circuit
	scope []model.Var
	args  []model.Value // Scratch.
	// path holds whenever evaluation gets to the present part, and failures are the ways of dividing by zero.
	path, failures []Lit
}

func (c *Circuit) translator(scope []model.Var) *translator {
	return &translator{Circuit: c, scope: scope, args: make([]model.Value, len(scope))}
}

func (t *translator) failIf(l Lit) {
	if l != -True {
		t.failures = append(t.failures, t.All(append(slices.Clip(t.path), l)...))
	}
}

// The results of soleSlot that are no slot.
const (
	noSlot    = -1
	manySlots = -2
)

func soleSlot(e *model.Expr) int {
	if e.Op == model.OpSlot {
		return e.Slot
	}
	sole := noSlot
	for _, arg := range slices.Backward(e.Args) { // Chains are deep on the left.
		switch slot := soleSlot(arg); {
		case slot == noSlot || slot == sole:
		case sole == noSlot && slot != manySlots:
			sole = slot
		default:
			return manySlots
		}
	}
	return sole
}

// tabulate returns the steps of an expression with one slot or none.
func (t *translator) tabulate(e *model.Expr, slot int) []step {
	if slot == noSlot {
		value, ok := e.Eval(nil)
		if !ok {
			t.failIf(True)
		}
		return []step{{value, True}}
	}
	x := t.scope[slot]
	domain := t.problem.Variables[x].Domain
	if !t.fits(domain.Len()) {
		return []step{{0, True}}
	}
	positions, values, defined := make([]int, domain.Len()), make([]int, domain.Len()), make([]bool, domain.Len())
	for i := range positions {
		positions[i], t.args[slot] = i, domain.At(i)
		values[i], defined[i] = e.Eval(t.args)
	}
	t.failIf(-t.where(x, positions, func(i int) bool { return defined[i] }))
	return t.levels(x, positions, values)
}

func (t *translator) condition(e *model.Expr) Lit {
	if IsTest(e) {
		return t.test(e)
	}
	if slot := soleSlot(e); slot != manySlots {
		return t.atLeast(quantity{steps: t.tabulate(e, slot)}, 1)
	}
	t.fits(gateSize * len(e.Args))
	switch e.Op {
	case model.OpNot:
		return -t.condition(e.Args[0])
	case model.OpAnd:
		return t.chain(e, 1)
	case model.OpOr:
		return -t.chain(e, -1)
	case model.OpAllDifferent:
		return t.allDifferent(e.Args)
	case model.OpEq:
		return t.equal(e.Args[0], e.Args[1])
	case model.OpNe:
		return -t.equal(e.Args[0], e.Args[1])
	case model.OpGe:
		return t.atLeast(t.difference(e.Args[0], e.Args[1]), 0)
	case model.OpGt:
		return t.atLeast(t.difference(e.Args[0], e.Args[1]), 1)
	case model.OpLe:
		return -t.atLeast(t.difference(e.Args[0], e.Args[1]), 1)
	}
	return -t.atLeast(t.difference(e.Args[0], e.Args[1]), 0)
}

// IsTest reports whether an expression is the commonest condition, which compares a variable with a value.
func IsTest(e *model.Expr) bool {
	return e.Op.Comparison() && e.Args[0].Op == model.OpSlot && (e.Args[1].Op == model.OpNumber || e.Args[1].Op == model.OpName)
}

// test translates one without a table.
func (t *translator) test(e *model.Expr) Lit {
	slot := e.Args[0].Slot
	domain := t.problem.Variables[t.scope[slot]].Domain
	at, _ := domain.Index(e.Args[1].Value)
	return t.where(t.scope[slot], []int{min(at, domain.Len()-1), min(at+1, domain.Len()-1)}, func(i int) bool {
		t.args[slot] = domain.At(i)
		holds, _ := e.Eval(t.args)
		return holds == 1
	})
}

// chain returns the conjunction of the operands of && or ||, with the given sign each.
func (t *translator) chain(e *model.Expr, sign Lit) Lit {
	start := len(t.path)
	defer func() { t.path = t.path[:start] }()
	for _, operand := range e.Operands(e.Op) {
		l := sign * t.condition(operand)
		t.path = append(t.path, l)
	}
	return t.All(t.path[start:]...)
}

func (t *translator) equal(a, b *model.Expr) Lit {
	if soleSlot(a) < 0 || soleSlot(b) < 0 {
		return t.exactly(t.difference(a, b), 0)
	}
	x, y := t.number(1, a), t.number(1, b)
	var alike []Lit
	for _, value := range t.values(x) {
		alike = append(alike, t.All(t.exactly(x, value), t.exactly(y, value)))
	}
	return t.Any(alike...)
}

// allDifferent lets each value be taken once at most, and exactly once where there are none to spare.
func (t *translator) allDifferent(args []*model.Expr) Lit {
	takers := map[int][]Term{}
	for _, arg := range args {
		q := t.number(1, arg)
		for _, value := range t.values(q) {
			if t.fits(gateSize) {
				takers[value] = append(takers[value], Term{t.exactly(q, value), 1})
			}
		}
	}
	var all []Lit
	for _, value := range slices.Sorted(maps.Keys(takers)) {
		taken := t.literally(takers[value], 0)
		if all = append(all, -t.atLeast(taken, 2)); len(takers) <= len(args) {
			all = append(all, t.atLeast(taken, 1))
		}
	}
	return t.All(all...)
}
