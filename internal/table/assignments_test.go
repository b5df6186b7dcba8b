package table_test

import (
	"fmt"
	"strings"
	"testing"

	"elicit/model"
)

func assignments(t *testing.T, variables, content string) string {
	t.Helper()
	p, err := model.ParseProblem("p.yaml", []byte("variables: ["+variables+"]"))
	if err != nil {
		t.Fatal(err)
	}
	tab := parse(t, content)
	columns, err := tab.Match(p)
	if err != nil {
		return err.Error()
	}
	rows, err := tab.Assignments(p, columns)
	if err != nil {
		return err.Error()
	}
	var lines []string
	for line, a := range rows {
		lines = append(lines, fmt.Sprintf("%d:%s", line, p.Values(a).AppendJSON(nil)))
	}
	return strings.Join(lines, " ")
}

func TestHeadingsFindAnArraysCells(t *testing.T) {
	const roster = "{name: r, axes: [[Mon, Tue], {name: post, labels: [1]}], domain: 1..9}"
	for _, header := range []string{
		"r[0][0],r[1][0]", "R_0_0,R_1_0", "r[Mon][post 1],r[Tue][post 1]", "r Mon 1,r Tue 1", "mon1,TUE1",
	} {
		if got := assignments(t, roster, header+"\n3,4\n"); got != `2:{"r[0][0]":3,"r[1][0]":4}` {
			t.Errorf("%s: %s", header, got)
		}
	}
}

func TestCellsBecomeValues(t *testing.T) {
	const car = "{name: doors, domain: 2..5}, {name: engine, domain: [3.5, 4.0]}, {name: sport, domain: [false, true]}"
	for content, want := range map[string]string{
		"Sport;note;Engine;Doors\nTRUE;x;3,5;4,0\n\n0;y;4;\n": `2:{"doors":4,"engine":"3.5","sport":"true"} 4:{"engine":"4.0","sport":"false"}`,
		"doors,engine,sport\n2,3.5,true\n2.5,3.5,true\n":      `t.csv:3: doors has no value "2.5"`,
		"doors,engine,sport\n2,3.5,maybe\n":                   `t.csv:2: sport has no value "maybe"`,
		"doors,engine\n2,3.5\n":                               `t.csv:1: the table has no column "sport"`,
	} {
		if got := assignments(t, car, content); got != want {
			t.Errorf("%q: got %s, want %s", content, got, want)
		}
	}
}

func TestColumnsAreNeverGuessed(t *testing.T) {
	if got := assignments(t, "{name: x, shape: [2], domain: 1..9}", "x1,x2\n3,4\n"); got != `t.csv:1: the table has no column "x[0]"` {
		t.Error(got)
	}
	if got := assignments(t, "{name: ab, domain: 1..9}, {name: AB, domain: 1..9}", "ab,c\n3,4\n"); got != `t.csv:1: the column "ab" could be ab or AB` {
		t.Error(got)
	}
}
