package svg

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"elicit/model"
)

// drawing is what an XML reader finds in a picture.
type drawing struct {
	classes         map[string]int
	texts, tooltips []string
}

func read(t *testing.T, draw func(io.Writer) error) drawing {
	t.Helper()
	var svg, again bytes.Buffer
	if err := errors.Join(draw(&svg), draw(&again)); err != nil {
		t.Fatal(err)
	}
	if svg.String() != again.String() {
		t.Error("one network gave two pictures")
	}
	if text := svg.String(); strings.Contains(text, "NaN") || strings.Contains(text, "Inf") {
		t.Errorf("a coordinate is no number:\n%s", text)
	}
	d, decoder, element := drawing{classes: map[string]int{}}, xml.NewDecoder(&svg), ""
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return d
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			if element = token.Name.Local; !slices.Contains([]string{"svg", "g", "title", "rect", "path", "text"}, element) {
				t.Errorf("the picture has a <%s>", element)
			}
			for _, attribute := range token.Attr {
				if attribute.Name.Local == "class" {
					d.classes[attribute.Value]++
				}
			}
		case xml.EndElement:
			element = ""
		case xml.CharData:
			switch element {
			case "text":
				d.texts = append(d.texts, string(token))
			case "title":
				d.tooltips = append(d.tooltips, string(token))
			}
		}
	}
}

func network(t *testing.T, problemFile, constraints string) drawing {
	t.Helper()
	problem, err := model.ParseProblem("problem.yaml", []byte(problemFile))
	if err != nil {
		t.Fatal(err)
	}
	parsed, err := problem.ParseConstraints("network", []byte(constraints))
	if err != nil {
		t.Fatal(err)
	}
	return read(t, func(w io.Writer) error { return Constraints(w, problem, parsed) })
}

func TestACliqueIsOneGroup(t *testing.T) {
	d := network(t, `variables: [{name: x, axes: [{name: day, labels: [Mon, Tue]}, {name: shift, labels: [early, late, night]}], domain: 1..5}]`,
		"x[0][0] != x[0][1]\nx[0][0] != x[0][2]\nx[0][1] != x[0][2]\nx[0][2] < x[1][0]\nx[1][1] != 3\nx[1][0] + x[1][1] == x[1][2]")
	if d.classes["group"] != 1 || d.classes["constraint"] != 3 {
		t.Errorf("drew %v, want one group and three constraints", d.classes)
	}
	for _, want := range []string{"Mon", "night", "all different", "Mon night must be less than Tue early"} {
		if !slices.Contains(d.texts, want) {
			t.Errorf("%q is not among %q", want, d.texts)
		}
	}
}

func TestARuleOnEveryRowIsDrawnOnce(t *testing.T) {
	d := network(t, `variables: [{name: x, shape: [6, 9], axes: [nurse, day], domain: [off, N], blank: off}]`,
		`for n in nurse: count(x[n][d] == "N" for d in day) <= 4
		for n in nurse, d in day: any(x[n][d + k] == "off" for k in 0..2)`)
	if d.classes["rule"] != 2 || d.classes["constraint"] != 0 {
		t.Errorf("drew %v, want two rules", d.classes)
	}
}

func TestNamesStayText(t *testing.T) {
	const name = `<b>"x"</b>&`
	d := network(t, `variables: [{name: '`+name+`', domain: 1..2}, {name: y, domain: 1..2}]`, "`"+name+"` < y")
	if !slices.Contains(d.texts, name) {
		t.Errorf("the constraint network shows %q", d.texts)
	}
	net := model.NewCPNet(model.Attributes{{Name: name, Values: []string{"</text>", "\x00"}}})
	net.Tables[0].Rules[0] = model.Order{0, 1}
	d = read(t, func(w io.Writer) error { return CPNet(w, net) })
	if want := []string{name, "</text> > \ufffd"}; !slices.Equal(d.texts, want) {
		t.Errorf("the CP-net shows %q, want %q", d.texts, want)
	}
}

func TestEveryVariableIsDrawn(t *testing.T) {
	for _, size := range []int{1, 2, 15, 60} {
		var constraints strings.Builder
		for i := 1; i < size/2; i++ {
			fmt.Fprintf(&constraints, "x[0] < x[%d]\nx[0] <= x[%[1]d]\n", i)
		}
		d := network(t, fmt.Sprintf(`variables: [{name: x, shape: [%d], domain: 1..3}]`, size), constraints.String())
		if d.classes["node"] != size {
			t.Errorf("drew %d of %d variables", d.classes["node"], size)
		}
	}
}

func TestNodesNeverOverlap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, size := range []int{3, 14, 15, 80} {
		var spec model.ProblemSpec
		var ties [][]model.Var
		for i := range size {
			spec.Variables = append(spec.Variables, model.VariableSpec{Name: fmt.Sprint(strings.Repeat("x", 1+random.IntN(20)), i), Domain: model.Range(1, 2)})
			ties = append(ties, []model.Var{model.Var(i), model.Var(random.IntN(size)), model.Var(random.IntN(size))}[:2+i%2])
		}
		problem, err := spec.Compile()
		if err != nil {
			t.Fatal(err)
		}
		p := places{problem: problem, shapes: make([]shape, size)}
		p.arrange(ties)
		for i, s := range p.shapes {
			if slices.ContainsFunc(p.shapes[:i], func(o shape) bool {
				return math.Abs(s.at.X-o.at.X) < s.half.X+o.half.X && math.Abs(s.at.Y-o.at.Y) < s.half.Y+o.half.Y
			}) {
				t.Errorf("node %d of %d covers another", i, size)
			}
		}
	}
}

func TestCPNetShowsArcsAndUnknownRules(t *testing.T) {
	values := []string{"on", "off"}
	net := model.NewCPNet(model.Attributes{{Name: "a", Values: values}, {Name: "b", Values: values}, {Name: "c", Values: values}})
	net.Tables[1].Parents, net.Tables[2].Parents = []int{0}, []int{0, 1}
	net.Tables[1].Rules[1] = model.Order{1, 0}
	d := read(t, func(w io.Writer) error { return CPNet(w, net) })
	if d.classes["wire"] != 3 || !slices.Contains(d.texts, "off > on") || !slices.Contains(d.texts, "unknown") {
		t.Errorf("drew %v and %q", d.classes, d.texts)
	}
	net.Tables[0].Parents = []int{2}
	if d := read(t, func(w io.Writer) error { return CPNet(w, net) }); !slices.Contains(d.tooltips, "a depends on c") {
		t.Errorf("a cyclic net lost an arc: %q", d.tooltips)
	}
}
