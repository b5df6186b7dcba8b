package induce

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"elicit/internal/constraint/solve"
	"elicit/model"
	"elicit/model/modeltest"
)

var sizeMark = regexp.MustCompile(`(\[|, |\.\.)(2?)N([,\]}])`)

func problemOf(t *testing.T, variables string, size int) *model.Problem {
	shaped, named, _ := strings.Cut(variables, "domain: [")
	for sizeMark.MatchString(shaped) {
		shaped = strings.ReplaceAll(shaped, "..2N", ".."+strconv.Itoa(2*size))
		shaped = sizeMark.ReplaceAllString(shaped, "${1}"+strconv.Itoa(size)+"${3}")
	}
	if named != "" {
		shaped += "domain: [" + named
	}
	p, _ := modeltest.Parse(t, "variables: ["+shaped+"]")
	return p
}

func ground(t *testing.T, p *model.Problem, text string) []model.Constraint {
	t.Helper()
	constraints, err := p.ParseConstraints("model", []byte(text))
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return constraints
}

func randomAssignment(p *model.Problem, draw func(n int) int) (a model.Assignment) {
	for v, variable := range p.Variables {
		a = append(a, model.Binding{Var: model.Var(v), Value: variable.Domain.At(draw(variable.Domain.Len()))})
	}
	return a
}

// solved draws solutions evenly where they are common. Otherwise the solver finds them, with what bias it has.
func solved(t *testing.T, p *model.Problem, rules string, count int) Sample {
	s, rng, network := Sample{Problem: p}, rand.New(rand.NewPCG(3, 3)), ground(t, p, rules)
	for tries := 0; tries < 50*count && len(s.Solutions) < count; tries++ {
		if a := randomAssignment(p, rng.IntN); !slices.ContainsFunc(network, func(c model.Constraint) bool { return c.Rejects(a) }) {
			s.Solutions = append(s.Solutions, a)
		}
	}
	solver := solve.New(p, p.Pairwise(network))
	for len(s.Solutions) < count {
		a, outcome, err := solver.Find(t.Context(), solve.Options{Hint: randomAssignment(p, rng.IntN), Seed: rng.Uint64(), Budget: solve.Ample})
		if outcome != solve.Found {
			t.Fatal(outcome, err)
		}
		s.Solutions = append(s.Solutions, a)
	}
	return s
}

func induced(t *testing.T, samples ...Sample) (text string) {
	findings, err := Rules(t.Context(), samples)
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range findings {
		text += f.Rule + "\n"
	}
	return text
}

// implies fails the test unless one model is proved to imply the other.
func implies(t *testing.T, p *model.Problem, premises, goals string) {
	t.Helper()
	network := p.Pairwise(ground(t, p, premises))
	solver := solve.New(p, network)
	for line := range strings.Lines(goals) {
		for _, goal := range p.Pairwise(ground(t, p, line)) {
			if slices.ContainsFunc(network, func(c model.Constraint) bool { return c.Relation == goal.Relation && slices.Equal(c.Scope, goal.Scope) }) {
				continue
			}
			if _, outcome, _ := solver.Find(t.Context(), solve.Options{BreakOneOf: []model.Constraint{goal}, Budget: solve.Ample}); outcome != solve.None {
				t.Errorf("%v: %sfrom\n%s", outcome, line, premises)
				break
			}
		}
	}
}

func TestKindsAreExactOnALargerSize(t *testing.T) { exactOnALargerSize(t, "testdata/kinds.txtar") }

func exactOnALargerSize(t *testing.T, file string) {
	kinds, err := txtar.ParseFile(file)
	if err != nil {
		t.Fatal(err)
	}
	for _, kind := range kinds.Files {
		t.Run(kind.Name, func(t *testing.T) {
			t.Parallel()
			parts := strings.SplitN(string(kind.Data), "\n", 3)
			var samples []Sample
			var p *model.Problem
			for word := range strings.FieldsSeq(parts[0]) {
				if p != nil {
					samples = append(samples, solved(t, p, parts[2], 40))
				}
				size, _ := strconv.Atoi(word)
				p = problemOf(t, parts[1], size)
			}
			found := induced(t, samples...)
			implies(t, p, found, parts[2])
			implies(t, p, parts[2], found)
		})
	}
}

func TestRandomTablesHaveNoRules(t *testing.T) {
	variables := []string{"{name: x, shape: [N], domain: 1..N}", "{name: x, shape: [N, N], domain: 0..1}", "{name: x, shape: [3, N], domain: [a, b, c]}"}
	for seed := range 24 {
		rng := rand.New(rand.NewPCG(uint64(seed), 1))
		draw := rng.IntN
		if seed%2 == 1 { // Some values are much commoner than others.
			draw = func(n int) int { return min(rng.IntN(n), rng.IntN(n), rng.IntN(n)) }
		}
		var samples []Sample
		for size := 6; size >= 6-seed/12*2; size-- {
			s := Sample{Problem: problemOf(t, variables[seed%3], size)}
			for range 6 + seed*3 {
				s.Solutions = append(s.Solutions, randomAssignment(s.Problem, draw))
			}
			samples = append(samples, s)
		}
		if found := induced(t, samples...); found != "" {
			t.Errorf("seed %d gave\n%s", seed, found)
		}
	}
}

func TestOneBreachHidesNoRule(t *testing.T) {
	const rules = "alldifferent(x[i] for i in x.1)\nalldifferent(x[i] + i for i in x.1)\nalldifferent(x[i] - i for i in x.1)\n"
	s := solved(t, problemOf(t, "{name: x, shape: [N], domain: 1..N}", 9), rules, 24)
	s.Solutions[5][0].Value = s.Solutions[5][1].Value
	found := induced(t, s)
	implies(t, s.Problem, found, rules)
	implies(t, s.Problem, rules, found)
}

func TestAConstantWithNoKnownFormIsNotCarriedOver(t *testing.T) {
	var samples []Sample
	for size, total := range []int{4: 19, 5: 11, 6: 37} {
		if total > 0 {
			samples = append(samples, solved(t, problemOf(t, "{name: x, shape: [N], domain: 0..9}", size), fmt.Sprint("sum(x[i] for i in x.1) == ", total), 30))
		}
	}
	for _, given := range [][]Sample{samples, samples[2:]} {
		found := induced(t, given...)
		implies(t, samples[2].Problem, found, "sum(x[i] for i in x.1) == 37")
		if _, err := problemOf(t, "{name: x, shape: [N], domain: 0..9}", 7).ParseConstraints("model", []byte(found)); err == nil {
			t.Errorf("another size was given\n%s", found)
		}
	}
}

// Each rule is outside the grammar, and one of its consequences holds up to the size 7 only.
func TestALimitThatOneSizeShowsIsNotCarriedOver(t *testing.T) {
	const variables = "{name: x, shape: [N], domain: 1..N}"
	pinned := false
	for _, rule := range []string{"for i in x.1: x[i] % (i + 1) == 0 || (i + 1) % x[i] == 0", "for i in x.1 where i < 6: abs(x[i] - x[i + 1]) <= 4"} {
		rules := "alldifferent(x[i] for i in x.1)\n" + rule
		var samples []Sample
		for _, size := range []int{4, 5, 7} {
			samples = append(samples, solved(t, problemOf(t, variables, size), rules, 60))
		}
		anySize, _, found := strings.Cut(induced(t, samples...), "require")
		implies(t, problemOf(t, variables, 10), rules, anySize)
		pinned = pinned || found
	}
	if !pinned {
		t.Error("no limit was found")
	}
}
