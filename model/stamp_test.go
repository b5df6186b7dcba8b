package model_test

import (
	"errors"
	"strings"
	"testing"

	"elicit/internal/fault"
	"elicit/model"
)

func TestAStampHoldsANetworkToItsProblem(t *testing.T) {
	problem := func(variables string) *model.Problem {
		p, err := model.ParseProblem("p.yaml", []byte("variables: ["+variables+"]"))
		if err != nil {
			t.Fatal(err)
		}
		return p
	}
	const roster = "{name: r, axes: [[Ann, Bob], [2027-02-01, 2027-02-02]], domain: [off, E, L]}"
	var file strings.Builder
	if err := (model.Stamp{Kind: model.NetworkFile, Status: "converged", Problem: problem(roster)}).Write(&file); err != nil {
		t.Fatal(err)
	}
	file.WriteString("r[0][0] != r[1][0]\n")
	for _, c := range []struct{ from, to, want string }{
		{"", "", ""},
		{"Bob", "Cy", ""},
		{"off, E, L", "L, off", ""},
		{"01, 2027-02-02", "08, 2027-02-09", ""},
		{"01, 2027-02-02", "02, 2027-02-03", "other weekdays"},
		{"Ann, Bob", "Bob, Ann", "Bob was at index 1 of r, and here is at 0"},
		{"Bob", "Bob, Cy", "r had the shape [2, 2], and here has [3, 2]"},
		{"E, L", "E, L, N", "could not be N"},
		{"]}", "]}, {name: beds, domain: 1..3}", "it had no beds"},
	} {
		_, err := problem(strings.Replace(roster, c.from, c.to, 1)).ParseConstraints("net", []byte(file.String()))
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s: got %v, want %q", c.to, err, c.want)
		}
	}
	for stamp, want := range map[string]string{
		"# Elicit model, format 1: collapsed":            "net:1: the model is unfinished",
		"\n# Elicit network, format 2: converged":        "net:2: the file is in format 2",
		"# Elicit variables, format 1: [{\"name\":\"r\"": "net:1: the list of variables is damaged",
	} {
		if _, err := problem(roster).ParseConstraints("net", []byte(stamp)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v", stamp, err)
		}
	}
}

func FuzzStamp(f *testing.F) {
	f.Add("network", "1", "converged")
	f.Add("variables", "1", `[{"name":"r","axes":[{"labels":["Mon","Tue"]}],"domain":["off","E"]}]`)
	f.Add("variables", "99999999999999999999", `[{"name":"r","shape":[2],"domain":"1..3"}]`)
	p, err := model.ParseProblem("p.yaml", []byte("variables: [{name: r, axes: [[Mon, Tue]], domain: [off, E]}]"))
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, subject, format, says string) {
		_, err := p.ParseConstraints("net", []byte("# Elicit "+subject+", format "+format+": "+says+"\nr[0] != r[1]\n"))
		if _, ok := errors.AsType[*fault.Input](err); err != nil && !ok {
			t.Fatal(err)
		}
	})
}
