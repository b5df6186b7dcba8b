// Package view lays out what a person is shown of a session: values, questions and answers.
// The terminal, the page, the report and the summary only render it, so they say the same things in the same words.
package view

import (
	"slices"
	"strconv"

	"elicit/internal/axes"
	"elicit/internal/lists"
	"elicit/internal/ui/words"
	"elicit/model"
)

// colours is how many values can be told apart by colour.
const colours = 12

// A Picture is an assignment: a grid for each array that it touches, and a list of the other values.
type Picture struct {
	Grids []Grid
	// Totals are the weights of the listed values, once all have one.
	Values, Totals []Value
}

// A Value is a variable and its value, as people read them. The value is empty if it is not in question.
type Value struct {
	Label, Value string
	Var          model.Var
	// Colour is a class of the style sheet, which equal values share.
	Colour string
	// Marked says that it breaks a rule, or was given.
	Marked bool
}

// A painter colours the values of one assignment.
type painter struct {
	problem    *model.Problem
	assignment model.Assignment
	marked     []model.Var
	// repeated lists the values that come more than once, which alone get colours where there are too few for all.
	repeated []model.Value
}

// Lay lays an assignment out, and marks some of its variables.
func Lay(problem *model.Problem, assignment model.Assignment, marked ...model.Var) (laid Picture) {
	p := &painter{problem: problem, assignment: assignment, marked: slices.Sorted(slices.Values(marked))}
	seen := map[model.Value]int{}
	for _, b := range assignment {
		if seen[b.Value]++; seen[b.Value] == 2 && len(p.repeated) < colours {
			p.repeated = append(p.repeated, b.Value)
		}
	}
	arrayOf := func(b model.Binding) *model.Array { return problem.Variables[b.Var].Array }
	for _, part := range lists.Group(assignment, arrayOf) {
		if array := arrayOf(part[0]); array != nil {
			g := Flat(array)
			g.painter = p
			g.trim(part)
			laid.Grids = append(laid.Grids, g)
			continue
		}
		scalars := model.Assignment(part).Vars()
		if laid.Values = p.listed(scalars); len(assignment) == len(problem.Variables) {
			laid.Totals = p.totals(scalars)
		}
	}
	return laid
}

// listed gives no colour to a value that no other variable could have, since it would pass for a repeat.
func (p *painter) listed(vars []model.Var) []Value {
	users := map[*model.Domain]int{}
	for _, b := range p.assignment {
		users[p.problem.Variables[b.Var].Domain]++
	}
	return lists.Map(vars, func(v model.Var) Value {
		shown := p.value(v)
		if users[p.problem.Variables[v].Domain] == 1 {
			shown.Colour = ""
		}
		return shown
	})
}

func (p *painter) value(v model.Var) Value {
	shown := Value{Label: words.Variable(p.problem, v), Var: v, Colour: "open"}
	value, ok := p.assignment.Value(v)
	if !ok {
		return shown
	}
	_, shown.Marked = slices.BinarySearch(p.marked, v)
	domain := p.problem.Variables[v].Domain
	colour, _ := domain.Index(value)
	if domain.Len() > colours {
		colour = slices.Index(p.repeated, value)
	}
	shown.Value, shown.Colour = domain.Literal(value).String(), "c"+strconv.Itoa(colour)
	if off, ok := axes.Off(p.problem, v); ok && value == off || colour < 0 {
		shown.Colour = "plain"
	}
	return shown
}

// totals spares the reader adding up the weights of some variables, if all have values.
func (p *painter) totals(vars []model.Var) (totals []Value) {
	values := p.assignment.On(vars)
	for _, w := range p.problem.Weights {
		total, weighs := 0, false
		for _, b := range values {
			_, has := slices.BinarySearch(w.Vars, b.Var)
			total, weighs = total+w.Of(b.Var, b.Value), weighs || has
		}
		if weighs && len(values) == len(vars) {
			totals = append(totals, Value{Label: w.Name, Value: strconv.Itoa(total)})
		}
	}
	return totals
}
