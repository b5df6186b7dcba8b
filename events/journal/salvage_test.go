package journal_test

import (
	"testing"
	"time"

	"elicit/events"
	"elicit/events/journal"
	"elicit/internal/testkit/brokertest"
)

// FuzzSalvage puts arbitrary bytes before a sound line, which must still be found.
func FuzzSalvage(f *testing.F) {
	f.Add([]byte(`Elicit-Frame: {"part":1,"size":-4}` + "\r\n\r\n"))
	f.Add([]byte(`Elicit-Frame: {"more":true,"size":99,"deleted":true}` + "\r\n\r\n" + `{"seq":1,`))
	first, err := new(events.Chain).Seal(time.Unix(0, 0), started("ward"))
	must(f, err)
	j := brokertest.Open(f).Journal
	f.Fuzz(func(t *testing.T, junk []byte) {
		var salvage journal.Salvage
		salvage.Scan(junk)
		salvage.Scan(first.Line)
		saved, err := salvage.Restore(t.Context(), j, "")
		if err != nil || len(saved) != 1 || saved[0].Kept != 1 {
			t.Fatalf("saved %v, %v", saved, err)
		}
		must(t, j.Delete(t.Context(), "ward"))
	})
}
