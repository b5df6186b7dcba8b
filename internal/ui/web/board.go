package web

import (
	"cmp"
	"context"
	"html/template"
	"slices"
	"strconv"
	"time"

	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/lists"
	"elicit/internal/ui/html"
	"elicit/internal/ui/view"
	"elicit/internal/ui/words"
)

const (
	// Drawing waits this long after an event, so that the next question goes out before the picture is drawn.
	drawDelay = 30 * time.Millisecond

	recentAnswers, answersPerPage = 5, 50
)

// A board is what a session's page shows to everyone alike: what the audit made of the log up to an event.
type board struct {
	seq     uint64
	Result  *audit.Result // Nil if there is a Failure.
	Failure error

	Network   html.Network
	Downloads []download
	Recent    history
	// Suspects are the answers that cannot all be right.
	Suspects history
	// Answered counts the questions. There is no estimate of those left: until the rules are known, none is to be trusted.
	Answered       int
	Asks, Checking bool
	// Whole is what a solution is called, and More the step by which a finished session asks more.
	Whole, More string

	parts map[string]template.HTML // By the name of their template, which is the id of their element.
}

// redraw audits the log as it grows, and keeps the board up to date. It rests between rounds for longer
// than a round takes, so that watching a fast session does not slow it down.
func (l *liveSession) redraw(ctx context.Context) {
	checked := audit.New()
	for l.await(ctx, func() bool { return len(l.undrawn) > 0 }) == nil {
		sleep(ctx, drawDelay)
		began := time.Now()
		l.mu.Lock()
		records := l.undrawn
		l.undrawn = nil
		l.mu.Unlock()
		for _, record := range records {
			_ = checked.Add(record) // The audit keeps its failure, and Result reports it.
		}
		b := &board{seq: records[len(records)-1].Seq, Recent: l.recall(0, recentAnswers), parts: map[string]template.HTML{}}
		b.fill(checked)
		for _, name := range []string{"progress", "next", "learned", "recent"} {
			var err error
			if b.parts[name], err = draw(name, b); err != nil {
				l.logger.Error("the page could not be drawn", "session", l.session, "error", err)
			}
		}
		l.change(func() { l.board = b })
		sleep(ctx, min(3*time.Since(began), 3*time.Second))
	}
}

func (b *board) fill(checked *audit.Audit) {
	ledger := checked.Ledger()
	b.Downloads, b.Asks = downloadsOf(ledger.Start), ledger.Start.Problem != nil
	for _, entry := range ledger.Entries() {
		if entry.Purpose != events.Example && entry.Verdict() != "" {
			b.Answered++
		}
		b.Checking = ledger.End == nil && (entry.Purpose == events.Probe || b.Checking && entry.Purpose == events.Check)
	}
	if b.Result, b.Failure = checked.Result(); b.Failure != nil {
		return
	}
	b.Network = html.Show(b.Result)
	if b.Result.Status == events.Converged && b.Result.Settings.Algorithm == events.FindBest {
		b.More = "compare"
	}
	if c := b.Result.Constraints; c != nil {
		b.Suspects, b.Whole = history{Answers: view.Testimonies(c.Problem, c.Conflict), Live: true}, words.Whole(c.Problem)
		if c.Coverage != nil && !c.Coverage.Full() {
			b.More = "check"
		}
	}
}

// audit returns the result of the log as it stands.
func (l *liveSession) audit(ctx context.Context) (*audit.Result, error) {
	var b *board
	var seq uint64
	if err := l.await(ctx, func() bool { b, seq = l.board, cmp.Or(seq, l.seq); return b.seq >= seq }); err != nil {
		return nil, err
	}
	return b.Result, b.Failure
}

// A history is some of a session's answers, latest first.
type history struct {
	Answers []view.Said
	// Earlier counts the answers before these, of the Total.
	Earlier, Total int
	// Live says that it is on the session's own page, whose stream shows a retraction.
	Live bool
}

// recall returns the last n of the first answers, or of all of them if first is out of range.
// The session's own page leaves the past solutions out.
func (l *liveSession) recall(first, n int) history {
	l.mu.Lock()
	if first < 1 || first > len(l.answers) {
		first = len(l.answers)
	}
	h, problem := history{Total: len(l.answers), Earlier: max(0, first-n), Live: n == recentAnswers}, l.problem
	answers := l.answers[h.Earlier:first]
	entries := lists.Map(answers, func(a answered) events.Entry { return *l.ledger.Entry(a.Question) })
	l.mu.Unlock()

	for i, entry := range slices.Backward(entries) {
		if entry.Purpose == events.Example && h.Live {
			continue
		}
		said := view.Say(problem, entry.Question, answers[i].Answered)
		said.Time, said.Withdrawn = answers[i].time, entry.Withdrawn
		if entry.Purpose == events.Example && said.Grids != nil {
			said.Summary = "a past " + words.Whole(problem)
		}
		h.Answers = append(h.Answers, said)
	}
	return h
}

func (v *request) answersPage() error {
	first, _ := strconv.Atoi(v.Get("first")) // Without a number, the latest.
	return v.show("answers", map[string]any{"History": v.recall(first, answersPerPage)})
}
