package families

import (
	"fmt"

	"elicit/model"
)

// Random has comparisons between random pairs of variables; about half of them are !=.
func Random(variables, values, constraints int, seed uint64) Instance {
	in := Instance{Name: fmt.Sprintf("random-%d", variables), Language: Comparisons()}
	rng := source(seed)
	x := in.declare("x", model.Range(1, values), variables)
	solution := permutations(variables/values+1, values, rng)
	for _, pair := range pairs(variables, rng) {
		i, j := pair[0], pair[1]
		if solution[i] > solution[j] {
			i, j = j, i
		}
		if len(in.Target) < constraints && solution[i] != solution[j] {
			in.require("%s %s %s", x[i], []string{"!=", "!=", "<", "<="}[rng.IntN(4)], x[j])
		}
	}
	return in
}

// Colouring colours a random graph.
func Colouring(vertices, colours, edges int, seed uint64) Instance {
	in := Instance{Name: fmt.Sprintf("colouring-%d", vertices), Language: Comparisons()}
	rng := source(seed)
	x := in.declare("x", model.Range(1, colours), vertices)
	solution := permutations(vertices/colours+1, colours, rng)
	for _, pair := range pairs(vertices, rng) {
		if i, j := pair[0], pair[1]; len(in.Target) < edges && solution[i] != solution[j] {
			in.require("%s != %s", x[i], x[j])
		}
	}
	return in
}

// Meetings colours a union of random cliques, as timetables and social networks are: each meeting
// has from three people up to the number of colours, and some people attend many.
func Meetings(people, colours, meetings int, seed uint64) Instance {
	in := Instance{Name: fmt.Sprintf("meetings-%d", people), Language: Comparisons()}
	rng := source(seed)
	person := rng.Perm(people) // The k-th has colour k % colours.
	met := map[[2]int]bool{}
	for range meetings {
		var present []int
		for _, colour := range rng.Perm(colours)[:3+rng.IntN(colours-2)] {
			rank := int(rng.Float64() * rng.Float64() * float64(people/colours))
			present = append(present, person[rank*colours+colour])
		}
		for _, i := range present {
			for _, j := range present {
				met[[2]int{i, j}] = true
			}
		}
	}
	in.differ(in.declare("x", model.Range(1, colours), people), func(i, j int) bool { return met[[2]int{i, j}] })
	return in
}

// Features is a feature model, listed depth first: the root is selected, each feature needs its
// parent, and some are mandatory.
func Features(features int, seed uint64) Instance {
	in := Instance{Name: fmt.Sprintf("features-%d", features), Language: []string{"a == 0 || b == 1", "a == 1"}}
	rng := source(seed)
	feature := in.declare("feature", model.Range(0, 1), features)
	in.require("%s == 1", feature[0])
	path := []string{feature[0]}
	for _, child := range feature[1:] {
		for len(path) > 1 && rng.IntN(2) == 0 {
			path = path[:len(path)-1]
		}
		parent := path[len(path)-1]
		in.require("%s == 0 || %s == 1", child, parent)
		if rng.IntN(3) == 0 {
			in.require("%s == 0 || %s == 1", parent, child)
		}
		path = append(path, child)
	}
	return in
}

// Graceful labels the vertices of a random caterpillar, a tree that always allows it, so that no two
// edges span the same difference.
func Graceful(vertices int, seed uint64) Instance {
	in := Instance{Name: fmt.Sprintf("graceful-%d", vertices), Language: append([]string{"a == b", "a != b"}, distances()...)}
	rng := source(seed)
	label := in.declare("label", model.Range(0, vertices-1), vertices)
	in.differ(label, func(_, _ int) bool { return true })
	var edges [][2]string
	for v, spine := 1, 0; v < vertices; v++ {
		edges = append(edges, [2]string{label[spine], label[v]})
		if rng.IntN(2) == 0 {
			spine = v
		}
	}
	in.differInLength(edges)
	return in
}

// distances are the relations that compare the lengths of two segments.
func distances() []string {
	return []string{"abs(a - b) != abs(b - c)", "abs(a - b) == abs(b - c)", "abs(a - b) != abs(c - d)", "abs(a - b) == abs(c - d)"}
}

func (in *Instance) differInLength(segments [][2]string) {
	for i, s := range segments {
		for _, t := range segments[:i] {
			in.require("abs(%s - %s) != abs(%s - %s)", t[0], t[1], s[0], s[1])
		}
	}
}
