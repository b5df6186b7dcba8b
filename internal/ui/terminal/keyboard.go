package terminal

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"
)

const (
	ctrlC  = 3
	ctrlD  = 4
	escape = 27
	// longestLine bounds what is kept of a line: no reply comes near it.
	longestLine = 4096
)

// One key is one answer. Keys count once the question could have been seen, a double press is over,
// and no key is being held down.
const (
	glance      = 250 * time.Millisecond
	doublePress = 500 * time.Millisecond
	keyRepeat   = 100 * time.Millisecond
)

// A keyboard reads replies: a key at a time from a terminal, and a line at a time from anything else.
type keyboard struct {
	in       *os.File
	terminal bool
	start    sync.Once
	typed    chan byte
	previous byte
	pressed  time.Time // When the last reply was given.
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

// raw hands over each key as it is pressed, until restore is called.
func (k *keyboard) raw() (restore func(), err error) {
	state, err := term.MakeRaw(int(k.in.Fd()))
	return func() { _ = term.Restore(int(k.in.Fd()), state) }, err // It fails only if the terminal has gone.
}

// press waits for a key, and returns it in lower case. Ctrl-C and Ctrl-D end the input.
func (k *keyboard) press(ctx context.Context) (string, error) {
	b, err := k.next(ctx)
	if b == ctrlC || b == ctrlD {
		return "", io.EOF
	}
	// Someone who types "yes" in full does not mean to skip the next question.
	spelling := k.previous == 'e' && b == 's'
	if k.previous = b; spelling {
		return "", err
	}
	return strings.ToLower(string(rune(b))), err
}

// discard drops the keys that cannot be meant for a question that has only just appeared. A pipe's lines all count.
func (k *keyboard) discard(ctx context.Context) error {
	if !k.terminal {
		return nil
	}
	restore, err := k.raw()
	if err != nil {
		return err
	}
	defer restore()
	ready := time.Now().Add(max(glance, doublePress-time.Since(k.pressed)))
	for err == nil {
		quiet, cancel := context.WithTimeout(ctx, max(time.Until(ready), keyRepeat))
		_, err = k.press(quiet)
		cancel()
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return ctx.Err()
	}
	return err
}

// key waits for a key that is accepted.
func (k *keyboard) key(ctx context.Context, accepted func(string) bool) (string, error) {
	restore, err := k.raw()
	if err != nil {
		return "", err
	}
	defer restore()
	for {
		if key, err := k.press(ctx); err != nil || accepted(key) {
			k.pressed = time.Now()
			return key, err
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
