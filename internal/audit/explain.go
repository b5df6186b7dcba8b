package audit

import (
	"time"

	"elicit/events"
)

// An Explanation is why a network says what it does about a claim.
type Explanation struct {
	// Claim is what was asked about, as Elicit writes it.
	Claim string `json:"claim"`
	// Finding is one word: for a constraint, one of the findings below.
	Finding string `json:"finding"`
	// Summary says it in a sentence or two.
	Summary string `json:"summary"`
	// By lists the constraints that imply the claim.
	By []string `json:"by,omitempty"`
	// Answers are the evidence, in the order asked.
	Answers []Evidence `json:"answers,omitempty"`
	// Details are further lines for people, such as the counts from a table.
	Details []string `json:"details,omitempty"`
}

// The findings about a constraint.
const (
	FindingKnown       = "known"
	FindingLearned     = "learned"
	FindingImplied     = "implied"
	FindingConjectured = "conjectured"
	FindingRefuted     = "refuted"
	FindingOpen        = "open"
	FindingOutside     = "outside"
)

// Evidence is an answer, who gave it and when.
type Evidence struct {
	events.Testimony
	Seq  uint64    `json:"seq"`
	Time time.Time `json:"time"`
}

// Explain shows the answers behind a constraint, an arc or a rule, or behind its absence.
// A claim that cannot be read gives a *fault.Input.
func (a *Audit) Explain(claim string) (*Explanation, error) {
	if err := a.usable(); err != nil {
		return nil, err
	}
	explanation, err := a.subject.explain(claim)
	if err != nil {
		return nil, err
	}
	for i := range explanation.Answers {
		answer := &explanation.Answers[i]
		for _, at := range a.stamps[answer.Question.ID-1] {
			if at.source == answer.Source {
				answer.Seq, answer.Time = at.seq, at.time
			}
		}
	}
	return explanation, nil
}

// stamps remembers where and when each answer was recorded. It is by question.
type stamps [][]stamp

type stamp struct {
	seq    uint64
	time   time.Time
	source string
}

func (s *stamps) add(record events.Record) {
	switch e := record.Event.(type) {
	case events.Asked:
		*s = append(*s, nil)
	case events.Answered:
		(*s)[e.Question-1] = append((*s)[e.Question-1], stamp{record.Seq, record.Time, e.Source})
	}
}
