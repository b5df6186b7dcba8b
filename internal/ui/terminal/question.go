package terminal

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/mitchellh/go-wordwrap"

	"elicit/events"
	"elicit/internal/text"
	"elicit/internal/ui/words"
	"elicit/model"
)

// A view words questions about one problem, within a width.
type view struct {
	problem *model.Problem
	width   int
}

func (v view) question(q events.Question) (string, error) {
	switch q.Form {
	case events.Assignment:
		return v.assignment(q.Values)
	case events.Rule:
		return wrap(Paragraph(q.Text), v.width) + "\n", nil
	case events.Comparison:
		return "Which do you prefer?\n\n" + Indent(v.comparison(q)) + wrap(Paragraph(q.Text), v.width), nil
	case events.Conflict:
		return wrap(Text(q.Text), v.width) + "\n\n" + Indent(Testimonies(v.problem, q.Between)), nil
	}
	return "", fmt.Errorf("%s is a %q question, which this release cannot show", q.ID, q.Form)
}

func (v view) assignment(values model.Values) (string, error) {
	assignment, err := v.problem.Assignment(values)
	if err != nil {
		return "", err
	}
	ask := "Is this acceptable?"
	if len(assignment) < len(v.problem.Variables) {
		ask = "Is this acceptable so far? Judge only the values shown."
	}
	return ask + "\n\n" + Indent(Grid(v.problem, assignment, v.width-gutter)), nil
}

// formulas lists a rule's constraints, with the labels of their arrays' axes.
func (v view) formulas(texts []string) string {
	var all strings.Builder
	for _, formula := range words.Style(words.Formulas).Parsed(v.problem, texts) {
		all.WriteString(Text(formula) + "\n")
	}
	return all.String()
}

func wrap(s string, width int) string { return wordwrap.WrapString(s, uint(width)) }

// comparison sets two outcomes side by side, and marks where they differ.
func (v view) comparison(q events.Question) string {
	rows := [][]string{{"", "1", "2"}}
	for i := range min(len(q.First), len(q.Second)) {
		first, second := q.First[i].Value.String(), q.Second[i].Value.String()
		if first != second {
			first, second = "["+first+"]", "["+second+"]"
		}
		rows = append(rows, []string{label(v.problem, q.First[i].Variable), first, second})
	}
	return Table(rows)
}

// Testimonies lists who said what, numbered from 1.
func Testimonies(problem *model.Problem, said []events.Testimony) string {
	var list strings.Builder
	for i, t := range said {
		fmt.Fprintf(&list, "%d. %s\n", i+1, Testimony(problem, t))
	}
	return list.String()
}

// Testimony is one answer on one line: `q4: ward.csv:3 said yes to x = 1, y = 2`.
func Testimony(problem *model.Problem, t events.Testimony) string {
	q := t.Question
	var said string
	switch {
	case q.Form == events.Comparison && t.Verdict != events.Skip:
		better, worse := q.First, q.Second
		if t.Verdict == events.Second {
			better, worse = worse, better
		}
		said = fmt.Sprintf("preferred (%s) to (%s)", Values(problem, better), Values(problem, worse))
	case q.Form == events.Assignment:
		said = fmt.Sprintf("said %s to %s", t.Verdict, Values(problem, q.Values))
	default:
		said = fmt.Sprintf("said %s to “%s”", Verdict(q, t.Verdict, t.Amendment), text.OneLine(q.Text))
	}
	return Text(fmt.Sprintf("%s: %s %s", q.ID, t.Source, said))
}

// Verdict words an answer, with any change that it made to a limit.
func Verdict(q events.Question, v events.Verdict, changed *events.Amendment) string {
	switch {
	case q.Limit != nil && q.Limit.Number != nil && v == events.No:
		return "no limit"
	case changed == nil:
		return string(v)
	}
	said := "yes"
	if changed.Number != nil {
		said = strconv.Itoa(*changed.Number)
	}
	if len(changed.Exempt) > 0 {
		said += ", but not for " + words.List(changed.Exempt)
	}
	return said
}

// Values is an assignment on one line, with the labels of its arrays' axes unless problem is nil.
func Values(problem *model.Problem, values model.Values) string {
	if problem != nil {
		if assignment, err := problem.Assignment(values); err == nil {
			return Text(words.Values(problem, assignment))
		}
	}
	parts := make([]string, len(values))
	for i, v := range values {
		parts[i] = v.Variable + " = " + v.Value.String()
	}
	return Text(strings.Join(parts, ", "))
}

func label(problem *model.Problem, name string) string {
	if v, known := problem.Lookup(name); known {
		return words.Variable(problem, v)
	}
	return name
}
