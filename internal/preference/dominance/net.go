// Package dominance reasons with an acyclic CP-net: which of two outcomes is better, and which are best.
//
// One outcome dominates another if improving flips lead from the other to it. A flip changes one
// attribute to a value that its rule ranks higher. Where the net has no rule, it allows no flip.
package dominance

import (
	"slices"
	"sync"

	"elicit/model"
)

// A Net is a CP-net prepared for queries. It is safe for concurrent use.
type Net struct {
	*model.CPNet
	order    []int // Parents first.
	children [][]int
	// An outcome's rank falls by weight for each place that a value stands below the best.
	// An improving flip raises it by at least gain, whatever the flip does to the children.
	weight, gain []float64
	// reversed has every rule the other way round, so that its improving flips worsen this net's outcomes.
	reversed func() *Net
}

// New prepares a net, and refuses one with a cycle.
func New(net *model.CPNet) (*Net, error) {
	order, err := net.Acyclic()
	if err != nil {
		return nil, err
	}
	n := &Net{CPNet: net, order: order, children: make([][]int, len(order))}
	for attribute, table := range net.Tables {
		for _, parent := range table.Parents {
			n.children[parent] = append(n.children[parent], attribute)
		}
	}
	n.weigh()
	n.reversed = sync.OnceValue(n.reverse)
	return n, nil
}

func (n *Net) reverse() *Net {
	reversed := *n
	reversed.CPNet, reversed.reversed = model.NewCPNet(n.Attributes), func() *Net { return n }
	for attribute, table := range n.Tables {
		reversed.Tables[attribute].Parents = table.Parents
		for context := range table.Rules {
			reversed.Tables[attribute].Set(context, table.Preference(context).Reversed())
		}
	}
	return &reversed
}

// weigh follows Laing, Thwaites and Gosling's outcome ranks: an attribute weighs one more than the
// number of paths down from it, divided by the sizes of its own domain and of its ancestors' domains.
func (n *Net) weigh() {
	n.weight, n.gain = make([]float64, len(n.order)), make([]float64, len(n.order))
	paths := make([]float64, len(n.order))
	for _, attribute := range slices.Backward(n.order) {
		loss := 0.0
		for _, child := range n.children[attribute] {
			paths[attribute] += 1 + paths[child]
			loss += n.weight[child] * float64(n.size(child)-1)
		}
		weight := 1 + paths[attribute]
		for _, ancestor := range n.ancestry(attribute) {
			weight /= float64(n.size(ancestor))
		}
		n.weight[attribute] = max(weight, loss) // Rounding must not make a gain negative.
		n.gain[attribute] = n.weight[attribute] - loss
	}
}

// ancestry lists an attribute and its ancestors, parents first.
func (n *Net) ancestry(attribute int) []int {
	within := make([]bool, len(n.order))
	within[attribute] = true
	var found []int
	for _, a := range slices.Backward(n.order) {
		if within[a] {
			found = append(found, a)
			for _, parent := range n.Tables[a].Parents {
				within[parent] = true
			}
		}
	}
	slices.Reverse(found)
	return found
}

func (n *Net) size(attribute int) int { return len(n.Attributes[attribute].Values) }

// completed ranks all of an attribute's values: those that its rule leaves out come last, as listed.
// Completing a net only adds flips, so an order that suits the completed net suits the net itself.
func (n *Net) completed(attribute int, o model.Outcome) model.Order {
	order := n.Order(attribute, o)
	if len(order) == n.size(attribute) {
		return order
	}
	ranked := make([]bool, n.size(attribute))
	for _, value := range order {
		ranked[value] = true
	}
	order = slices.Clone(order)
	for value, done := range ranked {
		if !done {
			order = append(order, value)
		}
	}
	return order
}

// place is where a value stands in the completion of an order, counting from 0.
func place(order model.Order, value int) int {
	before := len(order) + value
	for i, ranked := range order {
		if ranked == value {
			return i
		}
		if ranked < value {
			before--
		}
	}
	return before
}

// A Gap is a context in which the net does not rank all of an attribute's values against each other.
type Gap struct {
	Attribute int
	Context   model.Context
}

// gap returns the rule that an outcome lacks for an attribute, if it lacks one.
func (n *Net) gap(attribute int, o model.Outcome) (Gap, bool) {
	table := &n.Tables[attribute]
	context := n.Attributes.Context(table.Parents, o)
	return Gap{attribute, context}, n.size(attribute) > max(1, len(table.Rules[context])) || table.Partial[context] != nil
}
