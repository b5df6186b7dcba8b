package events_test

import (
	"errors"
	"testing"

	"elicit/events"
	"elicit/model"
)

func ledgerOf(t *testing.T, start events.Started) *events.Ledger {
	t.Helper()
	var ledger events.Ledger
	if err := ledger.Apply(start); err != nil {
		t.Fatal(err)
	}
	return &ledger
}

func TestALogOnlyMovesToALaterFormatThatThisReleaseKnows(t *testing.T) {
	ledger := ledgerOf(t, events.Started{Format: 1})
	if _, newer := errors.AsType[*events.NewerFormatError](ledger.Apply(events.Upgraded{Format: events.Format + 1})); !newer {
		t.Error("a later release's format is not named as such")
	}
	upgrade := events.Upgraded{Format: events.Format}
	if first, again := ledger.Apply(upgrade), ledger.Apply(upgrade); first != nil || again == nil || ledger.Start.Format != events.Format {
		t.Errorf("the upgrade gives %v, its repeat %v, and the format is %d", first, again, ledger.Start.Format)
	}
}

func TestResumingCannotChangeWhatConclusionsAreJudgedBy(t *testing.T) {
	for name, c := range map[string]struct {
		table   string
		resumed events.Resumed
		allowed bool
	}{
		"the noise":          {"", events.Resumed{Settings: &events.Settings{Algorithm: "ask", Noise: 0.1}}, true},
		"the algorithm":      {"", events.Resumed{Settings: &events.Settings{Algorithm: "labernia"}}, false},
		"the seed":           {"", events.Resumed{Settings: &events.Settings{Algorithm: "ask", Seed: 2}}, false},
		"nothing of a table": {"hash", events.Resumed{}, true},
		"a table's bound":    {"hash", events.Resumed{Settings: &events.Settings{Algorithm: "ask", MaxParents: new(1)}}, false},
		"a table's problem":  {"hash", events.Resumed{Problem: &model.ProblemSpec{}}, false},
	} {
		ledger := ledgerOf(t, events.Started{Format: events.Format, Settings: events.Settings{Algorithm: "ask"}, Table: c.table})
		if err := ledger.Apply(c.resumed); (err == nil) != c.allowed {
			t.Errorf("changing %s gives %v", name, err)
		}
	}
}
