package main

import (
	"fmt"
	"strings"
	"testing"

	"elicit/events/journal"
)

func TestAFailingBrokerIsAFaultThatCanBeResumed(t *testing.T) {
	for _, cause := range []error{journal.ErrFull, journal.ErrUnavailable} {
		code, hint := diagnose(fmt.Errorf("read the log: %w", cause))
		if code != exitFault || !strings.Contains(hint, "elicit resume") {
			t.Errorf("%v: exit %d, with the hint %q", cause, code, hint)
		}
	}
}
