package export

import (
	"encoding/xml"
	"errors"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"elicit/internal/fault"
	"elicit/model"
	"elicit/model/modeltest"
)

// fixture returns a problem and a network, and the other files beside them: the text of each export, and perhaps a cost.
func fixture(t *testing.T, name string) (files map[string]string, p *model.Problem, network []model.Constraint) {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name + ".txtar")
	if err != nil {
		t.Fatal(err)
	}
	files = map[string]string{}
	for _, file := range txtar.Parse(data).Files {
		files[file.Name] = string(file.Data)
	}
	p, _ = modeltest.Parse(t, files["problem"])
	if network, err = p.ParseConstraints(name, []byte(files["network"])); err != nil {
		t.Fatal(err)
	}
	return files, p, network
}

func exported(t *testing.T, format string, p *model.Problem, network []model.Constraint, objective ...model.Term) string {
	t.Helper()
	var out strings.Builder
	if _, err := Write(&out, format, Network{p, network, objective}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestEachFormat(t *testing.T) {
	for name, formats := range map[string][]string{"awkward": Formats(), "counts": {"minizinc", "xcsp3", "cpmpy"}} {
		files, p, network := fixture(t, name)
		cost, err := p.ParseObjective("cost", []byte(files["cost"]))
		if err != nil {
			t.Fatal(err)
		}
		for _, format := range formats {
			if diff := cmp.Diff(files[format], exported(t, format, p, network, cost...)); diff != "" {
				t.Errorf("%s in %s (-want +got):\n%s", name, format, diff)
			}
		}
		if err := xml.Unmarshal([]byte(exported(t, "xcsp3", p, network, cost...)), new(struct{})); err != nil {
			t.Error(err)
		}
	}
}

// strictly evaluates every part of e, as a solver does, and fails the test at a division that languages disagree about.
func strictly(t *testing.T, e *model.Expr, point []model.Interval, r rounding) int {
	t.Helper()
	var args []int
	for _, arg := range e.Args {
		args = append(args, strictly(t, arg, point, r))
	}
	if e.Op == model.OpDiv || e.Op == model.OpMod {
		if args[1] == 0 || r == unreliable && min(args[0], args[1]) < 0 {
			t.Fatalf("%d %s %d is left to the solver", args[0], e.Op, args[1])
		}
	}
	return e.Bounds(point).Lo
}

func TestLoweringKeepsTheMeaning(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	for i := range 400 {
		source, r := modeltest.RandomCondition(rng, 1+i%3).Text, rounding(i%2 == 0)
		p, network := modeltest.Parse(t, modeltest.Integers, source)
		d := document{problem: p, box: []model.Interval{{Lo: -3, Hi: 3}, {Lo: -4, Hi: 2}, {Lo: 1, Hi: 3}}}
		lowered, _, err := d.lower(network, r)
		if err != nil {
			t.Fatal(err)
		}
		for a := range modeltest.Assignments(p) {
			var point []model.Interval
			for _, b := range a {
				point = append(point, model.Interval{Lo: b.Value, Hi: b.Value})
			}
			if (strictly(t, lowered[0], point, r) == 0) != network[0].Rejects(a) {
				t.Fatalf("%s is wrong at %v", source, a)
			}
		}
	}
}

func TestArithmeticBeyond32BitsIsWarnedOf(t *testing.T) {
	for source, warned := range map[string]bool{"x * x > 5": true, "x * 40000 > 5": false, "sum(x * 40000, x * 9000) > 5": true} {
		p, network := modeltest.Parse(t, "variables: [{name: x, domain: 1..50000}]", source)
		for format, narrow := range map[string]bool{"minizinc": true, "xcsp3": true, "cpmpy": false} {
			warning, err := Write(new(strings.Builder), format, Network{Problem: p, Constraints: network})
			if err != nil || strings.Contains(warning, source) != (warned && narrow) {
				t.Errorf("%s in %s: got %q, %v", source, format, warning, err)
			}
		}
	}
}

func TestOnlyAPlainCountIsXCSP3sOwn(t *testing.T) {
	for source, plain := range map[string]bool{
		"count(x == 1, z == 1) <= 1": true, "count(x == 1, x == 1, z == 1) >= 2": false, "count(x == 3, y == 3) <= 1": false, "count(x == 1, z == 1) <= 7": false,
	} {
		p, network := modeltest.Parse(t, modeltest.Integers, source)
		if got := exported(t, "xcsp3", p, network); strings.Contains(got, "<count>") != plain {
			t.Errorf("%s gave\n%s", source, got)
		}
	}
}

func TestRefusalsWriteNothing(t *testing.T) {
	p, network := modeltest.Parse(t, modeltest.Integers, "x"+strings.Repeat(" / y", 60)+" == 0")
	for format, want := range map[string]string{"xcsp3": "split it", "minizink": `did you mean "minizinc"?`} {
		var out strings.Builder
		_, err := Write(&out, format, Network{Problem: p, Constraints: network})
		bad, ok := errors.AsType[*fault.Input](err)
		if !ok || !strings.Contains(bad.Hint, want) || out.Len() > 0 {
			t.Errorf("%s: got %v after %d bytes", format, bad, out.Len())
		}
	}
}
