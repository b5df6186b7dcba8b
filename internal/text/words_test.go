package text_test

import (
	"strings"
	"testing"

	"elicit/internal/text"
)

func TestWords(t *testing.T) {
	for name, want := range map[string]string{
		"shift[3][12]": "shift 3 12", "thursdayLate2": "thursday Late 2", "mon_early": "mon early", "Café-RFC9": "Café RFC 9", "<>": "",
	} {
		if got := strings.Join(text.Words(name), " "); got != want {
			t.Errorf("the words of %s are %q, want %q", name, got, want)
		}
	}
}
