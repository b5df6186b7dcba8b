package main

import (
	"context"
	"errors"
	"math"
	"time"
)

var errImpatient = errors.New("the timeout passed")

// patience is a timeout that starts again with each result.
type patience struct {
	limit  time.Duration
	timer  *time.Timer
	cancel context.CancelCauseFunc
}

// withPatience returns a context that ends with the cause errImpatient. A limit of zero never passes.
func withPatience(ctx context.Context, limit time.Duration) (context.Context, patience) {
	if limit <= 0 {
		limit = math.MaxInt64
	}
	ctx, cancel := context.WithCancelCause(ctx)
	return ctx, patience{limit, time.AfterFunc(limit, func() { cancel(errImpatient) }), cancel}
}

func (p patience) pause() { p.timer.Stop() }

func (p patience) renew() { p.timer.Reset(p.limit) }

func (p patience) end() {
	p.pause()
	p.cancel(nil)
}
