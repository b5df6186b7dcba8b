//go:build integration && unix

package faults

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"elicit/coordinator/coordinatortest"
	"elicit/internal/broker"
	"elicit/internal/session"
	"elicit/internal/testkit/brokertest"
	"elicit/internal/testkit/families"
)

// One process holds the broker, the coordinator and the workers, and is killed again and again.
func TestKillAndResume(t *testing.T) {
	for seed := *first; seed < *first+*runs; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			killAndResume(t, seed)
		})
	}
}

func killAndResume(t *testing.T, seed uint64) {
	const workers, kills = 2, 3
	instance, folder, rng := families.Futoshiki(5, 8, seed), t.TempDir(), rand.New(rand.NewPCG(seed, 0))
	problemFile, targetFile, err := instance.Write(folder)
	must(t, err)
	self, err := os.Executable()
	must(t, err)
	data, tally := filepath.Join(folder, "data"), filepath.Join(folder, "tally")
	flags := []string{"--data", data, "--workers", fmt.Sprint(workers), "--oracle-cmd",
		fmt.Sprintf("exec '%s' oracle '%s' '%s' '%s' 2>>'%s'", self, problemFile, targetFile, folder, tally)}
	asked := func() int {
		lines, _ := os.ReadFile(tally)
		return strings.Count(string(lines), "\n")
	}

	p := spawn(t, "learn", append([]string{"elicit", "learn", "constraints", problemFile, "--session", sessionName}, flags...)...)
	for range kills {
		for goal := asked() + 1 + rng.IntN(30); asked() < goal && p.running(); {
			time.Sleep(200 * time.Microsecond)
		}
		p.kill()
		p = spawn(t, "resume", append([]string{"elicit", "resume", sessionName}, flags...)...)
	}
	eventually(t, "the session ends", func() bool { return !p.running() })

	audited, err := session.Audit(brokertest.With(t, broker.Options{Data: data}).Journal.Read(t.Context(), sessionName), nil)
	must(t, err)
	result, err := audited.Result()
	must(t, err)
	_, target, err := instance.Compile()
	must(t, err)
	coordinatortest.WantTarget(t, result, target)
	if repeats := asked() - result.Questions; repeats > workers*kills {
		t.Errorf("%d questions were repeated, and at most %d were in flight", repeats, workers*kills)
	}
}
