package sat

import (
	"bytes"
	"context"
	"encoding/gob"
	"os"
	"os/exec"
	"runtime"
	"time"
)

// idleLife is how long a process waits for another formula. Starting one costs more than most formulas do.
const idleLife = 2 * time.Second

// The whole program shares the processes, so that many sessions together use one a core.
var (
	busy = make(chan struct{}, runtime.GOMAXPROCS(0))
	idle = make(chan *process, cap(busy))
)

// take returns an idle process that has not expired, or else a new one.
func take() (*process, error) {
	for {
		select {
		case p := <-idle:
			if p.expiry.Stop() {
				return p, nil
			}
		default:
			return start()
		}
	}
}

func (p *process) release() {
	p.expiry = time.AfterFunc(idleLife, p.stop)
	idle <- p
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
