package journal_test

import (
	"fmt"
	"sync"
	"testing"

	"elicit/internal/broker"
	"elicit/internal/testkit/brokertest"
)

// BenchmarkAppend stores one answer at a time in each session, the worst case for sharing syncs.
func BenchmarkAppend(b *testing.B) {
	for _, sessions := range []int{1, 4, 16, 64} {
		b.Run(fmt.Sprint(sessions, " sessions"), func(b *testing.B) {
			j := brokertest.Open(b).Journal
			var wg sync.WaitGroup
			start := make(chan struct{})
			for i := range sessions {
				w := create(b, j, fmt.Sprint(i))
				wg.Go(func() {
					<-start
					for id := i; id < b.N; id += sessions {
						if _, err := w.Append(b.Context(), answered(id+1), asked(id+2)); err != nil {
							b.Error(err)
						}
					}
				})
			}
			b.ResetTimer()
			close(start)
			wg.Wait()
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "answers/s")
		})
	}
}

// BenchmarkStoredSessions times what a command pays, from start to exit, on a folder of 1,000 sessions.
func BenchmarkStoredSessions(b *testing.B) {
	opts := broker.Options{Data: b.TempDir()}
	conn := brokertest.With(b, opts)
	for i := range 1000 {
		create(b, conn.Journal, fmt.Sprint(i), asked(1), answered(1)).Close()
	}
	conn.Close()
	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			brokertest.With(b, opts).Close()
		}
	})
	b.Run("list", func(b *testing.B) {
		for b.Loop() {
			conn := brokertest.With(b, opts)
			_, err := conn.Journal.List(b.Context())
			must(b, err)
			conn.Close()
		}
	})
}

func BenchmarkFirstSession(b *testing.B) {
	for b.Loop() {
		conn := brokertest.Open(b)
		create(b, conn.Journal, "ward").Close()
		conn.Close()
	}
}

// BenchmarkReadSession reads a session that was stored one answer at a time, as resuming does.
func BenchmarkReadSession(b *testing.B) {
	const answers = 5000
	j := brokertest.Open(b).Journal
	w := create(b, j, "ward")
	for id := range answers {
		add(b, w, asked(id+1), answered(id+1))
	}
	for b.Loop() {
		_, err := drain(j.Read(b.Context(), "ward"))
		must(b, err)
	}
	b.ReportMetric(float64(b.N*answers)/b.Elapsed().Seconds(), "answers/s")
}
