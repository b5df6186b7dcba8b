package terminal_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unicode"

	"elicit/events"
	"elicit/internal/oracle"
	"elicit/internal/ui/terminal"
	"elicit/model"
)

func ward(t *testing.T) *model.Problem {
	t.Helper()
	problem, err := model.ParseProblem("ward.yaml", []byte(`
variables:
  - name: roster
    shape: [2, 2, 2]
    domain: [amber, 青]
    axes:
      - {name: day, labels: [Mon, Tue]}
      - {name: shift, labels: [early, late]}
      - {name: post}
  - {name: beds, domain: 1..20}
`))
	if err != nil {
		t.Fatal(err)
	}
	return problem
}

func values(pairs ...string) (vs model.Values) {
	for i := 0; i < len(pairs); i += 2 {
		vs = append(vs, model.NamedValue{Variable: pairs[i], Value: model.Literal{Name: pairs[i+1]}})
	}
	return vs
}

func TestGrid(t *testing.T) {
	problem := ward(t)
	assignment, err := problem.Assignment(append(values("roster[0][0][1]", "青", "roster[1][1][0]", "amber"),
		model.NamedValue{Variable: "beds", Value: model.Literal{Number: 12}}))
	if err != nil {
		t.Fatal(err)
	}
	for width, want := range map[int]string{
		80: `
roster  early        late
        #0     #1    #0       #1
Mon      ·     [青]   ·        ·
Tue      ·      ·    [amber]   ·

beds  12
`,
		24: `
roster  early  late
        #1     #0
Mon     [青]    ·
Tue      ·     [amber]

beds  12
`,
		16: `
roster  early
        #1
Mon     [青]
Tue      ·

roster  late
        #0
Mon      ·
Tue     [amber]

beds  12
`,
	} {
		if got := "\n" + terminal.Grid(problem, assignment, width); got != want {
			t.Errorf("in %d columns, got%s\nwant%s", width, got, want)
		}
	}
}

// screen is a file to ask on, and a way to see what it shows.
func screen(t *testing.T) (out *os.File, shown func() string) {
	t.Helper()
	out, err := os.Create(filepath.Join(t.TempDir(), "screen"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { out.Close() })
	return out, func() string {
		text, err := os.ReadFile(out.Name())
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
}

func throughPipe(t *testing.T, input string) (person *terminal.Person, shown func() string) {
	t.Helper()
	in, typist, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { in.Close() })
	fmt.Fprint(typist, input)
	typist.Close()
	out, shown := screen(t)
	return terminal.NewPerson(ward(t), in, out, func() string { return "halfway" }), shown
}

func askThroughPipe(t *testing.T, q events.Question, input string) (answer oracle.Answer, shown string, err error) {
	t.Helper()
	person, read := throughPipe(t, input)
	answer, err = person.Ask(t.Context(), q)
	return answer, read(), err
}

var (
	assignment = events.Question{ID: 7, Form: events.Assignment, Values: values("roster[0][1][0]", "amber")}
	rule       = events.Question{ID: 8, Form: events.Rule, Text: "Must all differ?", Constraints: []string{
		"roster[0][0][0] != roster[1][1][1]", "beds != 2", "beds != 3", "beds != 4", "beds != 5", "beds != 6", "beds != 7",
	}}
	limit      = events.Question{ID: 11, Form: events.Rule, Limit: &events.Limit{Number: new(5), Unit: "days", Rows: []string{"A", "K", "L"}}}
	comparison = events.Question{ID: 9, Form: events.Comparison,
		First: values("main", "fish", "wine", "red"), Second: values("main", "fish", "wine", "white")}
	conflict = events.Question{ID: 10, Form: events.Conflict, Text: "Is one a mistake?", Between: []events.Testimony{
		{Question: assignment, Verdict: events.Yes, Source: "past.csv:4"},
		{Question: rule, Verdict: events.No, Source: "desk"},
	}}
)

func TestRepliesThroughAPipe(t *testing.T) {
	for _, c := range []struct {
		question events.Question
		input    string
		want     oracle.Answer
		err      error
		shows    string
	}{
		{assignment, "y\n", oracle.Answer{Verdict: events.Yes}, nil, "── q7 · halfway\nIs this acceptable so far?"},
		{assignment, "\ufeff NO \r\n", oracle.Answer{Verdict: events.No}, nil, "[amber]"},
		{assignment, "skip", oracle.Answer{Verdict: events.Skip}, nil, "> cannot tell\n"},
		{assignment, "\nnope\n?\n", oracle.Answer{Verdict: events.Skip}, nil, "“nope” is not one of the choices"},
		{assignment, "u\n", oracle.Answer{}, oracle.ErrUndo, "[u] undo"},
		{assignment, "q\ny\n", oracle.Answer{}, oracle.ErrQuit, "[q] stop"},
		{assignment, "1\n", oracle.Answer{}, oracle.ErrQuit, "“1” is not one of the choices"},
		{assignment, "", oracle.Answer{}, oracle.ErrQuit, "> \n"},
		{rule, "y\n", oracle.Answer{Verdict: events.Yes}, nil, "Must all differ?"},
		{rule, "l\nn\n", oracle.Answer{Verdict: events.No}, nil, "  beds != 6\n  beds != 7\n"},
		{rule, "l\nn\n", oracle.Answer{Verdict: events.No}, nil, "roster[Mon][early][0] != roster[Tue][late][1]"},
		{limit, "o\nsix\n6\nk, Q\nl,k\n", oracle.Answer{Verdict: events.Yes, Amendment: &events.Amendment{Number: new(6), Exempt: []string{"K", "L"}}}, nil, "“k, q” does not answer"},
		{limit, "o\n5\n\n", oracle.Answer{Verdict: events.Yes}, nil, "[n] no such limit"},
		{comparison, "y\n2\n", oracle.Answer{Verdict: events.Second}, nil, "  main  fish   fish\n  wine  [red]  [white]\n"},
		{conflict, "2\n", oracle.Answer{Verdict: events.No, Mistaken: 8}, nil, "1. q7: past.csv:4 said yes to Mon late post 0 = amber"},
		{conflict, "3\na\n", oracle.Answer{Verdict: events.Yes}, nil, "2. q8: desk said no to “Must all differ?”"},
	} {
		got, shown, err := askThroughPipe(t, c.question, c.input)
		if !reflect.DeepEqual(got, c.want) || !errors.Is(err, c.err) || !strings.Contains(shown, c.shows) {
			t.Errorf("%q to %s gave %+v, %v; want %+v, %v, and %q in:\n%s", c.input, c.question.ID, got, err, c.want, c.err, c.shows, shown)
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const hostile = "\x1b[2J\r\u009b\u202e\a"
	said := events.Question{ID: 1, Form: events.Rule, Text: hostile, Constraints: []string{hostile}}
	for _, q := range []events.Question{
		said,
		{ID: 2, Form: events.Comparison, First: values(hostile, hostile), Second: values(hostile, "plain")},
		{ID: 3, Form: events.Conflict, Between: []events.Testimony{{Question: said, Verdict: events.Yes, Source: hostile}}},
	} {
		_, shown, _ := askThroughPipe(t, q, hostile+"\n")
		if strings.ContainsFunc(shown, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }) || !strings.Contains(shown, `\x1b[2J\r`) {
			t.Errorf("%s shows %q", q.ID, shown)
		}
	}
}

func TestARepeatSaysSoUnlessItsAnswerWasUndone(t *testing.T) {
	person, shown := throughPipe(t, "y\nu\nn\nn\n")
	for i, q := range []events.Question{assignment, rule, assignment, assignment} {
		_, _ = person.Ask(t.Context(), q)
		if marked := strings.Contains(shown(), "asked again"); marked != (i == 3) {
			t.Fatalf("after %d questions:\n%s", i+1, shown())
		}
	}
}
