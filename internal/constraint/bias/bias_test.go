package bias_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"elicit/internal/constraint/bias"
	"elicit/internal/fault"
	"elicit/model"
)

func parse(t *testing.T, variables string, language ...string) *model.Problem {
	t.Helper()
	p, err := model.ParseProblem("test.yaml", fmt.Appendf(nil, "variables: [%s]\nlanguage: ['%s']", variables, strings.Join(language, "', '")))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func build(t *testing.T, p *model.Problem) (*bias.Bias, []bias.Candidate) {
	t.Helper()
	b, err := bias.New(p)
	if err != nil {
		t.Fatal(err)
	}
	var all []bias.Candidate
	for s := range bias.Scope(b.Scopes()) {
		for i := range b.Table(s).All.Members() {
			all = append(all, bias.Candidate{Scope: s, Index: i})
		}
	}
	return b, all
}

func TestCandidatesThatMeanTheSameCountOnce(t *testing.T) {
	for _, c := range []struct {
		name, variables string
		language        []string
		want            int
	}{
		{"mirror images", "{name: x, shape: [3], domain: 1..4}", []string{"a < b", "a > b", "a != b"}, 9},
		{"the same on this domain", "{name: x, shape: [2], domain: 0..1}", []string{"a != b", "a + b == 1"}, 1},
		{"never broken", "{name: x, shape: [2], domain: 1..3}", []string{"abs(a - b) < 5", "a != 7"}, 0},
		{"four variables", "{name: x, shape: [5], domain: 0..40}", []string{"abs(a - b) != abs(c - d)"}, 15},
		{"too many tuples to list", "{name: x, shape: [2], domain: 1..10000}", []string{"a < b", "a + 1 <= b", "a + 4321 != b", "a != 17 || b != 9000"}, 6},
		{"names suit only some", "{name: g, domain: [manual, auto]}, {name: c, domain: [red, blue]}, {name: n, domain: 1..3}", []string{`a == "red"`, "a < b", "a == b"}, 1},
	} {
		if _, all := build(t, parse(t, c.variables, c.language...)); len(all) != c.want {
			t.Errorf("%s: %d candidates, want %d", c.name, len(all), c.want)
		}
	}
}

func TestViolationsMatchDirectEvaluation(t *testing.T) {
	language := []string{"a != 2", "a < b", "a + b == c", "a / b == c", "a + b != c + d"}
	for k := range 80 { // More than one word of candidates on a scope.
		language = append(language, fmt.Sprintf("a != %d", 100+k))
	}
	p := parse(t, "{name: x, shape: [3], domain: 0..3}, {name: y, shape: [2], domain: [1, 2, 5]}, {name: z, domain: 0..9999}", language...)
	b, all := build(t, p)
	rng := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		var a model.Assignment
		for v, variable := range p.Variables {
			if rng.IntN(4) > 0 {
				a = append(a, model.Binding{Var: model.Var(v), Value: variable.Domain.At(rng.IntN(min(180, variable.Domain.Len())))})
			}
		}
		var got []bias.Candidate
		for term := range b.Violations(a, b.Everything()) {
			for i := range term.Mask.Members() {
				got = append(got, bias.Candidate{Scope: term.Scope, Index: i})
			}
		}
		want := slices.DeleteFunc(slices.Clone(all), func(c bias.Candidate) bool { return !b.Constraint(c).Rejects(a) })
		if !slices.Equal(got, want) {
			t.Fatalf("%v breaks %v, want %v", a, got, want)
		}
	}
	for _, c := range all {
		constraint, err := p.ParseConstraint(b.Text(c))
		if found, ok := b.Find(constraint); err != nil || !ok || found != c {
			t.Fatalf("%s is found as %v, %v, %v", b.Text(c), found, ok, err)
		}
	}
}

func TestFindGoesByMeaning(t *testing.T) {
	p := parse(t, "{name: x, shape: [2], domain: 1..4}", "a < b")
	b, _ := build(t, p)
	for text, want := range map[string]string{"x[0] + 1 <= x[1]": "x[0] < x[1]", "x[0] > x[1]": "x[1] < x[0]", "x[0] != x[1]": "", "x[0] == 1": ""} {
		constraint, err := p.ParseConstraint(text)
		if err != nil {
			t.Fatal(err)
		}
		if c, ok := b.Find(constraint); ok != (want != "") || ok && b.Text(c) != want {
			t.Errorf("%s is found as %v, %v; want %q", text, c, ok, want)
		}
	}
}

func TestTooLargeABiasIsRefused(t *testing.T) {
	var many []string
	for k := range bias.MaxPerScope + 1 {
		many = append(many, fmt.Sprintf("a != %d", k))
	}
	for want, p := range map[string]*model.Problem{
		"scopes":               parse(t, "{name: x, shape: [200], domain: 1..3}", "a + b != c + d"),
		"too large":            parse(t, "{name: x, shape: [4], domain: 1..1000}", "a + b != c + d"),
		"different candidates": parse(t, "{name: x, domain: 0..300}", many...),
	} {
		_, err := bias.New(p)
		if input, ok := errors.AsType[*fault.Input](err); !ok || !strings.Contains(input.Msg, want) || input.Hint == "" {
			t.Errorf("got %v, want a message about %q and a hint", err, want)
		}
	}
}
