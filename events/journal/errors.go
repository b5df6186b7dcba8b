package journal

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

var (
	// ErrFenced tells a writer that another has taken the session over. Nothing of its append was recorded.
	ErrFenced = errors.New("another coordinator has taken the session over")
	// ErrFull reports that the broker has no room left. All that was acknowledged is kept.
	ErrFull = errors.New("the broker's disk is full")
	// ErrUnavailable reports a broker that stayed silent. An append that ends so may or may not have landed.
	ErrUnavailable = errors.New("the broker's JetStream does not answer")
)

// NotFoundError reports a session that does not exist.
type NotFoundError struct{ Session string }

func (e *NotFoundError) Error() string { return fmt.Sprintf("there is no session %s", e.Session) }

// ExistsError reports a session name that is in use.
type ExistsError struct{ Session string }

func (e *ExistsError) Error() string { return fmt.Sprintf("session %s already exists", e.Session) }

// BusyError reports a lease that a live process holds.
type BusyError struct{ Name, Holder string }

func (e *BusyError) Error() string { return fmt.Sprintf("%s is in use by %s", e.Name, e.Holder) }

// DamagedError reports a store that has lost or changed something that it acknowledged.
type DamagedError struct {
	// Session is empty where the damage is not confined to one.
	Session string
	Cause   error
}

func (e *DamagedError) Error() string {
	if e.Session == "" {
		return fmt.Sprintf("the store is damaged: %v", e.Cause)
	}
	return fmt.Sprintf("the store is damaged: session %s: %v", e.Session, e.Cause)
}

func (e *DamagedError) Unwrap() error { return e.Cause }

const (
	// attemptTimeout is short because a request to a dead leader is never answered, and repeats are harmless.
	attemptTimeout = 2 * time.Second
	// patience outlasts a cluster's elections and a broker's restart.
	patience   = 30 * time.Second
	retryPause = 50 * time.Millisecond
)

// errUnsettled marks an attempt whose outcome another attempt will show.
var errUnsettled = errors.New("an earlier write is still in progress")

// Error codes of nats-server that the client library does not name.
const (
	codeNoResources   jetstream.ErrorCode = 10023
	codeAccountFull   jetstream.ErrorCode = 10002
	codeNoStorage     jetstream.ErrorCode = 10047
	codeNoPeers       jetstream.ErrorCode = 10005
	codeStreamOffline jetstream.ErrorCode = 10118
)

// retry repeats an attempt while the broker is away. It always finishes the attempt that it has
// begun, so that cancelling does not leave a write in doubt.
func retry(ctx context.Context, attempt func(context.Context) error) error {
	deadline := time.Now().Add(patience)
	for {
		once, cancel := context.WithTimeout(context.WithoutCancel(ctx), attemptTimeout)
		err := attempt(once)
		cancel()
		switch {
		case full(err):
			return fmt.Errorf("%w: %w", ErrFull, err)
		case !transient(err):
			return err
		case time.Now().After(deadline):
			return fmt.Errorf("%w: %s", ErrUnavailable, err.Error())
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(retryPause):
		}
	}
}

func transient(err error) bool {
	if api, ok := errors.AsType[*jetstream.APIError](err); ok {
		switch api.ErrorCode {
		case codeNoPeers, codeStreamOffline:
			return true
		case jetstream.JSErrCodeJetStreamNotEnabled, jetstream.JSErrCodeJetStreamNotEnabledForAccount:
			return false
		default:
			return api.Code == http.StatusServiceUnavailable || api.Code == http.StatusTooManyRequests
		}
	}
	for _, passing := range []error{
		errUnsettled, context.DeadlineExceeded, jetstream.ErrNoStreamResponse,
		nats.ErrTimeout, nats.ErrNoResponders, nats.ErrReconnectBufExceeded, nats.ErrDisconnected,
	} {
		if errors.Is(err, passing) {
			return true
		}
	}
	return false
}

func full(err error) bool {
	if api, ok := errors.AsType[*jetstream.APIError](err); ok {
		// The server passes on the system's refusal only as text.
		return hasCode(err, codeNoResources, codeAccountFull, codeNoStorage) ||
			strings.Contains(api.Description, syscall.ENOSPC.Error())
	}
	return errors.Is(err, syscall.ENOSPC)
}

func hasCode(err error, codes ...jetstream.ErrorCode) bool {
	api, ok := errors.AsType[*jetstream.APIError](err)
	return ok && slices.Contains(codes, api.ErrorCode)
}

func refusedAtFence(err error) bool {
	return hasCode(err, jetstream.JSErrCodeStreamWrongLastSequence, jetstream.JSErrCodeStreamWrongLastSequenceConstant)
}
