package terminal

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"sync"

	"golang.org/x/term"
)

const (
	ctrlC  = 3
	ctrlD  = 4
	escape = 27
	// longestLine bounds what is kept of a line: no reply comes near it.
	longestLine = 256
)

// A keyboard reads replies: a key at a time from a terminal, and a line at a time from anything else.
type keyboard struct {
	in       *os.File
	terminal bool
	start    sync.Once
	typed    chan byte
	previous byte
}

func newKeyboard(in *os.File) *keyboard {
	return &keyboard{in: in, terminal: term.IsTerminal(int(in.Fd())), typed: make(chan byte)}
}

// listen runs until the input ends, since a read cannot be interrupted.
func (k *keyboard) listen() {
	defer close(k.typed)
	buffer := make([]byte, 4096)
	for {
		n, err := k.in.Read(buffer)
		for _, b := range buffer[:n] {
			if k.terminal && b == escape {
				break // The rest is an arrow or function key, whose letters are no answers.
			}
			k.typed <- b
		}
		if err != nil {
			return
		}
	}
}

func (k *keyboard) next(ctx context.Context) (byte, error) {
	k.start.Do(func() { go k.listen() })
	select {
	case b, open := <-k.typed:
		if !open {
			return 0, io.EOF
		}
		return b, nil
	case <-ctx.Done():
		return 0, ctx.Err()
	}
}

// key waits for a key that is accepted. Ctrl-C and Ctrl-D end the input.
func (k *keyboard) key(ctx context.Context, accepted func(string) bool) (string, error) {
	state, err := term.MakeRaw(int(k.in.Fd()))
	if err != nil {
		return "", err
	}
	defer term.Restore(int(k.in.Fd()), state) //nolint:errcheck // It fails only if the terminal has gone.
	for {
		b, err := k.next(ctx)
		if err != nil {
			return "", err
		}
		if b == ctrlC || b == ctrlD {
			return "", io.EOF
		}
		// Someone who types "yes" in full does not mean to skip the next question.
		spelling := k.previous == 'e' && b == 's'
		k.previous = b
		if key := strings.ToLower(string(rune(b))); !spelling && accepted(key) {
			return key, nil
		}
	}
}

// line waits for a line, and returns it trimmed and in lower case.
func (k *keyboard) line(ctx context.Context) (string, error) {
	var line []byte
	for {
		b, err := k.next(ctx)
		if errors.Is(err, io.EOF) && len(line) > 0 {
			b, err = '\n', nil // The last line need not be ended.
		}
		if err != nil {
			return "", err
		}
		if b == '\n' {
			return strings.ToLower(strings.Trim(string(line), " \t\r\ufeff")), nil
		}
		if len(line) < longestLine {
			line = append(line, b)
		}
	}
}
