package measures

import (
	"encoding/binary"
	"slices"

	"elicit/model"
)

// A walk gives values to a slice's variables in order, and keeps some sums within their limits. Each part of a bound is
// such a sum. What can follow a prefix depends only on the sums that it leaves unfinished, so a walk meets each
// combination of those once: the work grows with the length of a row, where clause learning on its counts would explode.
type walk struct {
	vars []model.Var
	// By place in vars: what a value adds there, and the sums that it may leave unfinished.
	terms [][]term
	open  [][]int

	sums  []running
	cells Cells
	// order has the values of each place, those that add the least to the widest sum first.
	order [][]int32
	// seen holds, for the other sums of each prefix, the least that the widest has had. With more, it could do no better.
	seen   map[string]int
	widest struct{ sum, width int }
	key    []byte
	saved  []running
	work   *int
}

// A running sum has had its first few steps. Passed says that a cell of the present step has met its condition.
type running struct{ total, passed int }

// A term is one cell's share in a sum.
type term struct {
	sum, factor int
	amounts     []int // By value. Where a step has several cells, they are 0 or 1, and the greatest counts.
	// last says that it ends its step. The total may then be at most limit, and from safe down nothing later can spoil it.
	last        bool
	limit, safe int
}

func newWalk(s *Slice, work *int) *walk {
	w := &walk{vars: s.Vars, terms: make([][]term, len(s.Vars)), open: make([][]int, len(s.Vars)), work: work}
	for _, v := range s.Vars {
		order := make([]int32, s.problem.Variables[v].Domain.Len())
		for value := range order {
			order[value] = int32(value)
		}
		w.order = append(w.order, order)
	}
	w.cells = slices.Repeat(Cells{Unset}, len(s.problem.Variables))
	return w
}

// keep adds all of a bound.
func (w *walk) keep(b Bound) {
	for _, p := range b.parts() {
		w.add(b, p, false)
	}
}

// add makes the walk keep a part of a bound, or else break it. A step that is not in the slice, or not in the walk's order,
// is taken to add its least. That asks less of the values, so it may spoil a breach but never a proof.
func (w *walk) add(b Bound, p part, broken bool) {
	sign, limit := 1, b.Level
	if p.pattern != nil {
		limit = len(p.pattern) - 1
	} else if b.Lower {
		sign = -1
	}
	if broken {
		sign, limit = -sign, -limit-1
	}
	sum, safe, start, next, end := len(w.sums), limit, 0, len(w.vars), -1
	for i := p.to - 1; i >= p.from; i-- {
		t := term{sum: sum, factor: sign, last: true, limit: limit, safe: safe}
		if when := b.When; b.Numeric() {
			t.amounts = b.amounts[i].of
		} else {
			if p.pattern != nil {
				when = p.pattern[i-p.from]
			}
			if t.amounts = when.passes(b.Slice.Domain.Len()); when.None {
				t.factor, start = -sign, start+sign
			}
		}
		low, high := t.factor*slices.Min(t.amounts), t.factor*slices.Max(t.amounts)
		if !model.Within(b.Steps[i], w.vars[:next]) {
			start += min(low, high)
			continue
		}
		limit, safe = limit-min(low, high), safe-max(low, high)
		for _, v := range slices.Backward(b.Steps[i]) {
			next = slices.Index(w.vars, v)
			w.terms[next], t.last, end = append(w.terms[next], t), false, max(end, next)
		}
	}
	if w.sums = append(w.sums, running{total: start}); limit-safe > w.widest.width {
		w.widest.sum, w.widest.width = sum, limit-safe
	}
	for at := next; at < end; at++ {
		w.open[at] = append(w.open[at], sum)
	}
}

// passes has a 1 for each value that passes a condition's test.
func (c Condition) passes(values int) []int {
	passes := make([]int, values)
	for at := range passes {
		if (int32(at) == c.Value) != c.Other {
			passes[at] = 1
		}
	}
	return passes
}

// find reports whether there are values that keep every sum, and leaves them in the cells. It gives up when the work runs out.
func (w *walk) find() bool {
	sums := slices.Clone(w.sums)
	defer func() { w.sums = sums }()
	for at, order := range w.order {
		if i := slices.IndexFunc(w.terms[at], func(t term) bool { return t.sum == w.widest.sum }); i >= 0 {
			t := w.terms[at][i]
			slices.SortStableFunc(order, func(x, y int32) int { return t.factor * (t.amounts[x] - t.amounts[y]) })
		}
	}
	w.seen = map[string]int{}
	return w.from(0)
}

func (w *walk) from(at int) bool {
	if at == len(w.vars) {
		return true
	}
	mark := len(w.saved)
	defer func() { w.saved = w.saved[:mark] }()
	for _, t := range w.terms[at] {
		w.saved = append(w.saved, w.sums[t.sum])
	}
	for _, value := range w.order[at] {
		if *w.work--; *w.work < 0 {
			break
		}
		if w.step(at, value) && w.unseen(at) && w.from(at+1) {
			w.cells[w.vars[at]] = value
			return true
		}
		for k, t := range w.terms[at] {
			w.sums[t.sum] = w.saved[mark+k]
		}
	}
	return false
}

// step adds a value to its sums, and reports whether each can still be kept.
func (w *walk) step(at int, value int32) bool {
	for i := range w.terms[at] {
		t := &w.terms[at][i]
		sum, amount := &w.sums[t.sum], t.amounts[value]
		if amount |= sum.passed; !t.last {
			sum.passed = amount
			continue
		}
		if *sum = (running{total: max(sum.total+t.factor*amount, t.safe)}); sum.total > t.limit {
			return false
		}
	}
	return true
}

// unseen reports whether the unfinished sums stand better than they have before at this place.
func (w *walk) unseen(at int) bool {
	widest := 0
	w.key = binary.AppendUvarint(w.key[:0], uint64(at))
	for _, i := range w.open[at] {
		sum := w.sums[i]
		if i == w.widest.sum {
			widest, sum.total = sum.total, 0
		}
		w.key = binary.AppendVarint(w.key, int64(2*sum.total+sum.passed))
	}
	if least, seen := w.seen[string(w.key)]; seen && least <= widest {
		return false
	}
	w.seen[string(w.key)] = widest
	return true
}
