package model_test

import (
	"errors"
	"strings"
	"testing"

	"elicit/internal/fault"
	"elicit/model"
	"elicit/model/modeltest"
)

// Its four days run from a Friday to a Monday.
const longWeekend = `
variables:
  - name: r
    axes:
      - {name: nurse, labels: [A, K, "Zoë B"]}
      - {name: day, labels: [2027-02-05, 2027-02-06, 2027-02-07, 2027-02-08]}
    domain: [off, E, N]
    blank: off
    weights: {minutes: {E: 480, N: 600}}
  - {name: x, shape: [4], domain: 1..4}
  - {name: van, domain: [small, large], weights: {price: {large: 900}}}
  - {name: seats, domain: 2..3, weights: {price: {2: 0, 3: 50}}}
`

var groundings = map[string]string{
	`for n in nurse except K, "Zoë B": r[n][last] != "N" # A note.`:             `r[0][3] != "N"`,
	`for d in day: r[K][d] != "N" || r[K][d + 2] != "E"`:                        `r[1][0] != "N" || r[1][2] != "E"; r[1][1] != "N" || r[1][3] != "E"`,
	`for n in nurse only A, d in day only Sat, sunday: r[n][d] == "off"`:        `r[0][1] == "off"; r[0][2] == "off"`,
	`for d in r.day only 2027-02-08, Tue: r[Zoë B][d] == r[A][2027-02-05]`:      `r[2][3] == r[0][0]`,
	`for d in day: any(r[A][d + k] == "off" for k in 0..3)`:                     `r[0][0] == "off" || r[0][1] == "off" || r[0][2] == "off" || r[0][3] == "off"`,
	`for d in day: count(r[A][e] == "N" for e in d..d + 2) <= 1`:                `count(r[0][0] == "N", r[0][1] == "N", r[0][2] == "N") <= 1; count(r[0][1] == "N", r[0][2] == "N", r[0][3] == "N") <= 1`,
	`sum(minutes(r[K][d]) for d in day only Fri, Mon) <= 150 * size(day)`:       `480 * count(r[1][0] == "E", r[1][3] == "E") + 600 * count(r[1][0] == "N", r[1][3] == "N") <= 600`,
	`for v in values(r) except off, E: count(r[n][0] == v for n in nurse) >= 1`: `count(r[0][0] == "N", r[1][0] == "N", r[2][0] == "N") >= 1`,
	`alldifferent(x[i + 1] - x[i] for i in x.1)`:                                `alldifferent(x[1] - x[0], x[2] - x[1], x[3] - x[2])`,
	`for k in 2..4: alldifferent(x[i + k] - x[i] for i in x.1)`:                 `alldifferent(x[2] - x[0], x[3] - x[1])`,
	`for i in x.1, j in x.1 where j - i > sqrt(size(x.1)): x[i] != j - i`:       `x[0] != 3`,
	`for i in x.1: i < 3 || x[i] == -i + 4`:                                     `x[3] == 1`,
	`price <= 900`:                                                              `900 * count(van == "large") + 50 * count(seats == 3) <= 900`,
	`require size(day) == 4`:                                                    ``,
}

func TestGrounding(t *testing.T) {
	p, _ := modeltest.Parse(t, longWeekend)
	for source, want := range groundings {
		constraints, err := p.ParseConstraints("m", []byte(source))
		var got []string
		for _, c := range constraints {
			got = append(got, p.Format(c))
		}
		if err != nil || strings.Join(got, "; ") != want {
			t.Errorf("%s:\n got %q, %v\nwant %s", source, got, err, want)
		}
	}
}

var faultyRules = map[string]string{
	`for n in nurse except Q: r[n][0] == "E"`:       `cannot be carried over to this problem: nurse has no "Q"`,
	`for d in day: r[Q][d] == "E"`:                  `nurse has no "Q"`,
	`for n in nurses: r[n][0] == "E"`:               `did you mean "nurse"?`,
	`for n in nurse: r[n][4] == "E"`:                `day has no index 4`,
	`for n in nurse, d in day: r[d][n] == "E"`:      `d runs along day, and stands for an index of nurse`,
	`for i in x.1: r[i][0] == "E"`:                  `nurse has no index 3`,
	`require whole_weeks(day)`:                      `they require whole_weeks(day)`,
	`for n in nurse: r[n] == "E"`:                   `r has 2 dimensions`,
	`sum(x[i] for i in 0..9) < 9`:                   `x.1 has no index 4`,
	`require size(day) == 14`:                       `they require size(day) == 14`,
	`x[0] == sqrt(size(nurse))`:                     `square root of 3`,
	`for i in x.1: i > 0 && x[i] > 1`:               `can never hold`,
	`for i in x.1 where x[i] > 1: x[i] > 2`:         `where needs a condition`,
	`for i in x.1: x[x[i]] == i`:                    `is not a number`,
	`for i in x.1: x[i] > 4 / i`:                    `divides by zero`,
	`for i in x.1, i in x.1: x[i] > 1`:              `the name i twice`,
	`for i in x.1 x[i] > 1`:                         `has "x" where it needs ":"`,
	`for i in x.1: x[i] = 1`:                        `write ==`,
	`for i in x.1: x[i] + 1`:                        `a value, not a condition`,
	`for d in day: r[A][d] < 2`:                     `used as a number`,
	`for d in day: hours(r[A][d]) < 2`:              `no weight "hours"`,
	`for i in 1..1000000000: x[0] != i`:             `more than the limit`,
	`for i in x.1: x[i] < 99999999 * 99999999 * 99`: `beyond the limit`,
	`for i in x.1: ` + strings.Repeat("-", 200):     `nests deeper`,
}

func TestFaultyRules(t *testing.T) {
	p, _ := modeltest.Parse(t, longWeekend)
	for source, want := range faultyRules {
		_, err := p.ParseConstraints("m", []byte("\n"+source))
		if bad, ok := errors.AsType[*fault.Input](err); !ok || bad.Line != 2 || !strings.Contains(bad.Msg+" | "+bad.Hint, want) {
			t.Errorf("%s:\n got %#v\nwant %s", source, err, want)
		}
	}
}

func TestLabelsAsPeopleWriteThem(t *testing.T) {
	p, _ := modeltest.Parse(t, `variables: [{name: r, domain: 0..1, axes: [{name: who, labels: [O'Neil, D'Arcy]}, {name: room, labels: [1, 2, 101]}]}]`)
	got, err := p.ParseConstraints("m", []byte(`for k in room only 101: r[O'Neil][k] != r[D'Arcy][k]`))
	if err != nil || len(got) != 1 || p.Format(got[0]) != "r[0][2] != r[1][2]" {
		t.Error(got, err)
	}
	if _, err := p.ParseConstraints("m", []byte(`for k in room except 1: r[0][k] == 0`)); err == nil || !strings.Contains(err.Error(), "or its label") {
		t.Errorf("a number that is both an index and another's label gave %v", err)
	}
}

func TestCostsTakeLoopsAndWeights(t *testing.T) {
	p, _ := modeltest.Parse(t, longWeekend)
	cost, err := p.ParseObjective("m", []byte("price\nx[0] * count(r[K, 0] == \"E\")\nfor i in x.1: i * x[i]\nfor d in day: 1\nsum(minutes(r[K][d]) for d in day only Sat)"))
	var greatest model.Assignment
	for v, variable := range p.Variables {
		greatest = append(greatest, model.Binding{Var: model.Var(v), Value: variable.Domain.Max()})
	}
	if got, _ := cost.Value(greatest); err != nil || got != 950+24+4+600 {
		t.Error(got, err)
	}
}

func TestKnownTakesRules(t *testing.T) {
	p, _ := modeltest.Parse(t, longWeekend+`known: ["for i in x.1: x[i] != i + 1"]`)
	if len(p.Known) != 4 || p.Format(p.Known[3]) != "x[3] != 4" {
		t.Errorf("got %d constraints", len(p.Known))
	}
}

// Whatever a rule grounds to reads back as flat text, and whatever is refused is the input's fault.
func FuzzRule(f *testing.F) {
	for _, table := range []map[string]string{groundings, faultyRules} {
		for source := range table {
			f.Add(source)
		}
	}
	f.Fuzz(func(t *testing.T, source string) {
		p, _ := modeltest.Parse(t, longWeekend)
		r, err := p.ParseRule(source)
		var constraints []model.Constraint
		if err == nil {
			constraints, err = p.Ground(r)
		}
		if _, ok := errors.AsType[*fault.Input](err); err != nil && !ok {
			t.Fatal(err)
		}
		for _, c := range constraints[:min(len(constraints), 20)] {
			if again, err := p.ParseConstraint(p.Format(c)); err != nil || again.Relation != c.Relation {
				t.Fatalf("%s: %v", p.Format(c), err)
			}
		}
	})
}
