package acquire

import (
	"slices"

	"elicit/events"
	"elicit/internal/constraint/versionspace"
)

const (
	// recentQuestions is how far back the log is read for who is answering, and for answers to cross-check.
	recentQuestions = 24
	// crossCheckBacklog is how many cross-checks may wait for a slower colleague.
	crossCheckBacklog = 2
)

func (l *Learner) recent() []*events.Entry {
	entries := l.ledger.Entries()
	return entries[max(0, len(entries)-recentQuestions):]
}

// colleagues lists the people who are answering, the latest first. Someone whose question went to another has gone.
func (l *Learner) colleagues() (present []string) {
	if !l.settings().Person {
		return nil
	}
	var gone []string
	for _, entry := range slices.Backward(l.recent()) {
		for _, a := range entry.Answers {
			if entry.Purpose != events.Example && !slices.Contains(present, a.Source) && !slices.Contains(gone, a.Source) {
				present = append(present, a.Source)
			}
		}
		if entry.For != "" && len(entry.Answers) > 0 && !entry.AnsweredBy(entry.For) {
			gone = append(gone, entry.For)
		}
	}
	return present
}

// nextToAsk is who should be asked a question again, or "" for anyone: whoever a ruling upholds on it,
// or else a colleague who has not answered it.
func (l *Learner) nextToAsk(q *versionspace.Question) string {
	present := l.colleagues()
	if len(present) < 2 {
		return ""
	}
	said := l.space.Testimony(q)
	for _, ruling := range l.rulings() {
		if upheld := ruling.Upheld.Source; (ruling.Covers(said) || upheld == said.Source) && slices.Contains(present, upheld) {
			return upheld
		}
	}
	for _, source := range slices.Backward(present) {
		if !slices.ContainsFunc(q.Askings, func(id events.QuestionID) bool { return l.ledger.Entry(id).AnsweredBy(source) }) {
			return source
		}
	}
	return ""
}

// crossCheck has people confirm each other's answers as they go. Most would be asked again at the end anyway,
// and two who differ on a rule find out at once. Nothing is built on an answer that a ruling may overturn.
func (t *turn) crossCheck() (busy bool, _ error) {
	present := t.colleagues()
	if len(present) < 2 {
		return false, nil
	}
	for _, ruling := range t.rulings() {
		for _, q := range t.space.Questions() {
			if q.Verdict != "" && ruling.Covers(t.space.Testimony(q)) && slices.Contains(present, ruling.Upheld.Source) {
				busy = !t.hear(q, ruling.Upheld.Source, 1) || busy
			}
		}
	}
	for _, entry := range t.recent() {
		q := t.space.Question(entry.ID)
		if q != nil && entry.Purpose == "" && q.Verdict != "" && len(q.Askings) == 1 && len(t.ledger.Open()) < len(present)+crossCheckBacklog {
			t.repeat(q, t.nextToAsk(q))
		}
	}
	return busy, nil
}

// crossExamine puts the answers of a conflict to each other's sources, since it may be a disagreement.
// It reports whether they have all been heard.
func (t *turn) crossExamine(conflict []*versionspace.Question) bool {
	heard := true
	put := func(q, toSourceOf *versionspace.Question) {
		own, others := t.positions(q), t.positions(toSourceOf)
		if len(own) > 0 && len(others) > 0 && q.Asked.Purpose != events.Example && toSourceOf.Asked.Purpose != events.Example {
			spoke := slices.ContainsFunc(own, func(p position) bool { return p.Source == others[0].Source })
			heard = (spoke || t.hear(q, others[0].Source, 1)) && heard
		}
	}
	for _, q := range conflict[1:] {
		put(q, conflict[0])
		put(conflict[0], q)
	}
	return heard
}
