package induce

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"elicit/model"
)

// maxOffset is the most that is added to an expression of the size.
const maxOffset = 2

// A constant is an expression of a problem's size, with its value on each sample.
type constant struct {
	text   string
	values []int
	cost   int // How many choices went into it; 0 for a plain number.
	// byDomain marks one that counts the values. A tight domain is often a result of the rules, and not a cause.
	byDomain bool
}

func (c constant) mapped(text string, cost int, f func(sample, value int) int) constant {
	values := make([]int, len(c.values))
	for s, value := range c.values {
		values[s] = f(s, value)
	}
	return constant{text, values, c.cost + cost, c.byDomain}
}

// plus adds a number.
func (c constant) plus(n int) constant {
	text := model.Shifted(c.text, n)
	if c.cost == 0 {
		text = fmt.Sprint(n)
	}
	return c.mapped(text, bit(n != 0 && c.cost > 0), func(_, value int) int { return value + n })
}

// constantsOf lists, simplest first, zero and the expressions of an array's size that differ between the samples:
// a size, or a product of two, give or take one, times or over a small number.
func constantsOf(samples []*sample, name string) []constant {
	factors := factorsOf(samples, name)
	values := factors[len(factors)-1]
	products := slices.Clone(factors)
	for n, a := range factors {
		for _, b := range factors[n:] {
			product := a.mapped(a.text+" * "+b.text, b.cost, func(s, value int) int { return value * b.values[s] })
			product.byDomain = a.byDomain || b.byDomain
			products = append(products, product)
		}
	}
	all := []constant{{values: make([]int, len(samples))}}
	for _, c := range products {
		share := c.mapped(c.text+" / "+values.text, values.cost, func(s, value int) int { return value / values.values[s] })
		share.byDomain = true
		all = append(all, c, share, c.mapped("-"+c.text, 1, func(_, value int) int { return -value }))
		for k := 2; k <= 4; k++ {
			all = append(all,
				c.mapped(fmt.Sprint(k, " * ", c.text), k-1, func(_, value int) int { return k * value }),
				c.mapped(fmt.Sprint(c.text, " / ", k), k-1, func(_, value int) int { return value / k }))
		}
	}
	slices.SortStableFunc(all, func(a, b constant) int { return cmp.Compare(a.cost, b.cost) })
	seen := map[string]bool{}
	return slices.DeleteFunc(all, func(c constant) bool {
		key := fmt.Sprint(c.values)
		repeated := seen[key] || c.cost > 0 && slices.Min(c.values) == slices.Max(c.values)
		seen[key] = true
		return repeated
	})
}

// factorsOf lists the sizes of an array's axes and its number of cells, each give or take one, and last its number of values.
func factorsOf(samples []*sample, name string) (factors []constant) {
	measure := func(text string, cost int, f func(*model.Problem, *model.Array) int) constant {
		c := constant{text: text, cost: cost}
		for _, s := range samples {
			c.values = append(c.values, f(s.problem, s.problem.Array(name)))
		}
		return c
	}
	first := samples[0].problem.Array(name)
	var texts []string
	for d := range first.Shape {
		texts = append(texts, "size("+samples[0].problem.AxisName(first, d)+")")
		factors = append(factors, measure(texts[d], 1, func(_ *model.Problem, a *model.Array) int { return a.Shape[d] }))
	}
	factors = append(factors, measure(strings.Join(texts, " * "), 1, func(_ *model.Problem, a *model.Array) int { return a.Len() }))
	for _, size := range factors {
		for _, n := range []int{1, -1} {
			near := size.plus(n)
			near.text = "(" + near.text + ")"
			factors = append(factors, near)
		}
	}
	values := measure("size(values("+model.Spell(name)+"))", 2, func(p *model.Problem, a *model.Array) int { return p.Variables[a.First].Domain.Len() })
	values.byDomain = true
	return append(factors, values)
}

// sizeIs is the condition that a problem has the shape that an array has in one sample.
func sizeIs(s *sample, name string) string {
	var tests []string
	for d, size := range s.problem.Array(name).Shape {
		tests = append(tests, fmt.Sprintf("size(%s) == %d", s.problem.AxisName(s.problem.Array(name), d), size))
	}
	return strings.Join(tests, " && ")
}
