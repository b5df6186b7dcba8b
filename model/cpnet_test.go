package model_test

import (
	"bytes"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"elicit/internal/fault"
	"elicit/model"
)

func dinnerNet() *model.CPNet {
	net := model.NewCPNet(model.Attributes{
		{Name: "wine", Values: []string{"red", "white", "rosé"}},
		{Name: "dish", Values: []string{"fish", "meat"}},
		{Name: "a=<b>", Values: []string{"18:30", "x=&y"}},
	})
	net.Tables[0] = model.CPTable{Parents: []int{1, 2}, Rules: map[model.Context]model.Order{0: {1, 2, 0}, 3: {0, 1}}}
	net.Tables[2].Rules[0] = model.Order{0, 1}
	return net
}

func netXML(t testing.TB, net *model.CPNet) string {
	t.Helper()
	var file bytes.Buffer
	if err := net.WriteXML(&file); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestCPNetSurvivesItsXML(t *testing.T) {
	clean := netXML(t, dinnerNet())
	for name, file := range map[string]string{
		"clean":    clean,
		"windows":  "\ufeff<?xml version=\"1.0\" encoding=\"utf-16\"?>\r\n" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"spaced":   strings.NewReplacer(">wine<", ">\n wine <", "dish=", "dish = ").Replace(clean),
		"shuffled": strings.NewReplacer("white:rosé", "rosé:red", "rosé:red", "white:rosé").Replace(clean),
	} {
		net, err := model.ParseCPNet("net.xml", []byte(file))
		if err != nil || !reflect.DeepEqual(net, dinnerNet()) {
			t.Errorf("%s: got %+v, %v", name, net, err)
		}
	}
}

func TestCPNetPrefersOnlyWhereItHasARule(t *testing.T) {
	net := dinnerNet()
	for _, c := range []struct {
		first, second model.Outcome
		want          bool
	}{
		{model.Outcome{1, 0, 0}, model.Outcome{0, 0, 0}, true},
		{model.Outcome{0, 0, 0}, model.Outcome{1, 0, 0}, false},
		{model.Outcome{1, 0, 1}, model.Outcome{0, 0, 1}, false}, // No rule.
		{model.Outcome{0, 1, 1}, model.Outcome{2, 1, 1}, false}, // The rule leaves a value out.
		{model.Outcome{1, 0, 0}, model.Outcome{0, 0, 1}, false}, // Not a swap.
		{model.Outcome{1, 0, 0}, model.Outcome{1, 0, 0}, false},
	} {
		if got := net.Prefers(c.first, c.second); got != c.want {
			t.Errorf("Prefers(%v, %v) = %v", c.first, c.second, got)
		}
	}
	if got, want := net.Rule(0, 0), "if dish = fish and a=<b> = 18:30, wine: white over rosé over red"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCPNetNamesItsCycle(t *testing.T) {
	net := dinnerNet()
	if order, err := net.Acyclic(); err != nil || !slices.Equal(order, []int{1, 2, 0}) {
		t.Fatalf("got %v, %v", order, err)
	}
	net.Tables[0].Parents, net.Tables[1].Parents, net.Tables[2].Parents = []int{1}, []int{2}, []int{0}
	if _, err := net.Acyclic(); err == nil || !strings.Contains(err.Msg, "dish -> wine -> a=<b>") {
		t.Errorf("got %v", err)
	}
}

func TestCPNetErrorsHaveAPlaceAndAHint(t *testing.T) {
	for _, c := range []struct {
		old, new, want string
		line           int
	}{
		{"dish=fish", "dihs=fish", `no attribute "dihs"`, 22},
		{"dish=meat", "dish=veal", `"veal" is not a value`, 31},
		{"dish=meat", "dish", `has no "="`, 31},
		{"dish=meat", "wine=red", "its own preference", 31},
		{"<CONDITION>dish=meat</CONDITION>", "", "different parents", 31},
		{"rosé:red", "rosé:white", "in a circle", 22},
		{"<PREFERENCE>red:white</PREFERENCE>", "", "are missing", 31},
		{">meat<", ">fish<", "same value twice", 10},
		{"NAME>dish", "NAME>wine", "two attributes", 10},
		{"</PREFERENCE-SPECIFICATION>", "", "malformed", 46},
		{"PREFERENCE-SPECIFICATION", "html", "not a <PREFERENCE-SPECIFICATION>", 1},
		{"PREFERENCE-STATEMENT", "PREFERENCE-RULE", "does not belong", 22},
	} {
		_, err := model.ParseCPNet("net.xml", []byte(strings.ReplaceAll(netXML(t, dinnerNet()), c.old, c.new)))
		input, ok := errors.AsType[*fault.Input](err)
		if !ok || !strings.Contains(input.Msg, c.want) || input.Line != c.line || input.Hint == "" {
			t.Errorf("%q for %q: got %v, want line %d: %s", c.new, c.old, err, c.line, c.want)
		}
	}
}

const dinnerQuery = `<PREFERENCE-QUERY><QUERY-TYPE>DOMINANCE</QUERY-TYPE>
<OUTCOME><LABEL>WORSE</LABEL>
<ASSIGNMENT><PREFERENCE-VARIABLE>dish</PREFERENCE-VARIABLE><VALUATION>meat</VALUATION></ASSIGNMENT>
<ASSIGNMENT><PREFERENCE-VARIABLE>wine</PREFERENCE-VARIABLE><VALUATION>red</VALUATION></ASSIGNMENT></OUTCOME>
<OUTCOME><LABEL>BETTER</LABEL>
<ASSIGNMENT><PREFERENCE-VARIABLE>wine</PREFERENCE-VARIABLE><VALUATION>rosé</VALUATION></ASSIGNMENT>
<ASSIGNMENT><PREFERENCE-VARIABLE>dish</PREFERENCE-VARIABLE><VALUATION>fish</VALUATION></ASSIGNMENT></OUTCOME>
</PREFERENCE-QUERY>`

func TestQueryGoesByLabelsAndNames(t *testing.T) {
	attributes := dinnerNet().Attributes
	better, worse, err := model.ParseQuery("q.xml", []byte(dinnerQuery), attributes[:2])
	if err != nil || !slices.Equal(better, model.Outcome{2, 0}) || !slices.Equal(worse, model.Outcome{0, 1}) {
		t.Errorf("got %v, %v, %v", better, worse, err)
	}
	if _, _, err := model.ParseQuery("q.xml", []byte(dinnerQuery), attributes); err == nil || !strings.HasPrefix(err.Error(), "q.xml:2: the outcome has no value") {
		t.Errorf("with an attribute left out, got %v", err)
	}
}

func TestANetComesBackFromItsTextHoweverThatIsSaved(t *testing.T) {
	var file strings.Builder
	if err := dinnerNet().WriteText(&file, "wine\n  red over white\n"); err != nil {
		t.Fatal(err)
	}
	for _, saved := range []string{file.String(), "\ufeff" + strings.ReplaceAll(file.String(), "\n", " \r\n")} {
		if net, err := model.ParseCPNet("net.txt", []byte(saved)); err != nil || !reflect.DeepEqual(net, dinnerNet()) {
			t.Errorf("got %v, %v", net, err)
		}
	}
}

func FuzzCPNet(f *testing.F) {
	f.Add(netXML(f, dinnerNet()))
	f.Add(dinnerQuery)
	f.Fuzz(func(t *testing.T, file string) {
		if _, _, err := model.ParseQuery("q.xml", []byte(file), dinnerNet().Attributes[:2]); err != nil && !errors.As(err, new(*fault.Input)) {
			t.Fatalf("%v is not an input error", err)
		}
		net, err := model.ParseCPNet("net.xml", []byte(file))
		if err != nil {
			if !errors.As(err, new(*fault.Input)) {
				t.Fatalf("%v is not an input error", err)
			}
			return
		}
		// Written without spaces, names that hold a separator can become ambiguous, but never something else.
		again, err := model.ParseCPNet("net.xml", []byte(netXML(t, net)))
		if err == nil && !reflect.DeepEqual(net, again) || err != nil && !strings.Contains(err.Error(), "two ways") {
			t.Fatalf("%+v came back as %+v, %v", net, again, err)
		}
	})
}
