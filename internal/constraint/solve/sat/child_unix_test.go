//go:build unix

package sat

import (
	"math"
	"os"
	"syscall"
	"testing"

	"elicit/internal/constraint/solve/cdcl"
)

func TestChildLeavesSignalsToItsParent(t *testing.T) {
	child, err := take()
	if err != nil {
		t.Fatal(err)
	}
	defer child.stop()
	f := pigeons(3)
	for _, signal := range []os.Signal{syscall.Signal(0), os.Interrupt, syscall.SIGTERM} {
		if err := child.cmd.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		result, err := child.exchange(t.Context(), request{Vars: f.vars, Lits: f.lits, Conflicts: math.MaxInt64})
		if err != nil || result.Status != cdcl.Unsatisfiable {
			t.Fatalf("after %v: got %v, %v", signal, result.Status, err)
		}
	}
}
