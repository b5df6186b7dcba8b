package broker

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
)

const (
	// ownerPatience is how long the folder's owner may take to start or to stop.
	ownerPatience = 20 * time.Second
	// portPatience lets a brief command finish with the folder before a server that needs it gives up.
	portPatience = 2 * time.Second
	localPoll    = 10 * time.Millisecond
)

// InUseError reports a data folder that another process holds and cannot share.
type InUseError struct{ Folder string }

func (e *InUseError) Error() string {
	return fmt.Sprintf("another elicit process is using the data folder %s", e.Folder)
}

// local is the broker of a data folder. Whoever holds the folder's lock runs the server, and the others
// join it. Every reconnection tries the lock again, so when the owner exits, one of them takes its place.
type local struct {
	folder folder
	port   *listener
	logger *slog.Logger
	url    string

	mu     sync.Mutex
	lock   *flock.Flock
	server *server.Server // Nil while another process owns the folder.
	bridge *bridge
	closed bool
}

func openLocal(ctx context.Context, f folder, port *listener, logger *slog.Logger) (*local, error) {
	if _, err := f.checkFormat(); err != nil {
		return nil, err
	}
	lock, err := f.lock()
	if err != nil {
		return nil, err
	}
	l := &local{folder: f, port: port, logger: logger, lock: lock}
	if port == nil {
		return l, nil
	}
	if err := f.seize(ctx, lock); err != nil {
		return nil, err
	}
	if err := port.checkFree(); err != nil {
		return nil, errors.Join(err, lock.Unlock())
	}
	if err := l.start(); err != nil {
		return nil, err
	}
	l.url = l.server.ClientURL()
	return l, nil
}

// seize takes the lock for a process that cannot do its job as a guest.
func (f folder) seize(ctx context.Context, lock *flock.Flock) error {
	wait, cancel := context.WithTimeout(ctx, portPatience)
	defer cancel()
	_, err := lock.TryLockContext(wait, localPoll)
	if errors.Is(err, context.DeadlineExceeded) {
		return &InUseError{Folder: string(f)}
	}
	return err
}

// start runs the server, or else gives the lock up.
func (l *local) start() (err error) {
	if err = l.folder.prepare(); err == nil {
		err = l.folder.stream().Guard(l.logger)
	}
	if err == nil {
		l.server, err = startServer(l.folder.store(), l.port, l.logger)
	}
	if err != nil {
		return errors.Join(err, l.lock.Unlock())
	}
	if l.bridge, err = openBridge(l.folder.socket(), l.server); err != nil {
		l.logger.Warn("other processes cannot join this one", "error", err)
	}
	return nil
}

// InProcessConn implements nats.InProcessConnProvider.
func (l *local) InProcessConn() (net.Conn, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return nil, net.ErrClosed
	}
	if l.server == nil {
		owner, err := l.lock.TryLock()
		if err == nil && !owner {
			return dialBridge(l.folder.socket())
		}
		if err == nil {
			err = l.start()
		}
		if err != nil {
			return nil, &startError{err}
		}
	}
	return l.server.InProcessConn()
}

// A startError is a failure that waiting for the folder's owner will not cure.
type startError struct{ error }

func (l *local) connect(ctx context.Context, id identity) (*nats.Conn, error) {
	options := append(clientOptions(id, l.logger),
		nats.InProcessServer(l), nats.UserInfo(string(id), ""), nats.ReconnectWait(localPoll), nats.ReconnectJitter(0, 0))
	for start := time.Now(); time.Since(start) < ownerPatience; {
		nc, err := nats.Connect("", options...)
		if err == nil {
			return nc, nil
		}
		if failed, ok := errors.AsType[*startError](err); ok {
			return nil, failed.error
		}
		if err := pause(ctx, localPoll); err != nil {
			return nil, err
		}
	}
	return nil, fmt.Errorf("%w, and does not answer: it may be suspended", &InUseError{Folder: string(l.folder)})
}

func (l *local) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return
	}
	l.closed = true
	if l.bridge != nil {
		l.bridge.close()
	}
	if l.server != nil {
		stopServer(l.server)
	}
	_ = l.lock.Unlock() // It goes with the process at the latest.
}
