//go:build integration && unix

package faults

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"elicit/events"
	"elicit/internal/oracle"
	"elicit/model"
)

// thought is how long the oracle takes while there are faults to come, so that the session outlasts them.
const thought = 200 * time.Millisecond

// programs is the folder that holds elicit and nats-server.
var programs string

func TestMain(m *testing.M) {
	run := func() error { return buildAndTest(m) }
	if len(os.Args) == 5 && os.Args[1] == "oracle" {
		run = func() error { return answer(os.Args[2], os.Args[3], os.Args[4]) }
	}
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func buildAndTest(m *testing.M) (err error) {
	if programs, err = os.MkdirTemp("", "elicit-faults"); err != nil {
		return err
	}
	defer os.RemoveAll(programs)
	for name, pkg := range map[string]string{"elicit": "elicit/cmd/elicit", "nats-server": "github.com/nats-io/nats-server/v2"} {
		if out, err := exec.Command("go", "build", "-o", filepath.Join(programs, name), pkg).CombinedOutput(); err != nil {
			return fmt.Errorf("building %s: %w\n%s", name, err, out)
		}
	}
	m.Run()
	return nil
}

// answer makes the test binary an oracle, which is slow until the hurry file exists. It lists its questions on standard error.
func answer(problemFile, targetFile, hurry string) error {
	problem, err := model.ReadProblem(problemFile)
	if err != nil {
		return err
	}
	truth, err := oracle.Target(problem, events.Constraints, targetFile)
	if err != nil {
		return err
	}
	for questions := json.NewDecoder(os.Stdin); ; {
		var q events.Question
		if err := questions.Decode(&q); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if _, err := os.Stat(hurry); err != nil {
			time.Sleep(thought)
		}
		fmt.Fprintln(os.Stderr, q.ID)
		a, err := truth.Ask(context.Background(), q)
		if err != nil {
			return err
		}
		fmt.Printf("{\"id\":%q,\"answer\":%q}\n", q.ID, a.Verdict)
	}
}
