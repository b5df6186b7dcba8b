package relax

import (
	"slices"

	"elicit/internal/constraint/solve/circuit"
)

// A row is a sum that no diagram holds: the totals that are allowed, and what they cost.
type row struct {
	id          int
	least, most int
	total       int // The most that its terms can add up to.
	charges     []charge
	// hull is the corners of the greatest convex function that lies below the cost.
	hull []point
	// unit is the mean square of its weights.
	unit float64
}

// A charge is a cost that is due from a total on.
type charge struct{ threshold, cost int }

type point struct{ total, cost float64 }

func slope(a, b point) float64 { return (b.cost - a.cost) / (b.total - a.total) }

func (c *compiler) row(sum *circuit.Sum) *row {
	if c.rowOf[sum] == nil {
		id := len(c.rows)
		r := &row{id: id, most: sum.Total, total: sum.Total}
		c.rowOf[sum], c.rows = r, append(c.rows, r)
		for _, t := range sum.Terms {
			weight := float64(t.Weight)
			r.unit += weight * weight / float64(len(sum.Terms))
			for _, cell := range c.cells(t.Lit) {
				if last := len(c.entries[cell]) - 1; last >= 0 && c.entries[cell][last].row == id {
					c.entries[cell][last].weight += weight
				} else {
					c.entries[cell] = append(c.entries[cell], entry{id, weight})
				}
			}
		}
	}
	return c.rowOf[sum]
}

// limit requires a literal, by a row.
func (c *compiler) limit(l circuit.Lit) *row {
	n := c.At(l)
	if n.Sum == nil {
		n, l = &circuit.Node{Sum: &circuit.Sum{Terms: []circuit.Term{{Lit: l, Weight: 1}}, Total: 1}, Threshold: 1}, circuit.True
	}
	r := c.row(n.Sum)
	if l > 0 {
		r.least = max(r.least, n.Threshold)
	} else {
		r.most = min(r.most, n.Threshold-1)
	}
	return r
}

// charge adds a term of the cost: to cells where that is short and exact, and otherwise to a row.
func (c *compiler) charge(t circuit.Term) {
	c.dearest += float64(max(t.Weight, 0))
	c.mass += float64(max(t.Weight, -t.Weight))
	if t.Lit < 0 {
		c.constant, t = c.constant+float64(t.Weight), circuit.Term{Lit: -t.Lit, Weight: -t.Weight}
	}
	if t.Lit == circuit.True {
		c.constant += float64(t.Weight)
	} else if _, inside := c.home(t.Lit); inside && len(c.Support(t.Lit)) <= short {
		for _, cell := range c.cells(t.Lit) {
			c.costs[cell] += float64(t.Weight)
		}
	} else {
		r := c.row(c.At(t.Lit).Sum)
		r.charges = append(r.charges, charge{c.At(t.Lit).Threshold, t.Weight})
	}
}

func (r *row) allows(total int) bool { return total >= r.least && total <= r.most }

func (r *row) cost(total int) (cost float64) {
	for _, c := range r.charges {
		if total >= c.threshold {
			cost += float64(c.cost)
		}
	}
	return cost
}

// envelop finds the hull, and reports whether any total is allowed.
func (r *row) envelop() bool {
	totals := []int{r.least, r.most}
	for _, c := range r.charges {
		totals = append(totals, c.threshold-1, c.threshold)
	}
	slices.Sort(totals)
	for _, total := range slices.Compact(totals) {
		if total < r.least || total > r.most {
			continue
		}
		p := point{float64(total), r.cost(total)}
		for n := len(r.hull); n > 1 && slope(r.hull[n-2], r.hull[n-1]) >= slope(r.hull[n-1], p); n-- {
			r.hull = r.hull[:n-1]
		}
		r.hull = append(r.hull, p)
	}
	return len(r.hull) > 0
}

// price is the slope of the hull once it is smoothed (Moreau 1965), so that a limit costs more the further it is passed.
func (r *row) price(total, stiffness float64) float64 {
	for i, corner := range r.hull[:len(r.hull)-1] {
		next := r.hull[i+1]
		if s := slope(corner, next); total <= next.total+s/stiffness {
			return min(s, stiffness*(total-corner.total))
		}
	}
	return stiffness * (total - r.hull[len(r.hull)-1].total)
}

// cheapest is the least that the row can cost, when it is paid the price for each unit of its total.
func (r *row) cheapest(price float64) float64 {
	least := r.hull[0].cost - price*r.hull[0].total
	for _, corner := range r.hull[1:] {
		least = min(least, corner.cost-price*corner.total)
	}
	return least
}
