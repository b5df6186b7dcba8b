package session

import (
	"context"
	"errors"

	"elicit/coordinator"
	"elicit/events"
	"elicit/internal/oracle"
)

// A person is an oracle who may also undo and quit. Both are commands to the session, which a worker cannot give.
type person struct {
	oracle.Oracle
	undo func() error
	quit context.CancelCauseFunc
}

func (p person) Ask(ctx context.Context, q events.Question) (oracle.Answer, error) {
	for {
		answer, err := p.Oracle.Ask(ctx, q)
		switch {
		case errors.Is(err, oracle.ErrQuit):
			p.quit(err)
		case errors.Is(err, oracle.ErrUndo):
			if err = p.undo(); errors.Is(err, coordinator.ErrNothingToUndo) {
				continue
			} else if err != nil {
				return answer, err
			}
		default:
			return answer, err
		}
		<-ctx.Done() // Either way, the question is about to be recalled.
		return answer, ctx.Err()
	}
}
