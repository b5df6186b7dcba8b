package cdcl

import "math/bits"

const (
	// Small is the most values of a variable whose literals have a bit for each.
	Small = 63
	// elsewhere is a part's value while the whole lies outside it.
	elsewhere uint64 = 1 << Small
)

// An extent is the values that a variable stands for. A large variable has a bit for each bucket of them. Where a literal must
// tell a bucket's values apart, the bucket gets a variable of its own, a part. So memory follows use, and not the domain's size.
type extent struct {
	whole              Var // Itself, unless it is a part.
	first, last, width int
	parts              []Var // By bucket, or 0.
}

func (e *extent) bucket(b int) (first, last int) {
	return e.first + b*e.width, min(e.first+(b+1)*e.width-1, e.last)
}

// NewVar returns a variable with so many values.
func (s *Solver) NewVar(values int) Var { return s.newVar(Var(len(s.live)), 0, values-1) }

func (s *Solver) newVar(whole Var, first, last int) Var {
	values, width := last-first+1, 1
	for width*Small < values {
		width *= Small
	}
	buckets := (values + width - 1) / width
	e := extent{whole: whole, first: first, last: last, width: (values + buckets - 1) / buckets}
	if width > 1 {
		e.parts = make([]Var, buckets)
	}
	s.live, s.score = append(s.live, 1<<buckets-1), append(s.score, 0)
	s.variables = append(s.variables, variable{extent: e, latest: none, resolvent: resolvent{cause: none}})
	s.size += 8
	return Var(len(s.live) - 1)
}

// part returns a bucket's variable. One that is made in mid-search may lag behind its parent until the next restart,
// which costs only propagation.
func (s *Solver) part(v Var, b int) Var {
	e := s.variables[v].extent
	if e.parts[b] == 0 {
		first, last := e.bucket(b)
		part := s.newVar(e.whole, first, last)
		here, away := Lit{v, 1 << b}, Lit{part, elsewhere}
		switch {
		case s.Fails(here) && s.cause(here) == none:
			s.live[part] = elsewhere
		case !s.Holds(here) || s.cause(here.Not()) != none:
			s.live[part] |= elsewhere
			s.attach(&clause{lits: []Lit{here, away}})
			s.attach(&clause{lits: []Lit{here.Not(), away.Not()}})
		}
		e.parts[b] = part
	}
	return e.parts[b]
}

// Within appends literals of which one is true exactly when the variable lies from lo to hi.
func (s *Solver) Within(lits []Lit, v Var, lo, hi int) []Lit {
	e := s.variables[v].extent
	if lo, hi = max(lo, e.first), min(hi, e.last); lo > hi {
		return lits
	}
	from, to := (lo-e.first)/e.width, (hi-e.first)/e.width
	full := uint64(1)<<(to+1) - 1<<from
	for _, b := range [2]int{from, to} {
		if first, last := e.bucket(b); full>>b&1 == 1 && (lo > first || hi < last) {
			full, lits = full&^(1<<b), s.Within(lits, s.part(v, b), lo, hi)
		}
	}
	if full != 0 {
		lits = append(lits, Lit{v, full})
	}
	return lits
}

// Is returns the literal that gives a variable one value.
func (s *Solver) Is(v Var, value int) Lit {
	var only [1]Lit
	return s.Within(only[:0], v, value, value)[0]
}

// Bounds returns the least and the greatest value that a variable can still take.
func (s *Solver) Bounds(v Var) (lo, hi int) {
	e, live := &s.variables[v].extent, s.live[v]&^elsewhere
	low, high := bits.TrailingZeros64(live), bits.Len64(live)-1
	lo, _ = e.bucket(low)
	_, hi = e.bucket(high)
	if e.parts != nil && e.parts[low] != 0 {
		lo, _ = s.Bounds(e.parts[low])
	}
	if e.parts != nil && e.parts[high] != 0 {
		_, hi = s.Bounds(e.parts[high])
	}
	return lo, hi
}

// Count estimates how many values a variable can still take. It is 1 exactly when the variable is fixed.
func (s *Solver) Count(v Var) int {
	e, live := &s.variables[v].extent, s.live[v]&^elsewhere
	if buckets := bits.OnesCount64(live); buckets != 1 || e.parts == nil {
		return buckets * e.width
	}
	b := bits.TrailingZeros64(live)
	if e.parts[b] != 0 {
		return s.Count(e.parts[b])
	}
	first, last := e.bucket(b)
	return last - first + 1
}

// choose gives an open variable the value that it is to try first if it still can, and otherwise lets pick choose.
func (s *Solver) choose(v Var, pick func(live uint64) int) Lit {
	for phase := s.variables[v].phase; ; {
		e, live := &s.variables[v].extent, s.live[v]&^elsewhere
		b := (phase - e.first) / e.width
		if phase < e.first || phase > e.last || live>>b&1 == 0 {
			b = pick(live)
		}
		if e.parts == nil {
			return Lit{v, 1 << b}
		}
		v = s.part(v, b)
	}
}
