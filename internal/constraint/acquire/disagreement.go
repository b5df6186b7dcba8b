package acquire

import (
	"fmt"
	"reflect"
	"slices"

	"elicit/events"
	"elicit/internal/constraint/versionspace"
)

// A position is what one source says to a question: its latest answer, and by how many votes that leads its others.
type position struct {
	events.Testimony
	answer events.Answered
	lead   int
}

// positions lists what each source says to a question, in the order in which they first spoke.
// Programs that answered before the session was resumed are left out, since they may have been mended since.
func (l *Learner) positions(q *versionspace.Question) (all []position) {
	for _, id := range q.Askings {
		entry := l.ledger.Entry(id)
		for _, a := range entry.Answers {
			if entry.Withdrawn || a.Verdict == events.Skip || id < l.runStart && !l.settings().Person {
				continue
			}
			said := position{events.Testimony{Question: entry.Question, Verdict: a.Verdict, Amendment: a.Amendment, Source: a.Source}, a, 1}
			said.answer.Question, said.answer.Source = 0, ""
			switch i := slices.IndexFunc(all, func(p position) bool { return p.Source == a.Source }); {
			case i < 0:
				all = append(all, said)
			case all[i].lead == 0:
				all[i] = said
			case all[i].agrees(said):
				said.lead += all[i].lead
				all[i] = said
			default:
				all[i].lead--
			}
		}
	}
	return all
}

func (p position) agrees(other position) bool { return reflect.DeepEqual(p.answer, other.answer) }

// sides returns two sources that differ on a question, if there are any. The dissenter is the one to ask again first.
func (l *Learner) sides(q *versionspace.Question) (dissenter, other position, differ bool) {
	all := slices.DeleteFunc(l.positions(q), func(p position) bool { return p.lead == 0 })
	for i, earlier := range all {
		for _, later := range all[i+1:] {
			switch {
			case earlier.agrees(later):
			case later.Verdict == q.Verdict:
				return earlier, later, true
			default:
				return later, earlier, true
			}
		}
	}
	return dissenter, other, false
}

// dispute tells a disagreement from a slip, which does not survive being asked again. No vote settles
// a disagreement: people rule on it, and programs are reported. It reports whether the question must wait.
func (t *turn) dispute(q *versionspace.Question) (busy bool) {
	dissenter, other, differ := t.sides(q)
	if !differ || t.concluded {
		return differ
	}
	firm := max(2, t.lead(0))
	if !t.settings().Person {
		firm = max(2, t.lead(len(t.space.Questions())))
	}
	for _, ruling := range t.rulings() {
		for _, pair := range [][2]position{{dissenter, other}, {other, dissenter}} {
			if ruling.Covers(pair[0].Testimony) && ruling.Upheld.Source == pair[1].Source {
				if t.hear(q, pair[1].Source, firm) {
					t.overrule(q, ruling)
				}
				return true
			}
		}
	}
	if !t.hear(q, dissenter.Source, firm) || !t.hear(q, other.Source, firm) {
		return true
	}
	between := []events.Testimony{other.Testimony, dissenter.Testimony}
	switch {
	case t.settings().Person && between[0].Question.ID != between[1].Question.ID:
		t.askForRuling(q, between)
	case min(dissenter.lead, other.lead) >= firm:
		t.stopOver(q, between)
	default:
		return false // One of them has gone, so the others vote.
	}
	return true
}

func (t *turn) askForRuling(q *versionspace.Question, between []events.Testimony) {
	for _, entry := range t.conflicts {
		switch {
		case entry.Step != events.Disagreement || entry.Withdrawn || entry.Dropped && !entry.SetAside:
		case len(entry.Answers) == 0 && !entry.SetAside:
			return // One ruling may decide them all.
		case entry.Verdict() != events.No && entry.ID >= t.runStart:
			t.stopOver(q, between)
			return
		}
	}
	t.put(events.Asked{Purpose: events.Check, Step: events.Disagreement, Question: events.Question{
		Form: events.Conflict, Between: between,
		Text: fmt.Sprintf("%s and %s disagree. Talk it over: whose answer is mistaken? That also settles it wherever they differ like this again.",
			between[0].Source, between[1].Source),
	}})
}

func (t *turn) stopOver(q *versionspace.Question, between []events.Testimony) {
	t.record(events.Ended{Status: events.Stopped, Cause: events.Disagreed, Reason: fmt.Sprintf(
		"%s says %s to %s and %s says %s, each time that they are asked",
		between[0].Source, between[0].Verdict, q.ID(), between[1].Source, between[1].Verdict)})
}

// overrule withdraws the overruled source's answers to a question.
func (t *turn) overrule(q *versionspace.Question, ruling events.Ruling) {
	for _, id := range q.Askings {
		if entry := t.ledger.Entry(id); !entry.Withdrawn && entry.AnsweredBy(ruling.Overruled.Source) {
			t.record(events.Withdrawn{Question: id, By: ruling.By, Ruling: ruling.Question,
				Reason: fmt.Sprintf("the ruling in %s upholds %s", ruling.Question, ruling.Upheld.Source)})
		}
	}
}

// rulings lists the decisions that stand, the latest first.
func (l *Learner) rulings() (standing []events.Ruling) {
	for _, entry := range slices.Backward(l.conflicts) {
		if ruling, ruled := entry.Ruling(); ruled {
			standing = append(standing, ruling)
		}
	}
	return standing
}

// hear puts a question to one source until its answer leads by a margin. It reports whether there is no more
// to hear, as is also so once the source has skipped the question or left it to another.
func (t *turn) hear(q *versionspace.Question, source string, margin int) bool {
	for _, id := range q.Askings {
		entry := t.ledger.Entry(id)
		if entry.For == source && (entry.SetAside || len(entry.Answers) > 0 && (!entry.AnsweredBy(source) || entry.Verdict() == events.Skip)) {
			return true
		}
	}
	heard := slices.ContainsFunc(t.positions(q), func(p position) bool { return p.Source == source && p.lead >= margin })
	return heard || t.repeat(q, source)
}
