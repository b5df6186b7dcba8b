//go:build integration && unix

package faults

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"elicit/coordinator/coordinatortest"
	"elicit/events"
	"elicit/internal/broker"
	"elicit/internal/session"
	"elicit/internal/testkit/brokertest"
	"elicit/internal/testkit/families"
)

var (
	runs  = flag.Uint64("runs", 3, "how many seeds to run")
	first = flag.Uint64("first", 1, "the first seed")
)

const sessionName = "ward"

// A trial is one session under faults.
type trial struct {
	*cluster
	rng             *rand.Rand
	serves, workers []*process
	learn           *process
	// progress counts the work that has been stored.
	progress func() int
}

var faults = []struct {
	name   string
	strike func(*trial)
}{
	{"kill the leader", (*trial).killLeader},
	{"kill a node", (*trial).killNode},
	{"cut a worker off", func(tr *trial) { tr.isolate(tr.any(tr.workers)) }},
	{"pause the leader", (*trial).pauseLeader},
	{"kill a worker", (*trial).killWorker},
	{"cut a node off", func(tr *trial) { tr.isolate(tr.any(tr.nodes)); tr.awaitHealth() }},
	{"cut the leader off", func(tr *trial) { tr.isolate(tr.leader()) }},
}

func TestFaults(t *testing.T) {
	for seed := *first; seed < *first+*runs; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			runTrial(t, seed)
		})
	}
}

// job takes a puzzle, a ward and a validator in turn, and returns the flags that learn needs for it.
func job(t *testing.T, seed uint64, folder string) (families.Instance, []string) {
	switch seed % 3 {
	case 1:
		return families.Futoshiki(5, 8, seed), nil
	case 2:
		return families.TinyWard(), nil
	}
	const features = 12
	var header []string
	for i := range features {
		header = append(header, fmt.Sprintf("feature[%d]", i))
	}
	examples := filepath.Join(folder, "examples.csv")
	must(t, os.WriteFile(examples, []byte(strings.Join(header, ",")+"\n1"+strings.Repeat(",1", features-1)+"\n"), 0o600))
	return families.Features(features, seed).WithLanguage(), []string{"--complete-only", "--examples", examples}
}

func runTrial(t *testing.T, seed uint64) {
	folder := t.TempDir()
	instance, flags := job(t, seed, folder)
	problemFile, targetFile, err := instance.Write(folder)
	must(t, err)
	self, err := os.Executable()
	must(t, err)
	hurry := filepath.Join(folder, "hurry")

	tr := &trial{cluster: newCluster(t), rng: rand.New(rand.NewPCG(seed, 0))}
	tr.progress = func() int { return len(tr.acknowledged()) }
	tr.deploy("--session", sessionName, "--oracle-cmd", fmt.Sprintf("exec '%s' oracle '%s' '%s' '%s'", self, problemFile, targetFile, hurry))
	tr.learn = tr.elicit("learn", append([]string{"learn", "constraints", problemFile, "--session", sessionName, "--workers", "0", "--seed", fmt.Sprint(seed)}, flags...)...)

	// Consecutive seeds begin at different places in the list, so that a few runs cover it.
	for i := range uint64(3) {
		if tr.awaitProgress(1 + tr.rng.IntN(6)); !tr.learn.running() {
			t.Logf("the session ended after %d faults", i)
			break
		}
		time.Sleep(time.Duration(tr.rng.Int64N(int64(thought))))
		fault := faults[(3*seed+i)%uint64(len(faults))]
		t.Log(fault.name)
		fault.strike(tr)
	}
	must(t, os.WriteFile(hurry, nil, 0o600))
	tr.awaitEnd()
	tr.check(instance)
}

func (tr *trial) awaitEnd() {
	eventually(tr.t, "the session ends", func() bool { return !tr.learn.running() })
	if code := tr.learn.cmd.ProcessState.ExitCode(); code != 0 {
		tr.t.Fatalf("learn exited %d", code)
	}
}

func (tr *trial) deploy(workerFlags ...string) {
	for i := range 2 {
		monitor := freeAddress()
		tr.serves = append(tr.serves, tr.elicit(fmt.Sprint("serve", i), "serve", "--http", monitor))
		tr.serves[i].monitor = monitor
	}
	for i := range 3 {
		tr.workers = append(tr.workers, tr.elicit(fmt.Sprint("worker", i),
			append([]string{"worker", "--log-level", "debug", "--log-format", "json"}, workerFlags...)...))
	}
	tr.leader()
}

func (tr *trial) any(among []*process) *process { return among[tr.rng.IntN(len(among))] }

func (tr *trial) leader() (leader *process) {
	eventually(tr.t, "one serve leads", func() bool {
		leaders := slices.DeleteFunc(slices.Clone(tr.serves), func(p *process) bool {
			return !strings.Contains(p.page("/metrics"), "\nelicit_leader 1\n")
		})
		if len(leaders) == 1 {
			leader = leaders[0]
		}
		return leader != nil
	})
	return leader
}

// acknowledged lists the answers that the workers were told are in the log.
func (tr *trial) acknowledged() (answers []events.Answered) {
	for _, worker := range tr.workers {
		for line := range strings.Lines(worker.said()) {
			var entry struct {
				events.Answered
				Msg, Worker string
			}
			if json.Unmarshal([]byte(line), &entry) == nil && entry.Msg == "answer recorded" {
				entry.Source = entry.Worker
				answers = append(answers, entry.Answered)
			}
		}
	}
	return answers
}

func (tr *trial) awaitProgress(more int) {
	goal := tr.progress() + more
	eventually(tr.t, "the session goes on", func() bool { return tr.progress() >= goal || !tr.learn.running() })
}

// awaitTakeover times how long it is from the leader's end until work is stored again.
func (tr *trial) awaitTakeover() {
	began := time.Now()
	time.Sleep(time.Second) // Replies that were under way arrive.
	tr.awaitProgress(1)
	tr.t.Logf("takeover: %.1f s", time.Since(began).Seconds())
}

func (tr *trial) killLeader() {
	leader := tr.leader()
	leader.kill()
	tr.awaitTakeover()
	leader.start()
}

func (tr *trial) pauseLeader() {
	leader := tr.leader()
	must(tr.t, leader.cmd.Process.Signal(syscall.SIGSTOP))
	tr.awaitTakeover()
	must(tr.t, leader.cmd.Process.Signal(syscall.SIGCONT))
}

func (tr *trial) killWorker() {
	worker := tr.any(tr.workers)
	worker.kill()
	worker.start()
}

func (tr *trial) killNode() {
	node := tr.any(tr.nodes)
	node.kill()
	tr.awaitProgress(6)
	node.start()
	tr.awaitHealth()
}

// isolate cuts a process's links, for less than a lease or for more.
func (tr *trial) isolate(p *process) {
	p.cut()
	time.Sleep(time.Duration(1+tr.rng.IntN(6)) * time.Second)
	p.mend()
}

// check reads the log from the cluster. The audit itself refuses an answer that is counted twice.
func (tr *trial) check(instance families.Instance) {
	t := tr.t
	conn := brokertest.With(t, broker.Options{URL: strings.Join(tr.addresses, ",")})
	audited, err := session.Audit(conn.Journal.Read(t.Context(), sessionName), nil)
	must(t, err)
	result, err := audited.Result()
	must(t, err)
	_, target, err := instance.Compile()
	must(t, err)
	coordinatortest.WantTarget(t, result, target)

	acknowledged := tr.acknowledged()
	for _, answer := range acknowledged {
		if entry := audited.Ledger().Entry(answer.Question); entry == nil || !slices.Contains(entry.Answers, answer) {
			t.Errorf("%v was acknowledged, and is not in the log", answer)
		}
	}
	if len(acknowledged) < result.Questions/2 {
		t.Errorf("only %d of %d questions were seen to be acknowledged", len(acknowledged), result.Questions)
	}
}
