//go:build integration && unix

package faults

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"elicit/internal/broker"
	"elicit/internal/testkit/brokertest"
	"elicit/internal/testkit/families"
)

// Jobs cannot be slowed down as an oracle can, so each fault gets a session of its own, and strikes once that has its first results.
func TestASurveyComesOutTheSameUnderEachFault(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	table, _, _ := families.Cameras(300, 10, 1, *first).Tables()
	survey := filepath.Join(folder, "survey.csv")
	must(t, os.WriteFile(survey, table, 0o600))

	tr := &trial{cluster: newCluster(t), rng: rand.New(rand.NewPCG(*first, 0))}
	tr.deploy()
	log := brokertest.With(t, broker.Options{URL: strings.Join(tr.addresses, ",")}).Journal
	learn := func(name string, strike func(*trial)) string {
		out := filepath.Join(folder, name+".txt")
		tr.learn = tr.elicit(name, "learn", "preferences", survey, "--person", "id", "--session", name, "--workers", "0", "--out", out)
		stored := 0
		tr.progress = func() int {
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			if summary, err := log.Stat(ctx, name); err == nil {
				stored = int(summary.Events)
			}
			return stored
		}
		eventually(t, "jobs are under way", func() bool { return tr.progress() > 3 })
		strike(tr)
		tr.awaitEnd()
		result, err := os.ReadFile(out)
		must(t, err)
		return string(result)
	}

	want := learn("calm", func(*trial) {})
	for i, fault := range faults {
		t.Log(fault.name)
		if got := learn(fmt.Sprint("survey", i), fault.strike); got != want {
			t.Errorf("after %q the result is\n%s\nand without a fault\n%s", fault.name, got, want)
		}
	}
}
