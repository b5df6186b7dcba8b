package broker_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"elicit/events"
	"elicit/events/journal"
	"elicit/internal/broker"
	"elicit/internal/testkit/brokertest"
)

var places = flag.Int("places", 3, "at how many places to damage each file of a store")

const (
	firstBlock = "store/jetstream/ELICIT_LOG/streams/ELICIT_LOG/msgs/1.blk"
	answers    = 4
)

var twoSessions = []string{"north", "south"}

// An image is the files of a data folder.
type image map[string][]byte

func capture(t *testing.T, data string) image {
	t.Helper()
	files := image{}
	must(t, fs.WalkDir(os.DirFS(data), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files[name], err = os.ReadFile(filepath.Join(data, name))
		}
		return err
	}))
	return files
}

// restore writes the image to a new folder, with one file's content replaced.
func (files image) restore(t *testing.T, changed string, content []byte) broker.Options {
	t.Helper()
	data := t.TempDir()
	for name, original := range files {
		if name == changed {
			original = content
		}
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(data, name)), 0o700))
		must(t, os.WriteFile(filepath.Join(data, name), original, 0o600))
	}
	return broker.Options{Data: data}
}

// images returns a folder in which two sessions took turns, as a kill would leave it and as an exit does.
func images(t *testing.T) (killed, closed image) {
	t.Helper()
	data := t.TempDir()
	conn := brokertest.With(t, broker.Options{Data: data})
	writers := []*journal.Writer{start(t, conn, twoSessions[0]), start(t, conn, twoSessions[1])}
	for id := range answers {
		for _, w := range writers {
			answer(t, w, id+1)
		}
	}
	killed = capture(t, data)
	conn.Close()
	return killed, capture(t, data)
}

func flipped(content []byte, at int) []byte {
	content = bytes.Clone(content)
	content[at] ^= 0x10
	return content
}

// wholeOrDamaged fails unless every log is whole or is said to be damaged, and reports whether all are whole.
func wholeOrDamaged(t *testing.T, opts broker.Options) bool {
	t.Helper()
	conn, err := broker.Open(t.Context(), opts)
	if err != nil {
		wantError[*journal.DamagedError](t, err, "damaged")
		return false
	}
	defer conn.Close()
	whole := true
	check := func(what string, got, want int, err error) {
		t.Helper()
		if _, damaged := errors.AsType[*journal.DamagedError](err); !damaged && (err != nil || got != want) {
			t.Errorf("%s: got %d of %d, and the error %v", what, got, want, err)
		}
		whole = whole && err == nil
	}
	listed, err := conn.Journal.List(t.Context())
	var total uint64
	for _, s := range listed {
		total += s.Events
	}
	check("the list", int(total), len(twoSessions)*(1+answers), err)
	for _, session := range twoSessions {
		n, err := count(t, conn, session)
		check(session, n, 1+answers, err)
	}
	return whole
}

func TestDamageAnywhereGivesTheWholeLogOrAnError(t *testing.T) {
	t.Parallel()
	killed, closed := images(t)
	for state, files := range map[string]image{"killed": killed, "closed": closed} {
		if !wholeOrDamaged(t, files.restore(t, "", nil)) {
			t.Errorf("a sound folder, %s, raised an alarm", state)
		}
		for name, content := range files {
			for i := range min(*places, len(content)) {
				at := (2*i + 1) * len(content) / (2 * min(*places, len(content)))
				for harm, spoiled := range map[string][]byte{"flipped": flipped(content, at), "cut": content[:at]} {
					t.Run(fmt.Sprint(state, " ", filepath.Base(name), " ", harm, " at ", at), func(t *testing.T) {
						t.Parallel()
						opts := files.restore(t, name, spoiled)
						if wholeOrDamaged(t, opts) {
							return
						}
						_, err := broker.Recover(t.Context(), opts.Data)
						must(t, err)
						if name != firstBlock && !wholeOrDamaged(t, opts) {
							t.Error("the messages were intact, and were not all recovered")
						}
					})
				}
			}
		}
	}
}

func TestAHeadThatLagsRaisesNoAlarm(t *testing.T) {
	data := t.TempDir()
	conn := brokertest.With(t, broker.Options{Data: data})
	w := start(t, conn, "ward")
	early := capture(t, data)
	answer(t, w, 1)
	files := capture(t, data)
	for name := range files {
		if strings.HasPrefix(name, "heads/") {
			files[name] = early[name]
		}
	}
	wantEvents(t, brokertest.With(t, files.restore(t, "", nil)), "ward", 2)
}

func TestRecoverSavesAllButWhatFollowsTheDamagedEvent(t *testing.T) {
	t.Parallel()
	killed, _ := images(t)
	block := killed[firstBlock]
	opts := killed.restore(t, firstBlock, flipped(block, bytes.Index(block, []byte(`"q3"`))))

	// By now the server has cut off the rest of the block, which also held the end of the other session.
	conn := brokertest.With(t, opts)
	_, err := conn.Journal.Open(t.Context(), "south", func(events.Record) error { return nil })
	wantError[*journal.DamagedError](t, err, "5 events were recorded, and its log ends at 3")
	_, err = conn.Journal.Create(t.Context(), events.Started{Format: events.Format, Session: "south"})
	wantError[*journal.DamagedError](t, err, "south")
	answer(t, start(t, conn, "later"), 1)
	start(t, conn, "deleted").Close()
	must(t, conn.Journal.Delete(t.Context(), "deleted"))
	conn.Close()
	wantError[*journal.DamagedError](t, refusal(t, broker.Options{Data: opts.Data, Listen: "127.0.0.1:0"}), "2 sessions")

	recovery, err := broker.Recover(t.Context(), opts.Data)
	must(t, err)
	if got, want := fmt.Sprint(recovery.Sessions), "[{later 2 0} {north 3 2} {south 5 0}]"; got != want {
		t.Errorf("recovered %s, want %s", got, want)
	}
	conn = brokertest.With(t, opts)
	w, err := conn.Journal.Open(t.Context(), "north", func(events.Record) error { return nil })
	must(t, err)
	defer w.Close()
	answer(t, w, 3)
	wantEvents(t, conn, "north", 4)
	wantEvents(t, conn, "south", 5)
}

func TestRecoverJoinsThePartsOfALargeEvent(t *testing.T) {
	t.Parallel()
	opts := broker.Options{Data: t.TempDir()}
	conn := brokertest.With(t, opts)
	w := start(t, conn, "ward")
	_, err := w.Append(t.Context(), events.Ended{Reason: strings.Repeat("x", 1<<20)})
	must(t, err)
	answer(t, w, 1)
	conn.Close()
	_, err = broker.Recover(t.Context(), opts.Data)
	must(t, err)
	wantEvents(t, brokertest.With(t, opts), "ward", 3)
}
