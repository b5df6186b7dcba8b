//go:build unix

package oracle_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"elicit/events"
	"elicit/internal/oracle"
	"elicit/model"
)

func question(id events.QuestionID) events.Question {
	return events.Question{ID: id, Form: events.Assignment, Values: model.Values{
		{Variable: "x", Value: model.Literal{Number: 3}}, {Variable: "gear", Value: model.Literal{Name: "$(exit 1)"}}}}
}

func command(t *testing.T, line string, options oracle.Options) oracle.Oracle {
	o := oracle.Command(line, options)
	t.Cleanup(func() { o.(io.Closer).Close() })
	return o
}

func wantVerdict(t *testing.T, o oracle.Oracle, q events.Question, want events.Verdict) {
	t.Helper()
	if answer, err := o.Ask(t.Context(), q); err != nil || answer.Verdict != want {
		t.Errorf("%s: got %q, %v; want %q", q.ID, answer.Verdict, err, want)
	}
}

func wantFault(t *testing.T, o oracle.Oracle, q events.Question, words ...string) {
	t.Helper()
	answer, err := o.Ask(t.Context(), q)
	if _, ok := errors.AsType[*oracle.Fault](err); !ok || answer.Verdict != "" {
		t.Fatalf("got %q, %v; want a fault", answer.Verdict, err)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("%q does not say %q", err, word)
		}
	}
}

func TestCommandSpeaksTheProtocol(t *testing.T) {
	o := command(t, `read -r q; [ "$q" = '{"id":"q1","kind":"assignment","values":{"x":3,"gear":"$(exit 1)"}}' ] || exit 1
		printf '\n {"answer": "no", "id": "q1", "why": "x"}\r\n'
		read -r q; printf '{"id":"q2","answer":"skip"}'`, oracle.Options{})
	wantVerdict(t, o, question(1), events.No)
	wantVerdict(t, o, question(2), events.Skip)
}

func TestCommandFaultsAreNeverAnswers(t *testing.T) {
	for line, words := range map[string][]string{
		`printf 'out of \033memory' >&2; exit 3`:       {"exit status 3", "out of memory"},
		`no-such-program-here`:                         {"127", "not found"},
		`sleep 60 & exit 0`:                            {"without answering"},
		`echo Loading; cat`:                            {`"Loading"`, "not an answer"},
		`echo '{"id":"q9","answer":"no"}'; cat`:        {"does not have that id"},
		`echo '{"id":"q1","answer":"first"}'; cat`:     {"does not answer"},
		`echo '{"id":"q1"}'; cat`:                      {"does not answer"},
		`cat /dev/zero`:                                {"more than 65536 bytes"},
		`seq 100000 >&2; echo at last >&2; kill -9 $$`: {"killed", "at last"},
	} {
		t.Run(line, func(t *testing.T) { wantFault(t, command(t, line, oracle.Options{}), question(1), words...) })
	}
}

func TestCommandStartsAgainAfterAFault(t *testing.T) {
	t.Chdir(t.TempDir())
	o := command(t, `mkdir once && exit 1; read q; echo '{"id":"q1","answer":"yes"}'`, oracle.Options{})
	wantFault(t, o, question(1))
	wantVerdict(t, o, question(1), events.Yes)
}

func TestAProgramThatHangsTimesOut(t *testing.T) {
	options := oracle.Options{Timeout: 100 * time.Millisecond}
	unread := events.Question{ID: 1, Form: events.Assignment, Text: strings.Repeat("x", 1<<20)}
	wantFault(t, command(t, "sleep 60", options), unread, "no answer within 100ms")
	wantFault(t, oracle.Exec("sleep 60", options), question(1), "no answer within 100ms")
}

// The child holds a named pipe open, so the pipe's end proves the child's.
func TestCancellingKillsAProgramsChildren(t *testing.T) {
	for name, open := range map[string]func(string, oracle.Options) oracle.Oracle{"command": oracle.Command, "exec": oracle.Exec} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "pipe")
			if err := syscall.Mkfifo(path, 0o600); err != nil {
				t.Fatal(err)
			}
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			asked := make(chan error)
			go func() {
				_, err := open("sleep 600 >'"+path+"' & wait", oracle.Options{}).Ask(ctx, question(1))
				asked <- err
			}()
			pipe, err := os.Open(path)
			if err != nil {
				t.Fatal(err)
			}
			defer pipe.Close()
			cancel()
			if err := <-asked; !errors.Is(err, context.Canceled) {
				t.Errorf("got %v, want the cancellation", err)
			}
			if _, err := io.ReadAll(pipe); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestExecReadsTheExitCode(t *testing.T) {
	none := oracle.Options{}
	wantVerdict(t, oracle.Exec(`[ "$(cat)" = '{"x":3,"gear":"$(exit 1)"}' ]`, none), question(1), events.Yes)
	wantVerdict(t, oracle.Exec("exit 10", none), question(1), events.No)
	wantVerdict(t, oracle.Exec("exit 1", oracle.Options{NoExit: 1}), question(1), events.No)
	wantVerdict(t, oracle.Exec("exit 0", none), events.Question{ID: 1, Form: events.Rule}, events.Skip)
	wantVerdict(t, oracle.Exec(`grep -q '"first":{"x":3' && exit 10`, none),
		events.Question{ID: 1, Form: events.Comparison, First: question(1).Values}, events.Second)

	wantFault(t, oracle.Exec("echo Traceback; exit 1", none), question(1), "exit status 1", "Traceback")
	wantFault(t, oracle.Exec("exit 10", oracle.Options{NoExit: 1}), question(1), "exit status 10")
	wantFault(t, oracle.Exec("kill -9 $$", none), question(1), "killed")
}

func TestTheLogGetsNoErrorOutput(t *testing.T) {
	_, err := oracle.Exec("echo token=hunter2 >&2; exit 1", oracle.Options{}).Ask(t.Context(), question(1))
	if got, want := oracle.Brief(err), "on q1 the oracle ended (exit status 1)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
