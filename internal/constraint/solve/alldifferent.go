package solve

import (
	"math/bits"

	"elicit/model"
)

// A group is variables of one domain that must all differ. Their rules already say so pair by pair;
// the group adds what only counting shows.
type group struct {
	members []model.Var
	// once and twice are scratch: the values open to at least one free member, and to at least two.
	once, twice []uint64
}

// regroup finds the groups afresh, and reports false if one has too few values to go round.
func (n *network) regroup(variables []model.Variable) bool {
	var edges [][2]model.Var
	for _, r := range n.rules {
		if r.differs {
			edges = append(edges, [2]model.Var(r.scope))
		}
	}
	n.groups = n.groups[:0]
	n.dueGroups.clear()
	for x := range n.nodes {
		n.nodes[x].groups = n.nodes[x].groups[:0]
	}
	for _, members := range model.CliqueCover(edges) {
		if !n.matchable(members, variables) {
			return false
		}
		if sharesDomain(members, variables) {
			n.addGroup(members)
		}
	}
	return true
}

func sharesDomain(members []model.Var, variables []model.Variable) bool {
	for _, x := range members {
		if variables[x].Domain != variables[members[0]].Domain {
			return false
		}
	}
	return true
}

func (n *network) addGroup(members []model.Var) {
	id, words := int32(len(n.groups)), len(n.sets[members[0]].words)
	n.groups = append(n.groups, group{members, make([]uint64, words), make([]uint64, words)})
	n.dueGroups.add(id)
	for _, x := range members {
		n.nodes[x].groups = append(n.nodes[x].groups, id)
	}
}

// matchable reports whether each member can have a value of its own, by augmenting paths.
func (n *network) matchable(members []model.Var, variables []model.Variable) bool {
	holder := map[model.Value]model.Var{}
	visited := map[model.Value]bool{}
	var seat func(x model.Var, evict bool) bool
	seat = func(x model.Var, evict bool) bool {
		for i := range n.sets[x].members() {
			v := variables[x].Domain.At(i)
			other, taken := holder[v]
			if taken && (!evict || visited[v]) {
				continue
			}
			visited[v] = true
			if !taken || seat(other, false) || seat(other, true) {
				holder[v] = x
				return true
			}
		}
		return false
	}
	for _, x := range members {
		clear(visited)
		// A member with a value for everybody can choose last.
		if n.sets[x].size < len(members) && !seat(x, false) && !seat(x, true) {
			return false
		}
	}
	return true
}

// count fails if the free members outnumber their values. If the two are equal every value is needed,
// so one that suits a single member goes to it.
func (n *network) count(g *group) bool {
	free, values := n.tally(g)
	if values == free {
		n.placeSingles(g)
	}
	return values >= free
}

// tally counts the free members and their values. It stops early once there are plenty of values.
func (n *network) tally(g *group) (free, values int) {
	clear(g.once)
	clear(g.twice)
	for _, x := range g.members {
		set := &n.sets[x]
		if set.size > len(g.members) {
			return len(g.members), set.size
		}
		if set.size > 1 {
			free++
			for w, word := range set.words {
				g.twice[w] |= g.once[w] & word
				g.once[w] |= word
			}
		}
	}
	n.spend(1 + len(g.members)*len(g.once)/3)
	for _, word := range g.once {
		values += bits.OnesCount64(word)
	}
	return free, values
}

func (n *network) placeSingles(g *group) {
	for w := range g.once {
		singles := g.once[w] &^ g.twice[w]
		if singles == 0 {
			continue
		}
		for _, x := range g.members {
			if own := n.sets[x].words[w] & singles; own != 0 {
				n.fix(x, w*wordBits+bits.TrailingZeros64(own))
			}
		}
	}
}
