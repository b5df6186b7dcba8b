package circuit_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"elicit/internal/constraint/solve/circuit"
	"elicit/model"
	"elicit/model/modeltest"
)

func holds(c *circuit.Circuit, p *model.Problem, l circuit.Lit, a model.Assignment) bool {
	n := c.At(l)
	if n == nil {
		return l > 0
	}
	if n.Sum == nil {
		position, _ := p.Variables[n.Var].Domain.Index(a[n.Var].Value)
		return n.HoldsAt(position) == (l > 0)
	}
	total := 0
	for _, t := range n.Sum.Terms {
		if holds(c, p, t.Lit, a) {
			total += t.Weight
		}
	}
	return total >= n.Threshold == (l > 0)
}

func translate(t *testing.T, c *circuit.Circuit, constraint model.Constraint) circuit.Lit {
	t.Helper()
	c.Allow(1 << 30)
	l, ok := c.Condition(constraint)
	if !ok {
		t.Fatalf("no room for %v", constraint.Relation)
	}
	return l
}

func TestGatesMeanWhatConstraintsDo(t *testing.T) {
	p, _ := modeltest.Parse(t, modeltest.Integers)
	c, random := circuit.New(p), rand.New(rand.NewPCG(1, 0))
	for i := range 600 {
		text := modeltest.RandomCondition(random, 2).Text
		switch other := modeltest.RandomCondition(random, 1).Text; i % 4 {
		case 1:
			text = fmt.Sprintf("2 * count(%s, %s, x == 1, x > 0) <= sum(y, z, %d)", text, other, random.IntN(4))
		case 2:
			text = fmt.Sprintf("alldifferent(count(%s, %s), z - 1, x / y)", text, other)
		}
		constraint, err := p.ParseConstraint(text)
		if err != nil {
			t.Fatal(err)
		}
		l := translate(t, c, constraint)
		for a := range modeltest.Assignments(p) {
			if holds(c, p, l, a) == constraint.Rejects(a) {
				t.Fatalf("%s at %v", text, a)
			}
		}
	}
}

func TestOneCountIsOneGateHoweverItIsWritten(t *testing.T) {
	p, lines := modeltest.Parse(t, "variables: [{name: r, shape: [3], domain: [E, off, N]}]",
		`count(r[0] != "off", r[1] != "off", r[2] != "off") <= 1`,
		`count(r[2] == "off", r[1] == "off", r[0] == "off") > 1`,
		`480 * count(r[0] == "E", r[1] == "E", r[2] == "E") + 480 * count(r[0] == "N", r[1] == "N", r[2] == "N") <= 900`)
	c := circuit.New(p)
	for _, line := range lines {
		if translate(t, c, line) != translate(t, c, lines[0]) {
			t.Errorf("%v has a gate of its own", line.Relation)
		}
	}
}

func TestAShortfallTakesRoomInProportionToItsCount(t *testing.T) {
	const people = 400
	p, _ := modeltest.Parse(t, fmt.Sprintf("variables: [{name: r, shape: [%d], domain: [off, E]}]", people))
	cost, err := p.ParseObjective("cost.txt", []byte(`max(0, 9 - count(r[i] == "E" for i in r.1))`))
	if err != nil {
		t.Fatal(err)
	}
	c := circuit.New(p)
	c.Allow(20 * people)
	if _, fits := c.Cost(cost); !fits {
		t.Error("there was no room")
	}
}
