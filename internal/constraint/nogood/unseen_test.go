package nogood_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"elicit/events"
	"elicit/internal/audit"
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
		if p.wantRight(t, r); r.Constraints.Coverage.NeverAccepted != nil {
			t.Errorf("never accepted: %q", r.Constraints.Coverage.NeverAccepted)
		}
	}
}

func TestAValueThatWasNeverAcceptedIsNamed(t *testing.T) {
	t.Parallel()
	p, r := learnWithoutRadios(t, 1, "radio_am == 0")
	if p.wantRight(t, r); !slices.Equal(r.Constraints.Coverage.NeverAccepted, []string{"radio_am = 1"}) {
		t.Errorf("never accepted: %q", r.Constraints.Coverage.NeverAccepted)
	}
	if said := summary.Assurances(r); !slices.Contains(said, "Never accepted, but not shown to be impossible: radio_am = 1.") {
		t.Errorf("the summary says %q", said)
	}
}
