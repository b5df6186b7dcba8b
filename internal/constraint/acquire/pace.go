package acquire

import (
	"slices"
	"time"

	"elicit/events"
)

const (
	// An oracle that has ever answered within quickAnswer is quick, and is kept for up to quickCheck.
	quickAnswer = 20 * time.Millisecond
	quickCheck  = 10 * time.Second
	// interviewProbes takes the place of twenty for a person who was asked about each kind of limit in so many words,
	// until a probe upsets the network.
	interviewProbes = 4
)

// A pace is how fast the oracle has answered since this learner was made.
type pace struct {
	began   time.Time
	firstID events.QuestionID // The first question that it timed.
	sent    map[events.QuestionID]time.Time
	// The least time for an answer says most about the oracle, and least about the machine's load.
	timed, quick bool
}

func (p *pace) send(id events.QuestionID, now time.Time) {
	if p.sent == nil {
		p.began, p.firstID, p.sent = now, id, map[events.QuestionID]time.Time{}
	}
	p.sent[id] = now
}

// observe times the answers that have come.
func (p *pace) observe(ledger *events.Ledger, now time.Time) {
	for id, sent := range p.sent {
		if !slices.Contains(ledger.Open(), id) {
			if len(ledger.Entry(id).Answers) > 0 {
				p.timed, p.quick = true, p.quick || now.Sub(sent) < quickAnswer
			}
			delete(p.sent, id)
		}
	}
}

// mayProbe reports whether the closing check may ask another question. Unless the user set a limit, a quick oracle
// gets what fits in ten seconds, and a slow one as many questions as learning took, in at most twice the time.
func (t *turn) mayProbe() bool {
	c, now := t.check, t.options.Now()
	limit, set := t.settings().ProbeLimit()
	if t.settings().Person && limit == events.PersonProbes && t.space.Unbounded() && len(t.space.LimitRules()) > 0 && !c.upset {
		limit = interviewProbes
	}
	switch spent := now.Sub(c.began); {
	case c.searching > quickCheck || set && limit <= events.PersonProbes && c.surprised: // A few rechecks would make nothing certain.
		return false
	case set:
		return c.asked < limit
	case t.pace.quick || !t.pace.timed:
		return spent < quickCheck || c.asked < events.PersonProbes
	case int(t.pace.firstID) <= c.learning && 2*(c.learning-int(t.pace.firstID)) > c.learning && spent > 2*c.began.Sub(t.pace.began):
		return false
	}
	return c.asked < max(c.learning, min(events.PersonProbes, 2*c.learning))
}
