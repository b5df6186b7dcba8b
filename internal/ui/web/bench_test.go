package web_test

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"elicit/events"
	"elicit/examples"
)

// BenchmarkNextQuestion times a person's session, from posting each answer to receiving the next question.
func BenchmarkNextQuestion(b *testing.B) {
	for _, name := range []string{"roster", "ward"} {
		b.Run(name, func(b *testing.B) {
			s, example := newSite(b), must(examples.Find(events.Constraints, name))(b)
			var waits []time.Duration
			for b.Loop() {
				v := s.started(b, newVisitor(b, s.home).post("example", "example", name, "subject", string(example.Subject))).join("Ada")
				m := newManager(v, string(must(examples.Files.ReadFile(example.Target))(b)))
				for id, _ := v.next(""); id != ""; {
					fields := m.form(id)
					time.Sleep(500 * time.Millisecond) // The page takes no answer sooner.
					began := time.Now()
					v.post("answer", fields...).expect(b, http.StatusSeeOther, "")
					if id, _ = v.next(id); id != "" {
						waits = append(waits, time.Since(began))
					}
				}
			}
			slices.Sort(waits)
			b.ReportMetric(float64(len(waits)), "questions")
			b.ReportMetric(waits[len(waits)/2].Seconds()*1000, "median-ms")
			b.ReportMetric(waits[len(waits)-1].Seconds()*1000, "longest-ms")
		})
	}
}
