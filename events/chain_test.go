package events_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"golang.org/x/text/encoding/unicode"

	"elicit/events"
	"elicit/model"
)

// sampleLog has a start, then the given number of questions with their answers.
func sampleLog(questions int) []events.Event {
	log := []events.Event{events.Started{Format: events.Format, Session: `étude","data":,"hash":"`, Subject: events.Constraints}}
	for i := range questions {
		id := events.QuestionID(i + 1)
		log = append(log,
			events.Asked{Step: "findScope", Question: events.Question{ID: id, Form: events.Assignment, Values: model.Values{
				{Variable: "roster[0][0]", Value: model.Literal{Number: i}},
				{Variable: "roster[0][1]", Value: model.Literal{Number: -3}},
				{Variable: "seq", Value: model.Literal{Name: "night"}},
			}}},
			events.Answered{Question: id, Verdict: events.No, Source: "worker-1"})
	}
	return log
}

func sealLines(t testing.TB, log []events.Event) []string {
	t.Helper()
	var chain events.Chain
	lines := make([]string, len(log))
	for i, e := range log {
		r, err := chain.Seal(time.Date(2026, 5, 4, 9, 30, i, 250e6, time.UTC), e)
		if err != nil {
			t.Fatal(err)
		}
		lines[i] = string(r.Line)
	}
	return lines
}

func readAll(r io.Reader) (log []events.Event, err error) {
	for record, err := range events.Read(r) {
		if err != nil {
			return log, err
		}
		log = append(log, record.Event)
	}
	return log, nil
}

func readLines(lines []string) ([]events.Event, error) {
	return readAll(strings.NewReader(strings.Join(lines, "\n") + "\n"))
}

// rehash follows the rule in docs/formats.md, and shares no code with the product.
func rehash(lines []string) []string {
	hash := strings.Repeat("0", 64)
	var sealed []string
	for _, line := range lines {
		body := line[:len(line)-75]
		hash = fmt.Sprintf("%x", sha256.Sum256([]byte(hash+body)))
		sealed = append(sealed, body+`,"hash":"`+hash+`"}`)
	}
	return sealed
}

func TestLinesArePlainAndFollowTheDocumentedRule(t *testing.T) {
	lines := sealLines(t, append(sampleLog(1), events.Learned{Constraint: "a < b && b > c", Because: []events.QuestionID{1}}))
	if !slices.Equal(lines, rehash(lines)) {
		t.Errorf("the hashes do not follow the rule:\n%s", strings.Join(lines, "\n"))
	}
	want := `{"seq":4,"time":"2026-05-04T09:30:03.25Z","kind":"constraint.learned","data":{"constraint":"a < b && b > c","because":["q1"]},"hash":"`
	if !strings.HasPrefix(lines[3], want) {
		t.Errorf("got %s\nwant %s…", lines[3], want)
	}
	for _, line := range lines {
		if !json.Valid([]byte(line)) {
			t.Errorf("not JSON: %s", line)
		}
	}
}

func TestReadTakesALogAsPeopleSaveIt(t *testing.T) {
	log := sampleLog(3)
	lines := sealLines(t, log)
	windows := strings.Join(lines, "\r\n") + "\r\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"no last line end": strings.Join(lines, "\n"),
		"Windows":          windows,
		"byte-order mark":  "\ufeff" + windows,
		"UTF-16":           wide,
		"blank lines":      "\n" + strings.Join(lines, " \n\n"),
	} {
		if got, err := readAll(strings.NewReader(text)); err != nil || !reflect.DeepEqual(got, log) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestReadNamesTheFirstBadEvent(t *testing.T) {
	lines := sealLines(t, sampleLog(1000)) // Enough for several chunks, each in shares.
	for name, c := range map[string]struct {
		spoil func(lines []string, i int) []string
		says  string
	}{
		"flipped":  {func(l []string, i int) []string { l[i] = strings.Replace(l[i], `"no"`, `"yes"`, 1); return l }, "was altered"},
		"dropped":  {func(l []string, i int) []string { return slices.Delete(l, i, i+1) }, "is missing"},
		"swapped":  {func(l []string, i int) []string { l[i], l[i+1] = l[i+1], l[i]; return l }, "out of order"},
		"repeated": {func(l []string, i int) []string { return slices.Insert(l, i, l[i-1]) }, "out of order"},
		"cut":      {func(l []string, i int) []string { return append(l[:i], l[i][:90]) }, "cut short"},
		"unknown": {func(l []string, i int) []string {
			l[i] = strings.Replace(l[i], "question.answered", "question.mused", 1)
			return rehash(l)
		}, `the kind "question.mused"`},
	} {
		for _, i := range []int{2, 900, 1998} {
			got, err := readLines(c.spoil(slices.Clone(lines), i))
			broken, ok := errors.AsType[*events.BrokenError](err)
			if !ok || broken.Seq != uint64(i+1) || len(got) != i || !strings.Contains(err.Error(), c.says) {
				t.Errorf("event %d %s: read %d events, then: %v", i+1, name, len(got), err)
			}
		}
	}
}

func TestEveryFlippedByteIsNoticed(t *testing.T) {
	text := []byte(strings.Join(sealLines(t, sampleLog(1)), "\n"))
	for i := range text {
		for _, bit := range []byte{0x01, 0x20} {
			flipped := bytes.Clone(text)
			flipped[i] ^= bit
			if _, err := new(events.Chain).Verify(flipped); err == nil {
				t.Fatalf("accepted byte %d as %q", i, flipped[i])
			}
		}
	}
}

func TestANewerFormatIsRefusedByName(t *testing.T) {
	_, err := readLines([]string{`{"data": {"format": 7}, "all": "else differs"}`})
	if newer, ok := errors.AsType[*events.NewerFormatError](err); !ok || newer.Format != 7 {
		t.Errorf("got %v", err)
	}
}

func TestReadPassesOnItsReadersError(t *testing.T) {
	text := strings.Join(sealLines(t, sampleLog(1)), "\n")
	got, err := readAll(io.MultiReader(strings.NewReader(text), iotest.ErrReader(io.ErrClosedPipe)))
	if len(got) != 2 || !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("read %d events, then: %v", len(got), err)
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestReadRefusesAnEndlessLine(t *testing.T) {
	if _, err := readAll(endless{}); err == nil || !strings.Contains(err.Error(), "event 1 is longer than the limit") {
		t.Errorf("got %v", err)
	}
}

func TestStoreTableSplitsWithoutLoss(t *testing.T) {
	data := bytes.Repeat([]byte("0123456"), 100_000)
	hash, parts := events.StoreTable(data)
	var joined []byte
	for i, e := range parts {
		part := e.(events.DataStored)
		if part.Part != i+1 || part.Parts != len(parts) || part.Hash != hash {
			t.Errorf("part %d is %d of %d of %s", i+1, part.Part, part.Parts, part.Hash)
		}
		joined = append(joined, part.Bytes...)
	}
	if len(parts) < 2 || fmt.Sprintf("%x", sha256.Sum256(joined)) != hash || !bytes.Equal(joined, data) {
		t.Errorf("%d parts do not join to the data", len(parts))
	}
}

// FuzzRead seals the fuzzer's bytes properly, since it could never get past the hash by itself.
func FuzzRead(f *testing.F) {
	for _, line := range sealLines(f, append(sampleLog(1), events.DataStored{Bytes: []byte("a")}, events.Implied{By: []string{"a < b"}})) {
		_, body, _ := strings.Cut(line, ",")
		f.Add(body[:len(body)-75])
	}
	f.Fuzz(func(t *testing.T, body string) {
		_, _ = readLines([]string{body})
		log, err := readLines(rehash([]string{`{"seq":1,` + body + strings.Repeat(" ", 75)}))
		if err != nil {
			return
		}
		for _, e := range log {
			if data, err := events.Marshal(e); err != nil || !json.Valid(data) {
				t.Errorf("%#v was read, and is written as %s, %v", e, data, err)
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	lines := sealLines(b, sampleLog(50_000))
	text := strings.Join(lines, "\n")
	for b.Loop() {
		for _, err := range events.Read(strings.NewReader(text)) {
			if err != nil {
				b.Fatal(err)
			}
		}
	}
	b.ReportMetric(float64(b.N*len(lines))/b.Elapsed().Seconds(), "events/s")
}
