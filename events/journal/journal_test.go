package journal_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"reflect"
	"strings"
	"sync"
	"testing"

	"elicit/events"
	"elicit/events/journal"
	"elicit/internal/fault"
	"elicit/internal/testkit/brokertest"
)

func started(name string) events.Started {
	return events.Started{Format: events.Format, Session: name, Subject: events.Constraints, Settings: events.Settings{Algorithm: "guided"}}
}

func asked(id int) events.Asked {
	return events.Asked{Question: events.Question{ID: events.QuestionID(id), Form: events.Assignment}}
}

func answered(id int) events.Answered {
	return events.Answered{Question: events.QuestionID(id), Verdict: events.Yes, Source: "worker-1"}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError[E error](t *testing.T, err error) E {
	t.Helper()
	typed, ok := errors.AsType[E](err)
	if !ok {
		t.Fatalf("got the error %v, want a %T", err, typed)
	}
	return typed
}

func create(t testing.TB, j *journal.Journal, name string, more ...events.Event) *journal.Writer {
	t.Helper()
	w, err := j.Create(t.Context(), append([]events.Event{started(name)}, more...)...)
	must(t, err)
	t.Cleanup(w.Close)
	return w
}

func add(t testing.TB, w *journal.Writer, batch ...events.Event) {
	t.Helper()
	_, err := w.Append(t.Context(), batch...)
	must(t, err)
}

func drain(records iter.Seq2[events.Record, error]) (log []events.Event, err error) {
	for r, err := range records {
		if err != nil {
			return log, err
		}
		log = append(log, r.Event)
	}
	return log, nil
}

func wantLog(t *testing.T, j *journal.Journal, name string, more ...events.Event) {
	t.Helper()
	got, err := drain(j.Read(t.Context(), name))
	must(t, err)
	if want := append([]events.Event{started(name)}, more...); !reflect.DeepEqual(got, want) {
		t.Fatalf("session %s holds %.300v, want %.300v", name, got, want)
	}
}

func ignore(events.Record) error { return nil }

func TestSessionsAreKeptApartWhateverTheirNames(t *testing.T) {
	j := brokertest.Open(t).Journal
	names := []string{"ward", "Ward", "ward.a", "ward=2Ea", "ward.*", ">", "*", "two words", "../../up", "病棟", `"<b>"`, strings.Repeat("é", 100)}
	for i, name := range names {
		create(t, j, name, asked(i+1))
	}
	listed, err := j.List(t.Context())
	must(t, err)
	if len(listed) != len(names) {
		t.Fatalf("listed %d sessions, want %d", len(listed), len(names))
	}
	for i, name := range names {
		wantLog(t, j, name, asked(i+1))
		if listed[i].Session != name {
			t.Errorf("session %d is listed as %q, want %q", i, listed[i].Session, name)
		}
	}
	for _, name := range []string{"", " ", "a\r\nb", "\xff", strings.Repeat("a", journal.MaxName+1)} {
		_, err := j.Create(t.Context(), started(name))
		_ = wantError[*fault.Input](t, err)
	}
}

func TestSummaryFollowsTheLog(t *testing.T) {
	j := brokertest.Open(t).Journal
	example := asked(1)
	example.Purpose = events.Example
	w := create(t, j, "ward", example, answered(1), asked(2))
	records, err := w.Append(t.Context(), answered(2), events.Ended{Status: events.Converged})
	must(t, err)

	s, err := j.Stat(t.Context(), "ward")
	must(t, err)
	if s.Status != events.Converged || s.Questions != 1 || s.Answers != 2 || s.Events != 6 || s.Head != records[1].Hash {
		t.Errorf("the summary is %+v", s)
	}
	add(t, w, events.Withdrawn{Question: 2})
	if s, err = j.Stat(t.Context(), "ward"); err != nil || s.Status != "" {
		t.Errorf("a reopened session has the status %q, %v", s.Status, err)
	}
}

func TestANameIsUsedOnce(t *testing.T) {
	j := brokertest.Open(t).Journal
	_, err := j.Open(t.Context(), "ward", ignore)
	_ = wantError[*journal.NotFoundError](t, err)

	create(t, j, "ward", asked(1)).Close()
	_, err = j.Create(t.Context(), started("ward"))
	_ = wantError[*journal.ExistsError](t, err)

	must(t, j.Delete(t.Context(), "ward"))
	_ = wantError[*journal.NotFoundError](t, j.Delete(t.Context(), "ward"))
	if listed, err := j.List(t.Context()); err != nil || len(listed) != 0 {
		t.Errorf("after a deletion the list is %v, %v", listed, err)
	}
	create(t, j, "ward")
	wantLog(t, j, "ward")
}

func TestAnAppendMayOutgrowAMessage(t *testing.T) {
	j := brokertest.Open(t).Journal
	huge := events.Ended{Status: events.Stopped, Reason: strings.Repeat("x", 2<<20+17)}
	w := create(t, j, "ward", huge)
	add(t, w, asked(1), huge, answered(1))
	wantLog(t, j, "ward", huge, asked(1), huge, answered(1))
}

func TestFollowSeesEveryRecordOnceUntilDeletion(t *testing.T) {
	j := brokertest.Open(t).Journal
	w := create(t, j, "ward", asked(1))
	next, stop := iter.Pull2(j.Follow(t.Context(), "ward"))
	defer stop()
	for seq := range uint64(5) {
		if r, err, _ := next(); err != nil || r.Seq != seq+1 {
			t.Fatalf("got event %d, %v; want event %d", r.Seq, err, seq+1)
		}
		if seq > 0 && seq < 4 {
			add(t, w, asked(int(seq+1)))
		}
	}
	w.Close()
	must(t, j.Delete(t.Context(), "ward"))
	_, err, _ := next()
	_ = wantError[*journal.NotFoundError](t, err)
}

func TestFollowEndsWithItsContext(t *testing.T) {
	j := brokertest.Open(t).Journal
	create(t, j, "ward")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var last error
	for _, last = range j.Follow(ctx, "ward") {
		cancel()
	}
	if !errors.Is(last, context.Canceled) {
		t.Errorf("Follow ended with %v", last)
	}
}

func TestAnExportImportsAndCarriesOn(t *testing.T) {
	from, to := brokertest.Open(t).Journal, brokertest.Open(t).Journal
	create(t, from, "ward", asked(1), answered(1))
	var exported, again bytes.Buffer
	must(t, events.Write(&exported, from.Read(t.Context(), "ward")))

	altered := strings.Replace(exported.String(), `"yes"`, `"no"`, 1)
	_, err := to.Import(t.Context(), events.Read(strings.NewReader(altered)))
	_ = wantError[*events.BrokenError](t, err)

	_, err = to.Import(t.Context(), events.Read(bytes.NewReader(exported.Bytes())))
	must(t, err)
	must(t, events.Write(&again, to.Read(t.Context(), "ward")))
	if again.String() != exported.String() {
		t.Errorf("the import changed the log:\n%s\nwas:\n%s", &again, &exported)
	}
	w, err := to.Open(t.Context(), "ward", ignore)
	must(t, err)
	defer w.Close()
	add(t, w, asked(2))
	wantLog(t, to, "ward", asked(1), answered(1), asked(2))
}

func TestManySessionsAppendAtOnce(t *testing.T) {
	j := brokertest.Open(t).Journal
	var want []events.Event
	for id := range 10 {
		want = append(want, asked(id+1))
	}
	const sessions = 32
	var wg sync.WaitGroup
	for i := range sessions {
		w := create(t, j, fmt.Sprint(i))
		defer w.Close()
		wg.Go(func() {
			for _, e := range want {
				if _, err := w.Append(t.Context(), e); err != nil {
					t.Error(err)
				}
			}
		})
	}
	wg.Wait()
	for i := range sessions {
		wantLog(t, j, fmt.Sprint(i), want...)
	}
}
