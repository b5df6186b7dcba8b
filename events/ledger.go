package events

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
)

// An Entry is a question and what became of it.
type Entry struct {
	Asked
	Answers   []Answered
	Withdrawn bool
	// Overruled is the conflict whose answer withdrew it, if one did.
	Overruled QuestionID
	Dropped   bool
	// SetAside says that it was dropped because it kept failing.
	SetAside bool
}

// Verdict is the question's first standing answer, or empty if it has none.
func (e *Entry) Verdict() Verdict {
	if e.Withdrawn || len(e.Answers) == 0 {
		return ""
	}
	return e.Answers[0].Verdict
}

// AnsweredBy reports whether the source's answer is already recorded.
func (e *Entry) AnsweredBy(source string) bool {
	return slices.ContainsFunc(e.Answers, func(a Answered) bool { return a.Source == source })
}

// UnknownQuestionError reports an id that the session never used.
type UnknownQuestionError struct {
	Session  string
	Question QuestionID
}

func (e *UnknownQuestionError) Error() string {
	return fmt.Sprintf("session %s has no question %s", e.Session, e.Question)
}

// A Ledger is the part of a session's state that every kind of learning shares:
// its settings, its questions and answers, and whether it has ended. The zero value is empty.
type Ledger struct {
	// Start is the first event, with the latest format, settings and problem.
	Start Started
	// End is nil while the session is unfinished.
	End *Ended

	entries  []*Entry
	open     []QuestionID
	examples int
}

// Entry returns a question, or nil if it was never asked.
func (l *Ledger) Entry(id QuestionID) *Entry {
	if id < 1 || int(id) > len(l.entries) {
		return nil
	}
	return l.entries[id-1]
}

// Entries returns every question in the order asked. The caller must not change them.
func (l *Ledger) Entries() []*Entry { return l.entries }

// Open returns the questions that await an answer, oldest first. It is valid until the next Apply.
func (l *Ledger) Open() []QuestionID { return l.open }

// NextID is the id that the next question must have.
func (l *Ledger) NextID() QuestionID { return QuestionID(len(l.entries) + 1) }

// Questions counts the questions put to an oracle.
func (l *Ledger) Questions() int { return len(l.entries) - l.examples }

// Apply folds one event. It refuses, unchanged, an event that cannot follow those before it.
func (l *Ledger) Apply(event Event) error {
	if _, starts := event.(Started); starts != (l.Start.Format == 0) {
		return errors.New("a log starts with session.started, and has only one")
	}
	switch e := event.(type) {
	case Started:
		if err := l.adopt(e.Format); err != nil {
			return err
		}
		l.Start = e
	case Upgraded:
		if err := l.adopt(e.Format); err != nil {
			return err
		}
	case Resumed:
		if err := l.resume(e); err != nil {
			return err
		}
	case Ended:
		l.End = &e
		return nil
	case Asked:
		if err := l.ask(e); err != nil {
			return err
		}
	case Answered:
		if err := l.answer(e); err != nil {
			return err
		}
	case Withdrawn:
		if err := l.withdraw(e); err != nil {
			return err
		}
	case Reinstated:
		entry := l.Entry(e.Question)
		if entry == nil || entry.Overruled == 0 || !l.Entry(entry.Overruled).Withdrawn {
			return fmt.Errorf("%s was not withdrawn by a ruling that has fallen", e.Question)
		}
		entry.Withdrawn, entry.Overruled = false, 0
	case Dropped:
		if !l.close(e.Question) {
			return fmt.Errorf("%s is not open", e.Question)
		}
		entry := l.Entry(e.Question)
		entry.Dropped, entry.SetAside = true, e.Error != ""
	}
	l.End = nil
	return nil
}

func (l *Ledger) adopt(format int) error {
	switch {
	case format > Format:
		return &NewerFormatError{Format: format}
	case format <= l.Start.Format:
		return fmt.Errorf("the log cannot take format %d here", format)
	}
	l.Start.Format = format
	return nil
}

// resume refuses a change to what earlier conclusions are judged by.
func (l *Ledger) resume(e Resumed) error {
	old, now := l.Start.Settings, *cmp.Or(e.Settings, &l.Start.Settings)
	switch {
	case now.Algorithm != old.Algorithm:
		return fmt.Errorf("the algorithm cannot change on resuming: it is %s, not %s", old.Algorithm, now.Algorithm)
	case now.Seed != old.Seed:
		return fmt.Errorf("the seed cannot change on resuming: it is %d, not %d", old.Seed, now.Seed)
	case old.Widen && !now.Widen:
		return errors.New("a session that was widened stays so")
	case l.Start.Table != "" && (e.Problem != nil || !reflect.DeepEqual(now, old)):
		return errors.New("nothing can change on resuming a session that learns from a table")
	}
	l.Start.Settings, l.Start.Problem = now, cmp.Or(e.Problem, l.Start.Problem)
	return nil
}

func (l *Ledger) ask(e Asked) error {
	if e.ID != l.NextID() {
		return fmt.Errorf("%s was asked where %s was due", e.ID, l.NextID())
	}
	if e.Repeats != 0 && l.Entry(e.Repeats) == nil {
		return l.unknown(e.Repeats)
	}
	l.entries = append(l.entries, &Entry{Asked: e})
	l.open = append(l.open, e.ID)
	if e.Purpose == Example {
		l.examples++
	}
	return nil
}

func (l *Ledger) answer(e Answered) error {
	entry := l.Entry(e.Question)
	switch {
	case entry == nil:
		return l.unknown(e.Question)
	case !entry.Form.Allows(e.Verdict):
		return fmt.Errorf("%q does not answer the %s question %s", e.Verdict, entry.Form, e.Question)
	case entry.AnsweredBy(e.Source):
		return fmt.Errorf("%s answered %s twice", e.Source, e.Question)
	}
	if err := e.Amendment.Check(entry.Question, e.Verdict); err != nil {
		return err
	}
	entry.Answers = append(entry.Answers, e)
	l.close(e.Question)
	return nil
}

func (l *Ledger) withdraw(e Withdrawn) error {
	entry := l.Entry(e.Question)
	switch {
	case entry == nil:
		return l.unknown(e.Question)
	case entry.Verdict() == "":
		return fmt.Errorf("%s has no answer to withdraw", e.Question)
	case e.Ruling != 0 && (l.Entry(e.Ruling) == nil || l.Entry(e.Ruling).Form != Conflict || l.Entry(e.Ruling).Verdict() != No):
		return fmt.Errorf("%s is no ruling", e.Ruling)
	}
	entry.Withdrawn, entry.Overruled = true, e.Ruling
	return nil
}

func (l *Ledger) close(id QuestionID) bool {
	i, open := slices.BinarySearch(l.open, id)
	if open {
		l.open = slices.Delete(l.open, i, i+1)
	}
	return open
}

func (l *Ledger) unknown(id QuestionID) error {
	return &UnknownQuestionError{Session: l.Start.Session, Question: id}
}
