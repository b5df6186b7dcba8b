package broker_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"elicit/events"
	"elicit/internal/broker"
	"elicit/internal/testkit/brokertest"
)

func TestAFailedWriteIsReportedEvenToARemoteWriter(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	url := brokertest.With(t, broker.Options{Data: data, Listen: "127.0.0.1:0"}).URL()
	remote := brokertest.With(t, broker.Options{URL: url})
	w := start(t, remote, "ward")

	// The disk fills as the server moves on to its second block.
	must(t, os.Symlink("/dev/full", filepath.Join(data, filepath.Dir(firstBlock), "2.blk")))
	_, err := w.Append(t.Context(), events.Ended{Reason: strings.Repeat("x", 9<<20)})
	wantError[error](t, err, "cannot write to its disk")
}
