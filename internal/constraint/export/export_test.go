package export

import (
	"encoding/xml"
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"elicit/internal/fault"
	"elicit/model"
	"elicit/model/modeltest"
)

// awkward has a problem and a network with all that exports stumble over, and the text of each export.
func awkward(t *testing.T) (files map[string]string, p *model.Problem, network []model.Constraint) {
	t.Helper()
	data, err := os.ReadFile("testdata/awkward.txtar")
	if err != nil {
		t.Fatal(err)
	}
	files = map[string]string{}
	for _, file := range txtar.Parse(data).Files {
		files[file.Name] = string(file.Data)
	}
	p, network = modeltest.Parse(t, files["problem"], slices.Collect(strings.Lines(files["network"]))...)
	return files, p, network
}

func exported(t *testing.T, format string, p *model.Problem, network []model.Constraint) string {
	t.Helper()
	var out strings.Builder
	if err := Write(&out, format, p, network); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestEachFormat(t *testing.T) {
	files, p, network := awkward(t)
	for _, format := range Formats() {
		if diff := cmp.Diff(files[format], exported(t, format, p, network)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", format, diff)
		}
	}
	if err := xml.Unmarshal([]byte(exported(t, "xcsp3", p, network)), new(struct{})); err != nil {
		t.Error(err)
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
		lowered, err := lower(p, network[0], r)
		if err != nil {
			t.Fatal(err)
		}
		for a := range modeltest.Assignments(p) {
			var point []model.Interval
			for _, v := range network[0].Scope {
				point = append(point, model.Interval{Lo: a[v].Value, Hi: a[v].Value})
			}
			if (strictly(t, lowered, point, r) == 0) != network[0].Rejects(a) {
				t.Fatalf("%s is wrong at %v", source, a)
			}
		}
	}
}

func TestRefusalsWriteNothing(t *testing.T) {
	p, network := modeltest.Parse(t, modeltest.Integers, "x"+strings.Repeat(" / y", 60)+" == 0")
	for format, want := range map[string]string{"xcsp3": "split it", "minizink": `did you mean "minizinc"?`} {
		var out strings.Builder
		bad, ok := errors.AsType[*fault.Input](Write(&out, format, p, network))
		if !ok || !strings.Contains(bad.Hint, want) || out.Len() > 0 {
			t.Errorf("%s: got %v after %d bytes", format, bad, out.Len())
		}
	}
}
