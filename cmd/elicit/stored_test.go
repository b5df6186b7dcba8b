//go:build unix

package main

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"elicit/events"
)

var stampLines = regexp.MustCompile(`(?m)^(#|<!--) Elicit .*\n`)

// TestStoredDataKeepsOpening holds every later release to what earlier ones stored. Each folder under
// testdata/stored has one format version's data folder, each session's exported log, and the network that
// the session ends in. Add a folder with each new version, and never change an old one.
func TestStoredDataKeepsOpening(t *testing.T) {
	logs, err := filepath.Glob("testdata/stored/*/*.jsonl")
	if err != nil || len(logs) == 0 {
		t.Fatal("no stored logs:", err)
	}
	currentFormat := fmt.Appendf(nil, `"data":{"format":%d`, events.Format)
	for _, log := range logs {
		stem := strings.TrimSuffix(log, ".jsonl")
		t.Run(strings.TrimPrefix(stem, "testdata/stored/"), func(t *testing.T) {
			t.Parallel()
			session, network := filepath.Base(stem), stem+".txt"
			if _, err := os.Stat(network); err != nil {
				network = stem + ".xml"
			}
			// The network is also the oracle that an unfinished session needs.
			resume, ending := []string{"resume", session}, 0
			if strings.HasSuffix(session, "-unfinished") {
				resume, ending = append(resume, "--target", network), int(exitStopped)
			}
			stored, imported := unpack(t, filepath.Join(filepath.Dir(log), "data.zip")), filepath.Join(t.TempDir(), "data")
			if !bytes.Equal(elicitIn(t, stored, 0, "log", session), contents(t, log)) {
				t.Error("the data folder and the exported log differ")
			}
			elicitIn(t, imported, ending, "replay", log)
			elicitIn(t, imported, 0, "import", log)
			for _, data := range []string{stored, imported} {
				out := filepath.Join(t.TempDir(), filepath.Base(network))
				if err := os.WriteFile(out, contents(t, network), 0o600); err != nil { // An earlier release's result can be replaced.
					t.Fatal(err)
				}
				elicitIn(t, data, 0, resume...)
				elicitIn(t, data, 0, "replay", session, "--out", out)
				if grown := elicitIn(t, data, 0, "log", session); !bytes.Equal(grown, contents(t, log)) && !bytes.Contains(grown, currentFormat) {
					t.Error("the log grew, and does not state this release's format")
				}
				if !stampLines.Match(contents(t, out)) {
					t.Error("the result was not written")
				}
				if got, want := stampLines.ReplaceAll(contents(t, out), nil), stampLines.ReplaceAll(contents(t, network), nil); !bytes.Equal(got, want) {
					t.Errorf("the session ends in\n%s\nwant\n%s", got, want)
				}
			}
		})
	}
}

func unpack(t *testing.T, archive string) string {
	t.Helper()
	packed := contents(t, archive)
	files, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		t.Fatal(err)
	}
	data := filepath.Join(t.TempDir(), "data")
	if err := os.CopyFS(data, files); err != nil {
		t.Fatal(err)
	}
	return data
}

func elicitIn(t *testing.T, data string, want int, args ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "elicit", append(args, "--data", data)...)
	cmd.Env, cmd.Stderr = environmentIn(t.TempDir()), &stderr
	stdout, err := cmd.Output()
	if cmd.ProcessState.ExitCode() != want {
		t.Fatalf("elicit %s: %v, want exit code %d\n%s", strings.Join(args, " "), err, want, &stderr)
	}
	return stdout
}

func contents(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}
