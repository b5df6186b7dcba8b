package solve

import (
	"math/bits"
	"slices"

	"elicit/internal/constraint/solve/cdcl"
	"elicit/model"
)

// regroup finds the groups of variables that must all differ. Their constraints already say so pair by pair;
// a group adds what only counting shows.
func (s *Solver) regroup() {
	s.groups = nil
	for _, members := range model.CliqueCover(s.differing) {
		s.refuted = s.refuted || !s.matchable(members)
		if !slices.ContainsFunc(members, func(x model.Var) bool { return s.domain(x) != s.domain(members[0]) }) {
			s.groups = append(s.groups, members)
		}
	}
}

// matchable reports whether each member can have a value of its own, by augmenting paths.
func (c *compiler) matchable(members []model.Var) bool {
	holder, visited := map[model.Value]model.Var{}, map[model.Value]bool{}
	var seat func(x model.Var, evict bool) bool
	seat = func(x model.Var, evict bool) bool {
		for i := range c.domain(x).Len() {
			v := c.domain(x).At(i)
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
	return !slices.ContainsFunc(members, func(x model.Var) bool {
		clear(visited)
		// A member with a value for everybody can choose last.
		return c.domain(x).Len() < len(members) && !seat(x, false) && !seat(x, true)
	})
}

// setGroups replaces the formula's groups by those of the given ones that are on small variables.
func (f *formula) setGroups(groups [][]model.Var) {
	for _, n := range f.used {
		n.groups = nil
	}
	for _, group := range groups {
		if f.domain(group[0]).Len() > cdcl.Small {
			continue
		}
		members := f.nodesOf(group)
		p := &cdcl.Propagator{Run: func() { f.count(members) }}
		for _, n := range members {
			n.groups = append(n.groups, p)
		}
		f.sat.Schedule(p)
	}
}

// count fails if a group's members outnumber their values. If the two are equal every value is needed,
// so one that suits a single member goes to it.
func (f *formula) count(members []*node) {
	var once, twice uint64
	f.sat.Work(1 + len(members)/4)
	for _, n := range members {
		live := f.sat.Live(n.Var)
		once, twice = once|live, twice|once&live
	}
	// unless says that a member takes a value outside these, or that another than the given one takes this value.
	unless := func(owner *node, value uint64) []cdcl.Lit {
		f.reason = f.reason[:0]
		for _, n := range members {
			l := cdcl.Lit{Var: n.Var, Values: ^once}
			if n != owner {
				l.Values |= value
			}
			f.reason = append(f.reason, l)
		}
		return f.reason
	}
	switch spare := bits.OnesCount64(once) - len(members); {
	case spare < 0:
		f.sat.Imply(cdcl.False, unless(nil, 0)...)
	case spare == 0:
		for _, n := range members {
			own := f.sat.Live(n.Var) &^ twice
			if l := (cdcl.Lit{Var: n.Var, Values: own & -own}); own != 0 && !f.sat.Holds(l) {
				f.sat.Imply(l, unless(n, l.Values)...)
			}
		}
	}
}
