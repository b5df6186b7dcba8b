package words_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"elicit/internal/lists"
	"elicit/internal/ui/words"
	"elicit/model"
	"elicit/model/modeltest"
)

// Two networks that read alike must allow the same, or a sentence has lost a part of its meaning.
func TestNetworksThatReadAlikeAllowTheSame(t *testing.T) {
	const days = "{name: day, labels: [Fri, Sat, Sun]}"
	for _, problem := range []string{
		"[{name: r, axes: [{name: nurse, labels: [A, B]}, " + days + "], domain: [off, E, N], blank: off}]",
		"[{name: r, axes: [{name: shift, labels: [early, night]}, " + days + "], domain: [Ann, Bo, Cy]}]",
		"[{name: r, axes: [{name: nurse, labels: [A]}, {name: shift, labels: [early, night]}, " + days + "], domain: 0..1}]",
		"[{name: r, shape: [2, 3], domain: 1..3}]",
		"[{name: a, domain: 0..1}, {name: b, domain: 0..1}, {name: c, domain: [without, with]}, {name: d, domain: [x, y]}, {name: e, domain: [p, q, s]}, {name: f, domain: [2, 4, 8]}]",
	} {
		p, _ := modeltest.Parse(t, "variables: "+problem)
		rng, seen := rand.New(rand.NewPCG(3, 3)), map[string][]model.Constraint{}
		for range 1000 {
			network := randomNetwork(rng, p)
			text := strings.Join(words.Sentences(p, network), ". ")
			if other, again := seen[text]; again && !allowTheSame(p, network, other) {
				t.Errorf("%q is both %q and %q", text, words.Formulas(p, network), words.Formulas(p, other))
			}
			seen[text] = network
		}
	}
}

// randomNetwork has a clause, a count or a difference on a few variables, and copies of it that are shifted or changed a little.
func randomNetwork(rng *rand.Rand, p *model.Problem) (network []model.Constraint) {
	n := len(p.Variables)
	scope, values, negated := rng.Perm(n)[:1+rng.IntN(3)], rng.Uint64(), rng.Uint64()
	if rng.IntN(2) == 0 {
		values, negated = -(values & 1), -(negated & 1)
	}
	kind, shift := rng.IntN(5), 0
	for range 1 + rng.IntN(3) {
		var cells, tests []*model.Expr
		for i, v := range scope {
			v := model.Var((v + shift) % n)
			d, test := p.Variables[v].Domain, p.Is
			if negated>>i&1 == 1 {
				test = p.IsNot
			}
			cells, tests = append(cells, model.Cell(v)), append(tests, test(v, d.At(int(values>>(4*i)&15)%d.Len())))
		}
		e := tests[0]
		switch {
		case kind < 2:
			e = model.Apply([]model.Op{model.OpLe, model.OpGe}[kind], model.Apply(model.OpCount, tests...), model.Number(1+rng.IntN(2)))
		case kind == 2 && len(cells) > 1 && p.Arrays != nil:
			e = model.Apply(model.OpNe, cells[:2]...)
		default:
			for _, test := range tests[1:] {
				e = model.Apply(model.OpOr, e, test)
			}
		}
		network = append(network, p.MustConstrain(e))
		if shift += rng.IntN(4); rng.IntN(3) == 0 {
			values = rng.Uint64()
		}
	}
	return network
}

func allowTheSame(p *model.Problem, one, other []model.Constraint) bool {
	all := make(model.Assignment, len(p.Variables))
	rejects := func(c model.Constraint) bool { return c.Rejects(all) }
	var from func(v int) bool
	from = func(v int) bool {
		if v == len(all) {
			return slices.ContainsFunc(one, rejects) == slices.ContainsFunc(other, rejects)
		}
		return lists.All(p.Variables[v].Domain.Values(), func(value model.Value) bool {
			all[v] = model.Binding{Var: model.Var(v), Value: value}
			return from(v + 1)
		})
	}
	return from(0)
}
