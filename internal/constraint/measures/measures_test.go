package measures_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"elicit/internal/constraint/measures"
	"elicit/model"
)

const fortnight = "[Sat0, Sun0, Mon1, Tue1, Wed1, Thu1, Fri1, Sat1, Sun1, Mon2]"

var shapes = map[string]string{
	"ward":   "[{name: r, axes: [{name: nurse, labels: [A, B]}, {name: day, labels: " + fortnight + "}], domain: [off, E, N], weights: {minutes: {E: 480, N: 600}}}]",
	"crews":  "[{name: r, axes: [{name: shift, labels: [early, night]}, {name: day, labels: " + fortnight + "}], domain: [ann, bo, cy]}]",
	"plan":   "[{name: q, shape: [2, 6], axes: [{name: product}, {name: week}], domain: 0..9}]",
	"budget": "[{name: a, domain: [x, y], weights: {price: {x: 30, y: -20}}}, {name: b, domain: [x, z], weights: {price: {z: 50}}}]",
}

func catalogue(t *testing.T, variables string) (*model.Problem, *measures.Catalogue) {
	t.Helper()
	p, err := model.ParseProblem("p.yaml", []byte("variables: "+variables))
	if err != nil {
		t.Fatal(err)
	}
	c, err := measures.Of(p, false)
	if err != nil {
		t.Fatal(err)
	}
	return p, c
}

// The shown level is passed just when a flat constraint rejects, and no completion falls below the lost level.
func TestLevelsAgreeWithFlatConstraints(t *testing.T) {
	for name, variables := range shapes {
		p, c := catalogue(t, variables)
		if len(c.Measures) == 0 {
			t.Errorf("%s has no measures", name)
		}
		rng := rand.New(rand.NewPCG(1, 1))
		for _, m := range c.Measures {
			for try := range 12 {
				b := measures.Bound{Measure: m, Level: m.Floor + rng.IntN(m.Top-m.Floor)}
				var whole model.Assignment
				for v, variable := range p.Variables {
					whole = append(whole, model.Binding{Var: model.Var(v), Value: variable.Domain.At(rng.IntN(variable.Domain.Len()))})
				}
				part := slices.DeleteFunc(slices.Clone(whole), func(model.Binding) bool { return rng.IntN(12) < try%3 })
				checkLevels(t, c, b, part, whole)
			}
		}
	}
}

func checkLevels(t *testing.T, c *measures.Catalogue, b measures.Bound, part, whole model.Assignment) {
	t.Helper()
	lost, shown := b.Measure.Level(c.Cells(part))
	final, _ := b.Measure.Level(c.Cells(whole))
	rejected := slices.ContainsFunc(b.Constraints(), func(flat model.Constraint) bool { return flat.Rejects(part) })
	if rejected != (shown > b.Level) || shown > lost || lost > final || b.Constraint().Rejects(whole) != (final > b.Level) {
		t.Fatalf("%s on %v: shown %d, lost %d, finally %d, rejected %t", b, part, shown, lost, final, rejected)
	}
	if parsed, ok := c.Parse(b.String()); !ok || parsed != b {
		t.Fatalf("%s reads back as %v", b, parsed)
	}
}

func TestShapeChoosesTheKinds(t *testing.T) {
	for variables, want := range map[string][2]bool{ // Measures, and relations.
		shapes["ward"]:   {true, false},
		shapes["crews"]:  {true, true},
		shapes["plan"]:   {true, false},
		shapes["budget"]: {true, false},
		"[{name: x, shape: [4, 4], domain: 1..4}]": {false, true},
		"[{name: f, shape: [20], domain: 0..1}]":   {false, false},
	} {
		p, c := catalogue(t, variables)
		if got := [2]bool{len(c.Measures) > 0, measures.Relations(p, false) != nil}; got != want {
			t.Errorf("%s: got %v, want %v", variables, got, want)
		}
	}
}

func TestTheProverAgreesWithBruteForce(t *testing.T) {
	const days = "{name: day, labels: [Sat0, Sun0, Mon1, Tue1, Wed1, Thu1, Fri1]}"
	for _, variables := range []string{
		"[{name: r, axes: [" + days + "], domain: [off, E, N], weights: {minutes: {E: 2, N: 3}}}]",
		"[{name: r, axes: [{name: day, labels: [Sun, Mon, Tue, Wed]}, {name: shift, labels: [early, late]}], domain: [ann, bo]}]",
		"[{name: r, axes: [{name: shift, labels: [early, late]}, {name: day, labels: [Sun, Mon, Tue]}], domain: [ann, bo]}]",
		"[{name: r, axes: [{name: nurse, labels: [A, B]}, {name: day, labels: [Sun, Mon, Tue]}], domain: [off, E, N]}]",
		"[{name: q, axes: [{name: week, labels: ['1', '2', '3', '4', '5']}], domain: -1..2, blank: 0}]",
	} {
		_, c := catalogue(t, variables)
		slice := slices.MaxFunc(c.Slices, func(a, b *measures.Slice) int { return len(a.Vars) - len(b.Vars) })
		rng, prover, decided := rand.New(rand.NewPCG(1, 1)), measures.Prover{}, map[bool]int{}
		draw := func(count int, among []*measures.Measure) (bounds []measures.Bound) {
			for range count {
				m := among[rng.IntN(len(among))]
				bounds = append(bounds, measures.Bound{Measure: m, Level: m.Floor + rng.IntN(m.Top-m.Floor)})
			}
			return bounds
		}
		for range 150 {
			goal, kept, choice := draw(1, slice.Measures)[0], draw(rng.IntN(6), c.Measures), draw(2, c.Measures)
			f := prover.Break(goal, kept, [][]measures.Bound{choice})
			if f.Proved || f.Breach != nil {
				decided[f.Proved]++
			}
			if f.Proved {
				if kept = f.Bounds; len(f.Choices) == 0 {
					choice = nil
				}
			}
			breaks := func(cells measures.Cells) bool {
				lost := func(b measures.Bound) bool { return b.Lost(cells) }
				return lost(goal) && !slices.ContainsFunc(kept, lost) && (choice == nil || !lost(choice[0]) || !lost(choice[1]))
			}
			if f.Proved && anyCells(c.Cells(nil), slice.Domain.Len(), breaks) || f.Breach != nil && !breaks(f.Breach) {
				t.Fatalf("%s, given %s and one of %s: %+v", goal, kept, choice, f)
			}
		}
		if decided[true] < 10 || decided[false] < 30 {
			t.Errorf("proofs and breaches: %v", decided)
		}
	}
}

// anyCells reports whether some way to fill in the cells passes a test.
func anyCells(cells measures.Cells, values int, test func(measures.Cells) bool) bool {
	at := slices.Index(cells, measures.Unset)
	if at < 0 {
		return test(cells)
	}
	defer func() { cells[at] = measures.Unset }()
	for value := range int32(values) {
		if cells[at] = value; anyCells(cells, values, test) {
			return true
		}
	}
	return false
}
