package swaps

import (
	"math/bits"
	"slices"

	"elicit/model"
)

// ExactValues is the most values whose best order is found exactly when their duels run in a circle.
const ExactValues = 12

// A Ranker finds the order of values that the fewest comparisons contradict. It keeps its buffers.
type Ranker struct {
	values []int
	// place is one more than each value's position in values, or 0.
	place [MaxValues]int16
	// lead[i*len(values)+j] is how far the i-th value leads the j-th, or 0 if it trails.
	lead        []int64
	order       []int
	against     []int64
	cost        []int64
	last        []uint8
	ranked      model.Order
	circular    bool
	approximate bool
}

// Rank orders the values in prior and in the duels; where the duels leave a choice, prior decides.
// It returns the order, valid until the next call, and how many comparisons agree with it.
// Up to exactly values, no order has more.
func (r *Ranker) Rank(duels []Duel, prior model.Order, exactly int) (order model.Order, agreeing int64) {
	r.load(duels, prior)
	for _, d := range duels {
		agreeing += max(d.Wins, d.Losses)
	}
	lost := r.peel()
	if r.circular = lost > 0; r.circular && len(r.values) <= exactly {
		agreeing -= r.solve()
	} else if r.circular {
		agreeing -= lost - r.improve()
		r.approximate = true
	}
	r.ranked = r.ranked[:0]
	for _, i := range r.order {
		r.ranked = append(r.ranked, r.values[i])
	}
	return r.ranked, agreeing
}

// Shortfall counts how many more comparisons another order agrees with than this one, which ranks
// all their values. Past ExactValues, if the duels run in a circle, it only tries moving one value at a time.
func (r *Ranker) Shortfall(duels []Duel, order model.Order) int64 {
	_, best := r.Rank(duels, order, ExactValues)
	if r.circular && len(r.values) > ExactValues {
		slices.Sort(r.order)
		return r.improve()
	}
	for _, d := range duels {
		with, _ := d.judged(order)
		best -= with
	}
	return best
}

// Circular reports whether the duels last ranked run in a circle.
func (r *Ranker) Circular() bool { return r.circular }

// Exact reports whether every order so far is known to be the best.
func (r *Ranker) Exact() bool { return !r.approximate }

func (r *Ranker) load(duels []Duel, prior model.Order) {
	for _, value := range r.values {
		r.place[value] = 0
	}
	r.values = r.values[:0]
	add := func(value int) {
		if r.place[value] == 0 {
			r.values = append(r.values, value)
			r.place[value] = int16(len(r.values))
		}
	}
	for _, value := range prior {
		add(value)
	}
	for _, d := range duels {
		add(int(d.A))
		add(int(d.B))
	}
	k := len(r.values)
	r.lead = zeroed(r.lead, k*k)
	for _, d := range duels {
		a, b := int(r.place[d.A]-1), int(r.place[d.B]-1)
		r.lead[a*k+b], r.lead[b*k+a] = max(0, d.Wins-d.Losses), max(0, d.Losses-d.Wins)
	}
}

func zeroed[T any](buffer []T, n int) []T {
	buffer = slices.Grow(buffer[:0], n)[:n]
	clear(buffer)
	return buffer
}

// peel takes, again and again, the value that those left lead by least. It returns the lead that
// this order gives up, which is 0 unless the duels run in a circle.
func (r *Ranker) peel() (lost int64) {
	k := len(r.values)
	r.order, r.against = r.order[:0], zeroed(r.against, k)
	for i := range k {
		for j, lead := range r.lead[i*k : i*k+k] {
			r.against[j] += lead
		}
	}
	const taken = -1
	for range k {
		best := taken
		for i, against := range r.against {
			if against >= 0 && (best == taken || against < r.against[best]) {
				best = i
			}
		}
		lost += r.against[best]
		r.order, r.against[best] = append(r.order, best), taken
		for j, lead := range r.lead[best*k : best*k+k] {
			r.against[j] -= lead
		}
	}
	return lost
}

// solve finds the best order by dynamic programming over the values that come first.
func (r *Ranker) solve() (lost int64) {
	k := len(r.values)
	r.cost, r.last = zeroed(r.cost, 1<<k), zeroed(r.last, 1<<k)
	for set := uint(1); set < 1<<k; set++ {
		r.cost[set] = -1
		for rest := set; rest != 0; rest &= rest - 1 {
			last := bits.TrailingZeros(rest)
			cost := r.cost[set&^(1<<last)]
			for above := set; above != 0; above &= above - 1 {
				cost += r.lead[last*k+bits.TrailingZeros(above)]
			}
			if r.cost[set] < 0 || cost <= r.cost[set] {
				r.cost[set], r.last[set] = cost, uint8(last)
			}
		}
	}
	for i, set := k-1, 1<<k-1; i >= 0; i-- {
		r.order[i] = int(r.last[set])
		set &^= 1 << r.order[i]
	}
	return r.cost[1<<k-1]
}

// improve moves one value at a time to its best place, and returns the lead regained.
func (r *Ranker) improve() (regained int64) {
	k := len(r.values)
	for before := int64(-1); regained > before; {
		before = regained
		for from := range k {
			value, to, best := r.order[from], from, int64(0)
			for _, step := range [...]int{-1, 1} {
				gain := int64(0)
				for at := from + step; at >= 0 && at < k; at += step {
					other := r.order[at]
					if gain += int64(step) * (r.lead[other*k+value] - r.lead[value*k+other]); gain > best {
						to, best = at, gain
					}
				}
			}
			r.order = slices.Insert(slices.Delete(r.order, from, from+1), to, value)
			regained += best
		}
	}
	return regained
}
