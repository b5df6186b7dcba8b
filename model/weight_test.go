package model_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"elicit/model"
	"elicit/model/modeltest"
)

func TestWeightsBlanksAndWeekdays(t *testing.T) {
	p, _ := modeltest.Parse(t, longWeekend)
	night, _ := p.ParseValue(0, "N")
	if minutes := p.Weights[0]; minutes.Of(0, night) != 600 || minutes.Of(12, night) != 0 || len(p.Weights[1].Vars) != 2 {
		t.Errorf("got the weights %v", p.Weights)
	}
	if blank, ok := p.Blank(11); !ok || p.Literal(11, blank).Name != "off" {
		t.Errorf("got the blank %d, %v", blank, ok)
	}
	want := []time.Weekday{time.Friday, time.Saturday, time.Sunday, time.Monday}
	for _, axis := range []model.Axis{p.Arrays[0].Axes[1], {Labels: []string{"Fri", "saturday", "Sun 7", "Mon2"}}} {
		if got := axis.Weekdays(); !slices.Equal(got, want) {
			t.Errorf("%v falls on %v", axis.Labels, got)
		}
	}
	if got := (model.Axis{Labels: []string{"Mon", "Monica"}}).Weekdays(); got != nil {
		t.Errorf("got %v", got)
	}
}

func TestFaultyWeightsAndBlanks(t *testing.T) {
	for keys, want := range map[string]string{
		"blank: of":                      `blank: x has no value "of"`,
		"weights: {hours: {N: 1}}":       `the weight hours: x has no value "N"`,
		"weights: {hours: {E: 7.5}}":     `"7.5" is not a whole number`,
		"weights: {hours: {E: 1, e: 2}}": `twice`,
		"weights: {E: 8}":                `not a table of amounts`,
	} {
		_, err := model.ParseProblem("p", []byte("variables: [{name: x, domain: [off, E], "+keys+"}]"))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", keys, err, want)
		}
	}
}

func TestAWideCountIsBuiltAndReadBack(t *testing.T) {
	p, _ := modeltest.Parse(t, "variables: [{name: x, shape: [20000], domain: 0..1}]")
	conditions := make([]*model.Expr, len(p.Variables))
	for v := range conditions {
		conditions[v] = p.Is(model.Var(len(conditions)-1-v), 1)
	}
	built := p.MustConstrain(model.Apply(model.OpLe, model.Apply(model.OpCount, conditions...), model.Number(3)))
	read, err := p.ParseConstraint(p.Format(built))
	if err != nil || read.Relation != built.Relation || !slices.Equal(read.Scope, built.Scope) {
		t.Error("the text reads back as another constraint:", err)
	}
}

func TestObjective(t *testing.T) {
	p, _ := modeltest.Parse(t, "variables: [{name: x, domain: 0..9}, {name: shift, domain: [off, N]}]")
	cost, err := p.ParseObjective("cost", []byte("3 * count(shift != \"off\")\n# A note.\nmax(0, 4 - x)\n5\n"))
	if got, ok := cost.Value(model.Assignment{{Var: 0, Value: 1}, {Var: 1, Value: 1}}); err != nil || !ok || got != 11 {
		t.Errorf("got %d, %v", got, err)
	}
	for source, want := range map[string]string{"x > 1": "a condition, not a cost", "shift": "used as a number"} {
		if _, err := p.ParseObjective("cost", []byte(source)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", source, err)
		}
	}
}
