package broker_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"elicit/events"
	"elicit/events/journal"
	"elicit/internal/broker"
	"elicit/internal/fault"
	"elicit/internal/testkit/brokertest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError[E error](t *testing.T, err error, says string) {
	t.Helper()
	if typed, ok := errors.AsType[E](err); !ok || !strings.Contains(err.Error(), says) {
		t.Errorf("got the error %v, want a %T that says %q", err, typed, says)
	}
}

func refusal(t *testing.T, opts broker.Options) error {
	t.Helper()
	conn, err := broker.Open(t.Context(), opts)
	if err == nil {
		conn.Close()
	}
	return err
}

func start(t *testing.T, conn *broker.Conn, session string) *journal.Writer {
	t.Helper()
	w, err := conn.Journal.Create(t.Context(), events.Started{Format: events.Format, Session: session})
	must(t, err)
	t.Cleanup(w.Close)
	return w
}

func answer(t *testing.T, w *journal.Writer, id int) {
	t.Helper()
	_, err := w.Append(t.Context(), events.Answered{Question: events.QuestionID(id), Verdict: events.Yes})
	must(t, err)
}

func count(t *testing.T, conn *broker.Conn, session string) (n int, err error) {
	t.Helper()
	for _, err := range conn.Journal.Read(t.Context(), session) {
		if err != nil {
			return n, err
		}
		n++
	}
	return n, nil
}

func wantEvents(t *testing.T, conn *broker.Conn, session string, want int) {
	t.Helper()
	if got, err := count(t, conn, session); got != want || err != nil {
		t.Fatalf("session %s has %d events, %v; want %d", session, got, err, want)
	}
}

func TestTheDefaultIsAPrivateFolderAndNoPort(t *testing.T) {
	data := filepath.Join(t.TempDir(), "new", "data")
	conn := brokertest.With(t, broker.Options{Data: data})
	start(t, conn, "ward")
	if conn.URL() != "" {
		t.Errorf("it listens at %s", conn.URL())
	}
	for _, name := range []string{".", "store", "heads", "run", "format"} {
		info, err := os.Stat(filepath.Join(data, name))
		must(t, err)
		if info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has the mode %v", name, info.Mode())
		}
	}
}

func TestANewerFolderIsRefusedByName(t *testing.T) {
	data := t.TempDir()
	must(t, os.WriteFile(filepath.Join(data, "format"), []byte("elicit data folder, format 99\n"), 0o600))
	wantError[*fault.Input](t, refusal(t, broker.Options{Data: data}), "has format 99")
	_, err := broker.Recover(t.Context(), data)
	wantError[*fault.Input](t, err, "has format 99")
}

func TestASecondProcessJoinsAndThenTakesOver(t *testing.T) {
	t.Parallel()
	for name, subfolder := range map[string]string{"short": "d", "too long for a socket": strings.Repeat("d", 150)} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			opts := broker.Options{Data: filepath.Join(t.TempDir(), subfolder)}
			owner, guest := brokertest.With(t, opts), brokertest.With(t, opts)
			w := start(t, guest, "ward")
			answer(t, w, 1)
			wantEvents(t, owner, "ward", 2)

			followed := make(chan error)
			following := make(chan struct{})
			go func() {
				for r, err := range guest.Journal.Follow(t.Context(), "ward") {
					if r.Seq == 2 {
						close(following)
					}
					if err != nil || r.Seq == 3 {
						followed <- err
						return
					}
				}
			}()
			<-following
			owner.Close()
			answer(t, w, 2)
			must(t, <-followed)
			wantEvents(t, brokertest.With(t, opts), "ward", 3)
			start(t, guest, "next") // The leases died with the first server.
		})
	}
}

func TestAServerNeedsTheFolderToItself(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	brokertest.With(t, broker.Options{Data: data})
	wantError[*broker.InUseError](t, refusal(t, broker.Options{Data: data, Listen: "127.0.0.1:0"}), data)
}

func TestAFileIsNoDataFolder(t *testing.T) {
	file := filepath.Join(t.TempDir(), "notes.txt")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	wantError[*fault.Input](t, refusal(t, broker.Options{Data: file}), "cannot keep sessions in "+file)
}

func TestATakenPortIsReported(t *testing.T) {
	address := strings.TrimPrefix(brokertest.Listen(t).URL(), "nats://")
	data := t.TempDir()
	wantError[*fault.Input](t, refusal(t, broker.Options{Data: data, Listen: address}), address)
	brokertest.With(t, broker.Options{Data: data, Listen: "localhost:0"}) // The failure left the folder free.
}

func TestManyProcessesStartAtOnce(t *testing.T) {
	t.Parallel()
	opts := broker.Options{Data: t.TempDir()}
	const processes = 6
	done := make(chan error)
	for i := range processes {
		go func() {
			conn, err := broker.Open(t.Context(), opts)
			if err == nil {
				var w *journal.Writer
				if w, err = conn.Journal.Create(t.Context(), events.Started{Format: events.Format, Session: fmt.Sprint(i)}); err == nil {
					w.Close()
				}
				conn.Close()
			}
			done <- err
		}()
	}
	for range processes {
		if err := <-done; err != nil {
			t.Error(err)
		}
	}
	if listed, err := brokertest.With(t, opts).Journal.List(t.Context()); len(listed) != processes || err != nil {
		t.Errorf("listed %d sessions, %v", len(listed), err)
	}
}

func TestAFolderKeepsRoomInReserveForADeletion(t *testing.T) {
	data := t.TempDir()
	conn := brokertest.With(t, broker.Options{Data: data})
	start(t, conn, "ward").Close()
	reserve := filepath.Join(data, "run", "reserve")
	before, err := os.ReadFile(reserve)
	must(t, err)
	must(t, conn.Delete(t.Context(), "ward"))
	after, err := os.ReadFile(reserve)
	if must(t, err); len(after) != len(before) || string(after) == string(before) {
		t.Error("want the reserve given up for the deletion, and then set aside again")
	}
}
