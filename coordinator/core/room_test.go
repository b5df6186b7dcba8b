package core_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"elicit/coordinator/coordinatortest"
	"elicit/coordinator/core"
	"elicit/events"
	"elicit/internal/session/learning"
	"elicit/internal/wire"
)

const tick = 100 * time.Millisecond

// A room is a session and its workers, on a perfect network. Its disk can be made to stall.
type room struct {
	t       *testing.T
	options core.Options
	session *core.Session
	log     []events.Event
	stalled bool
	workers []*guest
	notices []core.Notice
}

type guest struct {
	*wire.Conversation
	room  *room
	inbox string
	dead  bool
	// asked and acked list questions by number.
	asked, acked []int
	ended        *events.Ended
}

func newRoom(t *testing.T, quiz coordinatortest.Quiz) *room {
	return roomFor(t, quiz.New, coordinatortest.Started("quiz"))
}

func roomFor(t *testing.T, newLearner func(*events.Ledger) (learning.Learner, error), start events.Started) *room {
	t.Helper()
	r := &room{t: t}
	r.options = core.Options{NewLearner: newLearner, MaxTask: 1 << 10,
		Validate: func(events.Started) error { return nil },
		Notify:   func(n core.Notice) { r.notices = append(r.notices, n) }}
	r.session = core.New(r.options)
	r.must(r.session.Begin([]events.Event{start}, nil))
	r.settle()
	return r
}

func (r *room) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *room) settle() {
	r.t.Helper()
	r.must(r.session.Step(r.t.Context()))
	if !r.stalled {
		batch := r.session.Unsaved()
		r.log = append(r.log, batch...)
		r.session.Saved(len(batch))
	}
	for _, letter := range r.session.Letters() {
		i := slices.IndexFunc(r.workers, func(g *guest) bool { return g.inbox == letter.Inbox })
		r.workers[i].hear(letter.Reply)
	}
}

// restart replaces the coordinator by one that has only the log.
func (r *room) restart() {
	r.session, r.stalled = core.New(r.options), false
	for _, event := range r.log {
		r.must(r.session.Replay(event))
	}
	r.settle()
}

// wait lets time pass, with the heartbeats of the living.
func (r *room) wait(d time.Duration) {
	for elapsed := time.Duration(0); elapsed < d; elapsed += tick {
		for _, g := range r.workers {
			if !g.dead && elapsed%wire.Heartbeat == 0 {
				g.send()
			}
		}
		r.session.Tick(tick)
		r.settle()
	}
}

func (r *room) join(source string, kind wire.Kind) *guest {
	g := &guest{Conversation: wire.NewConversation(source, kind), room: r, inbox: wire.NewInbox()}
	r.workers = append(r.workers, g)
	g.send()
	return g
}

func (g *guest) send() {
	g.room.session.Handle(g.inbox, g.Request)
	g.room.settle()
}

func (g *guest) hear(reply wire.Reply) {
	cue := g.Hear(reply)
	if cue.Start {
		g.asked = append(g.asked, reply.Ticket.ID)
	}
	if cue.Recorded != nil {
		g.acked = append(g.acked, cue.Recorded.Ticket.ID)
	}
	g.ended = reply.Ended
}

func (g *guest) report(result wire.Result) {
	g.room.t.Helper()
	if g.Request.Holding.ID == 0 {
		g.room.t.Fatalf("%s has no task to report on", g.Request.Source)
	}
	g.Finish(result)
	g.send()
}

func (g *guest) answer(took time.Duration) {
	g.room.t.Helper()
	g.report(wire.Result{Verdict: events.Yes, Took: took})
}

func (g *guest) leave() {
	g.Leave()
	g.send()
	g.dead = true
}

func (g *guest) wantAsked(want ...int) {
	g.room.t.Helper()
	if !slices.Equal(g.asked, want) {
		g.room.t.Fatalf("%s was asked %v, want %v", g.Request.Source, g.asked, want)
	}
}

// wantLog compares the log after its first event with a transcript.
func (r *room) wantLog(want string) {
	r.t.Helper()
	var words []string
	for _, event := range r.log[1:] {
		words = append(words, word(event))
	}
	if got := strings.Join(words, " "); got != want {
		r.t.Fatalf("the log is\n\t%s\nwant\n\t%s", got, want)
	}
}

func word(event events.Event) string {
	switch e := event.(type) {
	case events.Asked:
		if e.Repeats != 0 {
			return fmt.Sprintf("%s=%s?", e.ID, e.Repeats)
		}
		return e.ID.String() + "?"
	case events.Answered:
		return fmt.Sprintf("%s:%s", e.Question, e.Source)
	case events.Withdrawn:
		return fmt.Sprintf("withdraw(%s)", e.Question)
	case events.Dropped:
		return fmt.Sprintf("drop(%s)", strings.TrimSpace(e.Question.String()+" "+e.Error))
	case events.Scored:
		return fmt.Sprintf("job%d:%s", e.Job, e.Source)
	case events.Ended:
		return string(e.Status)
	}
	return event.Kind()
}

func (r *room) count(kind core.NoticeKind) (n int) {
	for _, notice := range r.notices {
		if notice.Kind == kind {
			n++
		}
	}
	return n
}
