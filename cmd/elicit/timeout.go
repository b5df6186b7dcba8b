package main

import (
	"context"
	"errors"
	"math"
	"time"
)

var errTimedOut = errors.New("the timeout passed")

// A renewableTimeout starts again with each result.
type renewableTimeout struct {
	limit  time.Duration
	timer  *time.Timer
	cancel context.CancelCauseFunc
}

// withRenewableTimeout returns a context that ends with the cause errTimedOut. A limit of zero never passes.
func withRenewableTimeout(ctx context.Context, limit time.Duration) (context.Context, renewableTimeout) {
	if limit <= 0 {
		limit = math.MaxInt64
	}
	ctx, cancel := context.WithCancelCause(ctx)
	return ctx, renewableTimeout{limit, time.AfterFunc(limit, func() { cancel(errTimedOut) }), cancel}
}

func (t renewableTimeout) pause() { t.timer.Stop() }

func (t renewableTimeout) renew() { t.timer.Reset(t.limit) }

func (t renewableTimeout) end() {
	t.pause()
	t.cancel(nil)
}
