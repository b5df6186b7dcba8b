package nogood_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/constraint/coverage"
	"elicit/internal/ui/summary"
)

// learnWithoutRadios learns a product with some more rules, from examples that have no radio.
func learnWithoutRadios(t *testing.T, seed uint64, more ...string) (product, *audit.Result) {
	t.Helper()
	var variables []string
	for name := range strings.FieldsSeq("steel alloy carbon mains battery dynamo rack bell lamp lock pump radio radio_am radio_fm") {
		variables = append(variables, fmt.Sprintf("{name: %s, domain: 0..1}", name))
	}
	problem := "variables: [" + strings.Join(variables, ", ") + "]"
	target := append([]string{
		"steel + alloy + carbon == 1", "mains + battery + dynamo == 1", "radio_am + radio_fm == radio",
		"radio == 0 || alloy == 1", "radio == 0 || battery == 1", "radio == 0 || rack == 1",
	}, more...)
	p, past := written(t, problem, target...), written(t, problem, append(target, "radio == 0")...)
	return p, must(past.start(t, events.Settings{CompleteOnly: true, Seed: seed}, 30).Run(t.Context(), p.oracle()))(t)
}

func TestASubtreeThatNoExampleEntersIsFound(t *testing.T) {
	t.Parallel()
	for seed := range uint64(5) {
		p, r := learnWithoutRadios(t, seed)
		if p.wantRight(t, r); slices.ContainsFunc(r.Constraints.Presumed, func(p coverage.Presumption) bool { return len(p.Scope) == 1 }) {
			t.Errorf("a value is barred in %q", p.lines(r))
		}
	}
}

func TestWhatWasNotBorneOutIsSetApart(t *testing.T) {
	t.Parallel()
	p, r := learnWithoutRadios(t, 1, "radio_am == 0")
	p.wantRight(t, r)
	var file strings.Builder
	if err := r.WriteNetwork(&file, false); err != nil {
		t.Fatal(err)
	}
	sure, provisional, _ := strings.Cut(file.String(), "# Provisional.")
	if strings.Contains(sure, "radio == 0") || !strings.Contains(sure, "steel == 0 || alloy == 0") ||
		!strings.HasPrefix(provisional, " One valid example with radio_am == 1 would refute:\nradio_am == 0\n") {
		t.Errorf("the file says %s", file.String())
	}
	if said := strings.Join(summary.Assurances(r), " "); !strings.Contains(said, "would refute one: radio_am = 1") {
		t.Errorf("the summary says %q", said)
	}
}

// tree makes a feature model with alternatives, groups and optional parts, whose leaves are rare in random solutions.
func tree(t *testing.T, options int, rng *rand.Rand) product {
	t.Helper()
	target := []string{"f[0] == 1"}
	for next := 1; next < options; {
		parent, size, kind := rng.IntN(next), min(2+rng.IntN(5), options-next), rng.IntN(3)
		group := []string{fmt.Sprintf("f[%d] == 0", parent)}
		for child := next; child < next+size; child++ {
			target, group = append(target, fmt.Sprintf("f[%d] == 0 || f[%d] == 1", child, parent)), append(group, fmt.Sprintf("f[%d] == 1", child))
			for sibling := next; sibling < child && kind == 0; sibling++ {
				target = append(target, fmt.Sprintf("f[%d] == 0 || f[%d] == 0", sibling, child))
			}
		}
		if next += size; kind < 2 {
			target = append(target, strings.Join(group, " || "))
		}
	}
	return written(t, fmt.Sprintf("variables: [{name: f, shape: [%d], domain: 0..1}]", options), target...)
}

func TestNestedGroupsAreLearnedFromCompleteQuestions(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		p := tree(t, 30, rand.New(rand.NewPCG(seed, 0)))
		r := must(p.start(t, events.Settings{CompleteOnly: true, Seed: seed}, 40).Run(t.Context(), p.oracle()))(t)
		if p.wantRight(t, r); r.Questions > 2000 {
			t.Errorf("seed %d took %d questions", seed, r.Questions)
		}
	}
}

func TestProbesLimitEachPassOfTheSearch(t *testing.T) {
	t.Parallel()
	p := written(t, "variables: [{name: f, shape: [20], domain: 0..1}]", "f[0] == 0", "f[1] == 0 || f[2] == 1")
	s := p.start(t, events.Settings{CompleteOnly: true, Probes: 10}, 30)
	r := must(s.Run(t.Context(), p.oracle()))(t)
	if p.wantRight(t, r); r.Questions > 100 {
		t.Errorf("%d questions", r.Questions)
	}
}

func TestAnOptionThatFollowsFromSeveralChoicesIsFound(t *testing.T) {
	t.Parallel()
	variables := []string{"{name: tuned, domain: 0..1}", "{name: extra, shape: [3], domain: 0..1}"}
	target := []string{
		"tuned == 1 || board3 == 0 || cpu5 == 0 || bus2 == 0 || disk4 == 0 || extra[0] == 1 || extra[1] == 1 || extra[2] == 1",
		"tuned == 0 || board3 == 1", "tuned == 0 || cpu5 == 1", "tuned == 0 || bus2 == 1", "tuned == 0 || disk4 == 1",
	}
	for group := range strings.FieldsSeq("board cpu bus disk") {
		var members []string
		for i := range 8 {
			members = append(members, fmt.Sprint(group, i))
			variables = append(variables, fmt.Sprintf("{name: %s%d, domain: 0..1}", group, i))
		}
		for i, member := range members {
			for _, other := range members[:i] {
				target = append(target, other+" == 0 || "+member+" == 0")
			}
		}
		target = append(target, strings.Join(members, " == 1 || ")+" == 1")
	}
	p := written(t, "variables: ["+strings.Join(variables, ", ")+"]", target...)
	for seed := range uint64(12) {
		p.wantRight(t, must(p.start(t, events.Settings{Seed: seed}, 0).Run(t.Context(), p.oracle()))(t))
	}
}
