package web_test

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"elicit/events"
	"elicit/examples"
)

// BenchmarkNextQuestion times a person's roster session, from posting each answer to receiving the next question.
func BenchmarkNextQuestion(b *testing.B) {
	s := newSite(b)
	example := must(examples.Find(events.Constraints, "roster"))(b)
	truth := targetOf(b, example)
	var waits []time.Duration
	for b.Loop() {
		v := s.started(b, newVisitor(b, s.home).post("example", "example", example.Name, "subject", string(example.Subject))).join("Ada")
		for id, _ := v.next(""); id != ""; {
			field, value := v.truth(truth, id)
			began := time.Now()
			v.post("answer", "question", id, field, value).expect(b, http.StatusSeeOther, "")
			id, _ = v.next(id)
			waits = append(waits, time.Since(began))
		}
	}
	slices.Sort(waits)
	b.ReportMetric(waits[len(waits)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(waits[len(waits)-1].Seconds()*1000, "longest-ms")
}
