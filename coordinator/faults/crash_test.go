//go:build integration && unix

package faults

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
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
	folder, rng := t.TempDir(), rand.New(rand.NewPCG(seed, 0))
	instance, learnFlags := job(t, seed, folder)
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

	p := spawn(t, "learn", slices.Concat([]string{"elicit", "learn", "constraints", problemFile, "--session", sessionName}, flags, learnFlags)...)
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

func TestASurveyComesOutTheSameAfterKills(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	table, _, _ := families.Cameras(400, 12, 1, 1).Tables()
	survey := filepath.Join(folder, "survey.csv")
	must(t, os.WriteFile(survey, table, 0o600))
	learn := func(name string) (p *process, flags []string) {
		flags = []string{"--data", filepath.Join(folder, name), "--out", filepath.Join(folder, name+".txt")}
		return spawn(t, name, append([]string{"elicit", "learn", "preferences", survey, "--person", "id", "--session", sessionName}, flags...)...), flags
	}
	calm, _ := learn("calm")
	p, flags := learn("killed")

	// A head changes with each append, so each kill falls just after new work has been stored.
	head := func() string {
		paths, _ := filepath.Glob(filepath.Join(folder, "killed", "heads", "*"))
		content, _ := os.ReadFile(strings.Join(paths, ""))
		return string(content)
	}
	kills := 0
	for before := ""; kills < 3; kills++ {
		for head() == before && p.running() {
			time.Sleep(200 * time.Microsecond)
		}
		if !p.running() {
			break
		}
		p.kill()
		before, p = head(), spawn(t, "resume", append([]string{"elicit", "resume", sessionName}, flags...)...)
	}
	eventually(t, "both sessions end", func() bool { return !p.running() && !calm.running() })
	want, err := os.ReadFile(filepath.Join(folder, "calm.txt"))
	must(t, err)
	got, err := os.ReadFile(filepath.Join(folder, "killed.txt"))
	if must(t, err); kills == 0 || string(got) != string(want) {
		t.Errorf("after %d kills the result is\n%s\nand without any\n%s", kills, got, want)
	}
}
