//go:build unix

package terminal_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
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
	out, _ := screen(t)
	person := terminal.NewPerson(ward(t), tty, out, func() string { return "" })
	cooked := stateOf(t, tty)

	for _, c := range []struct {
		name, typed string
		want        events.Verdict
		err         error
	}{
		{"no line end", "n", events.No, nil},
		{"a word typed in full", "Yes\r", events.Yes, nil},
		{"the rest of that word is no answer", "xn", events.No, nil},
		{"nor is a function key", "\x1bOS", "", context.DeadlineExceeded},
		{"cannot tell", "s", events.Skip, nil},
		{"Ctrl-C", "\x03", "", oracle.ErrQuit},
	} {
		patience := time.Minute
		if errors.Is(c.err, context.DeadlineExceeded) {
			patience = 200 * time.Millisecond
		}
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		typed := make(chan struct{})
		go func() {
			defer close(typed)
			for ctx.Err() == nil && reflect.DeepEqual(stateOf(t, tty), cooked) {
				time.Sleep(time.Millisecond)
			}
			fmt.Fprint(keys, c.typed)
		}()
		got, err := person.Ask(ctx, assignment)
		cancel()
		<-typed
		if got.Verdict != c.want || !errors.Is(err, c.err) {
			t.Errorf("%s: got %q, %v; want %q, %v", c.name, got.Verdict, err, c.want, c.err)
		}
		if !reflect.DeepEqual(stateOf(t, tty), cooked) {
			t.Fatalf("%s: the terminal was not restored", c.name)
		}
	}
}
