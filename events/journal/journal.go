// Package journal keeps every session's log in one JetStream stream, a subject for each session.
//
// An append is atomic and durable, and is fenced: it lands only if nobody else has written to
// the session since its writer last did. A reader gets the whole log or an error.
package journal

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/mod/semver"
)

const (
	// Stream is the name of the stream that holds the logs.
	Stream = "ELICIT_LOG"

	subjectPrefix = "elicit.log."
	allSubjects   = subjectPrefix + ">"

	// layout is the version of the stream's subjects and headers. The lines inside have their own.
	layout    = 1
	layoutKey = "elicit.layout"

	// Older servers cannot sync each write, and ignore the headers that they do not know.
	oldestServer = "v2.10.0"
	// Before this, a cluster's Raft log ignored sync_interval.
	oldestClusterServer = "v2.10.23"
	// atomicServer is the first that commits a batch of messages with one sync.
	atomicServer = "v2.14.0"

	clusterReplicas = 3

	// The fence stops duplicates. This is the least window allowed, and a starting server rereads all that is in it.
	noDuplicateWindow = 100 * time.Millisecond
)

// Options adapt a journal to its broker.
type Options struct {
	// Heads is a folder, outside the broker's store, in which to note how far each log has come.
	// Without one, a log whose end the store has lost looks merely unfinished.
	Heads string
	// Holder names this process to others that want a lease of its.
	Holder string
}

// A Journal is safe for concurrent use.
type Journal struct {
	js       jetstream.JetStream
	stream   jetstream.Stream
	link     *link
	group    *group
	heads    heads
	holder   string
	replicas int

	leasesMu sync.Mutex
	leases   jetstream.KeyValue
}

// New opens the journal that a connection leads to, and creates it on first use.
// On a cluster it keeps three copies.
func New(ctx context.Context, nc *nats.Conn, opts Options) (*Journal, error) {
	js, err := jetstream.New(nc)
	if err != nil {
		return nil, err
	}
	j := &Journal{js: js, link: watch(nc), heads: heads(opts.Heads), holder: opts.Holder}
	var version string
	err = j.link.retry(ctx, func(context.Context) error {
		if version = "v" + nc.ConnectedServerVersion(); version == "v" && !nc.IsClosed() {
			return nats.ErrDisconnected // The data folder's owner has just left.
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if semver.Compare(version, oldestServer) < 0 {
		return nil, fmt.Errorf("the broker is nats-server %s, which cannot keep the log safe: use %s or later", version, oldestServer)
	}
	atomic := semver.Compare(version, atomicServer) >= 0
	if err := j.link.retry(ctx, func(ctx context.Context) error { return j.openStream(ctx, atomic) }); err != nil {
		return nil, err
	}
	config := j.stream.CachedInfo().Config
	if found := config.Metadata[layoutKey]; found != strconv.Itoa(layout) {
		return nil, fmt.Errorf("the stream %s has layout %q, and this release reads layout %d", Stream, found, layout)
	}
	if j.replicas = config.Replicas; j.replicas > 1 && semver.Compare(version, oldestClusterServer) < 0 {
		return nil, fmt.Errorf("the broker is a cluster of nats-server %s, which does not sync each write: use %s or later", version, oldestClusterServer)
	}
	j.group = &group{js: js, link: j.link, enabled: atomic && config.AllowAtomicPublish}
	return j, nil
}

func (j *Journal) openStream(ctx context.Context, atomic bool) (err error) {
	j.stream, err = j.js.Stream(ctx, Stream)
	if !errors.Is(err, jetstream.ErrStreamNotFound) {
		return err
	}
	known, err := j.heads.all()
	if err != nil {
		return err
	}
	if len(known) > 0 {
		return &DamagedError{Cause: fmt.Errorf("the broker cannot find the stream that held %d sessions", len(known))}
	}
	config := jetstream.StreamConfig{
		Name:        Stream,
		Description: "The event logs of Elicit's sessions",
		Subjects:    []string{allSubjects},
		Storage:     jetstream.FileStorage,
		Replicas:    clusterReplicas,
		Duplicates:  noDuplicateWindow,
		DenyDelete:  true,
		AllowRollup: true, // Delete replaces a log with one empty message.
		Metadata:    map[string]string{layoutKey: strconv.Itoa(layout)},
	}
	// Only JetStream knows whether it is clustered: a leaf node has a cluster name too, and a lone server may.
	if j.stream, err = j.js.CreateStream(ctx, config); hasCode(err, codeNotClustered) {
		// A cluster has no use for atomic batches, since its Raft log already shares its syncs.
		config.Replicas, config.AllowAtomicPublish = 1, atomic
		j.stream, err = j.js.CreateStream(ctx, config)
	}
	return err
}
