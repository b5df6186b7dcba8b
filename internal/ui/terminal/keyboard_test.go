//go:build unix

package terminal_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/term"

	"elicit/events"
	"elicit/internal/oracle"
	"elicit/internal/ui/terminal"
)

func stateOf(t *testing.T, tty *os.File) *term.State {
	t.Helper()
	state, err := term.GetState(int(tty.Fd()))
	if err != nil {
		t.Fatal(err)
	}
	return state
}

func TestOneKeyAnAnswer(t *testing.T) {
	keys, tty, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer tty.Close()
	defer keys.Close()
	out, shown := screen(t)
	person := terminal.NewPerson(ward(t), tty, out, func() string { return "" })
	cooked := stateOf(t, tty)

	for _, c := range []struct {
		name string
		// early is typed as the question appears, and typed once the prompt has.
		early, typed string
		want         events.Verdict
		err          error
	}{
		{"keys from before the question count for nothing", "yy", "n", events.No, nil},
		{"a word typed in full", "", "Yes\r", events.Yes, nil},
		{"a double press", "", "nn", events.No, nil},
		{"its second half is no answer, nor is a function key", "", "\x1bOSy", "", context.DeadlineExceeded},
		{"cannot tell", "", "s", events.Skip, nil},
		{"Ctrl-C is never too early", "\x03", "", "", oracle.ErrQuit},
	} {
		ctx, cancel := context.WithCancelCause(t.Context())
		prompts, typed := strings.Count(shown(), "> "), make(chan struct{})
		go func() {
			defer close(typed)
			await := func(ready func() bool) {
				for ctx.Err() == nil && (!ready() || reflect.DeepEqual(stateOf(t, tty), cooked)) {
					time.Sleep(time.Millisecond)
				}
			}
			await(func() bool { return true })
			fmt.Fprint(keys, c.early)
			await(func() bool { return strings.Count(shown(), "> ") > prompts })
			fmt.Fprint(keys, c.typed)
			if errors.Is(c.err, context.DeadlineExceeded) {
				time.Sleep(200 * time.Millisecond)
				cancel(c.err)
			}
		}()
		got, err := person.Ask(ctx, assignment)
		cancel(err)
		<-typed
		if got.Verdict != c.want || (err != nil || c.err != nil) && !errors.Is(context.Cause(ctx), c.err) {
			t.Errorf("%s: got %q, %v; want %q, %v", c.name, got.Verdict, err, c.want, c.err)
		}
		if !reflect.DeepEqual(stateOf(t, tty), cooked) {
			t.Fatalf("%s: the terminal was not restored", c.name)
		}
	}
}
