package model_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"elicit/internal/fault"
	"elicit/model"
	"elicit/model/modeltest"
)

const shop = `
variables:
  - {name: x, shape: [3], domain: -5..5}
  - {name: step, axes: [[f, "f'", "#3, or 4"]], domain: 0..1}
  - {name: roster, axes: [{name: day, labels: [Mon, Tue]}, {name: post, labels: [1, 2]}], domain: 1..4}
  - {name: type, domain: 0..3}
  - {name: min, domain: 0..3}
  - {name: "<b>x</b> #1", domain: 0..3}
  - {name: größe, domain: [3.5, 4.0]}
  - {name: दिन, domain: 0..3}
  - {name: gearbox, domain: [manual, automatic]}
  - {name: paint, domain: [red, 'say "hi" #2']}
  - {name: huge, domain: [0, 1000000000000]}
`

// wantFault checks that err is bad input whose message and hint, joined by " | ", contain want.
func wantFault(t *testing.T, input string, err error, want string) {
	t.Helper()
	bad, ok := errors.AsType[*fault.Input](err)
	if !ok || bad.Hint == "" {
		t.Errorf("%.80q: got %v, want bad input with a hint", input, err)
	} else if got := bad.Error() + " | " + bad.Hint; !strings.Contains(got, want) {
		t.Errorf("%.80q:\n got %s\nwant %s", input, got, want)
	}
}

func TestCanonicalText(t *testing.T) {
	p, _ := modeltest.Parse(t, shop)
	for source, want := range map[string]string{
		"abs(x[0]-x[1])!=1":                  "abs(x[0] - x[1]) != 1",
		"((x[0])/4) != (x[1]/4)":             "x[0] / 4 != x[1] / 4",
		"x[0]<-1":                            "x[0] < -1",
		"x[0]--1==010":                       "x[0] - -1 == 10",
		"x[0]-(x[1]-x[2])==(x[0]-x[1])-x[2]": "x[0] - (x[1] - x[2]) == x[0] - x[1] - x[2]",
		"!(type==1)&&min>0||min(min,1)==0":   "(!(type == 1) && min > 0) || min(min, 1) == 0",
		"type < 1 == (min < 1)":              "(type < 1) == (min < 1)",
		"`<b>x</b> #1` > `type` # why":       "`<b>x</b> #1` > type",
		"GRÖSSE != 3.5 || दिन > 1;":          `größe != "3.5" || दिन > 1`,
		"gro\u0308ße == '4.0'":               `größe == "4.0"`,
		"Gearbox\u00a0==\t“Manual”":          `gearbox == "manual"`,
		`paint != "say \"hi\" #2"`:           `paint != "say \"hi\" #2"`,
		"roster[tue][post 1] < roster[0, 1]": "roster[1][0] < roster[0][1]",
		"step[f'] < step['#3, or 4']":        "step[1] < step[2]",
		"ABS (x [ 2 ]) > 0":                  "abs(x[2]) > 0",
	} {
		c, err := p.ParseConstraint(source)
		if err != nil {
			t.Errorf("%s: %v", source, err)
			continue
		}
		if got := p.Format(c); got != want {
			t.Errorf("%s: got %s, want %s", source, got, want)
		}
		wantSame(t, p, c)
	}
}

// wantSame checks that both of a constraint's texts read back as that very constraint.
func wantSame(t *testing.T, p *model.Problem, c model.Constraint) {
	t.Helper()
	for _, text := range []string{p.Format(c), p.FormatLabelled(c)} {
		if back, err := p.ParseConstraint(text); err != nil || back.Relation != c.Relation || !slices.Equal(back.Scope, c.Scope) {
			t.Fatalf("%s reads back as %v, %v", text, back, err)
		}
	}
}

func TestFaultyExpressions(t *testing.T) {
	p, _ := modeltest.Parse(t, shop)
	for source, want := range map[string]string{
		"":                        "not a well-formed expression",
		"x[0] = 1":                "write ==",
		"x[0] <> 1":               "not a well-formed expression",
		"x[0] // 2 == 1":          "not a well-formed expression",
		"x[0] > 1 and x[1] > 1":   "write &&",
		"x[0] < x[1] < x[2]":      "a < b && b < c",
		"x[3] > 0":                "x runs from x[0] to x[2]",
		"x > 0":                   "x runs from",
		"gerbox == \"manual\"":    `did you mean "gearbox"?`,
		"gearbox == manual":       `goes in quotes: "manual"`,
		"gearbox == \"manuel\"":   `did you mean "manual"?`,
		"gearbox == \"red\"":      "its values are manual, automatic",
		"gearbox < paint":         "gearbox has named values",
		"gearbox == type":         "cannot be compared",
		"größe > 3.5":             "is used as a number",
		"!type":                   "! is applied to a value",
		"x[0] + 1":                "is a value, not a condition",
		"1 < 2":                   "mentions no variable",
		"sqrt(type) > 1":          "the functions are abs, min, max, count",
		"abs(type, 1) > 1":        "wrong number of arguments",
		"(type > 1":               "not closed",
		"type > 1)":               "never opened",
		"0x10 > type":             "is not a number",
		"type < 1" + zeros(20):    "beyond the limit",
		"huge * huge / huge > 0":  "could pass the limit",
		nested(100_000):           "nests deeper than the limit of 100",
		strings.Repeat("!", 1e5):  "longer than the limit",
		strings.Repeat("-", 1e5):  "longer than the limit",
		strings.Repeat("1+", 1e5): "longer than the limit",
	} {
		_, err := p.ParseConstraint(source)
		wantFault(t, source, err, want)
	}
}

func zeros(n int) string { return strings.Repeat("0", n) }

func nested(depth int) string {
	return strings.Repeat("(", depth) + "type" + strings.Repeat(")", depth) + " > 1"
}

func TestRandomExpressionsMeanWhatGoMeans(t *testing.T) {
	p, _ := modeltest.Parse(t, modeltest.Integers)
	rng := rand.New(rand.NewPCG(1, 1))
	for range 600 {
		want := modeltest.RandomCondition(rng, rng.IntN(4))
		c, err := p.ParseConstraint(want.Text)
		if err != nil {
			t.Fatalf("%s: %v", want.Text, err)
		}
		wantSame(t, p, c)
		for a := range modeltest.Assignments(p) {
			if c.Rejects(a) == want.Holds([]int{a[0].Value, a[1].Value, a[2].Value}) {
				t.Fatalf("%s is wrong at %v", want.Text, a)
			}
		}
	}
}

// truthOver is what Over would say if it were exact.
func truthOver(r *model.Relation, box []model.Interval, args []int) model.Truth {
	if len(args) == len(box) {
		if r.Holds(args) {
			return model.Always
		}
		return model.Never
	}
	side := box[len(args)]
	truth := truthOver(r, box, append(args, side.Lo))
	for v := side.Lo + 1; v <= side.Hi; v++ {
		if truthOver(r, box, append(args, v)) != truth {
			return model.Sometimes
		}
	}
	return truth
}

func randomBox(rng *rand.Rand, arity, width int) []model.Interval {
	box := make([]model.Interval, arity)
	for i := range box {
		lo := rng.IntN(13) - 7
		box[i] = model.Interval{Lo: lo, Hi: lo + rng.IntN(width)}
	}
	return box
}

func TestOverIsSoundAndExactOnPoints(t *testing.T) {
	p, _ := modeltest.Parse(t, modeltest.Integers)
	rng := rand.New(rand.NewPCG(2, 2))
	for range 1000 {
		c, err := p.ParseConstraint(modeltest.RandomCondition(rng, rng.IntN(4)).Text)
		if err != nil {
			t.Fatal(err)
		}
		for i := range 20 {
			width := 1 + i%5
			box := randomBox(rng, c.Relation.Arity(), width)
			if got, want := c.Relation.Over(box), truthOver(c.Relation, box, nil); got != want && (got != model.Sometimes || width == 1) {
				t.Fatalf("%s over %v: got %s, want %s", c.Relation, box, got, want)
			}
		}
	}
}

var usualRelations = []string{
	"a != b", "a <= 3", "abs(a - b) > 2", "a + b == c", "a / 4 != b / 4", "a % 3 > 0", "min(a, b) < max(c, 2)",
	"a == 0 || b == 1", "abs(a - b) != abs(c - d)",
}

func relation(t testing.TB, p *model.Problem, source string) *model.Relation {
	t.Helper()
	r, err := p.ParseRelation(source)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestUsualRelationsAreBoundedTightlyWithoutAllocating(t *testing.T) {
	p, _ := modeltest.Parse(t, modeltest.Integers)
	rng := rand.New(rand.NewPCG(3, 3))
	for _, source := range usualRelations {
		r := relation(t, p, source)
		for range 300 {
			box := randomBox(rng, r.Arity(), 5)
			if got, want := r.Over(box), truthOver(r, box, nil); got != want {
				t.Fatalf("%s over %v: got %s, want %s", r, box, got, want)
			}
		}
		if testing.AllocsPerRun(5, func() { r.Holds([]int{1, 2, 3, 4}); r.Over(make([]model.Interval, 4)) }) > 0 {
			t.Errorf("%s allocates", r)
		}
	}
}

func TestSuits(t *testing.T) {
	p, _ := modeltest.Parse(t, "variables: [{name: n, domain: 0..1}, {name: p, domain: [red, tan]}, {name: q, domain: [tan, sky]}, {name: r, domain: [oak]}]")
	for source, want := range map[string]string{
		"a != b":               "nn pp pq qp qq rr",
		"b > a":                "nn",
		`a != "red" || c == 1`: "pn",
		`a == "tan" && a != b`: "pp pq qp qq",
	} {
		var suited []string
		for _, x := range p.Variables {
			for _, y := range p.Variables {
				if relation(t, p, source).Suits([]*model.Domain{x.Domain, y.Domain}) {
					suited = append(suited, x.Name+y.Name)
				}
			}
		}
		if got := strings.Join(suited, " "); got != want {
			t.Errorf("%s suits %s, want %s", source, got, want)
		}
	}
}

func TestConcurrentParsingSharesTheLanguagesRelations(t *testing.T) {
	p, _ := modeltest.Parse(t, shop+`language: ["d > b", "a > b"]`)
	if len(p.Language) != 1 {
		t.Fatalf("the language is %v", p.Language)
	}
	var wg sync.WaitGroup
	for depth := range 8 {
		wg.Go(func() {
			c, err := p.ParseConstraint(strings.Repeat("(", depth) + "X[2] > x[0]" + strings.Repeat(")", depth))
			if err != nil || c.Relation != p.Language[0] || !slices.Equal(c.Scope, []model.Var{2, 0}) {
				t.Errorf("got %v, %v", c, err)
			}
		})
	}
	wg.Wait()
}

func FuzzParseConstraints(f *testing.F) {
	f.Add("abs(x[0] - x[1]) % type != -1 # why\n!(gearbox == 'manual') || `<b>x</b> #1` * huge > min(1, 2)")
	f.Add("roster[Mon][post 2] / 0 > 1;\r\ngröße == 3.5")
	f.Fuzz(func(t *testing.T, content string) {
		p, _ := modeltest.Parse(t, shop)
		constraints, err := p.ParseConstraints("n.txt", []byte(content))
		if err != nil {
			wantFault(t, content, err, "n.txt:")
		}
		for _, c := range constraints {
			wantSame(t, p, c)
			var point []model.Interval
			for _, v := range c.Scope {
				point = append(point, model.Interval{Lo: p.Variables[v].Domain.Max(), Hi: p.Variables[v].Domain.Max()})
			}
			if c.Relation.Over(point) != truthOver(c.Relation, point, nil) {
				t.Fatalf("Over and Holds differ on %s", p.Format(c))
			}
		}
	})
}

func BenchmarkRelation(b *testing.B) {
	p, _ := modeltest.Parse(b, shop)
	args, box := []int{1, 2, 3, 4}, []model.Interval{{Lo: 1, Hi: 3}, {Lo: 2, Hi: 5}, {Lo: 0, Hi: 9}, {Lo: 4, Hi: 4}}
	for _, source := range usualRelations {
		r := relation(b, p, source)
		b.Run("Holds/"+source, func(b *testing.B) {
			for b.Loop() {
				r.Holds(args)
			}
		})
		b.Run("Over/"+source, func(b *testing.B) {
			for b.Loop() {
				r.Over(box)
			}
		})
	}
}

func BenchmarkParseConstraint(b *testing.B) {
	p, _ := modeltest.Parse(b, shop)
	b.ReportAllocs()
	for b.Loop() {
		if _, err := p.ParseConstraint("roster[0][1] != roster[1][1]"); err != nil {
			b.Fatal(err)
		}
	}
}
