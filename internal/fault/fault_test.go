package fault_test

import (
	"errors"
	"io/fs"
	"testing"

	"elicit/internal/fault"
)

func TestLocateKeepsTheHintAndTheCause(t *testing.T) {
	err := fault.Locate(fault.Inputf("no table: %w", fs.ErrNotExist).WithHint("make one"), "p.yaml", 3)
	input, ok := errors.AsType[*fault.Input](err)
	if !ok || input.Hint != "make one" || !errors.Is(err, fs.ErrNotExist) || err.Error() != "p.yaml:3: no table: file does not exist" {
		t.Errorf("got %#v", err)
	}
	if err := fault.Locate(nil, "p.yaml", 3); err != nil {
		t.Errorf("got %v", err)
	}
}

func TestSuggest(t *testing.T) {
	for word, want := range map[string]string{"domian": "domain", "SHAPE": "shape", "anme": "name", "colour": "", "y": "", "": ""} {
		if got := fault.Suggest(word, []string{"name", "shape", "domain", "x"}); got != want {
			t.Errorf("%q: got %q, want %q", word, got, want)
		}
	}
}
