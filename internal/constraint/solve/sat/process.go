package sat

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
)

// idleLife is how long a process waits for another formula. Starting one costs more than most formulas do.
const idleLife = 2 * time.Second

// solvers is shared by the whole program, so that many sessions together use one process a core.
var solvers = pool{busy: make(chan struct{}, runtime.GOMAXPROCS(0))}

type pool struct {
	busy chan struct{}
	mu   sync.Mutex
	idle []*process
}

func (p *pool) take(ctx context.Context) (*process, error) {
	select {
	case p.busy <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if child := p.popIdle(); child != nil {
		return child, nil
	}
	child, err := start()
	if err != nil {
		<-p.busy
		return nil, fmt.Errorf("start the SAT solver's process: %w", err)
	}
	return child, nil
}

func (p *pool) popIdle() *process {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return nil
	}
	child := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	child.expiry.Stop()
	return child
}

func (p *pool) release(child *process, reusable bool) {
	defer func() { <-p.busy }()
	if !reusable {
		child.stop()
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, child)
	child.expiry = time.AfterFunc(idleLife, func() { p.expire(child) })
}

func (p *pool) expire(child *process) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if i := slices.Index(p.idle, child); i >= 0 {
		p.idle = slices.Delete(p.idle, i, i+1)
		child.stop()
	}
}

// A process is a running child.
type process struct {
	cmd      *exec.Cmd
	requests *gob.Encoder
	results  *gob.Decoder
	stderr   bytes.Buffer
	expiry   *time.Timer
}

func start() (*process, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	p := &process{cmd: exec.Command(self, childFlag)}
	p.cmd.Stderr = &p.stderr
	in, err := p.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := p.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	p.requests, p.results = gob.NewEncoder(in), gob.NewDecoder(out)
	return p, p.cmd.Start()
}

func (p *process) exchange(ctx context.Context, r request) (result Result, err error) {
	spare := context.AfterFunc(ctx, p.kill)
	if err = p.requests.Encode(r); err == nil {
		err = p.results.Decode(&result)
	}
	if !spare() {
		return Result{}, ctx.Err()
	}
	return result, err
}

func (p *process) kill() { _ = p.cmd.Process.Kill() } // It may have ended already.

func (p *process) stop() {
	p.kill()
	_ = p.cmd.Wait() // It reports the kill.
}

// lastWords is the first line that a stopped process wrote to standard error, to be appended to a message.
func (p *process) lastWords() string {
	line, _, _ := strings.Cut(p.stderr.String(), "\n")
	if line == "" {
		return ""
	}
	return " (" + line + ")"
}
