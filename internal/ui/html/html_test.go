package html

import (
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"elicit/events"
	"elicit/internal/ui/layout"
	"elicit/model"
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
	q, err := Ask(ward(t), events.Question{Form: events.Assignment, Values: model.Values{
		{Variable: "duty[1][1][0]", Value: model.Literal{Name: "ann"}}, number("tall[3][20]", 0), number("tall[30][2]", 7), number("beds", 4),
	}})
	want := []Grid{
		{
			Name: "duty", Named: true,
			Headings: [][]layout.Heading{
				{{Label: "early", Span: 2}, {Label: "late", Span: 2}},
				{{Label: "lead", Span: 1}, {Label: "aide", Span: 1}, {Label: "lead", Span: 1}, {Label: "aide", Span: 1}},
			},
			Rows: []Row{{"Mon", []string{"", "", "", ""}}, {"Tue", []string{"", "", "ann", ""}}},
		},
		{
			Name:     "tall",
			Headings: [][]layout.Heading{{{Label: "#2", Span: 1}, {Label: "#20", Span: 1}}},
			Rows:     []Row{{"#3", []string{"", "0"}}, {"#30", []string{"7", ""}}},
		},
	}
	if err != nil || !reflect.DeepEqual(q.Grids, want) || !reflect.DeepEqual(q.Values, []Value{{"beds", "4"}}) {
		t.Errorf("got %+v (%v)", q, err)
	}
}

func TestAConflictShowsEachAnswerAsText(t *testing.T) {
	asked := events.Question{ID: 3, Form: events.Assignment, Values: model.Values{{Variable: "duty[0][0][0]", Value: model.Literal{Name: "<b>"}}}}
	rule := events.Question{ID: 4, Form: events.Rule, Text: "Is <b> free?", Constraints: []string{`duty[0][0][0] != "<b>"`}}
	q, err := Ask(ward(t), events.Question{Form: events.Conflict, Between: []events.Testimony{
		{Question: asked, Verdict: events.Yes, Source: "<b>Ada"}, {Question: rule, Verdict: events.Yes, Source: "Bo"},
	}})
	if err != nil {
		t.Fatal(err)
	}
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
