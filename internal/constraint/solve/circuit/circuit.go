// Package circuit restates constraints and costs as threshold gates over conditions on single variables.
// Equal parts are shared however they were written, so that whatever counts the same things meets in one sum.
package circuit

import (
	"cmp"
	"encoding/binary"
	"slices"

	"elicit/model"
)

// A Lit is a node, numbered from 1, or with a minus sign its negation.
type Lit int32

// True always holds. It is the input of no gate.
const True Lit = 1

// Node is the literal without its sign.
func (l Lit) Node() Lit { return max(l, -l) }

// A Node is a gate if it has a sum, and otherwise a leaf.
type Node struct {
	// Var is a leaf's variable, and the first that a gate depends on.
	Var model.Var
	// Cuts are the positions in its domain at which a leaf turns true and false in turn. It is false at position 0.
	Cuts []int

	Sum       *Sum
	Threshold int // A gate holds if its sum is at least this.

	support []model.Var
}

// HoldsAt reports whether a leaf holds at a position.
func (n *Node) HoldsAt(position int) bool {
	passed, _ := slices.BinarySearch(n.Cuts, position+1)
	return passed%2 == 1
}

// A Term adds its weight to a sum when its literal is true.
type Term struct {
	Lit    Lit
	Weight int
}

// A Sum has positive weights with no common divisor, in the order of their variables.
type Sum struct {
	Terms    []Term
	Total    int
	lightest int
	gates    map[int]Lit // By threshold.
}

// A Circuit holds the nodes of any number of constraints. One goroutine builds it at a time.
type Circuit struct {
	problem *model.Problem
	nodes   []*Node
	leaves  map[string]Lit
	sums    map[string]*Sum
	room    int
	key     []byte // Scratch.
}

// New returns an empty circuit.
func New(problem *model.Problem) *Circuit {
	return &Circuit{problem: problem, nodes: make([]*Node, True+1), leaves: map[string]Lit{}, sums: map[string]*Sum{}}
}

// At returns the node of a literal other than True.
func (c *Circuit) At(l Lit) *Node { return c.nodes[l.Node()] }

// Support lists the variables that a literal other than True depends on, in order.
func (c *Circuit) Support(l Lit) []model.Var {
	n := c.At(l)
	if n.support == nil {
		n.support = []model.Var{n.Var}
		for i := 0; n.Sum != nil && i < len(n.Sum.Terms); i++ {
			n.support = append(n.support, c.Support(n.Sum.Terms[i].Lit)...)
		}
		slices.Sort(n.support)
		n.support = slices.Compact(n.support)
	}
	return n.support
}

func (c *Circuit) add(n *Node) Lit {
	c.nodes = append(c.nodes, n)
	return Lit(len(c.nodes) - 1)
}

// Conjuncts returns the inputs of a literal that holds exactly when they all do, or nil.
func (c *Circuit) Conjuncts(l Lit) (inputs []Lit) {
	n := c.At(l)
	if n == nil || n.Sum == nil {
		return nil
	}
	sign, spare := Lit(1), n.Sum.Total-n.Threshold
	if l < 0 {
		sign, spare = -1, n.Threshold-1
	}
	if spare >= n.Sum.lightest {
		return nil
	}
	for _, t := range n.Sum.Terms {
		inputs = append(inputs, sign*t.Lit)
	}
	return inputs
}

// leaf returns the condition that is as given at position 0, and turns at each cut.
func (c *Circuit) leaf(x model.Var, first bool, cuts []int) Lit {
	l := -True
	if len(cuts) > 0 {
		c.key = binary.AppendUvarint(c.key[:0], uint64(x))
		for _, cut := range cuts {
			c.key = binary.AppendUvarint(c.key, uint64(cut))
		}
		if l = c.leaves[string(c.key)]; l == 0 {
			l = c.add(&Node{Var: x, Cuts: cuts})
			c.leaves[string(c.key)] = l
		}
	}
	if first {
		return -l
	}
	return l
}

// where returns the condition on a variable that holds at some positions. It can turn only at the candidates, which ascend.
func (c *Circuit) where(x model.Var, candidates []int, holds func(position int) bool) Lit {
	var cuts []int
	first := holds(0)
	for _, position := range candidates {
		if holds(position) != (first != (len(cuts)%2 == 1)) {
			cuts = append(cuts, position)
		}
	}
	return c.leaf(x, first, cuts)
}

// sorted orders terms by variable, each one's leaves first, and joins those of one node. It returns what is constant in them too.
func (c *Circuit) sorted(terms []Term) (joined []Term, constant int) {
	joined = make([]Term, 0, len(terms))
	for _, t := range terms {
		if t.Lit < 0 {
			constant, t = constant+t.Weight, Term{-t.Lit, -t.Weight}
		}
		if t.Lit == True {
			constant += t.Weight
		} else {
			joined = append(joined, t)
		}
	}
	slices.SortFunc(joined, func(a, b Term) int { return c.compare(a.Lit, b.Lit) })
	kept := joined[:0]
	for _, t := range joined {
		if last := len(kept) - 1; last >= 0 && kept[last].Lit == t.Lit {
			kept[last].Weight += t.Weight
		} else {
			kept = append(kept, t)
		}
	}
	return slices.DeleteFunc(kept, func(t Term) bool { return t.Weight == 0 }), constant
}

func (c *Circuit) compare(a, b Lit) int {
	x, y := c.At(a), c.At(b)
	return cmp.Or(cmp.Compare(x.Var, y.Var), cmp.Compare(x.Threshold, y.Threshold), cmp.Compare(a.Node(), b.Node()))
}

// sum interns sorted terms. They add up to the sum times the scale, plus the offset. The scale's sign is that of
// the first weight, so that a sum is one with its opposite.
func (c *Circuit) sum(terms []Term) (s *Sum, scale, offset int) {
	for _, t := range terms {
		for rest := max(t.Weight, -t.Weight); rest != 0; {
			scale, rest = rest, scale%rest
		}
	}
	if terms[0].Weight < 0 {
		scale = -scale
	}
	s, c.key = &Sum{Terms: make([]Term, len(terms)), gates: map[int]Lit{}}, c.key[:0]
	for i, t := range terms {
		if t.Weight/scale < 0 {
			offset, t = offset+t.Weight, Term{-t.Lit, -t.Weight}
		}
		t.Weight /= scale
		s.Terms[i], s.Total, s.lightest = t, s.Total+t.Weight, min(cmp.Or(s.lightest, t.Weight), t.Weight)
		c.key = binary.AppendVarint(binary.AppendVarint(c.key, int64(t.Lit)), int64(t.Weight))
	}
	if known := c.sums[string(c.key)]; known != nil {
		return known, scale, offset
	}
	c.sums[string(c.key)] = s
	return s, scale, offset
}

func (c *Circuit) gate(s *Sum, threshold int) Lit {
	switch {
	case threshold <= 0:
		return True
	case threshold > s.Total:
		return -True
	case len(s.Terms) == 1:
		return s.Terms[0].Lit
	case s.gates[threshold] == 0:
		s.gates[threshold] = c.add(&Node{Var: c.At(s.Terms[0].Lit).Var, Sum: s, Threshold: threshold})
	}
	return s.gates[threshold]
}

// All returns the conjunction of the literals.
func (c *Circuit) All(lits ...Lit) Lit {
	if slices.Contains(lits, -True) {
		return -True
	}
	if len(lits) == 2 && min(lits[0], lits[1]) > True {
		if a, b := c.At(lits[0]), c.At(lits[1]); a.Sum != nil && a.Sum == b.Sum {
			return c.gate(a.Sum, max(a.Threshold, b.Threshold))
		}
	}
	joined := make([]Term, 0, len(lits))
	for _, l := range lits {
		if last := len(joined) - 1; last >= 0 && c.onOneVariable(joined[last].Lit, l) {
			joined[last].Lit = c.both(joined[last].Lit, l)
		} else if l != True {
			joined = append(joined, Term{l, 1})
		}
	}
	if len(joined) == 1 {
		return joined[0].Lit
	}
	return c.atLeast(c.literally(joined, 0), len(joined))
}

func (c *Circuit) onOneVariable(a, b Lit) bool {
	x, y := c.At(a), c.At(b)
	return x != nil && y != nil && x.Sum == nil && y.Sum == nil && x.Var == y.Var
}

func (c *Circuit) both(a, b Lit) Lit {
	x, y := c.At(a), c.At(b)
	candidates := slices.Concat(x.Cuts, y.Cuts)
	slices.Sort(candidates)
	return c.where(x.Var, candidates, func(i int) bool { return x.HoldsAt(i) == (a > 0) && y.HoldsAt(i) == (b > 0) })
}

// Any returns the disjunction of the literals.
func (c *Circuit) Any(lits ...Lit) Lit {
	negated := make([]Lit, len(lits))
	for i, l := range lits {
		negated[i] = -l
	}
	return -c.All(negated...)
}
