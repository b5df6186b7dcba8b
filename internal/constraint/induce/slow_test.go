//go:build integration

package induce

import "testing"

func TestSlowKindsAreExactOnALargerSize(t *testing.T) {
	exactOnALargerSize(t, "testdata/slow-kinds.txtar")
}
