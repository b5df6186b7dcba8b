package html

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"elicit/events"
	"elicit/internal/ui/view"
	"elicit/model"
	"elicit/model/modeltest"
)

func ward(t *testing.T) *model.Problem {
	t.Helper()
	problem, err := model.ParseProblem("ward.yaml", []byte(`
variables:
  - {name: duty, axes: [{labels: [Mon, Tue]}, {labels: [early, late]}, {labels: [lead, aide]}], domain: [ann, "<b>"]}
  - {name: tall, shape: [40, 30], domain: 0..9}
  - {name: beds, domain: 0..9}`))
	if err != nil {
		t.Fatal(err)
	}
	return problem
}

func number(variable string, n int) model.NamedValue {
	return model.NamedValue{Variable: variable, Value: model.Literal{Number: n}}
}

func TestAnAssignmentIsDrawnAsLabelledGrids(t *testing.T) {
	q := view.Ask(ward(t), events.Question{Form: events.Assignment, Values: model.Values{
		{Variable: "duty[1][1][0]", Value: model.Literal{Name: "ann"}}, number("tall[3][20]", 0), number("tall[30][2]", 7), number("beds", 4),
	}})
	var got []string
	for _, g := range q.Grids {
		got = append(got, fmt.Sprint(g.Name(), g.Headings()))
		for _, row := range g.Rows {
			line := []string{g.Label(row)}
			for _, cell := range g.Cells(row) {
				line = append(line, cmp.Or(cell.Value, "."))
			}
			got = append(got, strings.Join(line, " "))
		}
	}
	want := []string{"duty[[{early 2} {late 2}] [{lead 1} {aide 1} {lead 1} {aide 1}]]", "Mon . . . .", "Tue . . ann .", "tall[[{#2 1} {#20 1}]]", "#3 . 0", "#30 7 ."}
	if !slices.Equal(got, want) || len(q.Values) != 1 || q.Values[0].Label != "beds" || q.Values[0].Value != "4" {
		t.Errorf("got %q and %+v", got, q.Values)
	}
}

func TestARepeatHasOneColourAndOtherValuesHaveOthers(t *testing.T) {
	for _, domain := range []string{"1..4", "1..400"} {
		p, _ := modeltest.Parse(t, "variables: [{name: x, shape: [2, 2], domain: "+domain+"}]")
		g := view.Lay(p, model.Assignment{{Var: 0, Value: 3}, {Var: 1, Value: 1}, {Var: 3, Value: 3}}).Grids[0]
		if repeat := g.Cells(0)[0].Colour; repeat != g.Cells(1)[1].Colour || repeat == g.Cells(0)[1].Colour || repeat == "plain" {
			t.Errorf("%s: got %+v", domain, g)
		}
	}
}

func TestAConflictShowsEachAnswerAsText(t *testing.T) {
	asked := events.Question{ID: 3, Form: events.Assignment, Values: model.Values{{Variable: "duty[0][0][0]", Value: model.Literal{Name: "<b>"}}}}
	rule := events.Question{ID: 4, Form: events.Rule, Text: "Is <b> free?", Constraints: []string{`duty[0][0][0] != "<b>"`}}
	q := view.Ask(ward(t), events.Question{Form: events.Conflict, Between: []events.Testimony{
		{Question: asked, Verdict: events.Yes, Source: "<b>Ada"}, {Question: rule, Verdict: events.Yes, Source: "Bo"},
	}})
	var page strings.Builder
	own := fstest.MapFS{"page": {Data: []byte(`{{range .Between}}{{template "said" .}}{{end}}`)}}
	if err := Templates(own, "page")().ExecuteTemplate(&page, "page", q); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"Mon early lead = &lt;b&gt;", "&lt;b&gt;Ada", "Is &lt;b&gt; free?", "q4"} {
		if !strings.Contains(page.String(), want) || strings.Contains(page.String(), "<b>") {
			t.Fatalf("want %q, and no markup, in:\n%s", want, &page)
		}
	}
}
