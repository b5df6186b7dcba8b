package sheets

import (
	"slices"
	"testing"

	"elicit/model"
	"elicit/model/modeltest"
)

func TestLeaveLowersOnlyThePersonsOwnMinimums(t *testing.T) {
	const problem = `variables: [{name: r, axes: [{name: nurse, labels: [A, B]}, {name: day, labels: [Mon, Tue, Wed, Thu]}], domain: [off, E], blank: off}]`
	const (
		work = `count(r[0][0] == "E", r[0][1] == "E", r[0][2] == "E", r[0][3] == "E")`
		rest = `count(r[0][0] == "off", r[0][1] == "off", r[0][2] == "off", r[0][3] == "off")`
		same = "as it was"
	)
	for rule, want := range map[string][]string{
		work + " >= 4":                               {work + " >= 2"},
		"2 < " + work:                                {work + " >= 1"},
		work + " == 3":                               {work + " <= 3", work + " >= 1"},
		"480 * " + work + " >= 1500":                 {"480 * " + work + " >= 480"},
		rest + " <= 1":                               {rest + " <= 3"},
		work + " >= 3 && " + work + " <= 3":          {work + " <= 3", work + " >= 1"},
		`r[0][0] == "E" || r[0][1] == "E"`:           nil,
		work + " >= 2":                               {same},
		`r[0][1] == "E" || r[0][2] == "E"`:           {same},
		work + " <= 3":                               {same},
		`r[0][2] == "E" || r[0][3] == "E"`:           {same},
		`count(r[0][0] == "E", r[1][0] == "E") >= 1`: {same},
	} {
		p, network := modeltest.Parse(t, problem, rule)
		rules, _ := WithLeave(p, network, []model.Var{0, 1})
		var got []string
		for _, c := range rules {
			if got = append(got, p.Format(c)); p.Format(c) == rule {
				got[len(got)-1] = same
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", rule, got, want)
		}
	}
}
