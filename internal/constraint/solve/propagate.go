package solve

import (
	"math/bits"

	"elicit/model"
)

// An arc is one direction of a rule that has tables.
type arc struct {
	*table
	to model.Var
}

// A node is what constrains one variable.
type node struct {
	arcs   []arc
	slack  int     // The largest among its arcs.
	rules  []int32 // Those without tables.
	groups []int32
}

// A network removes the values that its rules exclude.
type network struct {
	store
	meter
	rules  []rule
	nodes  []node
	groups []group

	dueRules, dueGroups worklist
	// culprits are the variables of the constraint that last failed.
	culprits []model.Var
	pair     [2]model.Var // Scratch.
}

// push adds a rule, which the next propagation enforces.
func (n *network) push(r rule) {
	id := int32(len(n.rules))
	n.rules = append(n.rules, r)
	for slot, x := range r.scope {
		at := &n.nodes[x]
		if r.tables == nil {
			at.rules = append(at.rules, id)
			continue
		}
		at.arcs = append(at.arcs, arc{&r.tables[slot], r.scope[1-slot]})
		at.slack = max(at.slack, r.tables[slot].slack)
		n.enqueue(x)
	}
	if r.tables == nil {
		n.dueRules.add(id)
	}
}

// pop takes back the last push. The caller undoes its removals.
func (n *network) pop() {
	r := n.rules[len(n.rules)-1]
	n.rules = n.rules[:len(n.rules)-1]
	for _, x := range r.scope {
		at := &n.nodes[x]
		if r.tables == nil {
			at.rules = at.rules[:len(at.rules)-1]
			continue
		}
		at.arcs, at.slack = at.arcs[:len(at.arcs)-1], 0
		for _, a := range at.arcs {
			at.slack = max(at.slack, a.slack)
		}
	}
}

// backtrack returns to a mark, forgetting whatever was still to be propagated.
func (n *network) backtrack(mark int) {
	n.undo(mark)
	n.dueRules.clear()
	n.dueGroups.clear()
}

// propagate removes values until no more can go, the cheapest reasons first.
// It reports false if a variable has none left, or if the meter halts.
func (n *network) propagate() bool {
	for ok := true; ok && n.spend(1); {
		switch last := len(n.changed) - 1; {
		case last >= 0:
			x := n.changed[last]
			n.changed = n.changed[:last]
			ok = n.notify(x)
		case n.dueRules.len() > 0:
			r := n.rules[n.dueRules.take()]
			n.culprits, ok = r.scope, n.narrow(r)
		case n.dueGroups.len() > 0:
			g := &n.groups[n.dueGroups.take()]
			n.culprits, ok = g.members, n.count(g)
		default:
			return true
		}
	}
	return false
}

// notify passes a variable's change on to its constraints.
func (n *network) notify(x model.Var) bool {
	set, at := &n.sets[x], &n.nodes[x]
	if set.moved {
		n.spend(len(at.rules) / 2)
		for _, id := range at.rules {
			if set.size == 1 || !n.rules[id].lax {
				n.dueRules.add(id)
			}
		}
	}
	set.queued, set.moved = false, false
	for _, id := range at.groups {
		n.dueGroups.add(id)
	}
	if set.size > at.slack {
		return true
	}
	n.spend(len(at.arcs))
	for _, a := range at.arcs {
		if set.size <= a.slack && !n.revise(set, a) {
			n.pair = [2]model.Var{x, a.to}
			n.culprits = n.pair[:]
			return false
		}
	}
	return true
}

// revise removes the values at the arc's end that every value of the set rules out.
func (n *network) revise(from *valueSet, a arc) bool {
	for w, doomed := range n.sets[a.to].words {
		for fw, word := range from.words {
			for ; word != 0 && doomed != 0; word &= word - 1 {
				doomed &= a.rows[(fw*wordBits+bits.TrailingZeros64(word))*a.words+w]
			}
		}
		if doomed != 0 && !n.drop(a.to, w, doomed) {
			return false
		}
	}
	return true
}
