package guided

import (
	"slices"

	"elicit/internal/constraint/bias"
	"elicit/model"
)

// unset is the value of a variable that the draft leaves out.
const unset = -1

// A draft is a question in the making. It keeps the price of each value of each variable, given the
// values of the others, so that the best next move is a scan of one table.
type draft struct {
	*beliefs
	claims *claims
	known  map[model.Var][]model.Constraint // Those outside the language, which no mask shows.

	values []int // An index into each variable's value sample, or unset.
	placed []model.Var
	prices [][]price // By variable and value.
	total  price
	// revising keeps the prices of the placed variables up to date too, which doubles the work.
	// Without it, only the last variable placed can be lifted.
	revising bool
	// full says that no variable will follow those being placed, so that no price needs keeping.
	full bool
	work int // Prices changed so far.

	byCell []price // Scratch.
}

// A price is the risk of a no, and what is to be had for it.
type price struct {
	risk float32
	// focus sums the squares of the chances of a no. It is high where the risk lies on a few likely scopes.
	focus float32
	gain  float32 // What a yes would refute.
}

func (p price) plus(q price) price { return price{p.risk + q.risk, p.focus + q.focus, p.gain + q.gain} }

func (p price) times(factor float32) price {
	return price{factor * p.risk, factor * p.focus, factor * p.gain}
}

func newDraft(b *beliefs, c *claims) *draft {
	d := &draft{
		beliefs: b, claims: c, known: map[model.Var][]model.Constraint{},
		values: make([]int, len(b.valueSamples)), prices: make([][]price, len(b.valueSamples)), byCell: make([]price, maxCells),
	}
	for v, p := range b.valueSamples {
		d.prices[v] = make([]price, len(p))
	}
	for _, constraint := range b.space.KnownOutside() {
		for _, v := range constraint.Scope {
			d.known[v] = append(d.known[v], constraint)
		}
	}
	return d
}

// reset starts an empty question.
func (d *draft) reset(revising bool) {
	first, end := d.bias.Span(1)
	stale := !d.full || first < end // A full question changed no price.
	d.placed, d.total, d.work, d.revising, d.full = d.placed[:0], price{}, 0, revising, false
	for v := range d.values {
		if d.values[v] = unset; !stale {
			continue
		}
		clear(d.prices[v])
		if s, ok := d.bias.Scope(model.Var(v)); ok {
			d.charge(s, model.Var(v), 1)
		}
	}
}

// load starts over with the given values, ready to revise them.
func (d *draft) load(values []int) {
	d.reset(true)
	for v, value := range values {
		if value != unset {
			d.place(model.Var(v), value)
		}
	}
}

func (d *draft) place(v model.Var, value int) {
	d.values[v] = value
	d.total = d.total.plus(d.prices[v][value])
	d.spread(v, 1)
	d.placed = append(d.placed, v)
}

func (d *draft) lift(v model.Var) {
	at := slices.Index(d.placed, v)
	d.placed = slices.Delete(d.placed, at, at+1)
	d.spread(v, -1)
	d.total = d.total.plus(d.prices[v][d.values[v]].times(-1))
	d.values[v] = unset
}

// spread charges, or refunds, each scope that v leaves one variable short of complete.
func (d *draft) spread(v model.Var, sign float32) {
	if d.full {
		return
	}
	if d.levels[2].links != nil {
		for other := range model.Var(len(d.values)) {
			if other != v && (d.revising || d.values[other] == unset) {
				d.charge(d.bias.Pair(v, other), other, sign)
			}
		}
	}
	for i, x := range d.placed {
		if d.levels[3].links != nil {
			d.spreadOver(sign, v, x)
		}
		if d.levels[4].links != nil {
			for _, y := range d.placed[:i] {
				d.spreadOver(sign, v, x, y)
			}
		}
	}
}

// spreadOver charges the scope of some placed variables with each other variable.
func (d *draft) spreadOver(sign float32, given ...model.Var) {
	slices.Sort(given)
	var buffer [bias.MaxArity]model.Var
	for other := range model.Var(len(d.values)) {
		if at, among := slices.BinarySearch(given, other); !among && (d.revising || d.values[other] == unset) {
			s, _ := d.bias.Scope(slices.Insert(append(buffer[:0], given...), at, other)...)
			d.charge(s, other, sign)
		}
	}
}

// charge adds a scope's prices to those of one of its variables. The others all have values.
func (d *draft) charge(s bias.Scope, v model.Var, sign float32) {
	if o := d.scopes[s].posterior; o.open.Empty() && o.barred.Empty() {
		return
	}
	g, byCell := d.quote(s, sign)
	at, stride := 0, 0
	for i, other := range d.bias.Vars(s) {
		if other == v {
			stride = g.Strides[i]
		} else {
			at += g.Strides[i] * d.values[other]
		}
	}
	prices := d.prices[v]
	for value := range prices {
		prices[value] = prices[value].plus(byCell[g.CellAt[at]])
		at += stride
	}
	d.work += len(prices) + len(byCell)
}

// quote prices the cells of a scope. The result is valid until the next quote.
func (d *draft) quote(s bias.Scope, sign float32) (*grid, []price) {
	belief := d.current(s)
	o := belief.posterior
	byCell := d.byCell[:len(o.odds)]
	claimed := d.claims.on(s)
	for id, p := range o.odds {
		chance := d.ruleYield.discount(belief.linked * p.chance)
		cost := price{riskOf(chance) + p.bar, chance * chance, p.gain}
		if !claimed.Empty() && o.grid.Cells[id].Violated.Meets(claimed) {
			// Another question is about to tell. This one would run the risk for nothing.
			cost.focus, cost.gain = -2*cost.focus, 0
		}
		byCell[id] = cost.times(sign)
	}
	return o.grid, byCell
}

// allows reports whether the known constraints let a variable take a value.
func (d *draft) allows(v model.Var, value int) bool {
	var args []model.Value
	return !slices.ContainsFunc(d.known[v], func(c model.Constraint) bool {
		args = args[:0]
		for _, other := range c.Scope {
			switch {
			case other == v:
				args = append(args, d.value(v, value))
			case d.values[other] == unset:
				return false
			default:
				args = append(args, d.value(other, d.values[other]))
			}
		}
		return !c.Relation.Holds(args)
	})
}

func (d *draft) value(v model.Var, value int) model.Value {
	return d.bias.Problem.Variables[v].Domain.At(d.valueSamples[v][value])
}

func (d *draft) assignment() model.Assignment {
	a := make(model.Assignment, 0, len(d.placed))
	for v, value := range d.values {
		if value != unset {
			a = append(a, model.Binding{Var: model.Var(v), Value: d.value(model.Var(v), value)})
		}
	}
	return a
}
