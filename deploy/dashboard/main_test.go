package main

import (
	"bytes"
	"os"
	"testing"
)

func TestTheCommittedDashboardIsCurrent(t *testing.T) {
	want, err := generate()
	if err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile(output); err != nil || !bytes.Equal(got, want) {
		t.Errorf("%s is out of date (%v): run `go generate ./deploy/...`", output, err)
	}
}
