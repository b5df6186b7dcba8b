package model

import (
	"cmp"
	"slices"
)

// Cliques gathers constraints a != b into all-different groups of three variables or more, which may overlap.
// An alldifferent on variables is such a group as it stands.
// A stronger constraint, such as a < b, may complete a group, and stays among the rest.
// The groups and the rest together say what the constraints say. Each group is sorted, as is their list.
func (p *Problem) Cliques(constraints []Constraint) (groups [][]Var, rest []Constraint) {
	var edges [][2]Var
	for _, c := range constraints {
		if c.forcesDifference() {
			edges = append(edges, [2]Var(c.Scope))
		}
	}
	g := newDifferenceGraph(edges)
	// An edge that has no != counts as held already, so that no group is made or kept for its sake.
	for _, e := range edges {
		*g.cover(e[0], e[1]) = 1
	}
	for _, c := range constraints {
		if len(c.Scope) == 2 && c.AllDiffer() {
			*g.cover(c.Scope[0], c.Scope[1]) = 0
		}
	}
	groups = g.cliques()
	for _, c := range constraints {
		if c.AllDiffer() && len(c.Scope) > 2 {
			groups = append(groups, slices.Sorted(slices.Values(c.Scope)))
		} else if !c.AllDiffer() || *g.cover(c.Scope[0], c.Scope[1]) == 0 {
			rest = append(rest, c)
		}
	}
	slices.SortFunc(groups, slices.Compare)
	return slices.CompactFunc(groups, slices.Equal), rest
}

// Sources lists, for each of the groups that Cliques gives, the places of the constraints that it stands for.
func Sources(groups [][]Var, constraints []Constraint) [][]int {
	holding := map[Var][]int{}
	for n, group := range groups {
		for _, v := range group {
			holding[v] = append(holding[v], n)
		}
	}
	sources := make([][]int, len(groups))
	for i, c := range constraints {
		for _, n := range holding[c.Scope[0]] {
			if c.AllDiffer() && !slices.ContainsFunc(c.Scope, func(v Var) bool { return !slices.Contains(holding[v], n) }) {
				sources[n] = append(sources[n], i)
			}
		}
	}
	return sources
}

// Pairwise returns the constraints with each alldifferent replaced by its pairs, unless they are very many.
func (p *Problem) Pairwise(constraints []Constraint) (pairwise []Constraint) {
	for _, c := range constraints {
		pairwise = append(pairwise, p.pairs(c)...)
	}
	return pairwise
}

func (p *Problem) pairs(c Constraint) (pairs []Constraint) {
	const widest = 500
	if e := c.Relation.expr; e.Op != OpAllDifferent || len(e.Args) < 2 || len(e.Args) > widest {
		return []Constraint{c}
	}
	args, bare := c.Expr().Args, c.AllDiffer()
	for j, y := range args {
		for _, x := range args[:j] {
			if bare && pairs != nil { // They share one relation.
				pairs = append(pairs, Constraint{pairs[0].Relation, []Var{Var(x.Slot), Var(y.Slot)}})
				continue
			}
			pair, err := p.Constrain(Apply(OpNe, x, y))
			if err != nil { // Two constants make no constraint of their own.
				return []Constraint{c}
			}
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

// CliqueCover returns maximal cliques of three variables or more that hold every edge that is in a triangle.
func CliqueCover(edges [][2]Var) [][]Var { return newDifferenceGraph(edges).cliques() }

// AllDiffer reports whether the constraint says only that its variables, two or more, all differ.
func (c Constraint) AllDiffer() bool {
	e := c.Relation.expr
	return (e.Op == OpNe || e.Op == OpAllDifferent) && len(e.Args) == len(c.Scope) && len(e.Args) > 1 &&
		!slices.ContainsFunc(e.Args, func(arg *Expr) bool { return arg.Op != OpSlot })
}

// forcesDifference knows the forms that treat all pairs of equal values alike, so that one pair tells.
func (c Constraint) forcesDifference() bool {
	r := c.Relation
	return (r.form == slotToSlot || r.form == distanceToNumber || len(c.Scope) == 2 && c.AllDiffer()) && !r.Holds([]Value{0, 0})
}

// A differenceGraph joins the variables that must differ.
type differenceGraph struct {
	neighbours [][]Var   // Sorted.
	covers     [][]int32 // How many groups hold each edge, kept at its lower end.
	marked     []bool
}

func newDifferenceGraph(edges [][2]Var) *differenceGraph {
	var size Var
	for _, e := range edges {
		size = max(size, e[0]+1, e[1]+1)
	}
	g := &differenceGraph{make([][]Var, size), make([][]int32, size), make([]bool, size)}
	for _, e := range edges {
		u, v := e[0], e[1]
		g.neighbours[u], g.neighbours[v] = append(g.neighbours[u], v), append(g.neighbours[v], u)
	}
	for u, neighbours := range g.neighbours {
		slices.Sort(neighbours)
		g.neighbours[u] = slices.Compact(neighbours)
		g.covers[u] = make([]int32, len(g.neighbours[u]))
	}
	return g
}

func (g *differenceGraph) cliques() (groups [][]Var) {
	for u, neighbours := range g.neighbours {
		for i, v := range neighbours {
			if Var(u) > v || g.covers[u][i] > 0 {
				continue
			}
			if group := g.grow(Var(u), v); len(group) >= 3 {
				groups = append(groups, group)
				g.eachCover(group, func(covers *int32) { *covers++ })
			}
		}
	}
	groups = g.withoutRedundant(groups)
	slices.SortFunc(groups, slices.Compare)
	return groups
}

func (g *differenceGraph) cover(u, v Var) *int32 {
	lower, upper := min(u, v), max(u, v)
	i, _ := slices.BinarySearch(g.neighbours[lower], upper)
	return &g.covers[lower][i]
}

func (g *differenceGraph) eachCover(group []Var, visit func(covers *int32)) {
	for i, u := range group {
		for _, v := range group[i+1:] {
			visit(g.cover(u, v))
		}
	}
}

// grow extends an edge to a maximal clique, each time by the variable that leaves the most others eligible.
func (g *differenceGraph) grow(u, v Var) []Var {
	group := []Var{u, v}
	eligible := g.adjacent(g.neighbours[u], v)
	for len(eligible) > 0 {
		var contested []Var
		best, most := Var(0), -1
		for i, degree := range g.degreesWithin(eligible) {
			if degree == len(eligible)-1 {
				group = append(group, eligible[i])
				continue
			}
			contested = append(contested, eligible[i])
			if degree > most {
				best, most = eligible[i], degree
			}
		}
		if contested == nil {
			break
		}
		group, eligible = append(group, best), g.adjacent(contested, best)
	}
	slices.Sort(group)
	return group
}

// adjacent returns those of the sorted vars that are joined to v.
func (g *differenceGraph) adjacent(vars []Var, v Var) (joined []Var) {
	few, many := vars, g.neighbours[v]
	if len(few) > len(many) {
		few, many = many, few
	}
	for _, w := range few {
		if _, ok := slices.BinarySearch(many, w); ok {
			joined = append(joined, w)
		}
	}
	return joined
}

func (g *differenceGraph) degreesWithin(vars []Var) []int {
	for _, v := range vars {
		g.marked[v] = true
	}
	degrees := make([]int, len(vars))
	for i, v := range vars {
		for _, w := range g.neighbours[v] {
			degrees[i] += bit(g.marked[w])
		}
	}
	for _, v := range vars {
		g.marked[v] = false
	}
	return degrees
}

// withoutRedundant drops, smallest first, the groups whose every edge another group holds.
func (g *differenceGraph) withoutRedundant(groups [][]Var) [][]Var {
	slices.SortStableFunc(groups, func(x, y []Var) int { return cmp.Compare(len(x), len(y)) })
	var kept [][]Var
	for _, group := range groups {
		needed := false
		g.eachCover(group, func(covers *int32) { needed = needed || *covers == 1 })
		if needed {
			kept = append(kept, group)
		} else {
			g.eachCover(group, func(covers *int32) { *covers-- })
		}
	}
	return kept
}
