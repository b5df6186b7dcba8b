package lift

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"elicit/internal/constraint/solve"
	"elicit/internal/testkit/families"
	"elicit/model"
	"elicit/model/modeltest"
)

func read(t *testing.T, p *model.Problem, text string) []model.Constraint {
	t.Helper()
	constraints, err := p.ParseConstraints("model", []byte(text))
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return constraints
}

func ward(t *testing.T, days int) *model.Problem {
	var dates []string
	for d := range days {
		dates = append(dates, time.Date(2027, 2, 1+d, 0, 0, 0, 0, time.UTC).Format(time.DateOnly))
	}
	p, _ := modeltest.Parse(t, `variables: [{name: roster, domain: [off, E, N], weights: {minutes: {E: 480, N: 600}}, axes: [
		{name: nurse, labels: [A, B, C, "Zoë K", d]}, {name: day, labels: [`+strings.Join(dates, ", ")+`]}]}]`)
	return p
}

const wardModel = `for n in nurse, d in day: roster[n][d] != "N" || roster[n][d + 1] != "E"
for n in nurse except "Zoë K", d in day: any(roster[n][d + k] == "off" for k in 0..5)
for d in day only Sat, Sun: roster["d"][d] != "N"
roster[B][2027-02-03] == "off"
for d in day, v in values(roster) except off: count(roster[n][d] == v for n in nurse) >= 1
require whole_weeks(day)
for n in nurse, d in day only Mon: count(roster[n][d + k] == "N" for k in 0..6) <= 3
require size(day) == 14
for n in nurse except C, "Zoë K", "d": sum(minutes(roster[n][d]) for d in day) <= 4320
for n in nurse only C, "Zoë K": sum(minutes(roster[n][d]) for d in day) <= 2400
sum(minutes(roster["d"][d]) for d in day) <= 1200
for n in nurse: count(roster[n][d] != "off" || roster[n][d + 1] != "off" for d in day only Sat) <= 1
`

func TestAWardsModelComesBack(t *testing.T) {
	p := ward(t, 14)
	if diff := cmp.Diff(wardModel, Network(p, read(t, p, wardModel)).String()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if _, err := ward(t, 28).ParseConstraints("model", []byte(wardModel)); err == nil || !strings.Contains(err.Error(), "model:8: ") {
		t.Errorf("a fortnight's totals on four weeks gave %v", err)
	}
}

// pairs spells a network with each all-different as its pairs.
func pairs(p *model.Problem, network []model.Constraint) (lines []string) {
	for _, c := range p.Pairwise(network) {
		lines = append(lines, p.Format(normal(p, c)))
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

func TestModelsCarryOver(t *testing.T) {
	for _, sizes := range [][2]families.Instance{
		{families.Sudoku(2, 2), families.Sudoku(3, 3)},
		{families.Sudoku(3, 3), families.Sudoku(2, 2)},
		{families.Queens(6), families.Queens(11)},
	} {
		from, network, _ := sizes[0].Compile()
		to, want, _ := sizes[1].Compile()
		m := Network(from, network)
		if diff := cmp.Diff(pairs(to, want), pairs(to, read(t, to, m.String()))); diff != "" || len(m) > 3 {
			t.Errorf("%s\n(-want +got):\n%s", m, diff)
		}
	}
}

// A model either means on another problem what its rule does, or is refused there.
func TestRulesAreCarriedOverRightOrNotAtAll(t *testing.T) {
	const (
		week  = "{name: day, labels: [Mon, Tue, Wed, Thu, Fri, Sat, Sun]}"
		month = "{name: day, labels: [Mon1, Tue1, Wed1, Thu1, Fri1, Sat1, Sun1, Mon2, Tue2, Wed2, Thu2, Fri2, Sat2, Sun2]}"
		later = "{name: day, labels: [Wed1, Thu1, Fri1, Sat1, Sun1, Mon2, Tue2, Wed2, Thu2, Fri2, Sat2, Sun2, Mon3, Tue3]}"
		staff = "{name: nurse, labels: [Ana, Bo, Cy, Di, Ed]}"
		more  = "{name: nurse, labels: [Ed, Ana, Al, Bo, Di, Cy]}"
	)
	for _, c := range []struct {
		from, to, rule string
		refused        bool
	}{
		{staff + ", " + week, staff + ", " + month, `for n in nurse: r[n][Sun] != 2 || r[n][Mon] != 1`, true},
		{staff + ", " + week, staff + ", " + month, `for n in nurse: any(r[n][d] == 0 for d in day)`, true},
		{staff + ", " + week, staff + ", " + month, `for n in nurse: count(r[n][d] == 0 for d in day) > 0`, true},
		{staff + ", " + week, staff + ", " + month, `alldifferent(r[Ana][d] for d in day)`, true},
		{staff + ", " + week, staff + ", " + month, `for n in nurse, d in day, e in day where d < e: r[n][d] != 2 || r[n][e] != 2`, true},
		{staff + ", " + week, staff + ", " + month, `for n in nurse, d in day: any(r[n][d + k] == 0 for k in 0..5)`, false},
		{staff + ", " + week, more + ", " + later, `for n in nurse, d in day only Sat: r[n][d] == r[n][d + 1]`, false},
		{staff + ", " + month, staff + ", " + later, `for n in nurse, d in day: r[n][d] != 2 || r[n][d + 7] != 2`, false},
		{staff + ", " + month, staff + ", " + later, `for n in nurse, d in day only Mon: count(r[n][d + k] == 2 for k in 0..6) <= 3`, true},
		{staff + ", " + week, more + ", " + week, "for d in day: r[Ana][d] != r[Bo][d]\nfor d in day: r[Cy][d] != r[Di][d]", false},
		{staff + ", " + week, more + ", " + week, "for d in day, n in nurse only Ana, Bo, m in nurse only Di, Ed: r[n][d] + r[m][d] < r[m][d + 1]", false},
		{staff + ", " + week, more + ", " + week, "for d in day, n in nurse, m in nurse where n < m: r[n][d] + r[m][d] != 3", false},
		{"{name: nurse, labels: [N1, N2, N3]}, " + week, "{name: nurse, labels: [N1, N2, N3, N4]}, " + week, "for d in day: r[N3][d] != 2", false},
		{"{name: bay, labels: [B1, B2, B3]}, " + week, "{name: bay, labels: [B1, B2, B3, B4]}, " + week, "for d in day: r[B3][d] != 2", true},
	} {
		from, _ := modeltest.Parse(t, "variables: [{name: r, domain: 0..14, axes: ["+c.from+"]}]")
		to, _ := modeltest.Parse(t, "variables: [{name: r, domain: 0..14, axes: ["+c.to+"]}]")
		m := Network(from, read(t, from, c.rule)).String()
		carried, err := to.ParseConstraints("model", []byte(m))
		if (err != nil) != c.refused || err == nil && !slices.Equal(pairs(to, carried), pairs(to, read(t, to, c.rule))) {
			t.Errorf("%s gave %v from\n%s", c.rule, err, m)
		}
	}
}

func TestTextsAreTheSameAsTheirConstraints(t *testing.T) {
	p, _ := modeltest.Parse(t, "variables: [{name: x, shape: [4], domain: 1..9}]")
	flat := []string{"x[1] != x[0]", "x[0] != x[2]", "x[0] != x[3]", "x[1] != x[2]", "x[3] != x[1]", "x[2] != x[3]"}
	if rules := Texts(p, flat); len(rules) != 1 || !Same(p, rules, flat) || Same(p, rules, flat[1:]) || Same(p, []string{"for"}, nil) {
		t.Error(rules)
	}
}

func TestImpliedConstraintsMakeNoExceptions(t *testing.T) {
	p, network := modeltest.Parse(t, "variables: [{name: x, shape: [4], domain: 1..9}]", "x[0] <= x[1]", "x[2] <= x[3]", "x[1] <= x[2]")
	if got := Network(p, network[:2], network[2]).String(); got != "for i in x.1: x[i] <= x[i + 1]\n" {
		t.Error(got)
	}
}

func TestModelsStateTheirNetworks(t *testing.T) {
	p, _ := modeltest.Parse(t, `variables: [{name: i, domain: 0..2}, {name: y, shape: [3], domain: 0..2},
		{name: x, domain: 0..2, axes: [{labels: [for, "a\"b", "7", last]}, {name: day, labels: [Fri, Sat, Sun, Mon, Tue]}]}]`)
	rules := []string{
		"for r in x.1, d in day: x[r][d] != x[r][d + %d]",
		"for r in x.1, s in x.1, d in day where r != s: x[r][d] + %d != x[s][d]",
		"for d in day, e in day where d < e: x[%d][d] != x[0][e]",
		"for r in x.1: count(x[r][d] == 1 for d in day) <= %d",
		"for r in x.1, d in day: any(x[r][d + k] == 0 for k in 0..%d + 1)",
		"for r in x.1, d in day, v in values(x): x[r][d] != v || x[r + %d][d] != v",
		"for k in y.1: y[k] * %d != i",
		"for d in day: sum(x[r][d] for r in x.1 except 1) > %d",
	}
	rng := rand.New(rand.NewPCG(1, 2))
	for range 150 {
		var network []model.Constraint
		for range 3 {
			kept := []float64{1, 0.9, 0.3}[rng.IntN(3)]
			for _, c := range read(t, p, fmt.Sprintf(rules[rng.IntN(len(rules))], 1+rng.IntN(3))) {
				if rng.Float64() < kept {
					network = append(network, c)
				}
			}
		}
		m := Network(p, network)
		if diff := cmp.Diff(pairs(p, network), pairs(p, read(t, p, m.String()))); diff != "" {
			t.Fatalf("%s\n(-want +got):\n%s", m, diff)
		}
	}
}

func TestARowThatCannotBreakARuleIsNoException(t *testing.T) {
	const (
		rule = "for n in nurse except %s, d in day: roster[n][d] != \"N\" || roster[n][d + 1] != \"E\"\n"
		ban  = "for d in day: roster[B][d] != \"N\"\n"
	)
	p := ward(t, 7)
	implies := func(premises []model.Constraint, goal model.Constraint) bool {
		implied, _ := solve.Implies(t.Context(), p, premises, goal, solve.Quick)
		return implied
	}
	if got := Result(p, read(t, p, fmt.Sprintf(rule, "B, C")+ban), implies).String(); got != fmt.Sprintf(rule, "C")+ban {
		t.Error(got)
	}
}
