package induce

import "elicit/model"

// The ranks of candidates. Causes tend to come before what follows from them, and plain rules before contrived ones:
// a limit on a difference makes some terms all differ, and that makes other terms avoid a number.
const (
	fixedCells = iota
	sameCells
	differentCells
	equalities
	orders
	differentTerms
	compoundEqualities
	limits
	differentCompounds
	holes
	growingLimits
	deepLimits // One rank for each depth.
	contrived  = deepLimits + unused
)

// rank puts the limits with breaches last, and among all-differents the widest first.
func (c *candidate) rank() []int {
	width := 0
	for _, o := range c.observations {
		if c.kind == distinctCells && o.instances != nil {
			width -= len(o.instances[0].Args)
		}
	}
	return []int{bit(c.breaches > 0 && c.op != model.OpEq), c.class(), width}
}

func (c *candidate) class() int {
	deep, bound := c.depth > simple, c.constant.values[0]
	equality := c.op == model.OpEq && c.kind != condition
	switch {
	case c.constant.byCase || c.constant.byDomain:
		return contrived
	case c.kind == distinctCells:
		return differentCells
	case c.kind == distinctTerms && deep:
		return differentCompounds
	case c.kind == distinctTerms:
		return differentTerms
	case equality && deep:
		return compoundEqualities
	case deep:
		return deepLimits + c.depth
	case c.kind == equalCells:
		return sameCells
	case equality && c.kind == lone:
		return fixedCells
	case equality:
		return equalities
	case c.constant.cost > 0:
		return growingLimits
	case c.op == model.OpNe:
		return holes
	case c.kind == step && (c.op == model.OpGe && bound >= 0 || c.op == model.OpLe && bound <= 0):
		return orders
	}
	return limits
}
