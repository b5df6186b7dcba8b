package events

// Disagreement is the Step of a conflict between two sources that each stand by their answer to one question.
const Disagreement = "disagreement"

// A Ruling is a person's decision on a disagreement. It also decides wherever the same two sources
// differ again with the same one the stricter.
type Ruling struct {
	Question  QuestionID `json:"question"`
	By        string     `json:"by"`
	Upheld    Testimony  `json:"upheld"`
	Overruled Testimony  `json:"overruled"`
}

// Ruling returns the decision that stands on a question, if that was a disagreement.
func (e *Entry) Ruling() (Ruling, bool) {
	if e.Step != Disagreement || len(e.Between) != 2 || e.Verdict() != No {
		return Ruling{}, false
	}
	r := Ruling{Question: e.ID, By: e.Answers[0].Source, Upheld: e.Between[0], Overruled: e.Between[1]}
	if r.Upheld.Question.ID == e.Answers[0].Mistaken {
		r.Upheld, r.Overruled = r.Overruled, r.Upheld
	}
	return r, true
}

// Covers reports whether the ruling decides against an answer, should the upheld source contradict it.
func (r Ruling) Covers(said Testimony) bool {
	return said.Source == r.Overruled.Source && said.Strict() == r.Overruled.Strict()
}

// Strict reports whether an answer forbids something: a no to an assignment, or a yes to a rule.
func (t Testimony) Strict() bool { return (t.Verdict == No) == (t.Question.Form == Assignment) }

// OverruledBy lists the questions whose answers a conflict's answer has withdrawn.
func (l *Ledger) OverruledBy(conflict QuestionID) (overruled []QuestionID) {
	for _, entry := range l.entries {
		if entry.Overruled == conflict && conflict != 0 {
			overruled = append(overruled, entry.ID)
		}
	}
	return overruled
}
