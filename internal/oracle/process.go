package oracle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"time"

	"elicit/internal/wire"
)

const (
	// grace is how long a program has to exit by itself, and to let go of its pipes.
	grace = 500 * time.Millisecond
	// tailSize is how much of a program's error output is kept.
	tailSize = 2 << 10
)

// A process is a command line, run by the shell, together with every process that it starts.
type process struct {
	cmd    *exec.Cmd
	stderr tail
	cancel context.CancelFunc
	exited chan struct{}
}

func newProcess(line string) *process {
	ctx, cancel := context.WithCancel(context.Background())
	p := &process{cmd: shell(ctx, line), cancel: cancel, exited: make(chan struct{})}
	p.cmd.Stderr = &p.stderr
	p.cmd.WaitDelay = grace
	return p
}

func (p *process) start() error {
	if err := p.cmd.Start(); err != nil {
		p.cancel()
		return fmt.Errorf("starting the oracle: %w", err)
	}
	go func() {
		defer close(p.exited)
		_ = p.cmd.Wait()   // ProcessState says how it ended.
		_ = p.cmd.Cancel() // It may have left children behind, or none.
		p.cancel()
	}()
	return nil
}

func (p *process) kill() {
	p.cancel()
	<-p.exited
}

// stop gives the process a moment to exit, and reports whether it did so by itself.
func (p *process) stop() bool {
	select {
	case <-p.exited:
		return true
	case <-time.After(2 * grace):
		p.kill()
		return false
	}
}

// ending words how a process that has exited did so.
func (p *process) ending() string { return "ended (" + p.cmd.ProcessState.String() + ")" }

// limit ends ctx when an answer has taken too long.
func (o Options) limit(ctx context.Context) (context.Context, context.CancelFunc) {
	timeout := cmp.Or(o.Timeout, DefaultTimeout)
	return context.WithTimeoutCause(ctx, timeout, timeoutError(timeout))
}

type timeoutError time.Duration

func (e timeoutError) Error() string { return "gave no answer within " + time.Duration(e).String() }

// interrupted is the error of a question whose context, made by limit, has ended.
func (p *process) interrupted(ctx context.Context, fault *Fault) error {
	timeout, late := errors.AsType[timeoutError](context.Cause(ctx))
	if !late {
		return ctx.Err()
	}
	fault.Msg, fault.Stderr = timeout.Error(), p.stderr.String()
	return fault
}

// A tail keeps the last of what is written to it.
type tail struct {
	mu   sync.Mutex
	kept []byte
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.kept = append(t.kept, p...)
	t.kept = t.kept[max(0, len(t.kept)-tailSize):]
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(wire.Printable(string(t.kept)))
}
