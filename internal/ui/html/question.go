package html

import (
	"fmt"
	"reflect"
	"strings"
	"time"

	"elicit/events"
	"elicit/internal/ui/terminal"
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

	Picture // Assignment; for a comparison, its values are what both outcomes have.

	Sentences []string      // Rule: what the prompt leaves out.
	Limit     *events.Limit // Rule.

	First, Second []Value // Comparison: where the outcomes differ.

	Between []Said // Conflict.
	// Disputed is set where a conflict is two people's answers to this one question.
	Disputed *Question

	summary string
}

// Ask lays a question out for a person.
func Ask(problem *model.Problem, q events.Question) (Question, error) {
	shown := Question{ID: q.ID, Form: q.Form}
	var err error
	switch q.Form {
	case events.Assignment:
		err = shown.assignment(problem, q.Values)
	case events.Rule:
		shown.rule(problem, q)
	case events.Comparison:
		shown.comparison(problem, q)
	case events.Conflict:
		err = shown.conflict(problem, q)
	default:
		err = fmt.Errorf("%s is a %q question, which this release cannot show", q.ID, q.Form)
	}
	return shown, err
}

func (q *Question) assignment(problem *model.Problem, values model.Values) error {
	assignment, err := problem.Assignment(values)
	if err != nil {
		return err
	}
	q.Prompt, q.Picture = "Is this acceptable?", Lay(problem, assignment)
	if len(assignment) < len(problem.Variables) {
		q.Prompt, q.Note = "Is this acceptable so far?", "Judge only the values shown, whatever the rest might be."
	}
	q.summary = words.Values(problem, assignment[:min(len(assignment), summaryValues)])
	if more := len(assignment) - summaryValues; more > 0 && q.Note == "" {
		q.summary = "A whole " + words.Whole(problem)
	} else if more > 0 {
		q.summary += fmt.Sprintf(" and %d more", more)
	}
	return nil
}

// rule takes the first line of a text for the prompt.
func (q *Question) rule(problem *model.Problem, asked events.Question) {
	lines := strings.Split(strings.ReplaceAll(asked.Text, "\n- ", "\n"), "\n")
	q.Prompt, q.Sentences, q.Limit, q.summary = lines[0], lines[1:], asked.Limit, lines[0]
	if asked.Limit != nil {
		return
	}
	q.Note = "Say no if there is any exception."
	if sentences := words.Style(words.Sentences).Parsed(problem, asked.Constraints); len(sentences) > 1 && !strings.Contains(asked.Text, sentences[len(sentences)-1]) {
		q.Sentences = sentences
	}
}

func (q *Question) comparison(problem *model.Problem, asked events.Question) {
	q.Prompt, q.Note = "Which do you prefer?", asked.Text
	for i := range min(len(asked.First), len(asked.Second)) {
		label := asked.First[i].Variable
		if v, ok := problem.Lookup(label); ok {
			label = words.Variable(problem, v)
		}
		first, second := Value{Label: label, Value: asked.First[i].Value.String()}, Value{Label: label, Value: asked.Second[i].Value.String()}
		if first == second {
			q.Values = append(q.Values, first)
		} else {
			q.First, q.Second = append(q.First, first), append(q.Second, second)
		}
	}
	q.summary = join(q.First) + " or " + join(q.Second)
}

func (q *Question) conflict(problem *model.Problem, asked events.Question) (err error) {
	if q.Between, err = Testimonies(problem, asked.Between); err != nil {
		return err
	}
	q.Prompt, q.summary = "These answers do not fit together. Is one a mistake?", "Answers that did not fit together"
	for i := range q.Between {
		q.Between[i].Open = len(q.Between) <= mostOpen
	}
	if len(asked.Between) != 2 {
		return nil
	}
	one, other := asked.Between[0], asked.Between[1]
	if one.Question.ID = other.Question.ID; one.Source != other.Source && reflect.DeepEqual(one.Question, other.Question) {
		q.Disputed, q.summary = &q.Between[0].Question, one.Source+" and "+other.Source+" disagreed"
		q.Prompt = one.Source + " and " + other.Source + " disagree. Who is right?"
		q.Note = "Talk it over. One ruling settles it, here and wherever they differ like this again."
	}
	return nil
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
	// Answer words the verdict, and Tone is the class that colours it.
	Summary, Answer, Tone string
	Source                string
	// Time is zero where it is not known.
	Time      time.Time
	Withdrawn bool
	// Open shows the whole question at once.
	Open bool
}

// Say lays an answer out for a person.
func Say(problem *model.Problem, asked events.Question, a events.Answered) (Said, error) {
	q, err := Ask(problem, asked)
	said := Said{Question: q, Summary: q.summary, Answer: string(a.Verdict), Tone: string(a.Verdict), Source: a.Source}
	switch {
	case a.Verdict == events.Skip:
		said.Answer = "cannot tell"
	case a.Verdict == events.First:
		said.Answer, said.Summary = "prefers", join(q.First)+" over "+join(q.Second)
	case a.Verdict == events.Second:
		said.Answer, said.Summary = "prefers", join(q.Second)+" over "+join(q.First)
	case q.Form == events.Conflict && a.Verdict == events.Yes:
		said.Answer, said.Tone = "all are right", "ruling"
	case q.Form == events.Conflict:
		said.Answer, said.Tone = a.Mistaken.String()+" is mistaken", "ruling"
	case q.Limit != nil:
		said.Answer = terminal.Verdict(asked, a.Verdict, a.Amendment)
	}
	return said, err
}

// Testimonies lays several answers out.
func Testimonies(problem *model.Problem, testimonies []events.Testimony) ([]Said, error) {
	said := make([]Said, len(testimonies))
	for i, t := range testimonies {
		var err error
		if said[i], err = Say(problem, t.Question, events.Answered{Verdict: t.Verdict, Amendment: t.Amendment, Source: t.Source}); err != nil {
			return nil, err
		}
	}
	return said, nil
}
