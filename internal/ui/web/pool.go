package web

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"
)

var errClosing = &refusal{Status: http.StatusServiceUnavailable, Message: "The server is stopping."}

// A runner works until its context ends, or it can do no more.
type runner interface{ run(context.Context) }

// A pool shares runners by name. Each runs while it is in use, and lingers a little after.
type pool[T runner] struct {
	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup
	linger  time.Duration
	limit   int
	what    string

	mu      sync.Mutex
	runners map[string]*pooled[T]
}

type pooled[T runner] struct {
	runner T
	stop   context.CancelFunc
	users  int
	idle   *time.Timer
}

func newPool[T runner](linger time.Duration, limit int, what string) *pool[T] {
	ctx, stop := context.WithCancel(context.Background())
	return &pool[T]{ctx: ctx, stop: stop, linger: linger, limit: limit, what: what, runners: map[string]*pooled[T]{}}
}

// use returns the runner of that name, started if need be, and the function that ends this use of it.
func (p *pool[T]) use(name string, open func() T) (runner T, release func(), err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	t := p.runners[name]
	switch {
	case p.ctx.Err() != nil:
		return runner, nil, errClosing
	case t == nil && len(p.runners) >= p.limit:
		return runner, nil, &refusal{http.StatusTooManyRequests, fmt.Sprintf("There are %d %s already.", p.limit, p.what), "Try again in a few minutes."}
	case t == nil:
		t = p.start(name, open())
	}
	t.users++
	t.idle.Stop()
	return t.runner, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if t.users--; t.users == 0 {
			t.idle.Reset(p.linger)
		}
	}, nil
}

// keep starts a runner that nobody uses, and that so runs only while it lingers.
func (p *pool[T]) keep(name string, open func() T) error {
	_, release, err := p.use(name, open)
	if err == nil {
		release()
	}
	return err
}

func (p *pool[T]) start(name string, runner T) *pooled[T] {
	ctx, stop := context.WithCancel(p.ctx)
	t := &pooled[T]{runner: runner, stop: stop}
	t.idle = time.AfterFunc(p.linger, func() { p.evict(func(_ string, u *pooled[T]) bool { return u == t && t.users == 0 }) })
	p.runners[name] = t
	p.running.Go(func() {
		runner.run(ctx)
		p.evict(func(_ string, u *pooled[T]) bool { return u == t })
	})
	return t
}

// drop stops a runner at once, in use or not.
func (p *pool[T]) drop(name string) { p.evict(func(n string, _ *pooled[T]) bool { return n == name }) }

func (p *pool[T]) evict(due func(name string, t *pooled[T]) bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for name, t := range p.runners {
		if due(name, t) {
			t.stop()
			t.idle.Stop()
			delete(p.runners, name)
		}
	}
}

// has reports whether any runner passes a test.
func (p *pool[T]) has(test func(runner T, users int) bool) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.ContainsFunc(slices.Collect(maps.Values(p.runners)), func(t *pooled[T]) bool { return test(t.runner, t.users) })
}

// close stops every runner, and waits for them.
func (p *pool[T]) close() {
	p.mu.Lock()
	p.stop()
	p.mu.Unlock()
	p.running.Wait()
}
