package events

import (
	"fmt"
	"strconv"
	"strings"

	"elicit/model"
)

// A QuestionID names one asking: a deliberate repeat gets a new one. They count from 1, written "q1".
type QuestionID int

func (id QuestionID) String() string { return "q" + strconv.Itoa(int(id)) }

// MarshalText implements encoding.TextMarshaler.
func (id QuestionID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (id *QuestionID) UnmarshalText(text []byte) error {
	digits, prefixed := strings.CutPrefix(string(text), "q")
	n, err := strconv.Atoi(digits)
	if !prefixed || err != nil || n < 1 {
		return fmt.Errorf("%q is not a question id, such as q17", text)
	}
	*id = QuestionID(n)
	return nil
}

// Form is the kind of a question.
type Form string

// The forms. Only people are asked about a conflict.
const (
	Assignment Form = "assignment"
	Rule       Form = "rule"
	Comparison Form = "comparison"
	Conflict   Form = "conflict"
)

// A Question is what an oracle sees. Its JSON is a request of the oracle protocol.
type Question struct {
	ID   QuestionID `json:"id"`
	Form Form       `json:"kind"`

	Values model.Values `json:"values,omitempty"` // Assignment.

	Text        string   `json:"text,omitempty"`        // Rule, Conflict.
	Constraints []string `json:"constraints,omitempty"` // Rule.
	Rules       []string `json:"rules,omitempty"`       // Rule: the same constraints over axes, where that is shorter.
	Limit       *Limit   `json:"limit,omitempty"`       // Rule, for people.

	First  model.Values `json:"first,omitempty"`  // Comparison.
	Second model.Values `json:"second,omitempty"` // Comparison.

	Between []Testimony `json:"between,omitempty"` // Conflict: answers that cannot all be right.
}

// Testimony is who said what.
type Testimony struct {
	Question  Question   `json:"question"`
	Verdict   Verdict    `json:"answer"`
	Amendment *Amendment `json:"amendment,omitempty"`
	Source    string     `json:"source"`
}

// Purpose is why a question was asked. It is empty for a learner's ordinary questions.
type Purpose string

// The purposes.
const (
	// Example is a known solution that the user supplied. No oracle sees it, and it is not counted.
	Example Purpose = "example"
	// Probe is part of the closing check.
	Probe Purpose = "probe"
	// Check is a deliberate test of something that the log already settles.
	Check Purpose = "check"
)

// Asked records a question before any oracle sees it.
type Asked struct {
	Question
	Purpose Purpose `json:"purpose,omitempty"`
	// Repeats is the first asking of the same question.
	Repeats QuestionID `json:"repeats,omitempty"`
	// For is the source that should answer, if it is there.
	For string `json:"for,omitempty"`
	// Step names the part of the algorithm that asked, such as "findAllScopes", and Call which call of it.
	Step string `json:"step,omitempty"`
	Call int    `json:"call,omitempty"`
	// Of a rule about measures, Bounds are what a plain yes grants. Denies are the bounds that a no shows
	// not to be rules, along with all tighter ones.
	Bounds []string `json:"bounds,omitempty"`
	Denies []string `json:"denies,omitempty"`
}

// Verdict is what an oracle said.
type Verdict string

// The verdicts. Skip means "cannot tell", and suits every form.
const (
	Yes    Verdict = "yes"
	No     Verdict = "no"
	First  Verdict = "first"
	Second Verdict = "second"
	Skip   Verdict = "skip"
)

// Allows reports whether v answers a question of this form.
func (f Form) Allows(v Verdict) bool {
	if f == Comparison {
		return v == First || v == Second || v == Skip
	}
	return v == Yes || v == No || v == Skip
}

// Answered records one source's answer. A question handed to two workers can have two.
type Answered struct {
	Question QuestionID `json:"question"`
	// To a Conflict, Yes stands by every answer, and No names the Mistaken one.
	Verdict  Verdict    `json:"answer"`
	Mistaken QuestionID `json:"mistaken,omitempty"`
	// Amendment goes only with a yes to a Limit.
	Amendment *Amendment `json:"amendment,omitempty"`
	// Source is the worker, person or example row that answered.
	Source string `json:"source"`
}

// Withdrawn takes back a question's answers, and with them all that rests on them.
type Withdrawn struct {
	Question QuestionID `json:"question"`
	// By is who retracted it; it is empty where other answers overruled it.
	By     string `json:"by,omitempty"`
	Reason string `json:"reason,omitempty"`
	// Ruling is the conflict whose answer overruled it.
	Ruling QuestionID `json:"ruling,omitempty"`
}

// Reinstated makes a question's answers stand again, once the ruling that withdrew them is itself withdrawn.
type Reinstated struct {
	Question QuestionID `json:"question"`
}

// Dropped closes a question that has no answer: other answers settled it, or it kept failing.
// An answer that arrives later is still kept.
type Dropped struct {
	Question QuestionID `json:"question"`
	// Error is the last failure of a question that was set aside.
	Error string `json:"error,omitempty"`
}

func (Asked) Kind() string      { return "question.asked" }
func (Answered) Kind() string   { return "question.answered" }
func (Withdrawn) Kind() string  { return "answer.withdrawn" }
func (Reinstated) Kind() string { return "answer.reinstated" }
func (Dropped) Kind() string    { return "question.dropped" }
