package journal_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"

	"elicit/events"
	"elicit/events/journal"
	"elicit/internal/broker/filestore"
	"elicit/internal/testkit/brokertest"
)

// FuzzSalvage puts arbitrary bytes before a sound line, which must still be found.
func FuzzSalvage(f *testing.F) {
	f.Add([]byte(`Elicit-Frame: {"part":1,"size":-4}` + "\r\n\r\n"))
	f.Add([]byte(`Elicit-Frame: {"more":true,"size":99,"deleted":true}` + "\r\n\r\n" + `{"seq":1,`))
	first, err := new(events.Chain).Seal(time.Unix(0, 0), started("ward"))
	must(f, err)
	j := brokertest.Open(f).Journal
	f.Fuzz(func(t *testing.T, junk []byte) {
		scratch, err := os.CreateTemp(t.TempDir(), "")
		must(t, err)
		defer scratch.Close()
		salvage := journal.NewSalvage(scratch)
		salvage.Scan(junk)
		salvage.Scan(first.Line)
		saved, err := salvage.Restore(t.Context(), j, "")
		if err != nil || len(saved) != 1 || saved[0].Kept != 1 {
			t.Fatalf("saved %v, %v", saved, err)
		}
		must(t, j.Delete(t.Context(), "ward"))
	})
}

func TestSalvageKeepsOnlyFinishedAppends(t *testing.T) {
	t.Parallel()
	s := runServer(t, &server.Options{MaxPayload: 16 << 10, JetStreamMaxStore: 60 << 10})
	j, js := connect(t, s.ClientURL(), "")
	stream, err := js.Stream(t.Context(), journal.Stream)
	must(t, err)
	long := events.Ended{Reason: strings.Repeat("x", 70<<10)}
	// Each of these appends runs out of room after its first part, which holds a whole line.
	overflow := func(name string) {
		w := create(t, j, name, asked(1))
		defer w.Close()
		if _, err := w.Append(t.Context(), events.Dropped{Question: 1}, long); !errors.Is(err, journal.ErrFull) {
			t.Fatalf("got %v", err)
		}
	}
	create(t, j, "filler", events.Ended{Reason: long.Reason[:30<<10]}).Close()
	overflow("resumed")
	must(t, stream.Purge(t.Context(), jetstream.WithPurgeSubject("elicit.log.filler")))
	w, err := j.Open(t.Context(), "resumed", ignore)
	must(t, err)
	add(t, w, answered(1))
	w.Close()
	overflow("left")

	scratch, err := os.CreateTemp(t.TempDir(), "")
	must(t, err)
	defer scratch.Close()
	salvage := journal.NewSalvage(scratch)
	must(t, filestore.Stream{Store: filepath.Dir(s.StoreDir()), Account: server.DEFAULT_GLOBAL_ACCOUNT, Name: journal.Stream, Uncut: t.TempDir()}.Scan(salvage.Scan))
	restored := brokertest.Open(t).Journal
	_, err = salvage.Restore(t.Context(), restored, "")
	must(t, err)
	wantLog(t, restored, "resumed", asked(1), answered(1))
	wantLog(t, restored, "left", asked(1))
}
