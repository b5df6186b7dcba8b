package text_test

import (
	"testing"

	"elicit/internal/text"
)

func TestIndexForgivesSpellingOnlyWhereThereIsNoDoubt(t *testing.T) {
	index := text.NewIndex([]string{"Größe", "on call", "ab", "AB"})
	for name, want := range map[string]int{"GRO\u0308SSE": 0, "ＯＮ \u00a0call": 1, "ab": 2, "AB": 3, "Ab": -1, "grosse": -1} {
		if got, ok := index.Find(name); ok != (want >= 0) || ok && got != want {
			t.Errorf("%q: got %d, %t, want %d", name, got, ok, want)
		}
	}
}

func TestDecodeNamesTheFirstBadLine(t *testing.T) {
	for _, data := range []string{"a\r\nb\xff\n", "\ufeffa\rb\xff", "a\nb\x00\n"} {
		if _, err := text.Decode("f", []byte(data)); err == nil || err.Error() != "f:2: this is not UTF-8 text" {
			t.Errorf("%q: got %v", data, err)
		}
	}
}
