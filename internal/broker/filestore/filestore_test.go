package filestore_test

import (
	"bytes"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"elicit/events"
	"elicit/events/journal"
	"elicit/internal/broker"
	"elicit/internal/broker/filestore"
	"elicit/internal/testkit/brokertest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// written returns the files of a real server that has stopped, the folder of their blocks, and a line that they hold.
func written(t *testing.T) (stream filestore.Stream, blocks string, line []byte) {
	t.Helper()
	data := t.TempDir()
	conn := brokertest.With(t, broker.Options{Data: data})
	w, err := conn.Journal.Create(t.Context(), events.Started{Format: events.Format, Session: "ward"})
	must(t, err)
	records, err := w.Append(t.Context(), events.Ended{Reason: strings.Repeat("plain to see ", 100)})
	must(t, err)
	w.Close()
	conn.Close()
	stream = filestore.Stream{Store: filepath.Join(data, "store"), Account: "ELICIT_LOG", Name: journal.Stream, Uncut: filepath.Join(data, "uncut")}
	return stream, filepath.Join(stream.Store, "jetstream/ELICIT_LOG/streams/ELICIT_LOG/msgs"), records[0].Line
}

func exists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}

func TestTheServersLayoutHasNotMoved(t *testing.T) {
	stream, blocks, line := written(t)
	if !exists(blocks, "1.blk") || !exists(blocks, "index.db") {
		t.Fatal("the server no longer keeps numbered blocks and an index there")
	}
	must(t, stream.Guard(slog.Default()))
	if !exists(blocks, "index.db") || exists(stream.Uncut) {
		t.Error("a sound block was taken for damaged: the records or their checksums have changed")
	}
	var stored []byte
	must(t, stream.Scan(func(piece []byte) { stored = append(stored, piece...) }))
	if !bytes.Contains(stored, append([]byte("\r\n\r\n"), line...)) || !bytes.Contains(stored, []byte("Elicit-Frame: {")) {
		t.Error("headers and payloads no longer stand in the blocks as they were published")
	}
}

// A server that met this with a valid index would use up all memory, so none is started on it.
func TestAWrongSequenceNumberIsCaughtBeforeTheServerSeesIt(t *testing.T) {
	const highByteOfSequence = 10
	stream, blocks, _ := written(t)
	block, err := os.ReadFile(filepath.Join(blocks, "1.blk"))
	must(t, err)
	block[highByteOfSequence] ^= 1
	must(t, os.WriteFile(filepath.Join(blocks, "1.blk"), block, 0o600))

	must(t, stream.Guard(slog.Default()))
	kept, err := os.ReadFile(filepath.Join(stream.Uncut, "1.blk"))
	if must(t, err); !bytes.Equal(kept, block) || exists(blocks, "index.db") {
		t.Error("want a copy of the block, and no index")
	}
}
