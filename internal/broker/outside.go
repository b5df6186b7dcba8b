package broker

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"strings"
	"time"

	"github.com/nats-io/nats.go"

	"elicit/internal/fault"
)

const (
	// startPatience lets a broker that was started together with this process come up.
	startPatience = 3 * time.Second
	reconnectWait = 100 * time.Millisecond
	// A cut link is noticed after missedPings of these, in time for a takeover.
	pingInterval = time.Second
	missedPings  = 3
)

// ConnectError says why a broker cannot be used, and what might help. It holds no secret.
type ConnectError struct{ URL, Cause, Hint string }

func (e *ConnectError) Error() string {
	return fmt.Sprintf("cannot use the broker at %s: %s", e.URL, e.Cause)
}

// outside is a broker that is reached by its URLs.
type outside struct {
	url         string
	credentials *credentials
	logger      *slog.Logger
}

func (o outside) connect(ctx context.Context, id identity) (*nats.Conn, error) {
	options := append(clientOptions(id, o.logger),
		nats.ReconnectWait(reconnectWait), nats.ReconnectJitter(reconnectWait, reconnectWait),
		nats.PingInterval(pingInterval), nats.MaxPingsOutstanding(missedPings))
	switch {
	case o.credentials != nil:
		login, err := o.credentials.clientOptions(id)
		if err != nil {
			return nil, err
		}
		options = append(options, login...)
	case id != asWorker:
		// This picks the account on a loopback `serve`. A server without accounts ignores it, and a user in the URL overrides it.
		options = append(options, nats.UserInfo(string(id), ""))
	}
	for start := time.Now(); ; {
		nc, err := nats.Connect(o.url, options...)
		if err == nil {
			return nc, nil
		}
		if !errors.Is(err, nats.ErrNoServers) || time.Since(start) > startPatience {
			return nil, o.explain(err)
		}
		if err := pause(ctx, reconnectWait); err != nil {
			return nil, err
		}
	}
}

func (o outside) explain(err error) error {
	e := &ConnectError{URL: Redact(o.url), Cause: err.Error(), Hint: "check that --nats names a NATS server, and that it can be reached"}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	refused := errors.Is(err, nats.ErrAuthorization)
	switch {
	case errors.Is(err, nats.ErrNoServers):
		e.Cause, e.Hint = "nothing is listening there", "start `elicit serve` or `nats-server -js`, or correct --nats"
	case (refused || untrusted) && o.credentials == nil:
		e.Cause, e.Hint = "it needs valid credentials", "pass --credentials with a file that `elicit credentials` made for this broker"
	case refused:
		e.Cause, e.Hint = "it refused the credentials", "use a file from the same run of `elicit credentials` as the broker's"
	case untrusted:
		e.Hint = "use a file from the same run of `elicit credentials` as the broker's, and a name that was given to its --host"
	case errors.Is(err, nats.ErrSecureConnWanted), errors.Is(err, nats.ErrNkeysNotSupported):
		e.Cause, e.Hint = "it does not offer TLS with credentials", "start it with its credentials, or connect without any"
	}
	return e
}

// checkURLs refuses what the client library would quote in its error, or read a password as a host in.
func checkURLs(list string) error {
	for address := range strings.SplitSeq(list, ",") {
		if address = strings.TrimSpace(address); !strings.Contains(address, "://") {
			address = "nats://" + address
		}
		u, err := url.Parse(address)
		if err != nil || u.Hostname() == "" || strings.Contains(u.Path+u.RawQuery+u.Fragment, "@") {
			return fault.Inputf("%q is not a broker's URL", Redact(list)).
				WithHint("write it as nats://HOST:PORT, with any password percent-encoded")
		}
	}
	return nil
}

// Redact removes users, passwords and tokens from URLs, however badly they are written.
// Of a list that has them, only the end is left.
func Redact(urls string) string {
	at := strings.LastIndex(urls, "@")
	if at < 0 {
		return urls
	}
	for _, scheme := range []string{"nats://", "tls://", "ws://", "wss://"} {
		if strings.HasPrefix(urls, scheme) {
			return scheme + urls[at+1:]
		}
	}
	return urls[at+1:]
}

// clientOptions are what every connection shares.
func clientOptions(id identity, logger *slog.Logger) []nats.Option {
	logger = logger.With("connection", string(id))
	return []nats.Option{
		nats.Name(string(id)),
		nats.MaxReconnects(-1),
		nats.NoCallbacksAfterClientClose(),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) { logger.Info("lost the broker; reconnecting", "error", err) }),
		nats.ReconnectHandler(func(*nats.Conn) { logger.Info("reconnected to the broker") }),
		// A denied publish is reported only here; to its sender it looks like a time-out.
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { logger.Warn("the broker objects", "error", err) }),
	}
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
