package induce

import (
	"cmp"
	"fmt"
	"maps"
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
	byCase   bool // It is known for the samples' sizes alone.
}

func (c constant) mapped(text string, cost int, f func(sample, value int) int) constant {
	values := make([]int, len(c.values))
	for s, value := range c.values {
		values[s] = f(s, value)
	}
	return constant{text, values, c.cost + cost, c.byDomain, false}
}

// scaled multiplies by a fraction, and rounds down.
func (c constant) scaled(times, over int) constant {
	text := c.text
	if times != 1 {
		text = fmt.Sprint(times, " * ", text)
	}
	if over != 1 {
		text = fmt.Sprint(text, " / ", over)
	}
	return c.mapped(text, times+over-2, func(_, value int) int { return times * value / over })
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
func constantsOf(samples []*sample, v view) []constant {
	factors := factorsOf(samples, v)
	values := factors[len(factors)-1]
	if slices.Min(values.values) == slices.Max(values.values) { // As a factor it is a mere number.
		factors = factors[:len(factors)-1]
	}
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
			all = append(all, c.scaled(k, 1), c.scaled(1, k))
		}
		all = append(all, c.scaled(3, 2), c.scaled(2, 3), c.scaled(3, 4))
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
func factorsOf(samples []*sample, v view) (factors []constant) {
	cells := constant{values: slices.Repeat([]int{1}, len(samples)), cost: 1}
	for _, x := range v.axes {
		factors = append(factors, constant{text: x.size(), values: x.sizes, cost: 1})
		cells = cells.mapped(strings.TrimPrefix(cells.text+" * "+x.size(), " * "), 0, func(s, value int) int { return value * x.sizes[s] })
	}
	factors = append(factors, cells)
	for _, size := range factors {
		for _, n := range []int{1, -1} {
			near := size.plus(n)
			near.text = "(" + near.text + ")"
			factors = append(factors, near)
		}
	}
	values := constant{text: "size(values(" + model.Spell(v.array.Name) + "))", cost: 2, byDomain: true}
	for _, s := range samples {
		values.values = append(values.values, s.problem.Variables[s.problem.Array(v.array.Name).First].Domain.Len())
	}
	return append(factors, values)
}

// fitted lists the constants that are made to measure: a straight line in the size of an axis, which takes three sizes
// to bear out, and last the values case by case.
func fitted(axes []axis, aims []int) (constants []constant) {
	const lineCost = 6
	last := len(aims) - 1
	for _, x := range axes {
		if run := x.sizes[last] - x.sizes[0]; run != 0 && len(slices.Compact(slices.Sorted(slices.Values(x.sizes)))) > 2 {
			line := constant{text: x.size(), values: x.sizes}.scaled((aims[last]-aims[0])/run, 1)
			line.cost = lineCost
			line = line.plus(aims[0] - line.values[0])
			if line.cost = lineCost; slices.Equal(line.values, aims) && aims[0] != aims[last] {
				constants = append(constants, line)
			}
		}
	}
	cases := map[string]int{}
	for n, aim := range aims {
		if earlier, ok := cases[sizeIs(axes, n)]; ok && earlier != aim {
			return constants
		}
		cases[sizeIs(axes, n)] = aim
	}
	var parts []string
	for _, size := range slices.Sorted(maps.Keys(cases)) {
		parts = append(parts, fmt.Sprintf("%d * count(%s)", cases[size], size))
	}
	return append(constants, constant{text: strings.Join(parts, " + "), values: aims, byCase: true})
}

// sizeIs is the condition that some axes have the sizes that they have in one sample.
func sizeIs(axes []axis, sample int) string {
	var tests []string
	for _, x := range axes {
		tests = append(tests, fmt.Sprintf("%s == %d", x.size(), x.sizes[sample]))
	}
	return strings.Join(tests, " && ")
}
