package wire_test

import (
	"bytes"
	"strings"
	"testing"

	"elicit/events"
	"elicit/internal/wire"
)

func TestOnlyAWorkersInboxIsAnswered(t *testing.T) {
	if inbox := wire.NewInbox(); !wire.IsInbox(inbox) {
		t.Errorf("%s is refused", inbox)
	}
	for _, subject := range []string{"", "elicit.log.ward", "_INBOX.a", "elicit.inbox.", "elicit.inbox.>", "elicit.inbox.a b", wire.Ready("ward"), wire.Call("ward")} {
		if wire.IsInbox(subject) {
			t.Errorf("%q is taken for an inbox", subject)
		}
	}
}

func TestASessionsNameIsOneToken(t *testing.T) {
	for _, name := range []string{"*", ">", "a.b", "a b", "病棟"} {
		if subject := wire.Call(name); strings.Count(subject, ".") != 2 || strings.ContainsAny(subject, "*> ") {
			t.Errorf("%q gives the subject %q", name, subject)
		}
	}
}

func TestPartsJoinUpToTheDocument(t *testing.T) {
	for _, size := range []int{0, 1, wire.MaxPart, 2*wire.MaxPart + 1} {
		document := bytes.Repeat([]byte("abcdefg"), size)[:size]
		var joined []byte
		for part := -1; part < 5; part++ {
			joined = append(joined, wire.PartRequest{Part: part}.Cut(document)...)
		}
		if !bytes.Equal(joined, document) {
			t.Errorf("a document of %d bytes came back with %d", size, len(joined))
		}
	}
}

func TestBadRequestsAreNamed(t *testing.T) {
	for request, want := range map[string]string{
		`{`: "reading",
		`{"version":2,"source":"a","kind":"person"}`:       "version 2",
		`{"version":1,"source":"a","kind":"robot"}`:        "kind of worker",
		`{"version":1,"source":"","kind":"person"}`:        "a name has",
		`{"version":1,"source":"a\u001b","kind":"person"}`: "control",
	} {
		if _, err := wire.DecodeRequest([]byte(request)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", request, err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	ticket, body, err := wire.Task{Question: &events.Question{ID: 1, Form: events.Rule, Text: "a\nb"}}.Seal()
	if err != nil {
		f.Fatal(err)
	}
	reply, err := wire.Reply{Ticket: ticket, Task: body}.Encode()
	if err != nil {
		f.Fatal(err)
	}
	f.Add(reply)
	f.Add([]byte(`{"version":1,"source":"a","kind":"program","turn":1,"result":{"ticket":{"id":1,"sum":2},"answer":"no","mistaken":"q1","scored":{"job":1}}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if request, err := wire.DecodeRequest(data); err == nil && request.Source != wire.Printable(request.Source) {
			t.Errorf("the source %q was accepted", request.Source)
		}
		if reply, err := wire.DecodeReply(data); err == nil {
			if task, err := wire.DecodeTask(reply.Task); err == nil && task.String() == "" {
				t.Error("a task has no name")
			}
		}
	})
}
