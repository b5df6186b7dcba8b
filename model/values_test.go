package model_test

import (
	"encoding/json"
	"slices"
	"testing"

	"elicit/model"
	"elicit/model/modeltest"
)

func TestValuesKeepTheirOrderThroughJSON(t *testing.T) {
	want := model.Values{{Variable: "z", Value: model.Literal{Number: -12}}, {Variable: "é", Value: model.Literal{Name: "3"}}}
	for _, text := range []string{`{"z":-12,"é":"3"}`, ` { "z" : -12, "\u00e9": "3" } `} {
		var got model.Values
		if err := got.UnmarshalJSON([]byte(text)); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
	if text, err := json.Marshal(want); string(text) != `{"z":-12,"é":"3"}` {
		t.Errorf("got %s, %v", text, err)
	}
	for _, text := range []string{`[]`, `{"x":1.5}`, `{"x":""}`, `{"x":null}`, `{"x":01}`, `{"x":1,}`, `{"x":1}}`, `{"x":99999999999999999999}`} {
		var got model.Values
		if got.UnmarshalJSON([]byte(text)) == nil {
			t.Errorf("%s was read as %v", text, got)
		}
	}
}

func TestAssignmentChecksAndSortsValues(t *testing.T) {
	p, constraints := modeltest.Parse(t, shop, "x[0] != x[2]", "x[0] != x[1]")
	read := func(text string) (model.Assignment, error) {
		var values model.Values
		if err := json.Unmarshal([]byte(text), &values); err != nil {
			t.Fatal(err)
		}
		return p.Assignment(values)
	}
	a, err := read(`{"gearbox":"automatic","x[2]":-1,"x[0]":-1}`)
	if got := string(p.Values(a).AppendJSON(nil)); got != `{"x[0]":-1,"x[2]":-1,"gearbox":"automatic"}` {
		t.Errorf("got %s, %v", got, err)
	}
	if !constraints[0].Rejects(a) || constraints[1].Rejects(a) {
		t.Error("a constraint rejects only where its whole scope is assigned")
	}
	for text, want := range map[string]string{
		`{"x[0]":6}`:          `x[0] has no value "6" | its values are -5..5`,
		`{"gearbox":2}`:       `gearbox has no value "2"`,
		`{"y":1}`:             `no variable "y"`,
		`{"x[0]":1,"x[0]":1}`: "given a value twice",
	} {
		_, err := read(text)
		wantFault(t, text, err, want)
	}
}

// FuzzValues holds the quick reader to encoding/json, which takes over at a leading space.
func FuzzValues(f *testing.F) {
	f.Add(`{"x[0]":-3,"gearbox":"manual"}`)
	f.Add(`{"a\"b":0, "c":"\n"}`)
	f.Fuzz(func(t *testing.T, text string) {
		var quick, slow, back model.Values
		quickErr, slowErr := quick.UnmarshalJSON([]byte(text)), slow.UnmarshalJSON([]byte(" "+text))
		if (quickErr == nil) != (slowErr == nil) || !slices.Equal(quick, slow) {
			t.Fatalf("got %v, %v, and slowly %v, %v", quick, quickErr, slow, slowErr)
		}
		if err := back.UnmarshalJSON(quick.AppendJSON(nil)); err != nil || !slices.Equal(back, quick) {
			t.Fatalf("%v reads back as %v, %v", quick, back, err)
		}
	})
}
