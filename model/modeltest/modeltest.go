// Package modeltest makes problems and random expressions for tests.
package modeltest

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"elicit/model"
)

// Parse reads a problem file and the lines of a constraint file, and fails the test if they are faulty.
func Parse(t testing.TB, problem string, lines ...string) (*model.Problem, []model.Constraint) {
	t.Helper()
	p, err := model.ParseProblem("p.yaml", []byte(problem))
	if err != nil {
		t.Fatal(err)
	}
	constraints := make([]model.Constraint, len(lines))
	for i, line := range lines {
		if constraints[i], err = p.ParseConstraint(line); err != nil {
			t.Fatalf("%s: %v", line, err)
		}
	}
	return p, constraints
}

// Assignments yields every complete assignment.
func Assignments(p *model.Problem) iter.Seq[model.Assignment] {
	return func(yield func(model.Assignment) bool) {
		var extend func(model.Assignment) bool
		extend = func(a model.Assignment) bool {
			if len(a) == len(p.Variables) {
				return yield(slices.Clone(a))
			}
			domain := p.Variables[len(a)].Domain
			for i := range domain.Len() {
				if !extend(append(a, model.Binding{Var: model.Var(len(a)), Value: domain.At(i)})) {
					return false
				}
			}
			return true
		}
		extend(nil)
	}
}

// Integers is the problem that RandomCondition's expressions are over.
const Integers = "variables: [{name: x, domain: -3..3}, {name: y, domain: [-4, -1, 0, 2]}, {name: z, domain: 1..3}]"

// A Condition is an expression over x, y and z, with its meaning as Go itself computes it.
type Condition struct {
	Text string
	eval func(xyz []int) bool
}

// Holds evaluates the condition, which a division by zero breaks.
func (c Condition) Holds(xyz []int) (holds bool) {
	defer func() { _ = recover() }()
	return c.eval(xyz)
}

// RandomCondition draws a fully parenthesised condition that mentions a variable.
func RandomCondition(rng *rand.Rand, depth int) Condition {
	for {
		if c := condition(rng, depth); slices.ContainsFunc([]byte(c.Text), func(b byte) bool { return b == 'y' || b == 'z' }) {
			return c
		}
	}
}

func condition(rng *rand.Rand, depth int) Condition {
	if depth > 0 && rng.IntN(2) == 0 {
		p, q := condition(rng, depth-1), condition(rng, depth-1)
		both := func(op string) string { return fmt.Sprintf("(%s) %s (%s)", p.Text, op, q.Text) }
		return []Condition{
			{"!(" + p.Text + ")", func(v []int) bool { return !p.eval(v) }},
			{both("&&"), func(v []int) bool { return p.eval(v) && q.eval(v) }},
			{both("||"), func(v []int) bool { return p.eval(v) || q.eval(v) }},
			{both("=="), func(v []int) bool { return p.eval(v) == q.eval(v) }},
			{both("!="), func(v []int) bool { return p.eval(v) != q.eval(v) }},
		}[rng.IntN(5)]
	}
	p, q := randomTerm(rng, depth), randomTerm(rng, depth)
	if rng.IntN(8) == 0 {
		r := randomTerm(rng, depth)
		return Condition{"alldifferent(" + p.text + "," + q.text + "," + r.text + ")", func(v []int) bool {
			a, b, c := p.eval(v), q.eval(v), r.eval(v)
			return a != b && a != c && b != c
		}}
	}
	return []Condition{
		{p.text + "==" + q.text, func(v []int) bool { return p.eval(v) == q.eval(v) }},
		{p.text + "!=" + q.text, func(v []int) bool { return p.eval(v) != q.eval(v) }},
		{p.text + "<" + q.text, func(v []int) bool { return p.eval(v) < q.eval(v) }},
		{p.text + "<=" + q.text, func(v []int) bool { return p.eval(v) <= q.eval(v) }},
		{p.text + ">" + q.text, func(v []int) bool { return p.eval(v) > q.eval(v) }},
		{p.text + ">=" + q.text, func(v []int) bool { return p.eval(v) >= q.eval(v) }},
	}[rng.IntN(6)]
}

type term struct {
	text string
	eval func(xyz []int) int
}

func randomTerm(rng *rand.Rand, depth int) term {
	if depth == 0 || rng.IntN(4) == 0 {
		if i := rng.IntN(4); i < 3 {
			return term{"xyz"[i : i+1], func(v []int) int { return v[i] }}
		}
		n := rng.IntN(7) - 3
		return term{fmt.Sprint(n), func([]int) int { return n }}
	}
	if rng.IntN(10) == 0 {
		return randomCount(rng, depth-1)
	}
	p, q := randomTerm(rng, depth-1), randomTerm(rng, depth-1)
	both := func(op string) string { return "(" + p.text + op + q.text + ")" }
	return []term{
		{"-" + p.text, func(v []int) int { return -p.eval(v) }},
		{"abs(" + p.text + ")", func(v []int) int { return max(p.eval(v), -p.eval(v)) }},
		{"min" + both(","), func(v []int) int { return min(p.eval(v), q.eval(v)) }},
		{"max" + both(",1,"), func(v []int) int { return max(p.eval(v), 1, q.eval(v)) }},
		{both("+"), func(v []int) int { return p.eval(v) + q.eval(v) }},
		{both("-"), func(v []int) int { return p.eval(v) - q.eval(v) }},
		{both("*"), func(v []int) int { return p.eval(v) * q.eval(v) }},
		{both("/"), func(v []int) int { return p.eval(v) / q.eval(v) }},
		{both("%"), func(v []int) int { return p.eval(v) % q.eval(v) }},
		{"sum" + both(",2,"), func(v []int) int { return p.eval(v) + 2 + q.eval(v) }},
	}[rng.IntN(10)]
}

func randomCount(rng *rand.Rand, depth int) term {
	conditions, texts := make([]Condition, 1+rng.IntN(3)), []string{}
	for i := range conditions {
		conditions[i] = condition(rng, depth)
		texts = append(texts, conditions[i].Text)
	}
	return term{"count(" + strings.Join(texts, ",") + ")", func(v []int) (n int) {
		for _, c := range conditions {
			if c.eval(v) {
				n++
			}
		}
		return n
	}}
}
