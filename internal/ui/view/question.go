package view

import (
	"fmt"
	"reflect"
	"strings"

	"elicit/events"
	"elicit/internal/lists"
	"elicit/internal/text"
	"elicit/internal/ui/words"
	"elicit/model"
)

// A Question is what a person reads before they answer.
type Question struct {
	ID           events.QuestionID
	Form         events.Form
	Prompt, Note string
	// Summary stands for it in a list of answers.
	Summary string

	Picture // Assignment; for a comparison, its values are what both outcomes have.

	Sentences []string      // Rule: what the prompt leaves out.
	Limit     *events.Limit // Rule.

	First, Second []Value // Comparison: where the outcomes differ.

	Between []Said // Conflict.
	// Disputed is set where a conflict is two people's answers to this one question.
	Disputed *Question
}

// Ask lays a question out. A comparison needs no problem.
func Ask(problem *model.Problem, asked events.Question) Question {
	q := Question{ID: asked.ID, Form: asked.Form}
	switch q.Form {
	case events.Assignment:
		q.assignment(problem, asked.Values)
	case events.Rule:
		q.rule(problem, asked)
	case events.Comparison:
		q.comparison(problem, asked)
	case events.Conflict:
		q.conflict(problem, asked.Between)
	}
	return q
}

// MostInline is how many values a summary gives in full.
const MostInline = 4

func (q *Question) assignment(problem *model.Problem, values model.Values) {
	assignment, err := problem.Assignment(values)
	if q.Picture = Lay(problem, assignment); err != nil { // Its names are still worth showing.
		q.Picture = Picture{Values: labelled(nil, values)}
	}
	whole := len(values) == len(problem.Variables)
	if q.Prompt = "Is this acceptable?"; !whole {
		q.Prompt, q.Note = "Is this acceptable so far?", "Judge only the values shown, whatever the rest might be."
	}
	switch q.Summary = Line(problem, values[:min(len(values), MostInline)]); {
	case len(values) <= MostInline:
	case whole && q.Grids != nil:
		q.Summary = "a whole " + words.Whole(problem)
	default:
		q.Summary += fmt.Sprintf(" and %d more", len(values)-MostInline)
	}
}

// rule takes the first line of a text for the prompt.
func (q *Question) rule(problem *model.Problem, asked events.Question) {
	lines := strings.Split(strings.ReplaceAll(asked.Text, "\n- ", "\n"), "\n")
	q.Prompt, q.Sentences, q.Limit, q.Summary = lines[0], lines[1:], asked.Limit, "“"+text.OneLine(lines[0])+"”"
	if asked.Limit != nil {
		return
	}
	q.Note = "Say no if there is any exception."
	if all := words.Style(words.Sentences).Parsed(problem, asked.Constraints); len(all) > 1 && !strings.Contains(asked.Text, all[len(all)-1]) {
		q.Sentences = all
	}
}

func (q *Question) comparison(problem *model.Problem, asked events.Question) {
	q.Prompt, q.Note = "Which do you prefer?", asked.Text
	first, second := labelled(problem, asked.First), labelled(problem, asked.Second)
	for i := range min(len(first), len(second)) {
		if first[i] == second[i] {
			q.Values = append(q.Values, first[i])
		} else {
			q.First, q.Second = append(q.First, first[i]), append(q.Second, second[i])
		}
	}
	q.Summary = inline(q.First) + " or " + inline(q.Second)
}

func (q *Question) conflict(problem *model.Problem, between []events.Testimony) {
	q.Prompt, q.Summary = "These answers do not fit together. Is one a mistake?", "answers that did not fit together"
	if q.Between = Testimonies(problem, between); len(between) != 2 {
		return
	}
	one, other := between[0], between[1]
	if one.Question.ID = other.Question.ID; one.Source != other.Source && reflect.DeepEqual(one.Question, other.Question) {
		q.Disputed, q.Summary = &q.Between[0].Question, one.Source+" and "+other.Source+" disagreed"
		q.Prompt = one.Source + " and " + other.Source + " disagree. Who is right?"
		q.Note = "Talk it over. One ruling settles it, here and wherever they differ like this again."
	}
}

// No words the answer no. To a limit with a number, it does not mean that the number is wrong.
func (q Question) No() string {
	if q.Limit != nil && q.Limit.Number != nil {
		return "no such limit"
	}
	return "no"
}

// Bound says which way a limit's number goes.
func (q Question) Bound() string {
	if q.Limit.Lower {
		return "at least"
	}
	return "at most"
}

// Line is some values on one line, with the labels of their arrays' axes where the problem has them.
func Line(problem *model.Problem, values model.Values) string {
	if problem != nil {
		if assignment, err := problem.Assignment(values); err == nil {
			return words.Values(problem, assignment)
		}
	}
	return inline(labelled(nil, values))
}

func labelled(problem *model.Problem, values model.Values) []Value {
	return lists.Map(values, func(named model.NamedValue) Value {
		if problem != nil {
			if v, known := problem.Lookup(named.Variable); known {
				named.Variable = words.Variable(problem, v)
			}
		}
		return Value{Label: named.Variable, Value: named.Value.String()}
	})
}

func inline(values []Value) string {
	return strings.Join(lists.Map(values, func(v Value) string { return v.Label + " = " + v.Value }), ", ")
}
