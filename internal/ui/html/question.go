package html

import (
	"fmt"
	"strings"
	"time"

	"elicit/events"
	"elicit/internal/ui/words"
	"elicit/model"
)

const (
	// A summary names this many of an assignment's values.
	summaryValues = 4
	// A conflict of more answers starts with their questions folded away.
	mostOpen = 4
)

// A Question is ready for the template of that name.
type Question struct {
	ID           events.QuestionID
	Form         events.Form
	Prompt, Note string

	Grids  []Grid  // Assignment.
	Values []Value // Assignment; for a comparison, what both outcomes have.

	Constraints []string // Rule.

	First, Second []Value // Comparison: where the outcomes differ.

	Between []Said // Conflict.
}

// Ask lays a question out for a person.
func Ask(problem *model.Problem, q events.Question) (Question, error) {
	shown := Question{ID: q.ID, Form: q.Form}
	switch q.Form {
	case events.Assignment:
		return shown, shown.assignment(problem, q.Values)
	case events.Rule:
		shown.rule(problem, q)
		return shown, nil
	case events.Comparison:
		shown.comparison(problem, q)
		return shown, nil
	case events.Conflict:
		return shown, shown.conflict(problem, q)
	}
	return shown, fmt.Errorf("%s is a %q question, which this release cannot show", q.ID, q.Form)
}

func (q *Question) assignment(problem *model.Problem, values model.Values) error {
	assignment, err := problem.Assignment(values)
	if err != nil {
		return err
	}
	q.Prompt = "Is this acceptable?"
	if len(assignment) < len(problem.Variables) {
		q.Prompt, q.Note = "Is this acceptable so far?", "Judge only the values shown, whatever the rest might be."
	}
	q.Grids, q.Values = grids(problem, assignment)
	return nil
}

// rule lists the sentences that the question's own text leaves out.
func (q *Question) rule(problem *model.Problem, asked events.Question) {
	q.Prompt, q.Note = asked.Text, "Say no if there is any exception."
	if sentences := words.Style(words.Sentences).Parsed(problem, asked.Constraints); len(sentences) > 1 {
		q.Constraints = sentences
	}
}

func (q *Question) comparison(problem *model.Problem, asked events.Question) {
	q.Prompt = "Which do you prefer?"
	first, second := labelled(problem, asked.First), labelled(problem, asked.Second)
	for i := range min(len(first), len(second)) {
		if first[i] == second[i] {
			q.Values = append(q.Values, first[i])
		} else {
			q.First, q.Second = append(q.First, first[i]), append(q.Second, second[i])
		}
	}
}

func (q *Question) conflict(problem *model.Problem, asked events.Question) (err error) {
	q.Prompt = asked.Text
	q.Between, err = Testimonies(problem, asked.Between)
	for i := range q.Between {
		q.Between[i].Open = len(q.Between) <= mostOpen
	}
	return err
}

// summary is the question on one line. That of a comparison holds its answer too.
func (q *Question) summary(problem *model.Problem, t events.Testimony) string {
	switch asked := t.Question; q.Form {
	case events.Assignment:
		summary := join(labelled(problem, asked.Values[:min(len(asked.Values), summaryValues)]))
		if more := len(asked.Values) - summaryValues; more > 0 {
			summary += fmt.Sprintf(" and %d more", more)
		}
		return summary
	case events.Comparison:
		switch t.Verdict {
		case events.First:
			return join(q.First) + " over " + join(q.Second)
		case events.Second:
			return join(q.Second) + " over " + join(q.First)
		}
		return join(q.First) + " or " + join(q.Second)
	}
	return q.Prompt
}

func join(values []Value) string {
	terms := make([]string, len(values))
	for i, v := range values {
		terms[i] = v.Label + " = " + v.Value
	}
	return strings.Join(terms, ", ")
}

// Said is one answer, ready for the template of that name.
type Said struct {
	Question Question
	Summary  string
	Verdict  events.Verdict
	Source   string
	// Time is zero where it is not known.
	Time      time.Time
	Withdrawn bool
	// Open shows the whole question at once.
	Open bool
}

// Say lays an answer out for a person.
func Say(problem *model.Problem, t events.Testimony) (Said, error) {
	question, err := Ask(problem, t.Question)
	return Said{Question: question, Summary: question.summary(problem, t), Verdict: t.Verdict, Source: t.Source}, err
}

// Testimonies lays several answers out.
func Testimonies(problem *model.Problem, testimonies []events.Testimony) ([]Said, error) {
	said := make([]Said, len(testimonies))
	for i, t := range testimonies {
		var err error
		if said[i], err = Say(problem, t); err != nil {
			return nil, err
		}
	}
	return said, nil
}
