package oracle_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"elicit/events"
	"elicit/internal/fault"
	"elicit/internal/oracle"
	"elicit/model"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func randomConstraint(p *model.Problem, rng *rand.Rand) model.Constraint {
	forms := []string{"%[1]s != %[2]s", "%[1]s < %[2]s", "%[1]s <= %[2]s", "%[1]s != 2", "%[1]s + %[2]s != %[3]s"}
	v := rng.Perm(len(p.Variables))
	name := func(i int) string { return p.Variables[v[i]].Name }
	return must(p.ParseConstraint(fmt.Sprintf(forms[rng.IntN(len(forms))], name(0), name(1), name(2))))
}

func assignments(scope []model.Var) []model.Assignment {
	all := []model.Assignment{nil}
	for _, v := range slices.Sorted(slices.Values(scope)) {
		var longer []model.Assignment
		for _, a := range all {
			for value := 1; value <= 3; value++ {
				longer = append(longer, append(slices.Clone(a), model.Binding{Var: v, Value: value}))
			}
		}
		all = longer
	}
	return all
}

func TestNetworkAgreesWithBruteForce(t *testing.T) {
	p := must(model.ParseProblem("p", []byte(`{variables: [{name: x, shape: [4], domain: 1..3}], language: ["a != b"]}`)))
	verdicts := map[bool]events.Verdict{true: events.Yes, false: events.No}
	for seed := range uint64(300) {
		rng := rand.New(rand.NewPCG(seed, 0))
		var target []model.Constraint
		for range rng.IntN(7) {
			target = append(target, randomConstraint(p, rng))
		}
		o, rule, enforced := oracle.Network(p, target), randomConstraint(p, rng), true
		for _, a := range assignments(rule.Scope) {
			accepted := !slices.ContainsFunc(target, func(c model.Constraint) bool { return c.Rejects(a) })
			enforced = enforced && (!accepted || !rule.Rejects(a))
			if got := must(o.Ask(t.Context(), events.Question{Form: events.Assignment, Values: p.Values(a)})); got.Verdict != verdicts[accepted] {
				t.Fatalf("seed %d: %s to %v", seed, got.Verdict, a)
			}
		}
		if got := must(o.Ask(t.Context(), events.Question{Form: events.Rule, Constraints: []string{p.Format(rule)}})); got.Verdict != verdicts[enforced] {
			t.Fatalf("seed %d: %s to the rule %s", seed, got.Verdict, p.Format(rule))
		}
	}
}

func TestNetAnswersSwapsAndSkipsWithoutARule(t *testing.T) {
	net := model.NewCPNet(model.Attributes{{Name: "dish", Values: []string{"fish", "beef"}}, {Name: "wine", Values: []string{"red", "white"}}})
	net.Tables[1] = model.CPTable{Parents: []int{0}, Rules: map[model.Context]model.Order{0: {1, 0}}}
	for want, pair := range map[events.Verdict][2]model.Outcome{
		events.First: {{0, 1}, {0, 0}}, events.Second: {{0, 0}, {0, 1}}, events.Skip: {{1, 0}, {1, 1}},
	} {
		q := events.Question{Form: events.Comparison, First: net.Attributes.Values(pair[0]), Second: net.Attributes.Values(pair[1])}
		if got := must(oracle.Net(net).Ask(t.Context(), q)); got.Verdict != want {
			t.Errorf("%v: got %s, want %s", pair, got.Verdict, want)
		}
	}
}

func TestATargetAboutOtherVariablesIsBadInput(t *testing.T) {
	p := must(model.ParseProblem("p", []byte(`{variables: [{name: x, domain: 1..3}], language: ["a != 1"]}`)))
	folder := t.TempDir()
	constraints, net := filepath.Join(folder, "target"), filepath.Join(folder, "net.xml")
	if err := os.WriteFile(constraints, []byte("y != 1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	file := must(os.Create(net))
	if err := errors.Join(model.NewCPNet(model.Attributes{{Name: "x", Values: []string{"1", "2"}}}).WriteXML(file), file.Close()); err != nil {
		t.Fatal(err)
	}
	for subject, path := range map[events.Subject]string{events.Constraints: constraints, events.Preferences: net} {
		_, err := oracle.Target(p, subject, path)
		if input, ok := errors.AsType[*fault.Input](err); !ok || input.File != path {
			t.Errorf("%s: got %v, want bad input in %s", subject, err, path)
		}
	}
}
