package journal_test

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"elicit/events"
	"elicit/events/journal"
)

func runServer(t *testing.T, opts *server.Options) *server.Server {
	t.Helper()
	opts.Host, opts.Port, opts.JetStream, opts.NoSigs, opts.StoreDir = "127.0.0.1", server.RANDOM_PORT, true, true, t.TempDir()
	s, err := server.NewServer(opts)
	must(t, err)
	s.Start()
	t.Cleanup(func() { s.Shutdown(); s.WaitForShutdown() })
	return s
}

func connect(t *testing.T, url, holder string, options ...nats.Option) (*journal.Journal, jetstream.JetStream) {
	t.Helper()
	nc, err := nats.Connect(url, append(options, nats.ReconnectWait(10*time.Millisecond), nats.ReconnectJitter(0, 0))...)
	must(t, err)
	t.Cleanup(nc.Close)
	j, err := journal.New(t.Context(), nc, journal.Options{Holder: holder})
	must(t, err)
	js, err := jetstream.New(nc)
	must(t, err)
	return j, js
}

// lapse ends a session's lease as a long pause of its holder would.
func lapse(t *testing.T, js jetstream.JetStream, session string) {
	t.Helper()
	bucket, err := js.KeyValue(t.Context(), "elicit-leases")
	must(t, err)
	must(t, bucket.Delete(t.Context(), "session."+session))
}

// A faultyLink tampers with what a client sends.
type faultyLink struct {
	// write stands in for the connection's own.
	write func(conn net.Conn, p []byte) (int, error)
}

func (l faultyLink) Dial(network, address string) (net.Conn, error) {
	conn, err := net.Dial(network, address)
	return &faultyConn{conn, l}, err
}

type faultyConn struct {
	net.Conn
	link faultyLink
}

func (c faultyConn) Write(p []byte) (int, error) { return c.link.write(c.Conn, p) }

func TestADeposedWriterCannotWrite(t *testing.T) {
	t.Parallel()
	url := runServer(t, &server.Options{}).ClientURL()
	first, js := connect(t, url, "first")
	second, _ := connect(t, url, "second")
	old := create(t, first, "ward", asked(1))

	_, err := second.Open(t.Context(), "ward", ignore)
	if busy := wantError[*journal.BusyError](t, err); busy.Holder != "first" {
		t.Errorf("the holder is %q", busy.Holder)
	}
	lapse(t, js, "ward")
	seen := 0
	successor, err := second.Open(t.Context(), "ward", func(events.Record) error { seen++; return nil })
	must(t, err)
	defer successor.Close()

	// The successor has appended nothing yet.
	if _, err := old.Append(t.Context(), answered(1)); !errors.Is(err, journal.ErrFenced) || seen != 2 {
		t.Errorf("the successor read %d events, and the deposed writer got %v", seen, err)
	}
	<-old.Lost()
	old.Close()
	_ = wantError[*journal.BusyError](t, first.Delete(t.Context(), "ward"))
	add(t, successor, asked(2))
	wantLog(t, first, "ward", asked(1), asked(2))
}

func TestAFencedWriterDoesNotFailTheRestOfItsBatch(t *testing.T) {
	t.Parallel()
	j, js := connect(t, runServer(t, &server.Options{SyncAlways: true}).ClientURL(), "")
	writers := make([]*journal.Writer, 24)
	for i := range writers {
		writers[i] = create(t, j, fmt.Sprint(i))
	}
	const deposed = 12
	lapse(t, js, fmt.Sprint(deposed))
	successor, err := j.Open(t.Context(), fmt.Sprint(deposed), ignore)
	must(t, err)
	defer successor.Close()

	var wg sync.WaitGroup
	for i, w := range writers {
		wg.Go(func() {
			if _, err := w.Append(t.Context(), asked(1)); (err != nil) != (i == deposed) {
				t.Errorf("writer %d got %v", i, err)
			}
		})
	}
	wg.Wait()
	wantLog(t, j, fmt.Sprint(deposed))
	wantLog(t, j, fmt.Sprint(deposed+1), asked(1))
}

func TestADeadHoldersLeaseIsWaitedOut(t *testing.T) {
	t.Parallel()
	url := runServer(t, &server.Options{}).ClientURL()
	leader, js := connect(t, url, "leader")
	standby, _ := connect(t, url, "standby")
	held, err := leader.Acquire(t.Context(), "leader")
	must(t, err)
	defer held.Release()
	js.Conn().Close()

	taken, err := standby.Acquire(t.Context(), "leader")
	must(t, err)
	taken.Release()
}

func TestAnAppendInDoubtLandsExactlyOnce(t *testing.T) {
	t.Parallel()
	for name, delivered := range map[string]bool{"the message is lost": false, "its acknowledgement is lost": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var struck atomic.Bool
			link := faultyLink{func(conn net.Conn, p []byte) (int, error) {
				if !bytes.Contains(p, []byte("question.answered")) || struck.Swap(true) {
					return conn.Write(p)
				}
				if delivered {
					_, _ = conn.Write(bytes.Replace(p, []byte("_INBOX"), []byte("_ASIDE"), 1))
				}
				return len(p), nil
			}}
			j, _ := connect(t, runServer(t, &server.Options{}).ClientURL(), "", nats.SetCustomDialer(link))
			w := create(t, j, "ward", asked(1))
			add(t, w, answered(1))
			add(t, w, asked(2))
			wantLog(t, j, "ward", asked(1), answered(1), asked(2))
			if !struck.Load() {
				t.Error("the link never failed")
			}
		})
	}
}

func TestAFullStoreKeepsWholeAppendsOnly(t *testing.T) {
	t.Parallel()
	s := runServer(t, &server.Options{MaxPayload: 16 << 10, JetStreamMaxStore: 30 << 10})
	j, _ := connect(t, s.ClientURL(), "")
	create(t, j, "filler", events.Ended{Reason: strings.Repeat("x", 12<<10)}).Close()
	w := create(t, j, "ward", asked(1))

	// The first parts of this append fit, and its last do not.
	if _, err := w.Append(t.Context(), answered(1), events.Ended{Reason: strings.Repeat("x", 40<<10)}); !errors.Is(err, journal.ErrFull) {
		t.Fatalf("got %v", err)
	}
	w.Close()
	wantLog(t, j, "ward", asked(1))

	stream, err := jetstreamOf(t, s).Stream(t.Context(), journal.Stream)
	must(t, err)
	must(t, stream.Purge(t.Context(), jetstream.WithPurgeSubject("elicit.log.filler")))
	w, err = j.Open(t.Context(), "ward", ignore)
	must(t, err)
	defer w.Close()
	add(t, w, answered(1))
	wantLog(t, j, "ward", asked(1), answered(1))
}

func jetstreamOf(t *testing.T, s *server.Server) jetstream.JetStream {
	t.Helper()
	_, js := connect(t, s.ClientURL(), "")
	return js
}

func TestAnOldServerIsRefused(t *testing.T) {
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	go func() {
		if conn, err := listener.Accept(); err == nil {
			defer conn.Close()
			fmt.Fprint(conn, `INFO {"version":"2.9.10","headers":true,"max_payload":1048576}`+"\r\n")
			for buf := make([]byte, 4096); err == nil; fmt.Fprint(conn, "PONG\r\n") {
				_, err = conn.Read(buf)
			}
		}
	}()
	nc, err := nats.Connect(listener.Addr().String())
	must(t, err)
	defer nc.Close()
	if _, err := journal.New(t.Context(), nc, journal.Options{}); err == nil || !strings.Contains(err.Error(), "v2.9.10") {
		t.Errorf("got %v", err)
	}
}

func TestALogOutlivesItsClusterLeader(t *testing.T) {
	t.Parallel()
	var routes, urls []string
	var ports []int
	for range 3 {
		free, err := net.Listen("tcp", "127.0.0.1:0")
		must(t, err)
		routes, ports = append(routes, "nats://"+free.Addr().String()), append(ports, free.Addr().(*net.TCPAddr).Port)
		must(t, free.Close())
	}
	nodes := map[string]*server.Server{}
	for i, port := range ports {
		name := fmt.Sprint("node", i)
		nodes[name] = runServer(t, &server.Options{
			ServerName: name, SyncAlways: true, Routes: server.RoutesFromStr(strings.Join(routes, ",")),
			Cluster: server.ClusterOpts{Name: "elicit", Host: "127.0.0.1", Port: port},
		})
		urls = append(urls, nodes[name].ClientURL())
	}
	j, js := connect(t, strings.Join(urls, ","), "")
	w := create(t, j, "ward", asked(1))
	stream, err := js.Stream(t.Context(), journal.Stream)
	must(t, err)
	if replicas := stream.CachedInfo().Config.Replicas; replicas != 3 {
		t.Errorf("the log has %d replicas", replicas)
	}
	nodes[stream.CachedInfo().Cluster.Leader].Shutdown()
	add(t, w, answered(1))
	wantLog(t, j, "ward", asked(1), answered(1))
}

func TestAFollowerOutlivesItsConsumer(t *testing.T) {
	t.Parallel()
	j, js := connect(t, runServer(t, &server.Options{}).ClientURL(), "")
	w := create(t, j, "ward")
	stream, err := js.Stream(t.Context(), journal.Stream)
	must(t, err)
	seq := 0
	for r, err := range j.Follow(t.Context(), "ward") {
		if seq++; err != nil || r.Seq != uint64(seq) {
			t.Fatalf("got event %d, %v; want event %d", r.Seq, err, seq)
		}
		if seq == 4 {
			return
		}
		for name := range stream.ConsumerNames(t.Context()).Name() {
			must(t, stream.DeleteConsumer(t.Context(), name))
		}
		add(t, w, asked(seq))
	}
}

func TestALostMessageIsDamageEvenWithoutHeads(t *testing.T) {
	t.Parallel()
	j, js := connect(t, runServer(t, &server.Options{}).ClientURL(), "")
	w := create(t, j, "ward")
	add(t, w, asked(1))
	add(t, w, answered(1))
	stream, err := js.Stream(t.Context(), journal.Stream)
	must(t, err)
	must(t, stream.Purge(t.Context(), jetstream.WithPurgeKeep(1)))

	_, err = drain(j.Read(t.Context(), "ward"))
	_ = wantError[*journal.DamagedError](t, err)
	if broken := wantError[*events.BrokenError](t, err); broken.Seq != 1 {
		t.Errorf("got %v", err)
	}
}

func TestARefusalForLackOfSpaceIsErrFull(t *testing.T) {
	t.Parallel()
	j, js := connect(t, runServer(t, &server.Options{}).ClientURL(), "")
	w := create(t, j, "ward")
	must(t, js.DeleteStream(t.Context(), journal.Stream))
	must(t, journal.Refuse(js.Conn(), "write 1.blk: "+syscall.ENOSPC.Error()))
	if _, err := w.Append(t.Context(), asked(1)); !errors.Is(err, journal.ErrFull) {
		t.Errorf("got %v", err)
	}
}
