package journal

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	// attemptTimeout is short because a request to a dead leader is never answered, and repeats are harmless.
	attemptTimeout = 2 * time.Second
	// retryLimit outlasts a cluster's elections and a broker's restart.
	retryLimit = 30 * time.Second
	retryPause = 50 * time.Millisecond
)

// errUnsettled marks an attempt whose outcome another attempt will show.
var errUnsettled = errors.New("an earlier write is still in progress")

// Error codes of nats-server that the client library does not name.
const (
	codeNoResources   jetstream.ErrorCode = 10023
	codeAccountFull   jetstream.ErrorCode = 10002
	codeNoStorage     jetstream.ErrorCode = 10047
	codeNoMemory      jetstream.ErrorCode = 10028
	codeNotClustered  jetstream.ErrorCode = 10074
	codeNoPeers       jetstream.ErrorCode = 10005
	codeStreamOffline jetstream.ErrorCode = 10118
)

// How the server's system, which need not be this one's kind, words a full disk.
const (
	unixDiskFull    = "no space left on device"
	windowsDiskFull = "not enough space on the disk"
)

// A link bounds the requests on a connection. One that was under way when the connection broke
// will never be answered, and ends at once.
type link struct {
	unbroken atomic.Pointer[context.Context]
}

func watch(nc *nats.Conn) *link {
	l := &link{}
	renew := func() context.CancelFunc {
		ctx, cancel := context.WithCancel(context.Background())
		l.unbroken.Store(&ctx)
		return cancel
	}
	changes, broken := nc.StatusChanged(nats.RECONNECTING, nats.CLOSED), renew()
	go func() {
		for !nc.IsClosed() {
			<-changes
			next := renew()
			broken()
			broken = next
		}
	}()
	return l
}

func (l *link) attempt() (context.Context, context.CancelFunc) {
	return context.WithTimeout(*l.unbroken.Load(), attemptTimeout)
}

// retry repeats an attempt while the broker is away. It always finishes the attempt that it has
// begun, so that cancelling does not leave a write in doubt.
func (l *link) retry(ctx context.Context, attempt func(context.Context) error) error {
	deadline := time.Now().Add(retryLimit)
	for {
		once, cancel := l.attempt()
		err := attempt(once)
		cancel()
		switch {
		case full(err):
			return ErrFull
		case !transient(err):
			return err
		case time.Now().After(deadline):
			return fmt.Errorf("%w (%s): it may be down, lack a majority, or have a full disk", ErrUnavailable, err.Error())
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
		errUnsettled, context.DeadlineExceeded, context.Canceled, jetstream.ErrNoStreamResponse,
		nats.ErrTimeout, nats.ErrNoResponders, nats.ErrReconnectBufExceeded, nats.ErrDisconnected,
	} {
		if errors.Is(err, passing) {
			return true
		}
	}
	return false
}

// Refused reports whether the broker turned a request down for a reason that waiting will not cure.
func Refused(err error) bool {
	_, answered := errors.AsType[*jetstream.APIError](err)
	return answered && !transient(err)
}

func full(err error) bool {
	if api, ok := errors.AsType[*jetstream.APIError](err); ok {
		// The server passes on the system's refusal only as text.
		return hasCode(err, codeNoResources, codeAccountFull, codeNoStorage) ||
			strings.Contains(api.Description, unixDiskFull) || strings.Contains(api.Description, windowsDiskFull)
	}
	return false
}

func hasCode(err error, codes ...jetstream.ErrorCode) bool {
	api, ok := errors.AsType[*jetstream.APIError](err)
	return ok && slices.Contains(codes, api.ErrorCode)
}

func refusedAtFence(err error) bool {
	return hasCode(err, jetstream.JSErrCodeStreamWrongLastSequence, jetstream.JSErrCodeStreamWrongLastSequenceConstant)
}
