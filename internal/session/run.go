// Package session runs one session from this process to its end, and audits its log.
// The command line and the Go API both go through it.
package session

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"

	"elicit/coordinator"
	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/oracle"
	"elicit/worker"
)

// A Plan is a session, and this process's part in it.
type Plan struct {
	// Start is a new session, which brings its own name. Without it the named session exists, and is resumed.
	Start  *Start
	Name   string
	Resume coordinator.Resumption

	// Each oracle gets a worker, and Scorers more have none. All serve this session alone.
	Oracles []oracle.Oracle
	Scorers int
	// Source is the name of the person who answers, if one does.
	Source string

	// Opened is called once the session is stored and going. Progress hears how far it has come.
	// Record is given every record of its log, in order, from a goroutine of its own.
	Opened   func()
	Progress func(coordinator.Status)
	Record   func(events.Record)
}

// Run returns the session's audited result. When ctx ends or a person quits, the result is that of a
// stopped session, and the error is nil. After a fault the session can be resumed too, and Run returns
// the error together with the result so far, if that can be had.
func Run(ctx context.Context, c *coordinator.Coordinator, plan Plan) (*audit.Result, error) {
	if err := plan.Open(ctx, c); err != nil {
		return nil, err
	}
	if plan.Opened != nil {
		plan.Opened()
	}
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var workers sync.WaitGroup
	defer workers.Wait()
	for _, config := range plan.workers(running, c, stop) {
		workers.Go(func() {
			if err := worker.Run(running, c.Conn().Work, config); err != nil {
				stop(workerError{err})
			}
		})
	}

	ctx = context.WithoutCancel(ctx) // An interrupted session is still stopped in good order, and audited.
	auditor := follow(ctx, c.Conn().Journal, plan.Name, plan.Record)
	_, fault := c.Wait(running, plan.Name, plan.Progress)
	if fault != nil && running.Err() != nil {
		workers.Wait() // Their last answers go in before the ending.
		fault = halt(ctx, c, plan.Name, context.Cause(running))
	}
	stop(nil)

	result, err := auditor.result(ctx)
	suggestCompleteOnly(fault, result)
	return result, cmp.Or(fault, err)
}

// Open starts or resumes the session, and does no more.
func (p *Plan) Open(ctx context.Context, c *coordinator.Coordinator) error {
	if p.Start == nil {
		return c.Resume(ctx, p.Name, p.Resume)
	}
	p.Name = p.Start.Name()
	return p.Start.Submit(ctx, c)
}

func (p *Plan) workers(ctx context.Context, c *coordinator.Coordinator, stop context.CancelCauseFunc) []worker.Config {
	shared := worker.Config{Session: p.Name, Tables: worker.NewTables(), Logger: c.Logger(), Metrics: c.Metrics()}
	var configs []worker.Config
	for i, name := range worker.Names(len(p.Oracles) + p.Scorers) {
		config := shared
		config.Source = name
		if i < len(p.Oracles) {
			config.Oracle = p.Oracles[i]
		}
		if config.Oracle != nil && config.Oracle.Kind() == oracle.Person {
			config.Source = cmp.Or(p.Source, name)
			config.Oracle = person{Oracle: config.Oracle, quit: stop, undo: func() error {
				_, err := c.Undo(ctx, p.Name, config.Source)
				return err
			}}
		}
		configs = append(configs, config)
	}
	return configs
}

// halt stops a session that only this run keeps going, and returns the cause if it is a fault.
// A session on a serve is left to its other workers.
func halt(ctx context.Context, c *coordinator.Coordinator, name string, cause error) (fault error) {
	reason := "interrupted"
	if _, failed := errors.AsType[workerError](cause); failed {
		fault = errors.Unwrap(cause)
		reason = oracle.Brief(fault)
	}
	if !c.Hosts(name) || c.Leading() {
		return fault
	}
	return cmp.Or(fault, c.Stop(ctx, name, reason))
}

// A workerError tells a worker's failure from the caller's own reasons to stop.
type workerError struct{ error }

func (f workerError) Unwrap() error { return f.error }

// suggestCompleteOnly names the likeliest cause of a failure on a partial assignment.
func suggestCompleteOnly(err error, result *audit.Result) {
	fault, ok := errors.AsType[*oracle.Fault](err)
	if !ok || !fault.Exited || result == nil || result.Constraints == nil {
		return
	}
	if q := fault.Question; q.Form == events.Assignment && len(q.Values) < len(result.Constraints.Problem.Variables) {
		fault.Hint = strings.TrimPrefix(fault.Hint+"; if it can judge only complete assignments, add --complete-only", "; ")
	}
}
