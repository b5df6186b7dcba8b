// Package broker connects a process to NATS: to a server of its own on a private data folder,
// to the process that already serves that folder, or to outside servers.
package broker

import (
	"context"
	"fmt"
	"log/slog"
	"os"

	"github.com/nats-io/nats.go"

	"elicit/events/journal"
	"elicit/internal/fault"
)

// Role is what a process may do.
type Role int

// The roles.
const (
	// Coordinator reads and writes logs, and hands out tasks.
	Coordinator Role = iota
	// Worker takes tasks and reports results, and can reach nothing else.
	Worker
)

// Options say which broker to use.
type Options struct {
	// URL names outside servers, separated by commas. If it is empty, the broker is embedded.
	URL string
	// Data is the embedded broker's folder.
	Data string
	// Listen is the host:port on which the embedded broker takes connections. By default it opens no port.
	Listen string
	// Credentials is a file that WriteCredentials made. Listening beyond loopback needs one.
	Credentials string

	Role   Role
	Logger *slog.Logger
}

// A Conn is a process's way to the broker.
//
// Its two connections are in separate NATS accounts. No message crosses between accounts,
// so nothing that a worker sends, or names as its reply subject, can reach the log.
type Conn struct {
	// Work carries what coordinators and workers say to each other, and nothing else.
	Work *nats.Conn
	// Control carries all that a worker must not do. It and Journal are nil for a Worker.
	Control *nats.Conn
	Journal *journal.Journal

	local *local // Nil for outside servers.
	url   string
}

// Open connects, and keeps reconnecting until Close.
func Open(ctx context.Context, opts Options) (*Conn, error) {
	if opts.Logger == nil {
		opts.Logger = slog.New(slog.DiscardHandler)
	}
	c := &Conn{}
	if err := c.open(ctx, opts); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// A connector makes one connection as one of the identities.
type connector func(context.Context, identity) (*nats.Conn, error)

func (c *Conn) open(ctx context.Context, opts Options) error {
	connect, err := c.locate(ctx, opts)
	if err != nil {
		return err
	}
	if opts.Role == Worker {
		c.Work, err = connect(ctx, asWorker)
		return err
	}
	if c.Control, err = connect(ctx, asControl); err != nil {
		return err
	}
	if c.Work, err = connect(ctx, asDispatcher); err != nil {
		return err
	}
	return c.openJournal(ctx, opts)
}

func (c *Conn) locate(ctx context.Context, opts Options) (connector, error) {
	creds, err := readCredentials(opts.Credentials)
	if err != nil {
		return nil, err
	}
	if opts.URL != "" {
		if opts.Listen != "" {
			return nil, fault.Inputf("an outside broker and an address to listen on exclude each other").
				WithHint("give --nats or --listen, not both")
		}
		c.url = Redact(opts.URL)
		return outside{url: opts.URL, credentials: creds, logger: opts.Logger}.connect, checkURLs(opts.URL)
	}
	port, err := parseListener(opts.Listen, creds)
	if err != nil {
		return nil, err
	}
	if c.local, err = openLocal(ctx, folder(opts.Data), port, opts.Logger); err != nil {
		return nil, err
	}
	c.url = c.local.url
	return c.local.connect, nil
}

func (c *Conn) openJournal(ctx context.Context, opts Options) (err error) {
	host, _ := os.Hostname() // The name only helps people to find the process.
	settings := journal.Options{Holder: fmt.Sprintf("process %d on %s", os.Getpid(), host)}
	if c.local != nil {
		settings.Heads = c.local.folder.heads()
	} else if enabled, _ := c.Control.ConnectedServerJetStream(); !enabled {
		return &ConnectError{URL: c.url, Cause: "it runs without JetStream", Hint: "start nats-server with -js"}
	}
	if c.Journal, err = journal.New(ctx, c.Control, settings); err != nil {
		return err
	}
	if opts.Listen != "" {
		// Clients on the network cannot see the heads, so they must not be served a store that is behind them.
		_, err = c.Journal.List(ctx)
	}
	return err
}

// Delete removes a session as Journal.Delete does, even from a data folder whose disk is full.
func (c *Conn) Delete(ctx context.Context, session string) error {
	if c.local != nil && os.Remove(c.local.folder.reserve()) == nil {
		defer c.local.folder.keepReserve()
	}
	return c.Journal.Delete(ctx, session)
}

// URL is where other processes find the broker, without any password. It is empty if no port is open.
func (c *Conn) URL() string { return c.url }

// Close disconnects, and stops the embedded broker if this process runs it.
// A process that had joined it then starts its own.
func (c *Conn) Close() {
	for _, nc := range []*nats.Conn{c.Work, c.Control} {
		if nc != nil {
			nc.Close()
		}
	}
	if c.local != nil {
		c.local.close()
	}
}
