package journal

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	leaseBucket = "elicit-leases"

	// LeaseTTL is how long a lease outlives its holder.
	LeaseTTL = 4 * time.Second
	renewal  = time.Second
	// leasePoll is how often a held lease is looked at: its expiry sends no event.
	leasePoll = 100 * time.Millisecond
)

// A Lease says who does a job, so that processes do not fight over it. It is renewed until released.
// Safety does not rest on it, or on any clock: the fence stops a holder that has overslept.
type Lease struct {
	journal  *Journal
	key      string
	value    string // A unique mark, a space, and the holder's name.
	revision uint64

	lost    chan struct{}
	release context.CancelFunc
	ended   chan struct{}
}

// Acquire takes the lease on a role, such as leading. It waits out a holder that has died,
// and returns a *BusyError as soon as one is seen to live.
func (j *Journal) Acquire(ctx context.Context, role string) (*Lease, error) {
	return j.acquire(ctx, "role."+Token(role), role)
}

func (j *Journal) acquire(ctx context.Context, key, name string) (*Lease, error) {
	l := &Lease{journal: j, key: key, value: rand.Text() + " " + j.holder}
	for seen := uint64(0); ; {
		rival, err := l.claim(ctx)
		switch {
		case err != nil:
			return nil, err
		case rival == nil:
			var held context.Context
			held, l.release = context.WithCancel(context.WithoutCancel(ctx))
			l.lost, l.ended = make(chan struct{}), make(chan struct{})
			go l.keep(held)
			return l, nil
		case seen != 0 && rival.Revision() > seen:
			_, holder, _ := strings.Cut(string(rival.Value()), " ")
			return nil, &BusyError{Name: name, Holder: holder}
		}
		seen = max(seen, rival.Revision())
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(leasePoll):
		}
	}
}

// Lost is closed once another process is seen to hold the lease.
func (l *Lease) Lost() <-chan struct{} { return l.lost }

// Release gives the lease up. It may be called more than once.
func (l *Lease) Release() {
	l.release()
	<-l.ended
}

func (l *Lease) keep(held context.Context) {
	defer close(l.ended)
	for {
		select {
		case <-held.Done():
			l.remove()
			return
		case <-time.After(renewal):
		}
		// While the broker is away nobody can write, so there is nothing to do but try again.
		if rival, _ := l.claim(held); rival != nil {
			close(l.lost)
			return
		}
	}
}

// claim takes or renews the lease, or returns the entry of the rival that holds it.
// A lease that has merely lapsed, while a laptop slept or the broker restarted, is taken again.
func (l *Lease) claim(ctx context.Context) (rival jetstream.KeyValueEntry, err error) {
	err = l.journal.link.retry(ctx, func(ctx context.Context) error {
		bucket, err := l.journal.bucket(ctx)
		if err == nil {
			rival, err = l.write(ctx, bucket)
		}
		if err != nil && !errors.Is(err, errUnsettled) {
			l.journal.forgetBucket()
		}
		if errors.Is(err, jetstream.ErrStreamNotFound) {
			return errUnsettled
		}
		return err
	})
	return rival, err
}

func (l *Lease) write(ctx context.Context, bucket jetstream.KeyValue) (rival jetstream.KeyValueEntry, err error) {
	var revision uint64
	if l.revision == 0 {
		revision, err = bucket.Create(ctx, l.key, []byte(l.value))
	} else {
		revision, err = bucket.Update(ctx, l.key, []byte(l.value), l.revision)
	}
	if err == nil {
		l.revision = revision
		return nil, nil
	}
	if !errors.Is(err, jetstream.ErrKeyExists) && !refusedAtFence(err) {
		return nil, err
	}
	entry, err := bucket.Get(ctx, l.key)
	switch {
	case errors.Is(err, jetstream.ErrKeyNotFound):
		l.revision = 0
	case err != nil:
		return nil, err
	case string(entry.Value()) != l.value:
		return entry, nil
	default:
		l.revision = entry.Revision() // Our write landed, and its acknowledgement was lost.
	}
	return nil, errUnsettled
}

func (l *Lease) remove() {
	if !l.journal.js.Conn().IsConnected() {
		return
	}
	ctx, cancel := l.journal.link.attempt()
	defer cancel()
	if bucket, err := l.journal.bucket(ctx); err == nil {
		_ = bucket.Delete(ctx, l.key, jetstream.LastRevision(l.revision)) // Else it lapses.
	}
}

// bucket holds the leases in memory: they cost no sync, and die with an embedded broker.
// Servers that allow no memory storage, as under the official Helm chart, keep them on the disk.
func (j *Journal) bucket(ctx context.Context) (jetstream.KeyValue, error) {
	j.leasesMu.Lock()
	defer j.leasesMu.Unlock()
	if j.leases != nil {
		return j.leases, nil
	}
	bucket, err := j.js.KeyValue(ctx, leaseBucket)
	if errors.Is(err, jetstream.ErrBucketNotFound) {
		config := jetstream.KeyValueConfig{Bucket: leaseBucket, TTL: LeaseTTL, Storage: jetstream.MemoryStorage, Replicas: j.replicas}
		if bucket, err = j.js.CreateKeyValue(ctx, config); hasCode(err, codeNoMemory, codeNoPeers, codeNoResources) {
			config.Storage = jetstream.FileStorage
			bucket, err = j.js.CreateKeyValue(ctx, config)
		}
	}
	if err == nil {
		j.leases = bucket
	}
	return bucket, err
}

// forgetBucket makes the next use look for the bucket again, since a restart may have taken it.
func (j *Journal) forgetBucket() {
	j.leasesMu.Lock()
	defer j.leasesMu.Unlock()
	j.leases = nil
}
