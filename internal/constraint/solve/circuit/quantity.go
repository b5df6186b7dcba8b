package circuit

import (
	"maps"
	"slices"

	"elicit/model"
)

// A Linear is an integer: a constant, plus terms whose weights may have either sign.
type Linear struct {
	Constant int
	Terms    []Term
}

// A quantity is an integer that can be compared with a number: a multiple of a sum, or else a list of steps.
type quantity struct {
	sum           *Sum
	scale, offset int
	steps         []step // In ascending order, from the least value.
}

// A step is a value, and the literal that says that a quantity is at least that.
type step struct {
	value   int
	reached Lit
}

// add adds a multiple of a quantity that is given by its steps.
func (f *Linear) add(factor int, steps []step) {
	f.Constant += factor * steps[0].value
	for i, s := range steps[1:] {
		f.Terms = append(f.Terms, Term{s.reached, factor * (s.value - steps[i].value)})
	}
}

// levels returns the steps of a function of one variable, which takes each of the values from the matching position on.
func (c *Circuit) levels(x model.Var, positions, values []int) []step {
	distinct := slices.Compact(slices.Sorted(slices.Values(values)))
	cuts, previous := make([][]int, len(distinct)), 0
	for i, value := range values {
		rank, _ := slices.BinarySearch(distinct, value)
		for level := min(rank, previous) + 1; i > 0 && level <= max(rank, previous) && c.fits(1); level++ {
			cuts[level] = append(cuts[level], positions[i])
		}
		previous = rank
	}
	steps := make([]step, len(distinct))
	for level, value := range distinct {
		steps[level] = step{value, c.leaf(x, values[0] >= value, cuts[level])}
	}
	return steps
}

// quantity joins each variable's leaves into nested ones. A sum then knows that a variable has one value at a time.
func (c *Circuit) quantity(f Linear) quantity {
	terms, constant := c.sorted(f.Terms)
	nested := Linear{Constant: f.Constant + constant}
	for rest := terms; len(rest) > 0; {
		n := 1
		for n < len(rest) && c.onOneVariable(rest[0].Lit, rest[n].Lit) {
			n++
		}
		switch {
		case n == 1:
			nested.Terms = append(nested.Terms, rest[0])
		case n == len(terms):
			return quantity{steps: c.nest(terms, nested.Constant)}
		default:
			nested.add(1, c.nest(rest[:n], 0))
		}
		rest = rest[n:]
	}
	return c.literally(nested.Terms, nested.Constant)
}

// nest returns the steps of a constant plus terms on leaves of one variable.
func (c *Circuit) nest(leaves []Term, constant int) []step {
	change := map[int]int{0: 0}
	for _, t := range leaves {
		for i, cut := range c.At(t.Lit).Cuts {
			change[cut] += t.Weight * (1 - i%2*2)
		}
	}
	positions := slices.Sorted(maps.Keys(change))
	values := make([]int, len(positions))
	for i, position := range positions {
		constant += change[position]
		values[i] = constant
	}
	return c.levels(c.At(leaves[0].Lit).Var, positions, values)
}

// literally is quantity without the joining.
func (c *Circuit) literally(terms []Term, constant int) quantity {
	terms, more := c.sorted(terms)
	if len(terms) == 0 {
		return quantity{steps: []step{{constant + more, True}}}
	}
	sum, scale, offset := c.sum(terms)
	return quantity{sum: sum, scale: scale, offset: constant + more + offset}
}

func (c *Circuit) atLeast(q quantity, value int) Lit {
	switch {
	case q.scale > 0:
		return c.gate(q.sum, -floorDiv(q.offset-value, q.scale))
	case q.scale < 0:
		return -c.gate(q.sum, floorDiv(q.offset-value, -q.scale)+1)
	}
	if i, _ := slices.BinarySearchFunc(q.steps, value, func(s step, v int) int { return s.value - v }); i < len(q.steps) {
		return q.steps[i].reached
	}
	return -True
}

func (c *Circuit) exactly(q quantity, value int) Lit {
	return c.All(c.atLeast(q, value), -c.atLeast(q, value+1))
}

// floorDiv divides by a positive number.
func floorDiv(a, b int) int {
	if a%b < 0 {
		return a/b - 1
	}
	return a / b
}

// values lists, in ascending order, all that a quantity can be, and perhaps more.
func (c *Circuit) values(q quantity) (values []int) {
	if q.sum == nil {
		for _, s := range q.steps {
			values = append(values, s.value)
		}
		return values
	}
	if q.sum.Total <= 2*len(q.sum.Terms) { // It is a count, or reaches nearly as many totals.
		for total := range q.sum.Total + 1 {
			values = append(values, q.offset+total*q.scale)
		}
		slices.Sort(values)
		return values
	}
	values = []int{q.offset}
	for _, t := range q.sum.Terms {
		if !c.fits(len(values)) {
			break
		}
		for _, v := range values {
			values = append(values, v+t.Weight*q.scale)
		}
		slices.Sort(values)
		values = slices.Compact(values)
	}
	return values
}

// greatest returns the steps of the greatest of some quantities.
func (c *Circuit) greatest(quantities ...quantity) (steps []step) {
	var values, least []int
	for _, q := range quantities {
		own := c.values(q)
		values, least = append(values, own...), append(least, own[0])
	}
	slices.Sort(values)
	values = slices.Compact(values[slices.Index(values, slices.Max(least)):])
	reached := make([]Lit, len(quantities))
	for _, value := range values {
		for i, q := range quantities {
			reached[i] = c.atLeast(q, value)
		}
		if steps = append(steps, step{value, c.Any(reached...)}); !c.fits(gateSize * len(reached)) {
			break
		}
	}
	return steps
}

// combine returns any function of two quantities. Each pair of steps adds what the pairs below it have left out.
func (c *Circuit) combine(a, b quantity, function func(x, y int) int) (f Linear) {
	xs, ys := c.values(a), c.values(b)
	if !c.fits(gateSize * len(xs) * len(ys)) {
		return f
	}
	at := func(i, j int) int {
		if i < 0 || j < 0 {
			return 0
		}
		return function(xs[i], ys[j])
	}
	for i, x := range xs {
		for j, y := range ys {
			if weight := at(i, j) - at(i-1, j) - at(i, j-1) + at(i-1, j-1); weight != 0 {
				f.Terms = append(f.Terms, Term{c.All(c.atLeast(a, x), c.atLeast(b, y)), weight})
			}
		}
	}
	return f
}
