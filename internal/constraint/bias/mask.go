package bias

import (
	"iter"
	"math/bits"
)

// MaxPerScope is the most candidates that one scope can have.
const MaxPerScope = 256

// A Mask is a set of one scope's candidates. It is a struct, not an array, so that it stays in registers.
type Mask struct{ w0, w1, w2, w3 uint64 }

// Bit is the set of one candidate.
func Bit(i int) Mask {
	bit := uint64(1) << (i & 63)
	switch i >> 6 {
	case 0:
		return Mask{w0: bit}
	case 1:
		return Mask{w1: bit}
	case 2:
		return Mask{w2: bit}
	default:
		return Mask{w3: bit}
	}
}

// And is the intersection.
func (m Mask) And(o Mask) Mask { return Mask{m.w0 & o.w0, m.w1 & o.w1, m.w2 & o.w2, m.w3 & o.w3} }

// Or is the union.
func (m Mask) Or(o Mask) Mask { return Mask{m.w0 | o.w0, m.w1 | o.w1, m.w2 | o.w2, m.w3 | o.w3} }

// Without is the difference.
func (m Mask) Without(o Mask) Mask {
	return Mask{m.w0 &^ o.w0, m.w1 &^ o.w1, m.w2 &^ o.w2, m.w3 &^ o.w3}
}

// Empty reports whether the set has no member.
func (m Mask) Empty() bool { return m.w0|m.w1|m.w2|m.w3 == 0 }

// Meets reports whether the sets share a member.
func (m Mask) Meets(o Mask) bool { return !m.And(o).Empty() }

// Within reports whether m is a subset of o.
func (m Mask) Within(o Mask) bool { return m.Without(o).Empty() }

// Has reports whether candidate i is a member.
func (m Mask) Has(i int) bool { return m.Meets(Bit(i)) }

// Count is the number of members.
func (m Mask) Count() int {
	return bits.OnesCount64(m.w0) + bits.OnesCount64(m.w1) + bits.OnesCount64(m.w2) + bits.OnesCount64(m.w3)
}

// Members yields the members in order.
func (m Mask) Members() iter.Seq[int] {
	return func(yield func(int) bool) {
		for w, word := range [...]uint64{m.w0, m.w1, m.w2, m.w3} {
			for ; word != 0; word &= word - 1 {
				if !yield(w<<6 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// A Set is a set of candidates: a mask for each scope. Most languages fit one word a scope,
// and then it takes no more.
type Set struct {
	narrow []uint64
	wide   []Mask
}

// At returns the members on a scope.
func (s *Set) At(scope Scope) Mask {
	if s.wide != nil {
		return s.wide[scope]
	}
	return Mask{w0: s.narrow[scope]}
}

// Put replaces the members on a scope.
func (s *Set) Put(scope Scope, m Mask) {
	if s.wide != nil {
		s.wide[scope] = m
	} else {
		s.narrow[scope] = m.w0
	}
}

// Add adds members on a scope.
func (s *Set) Add(scope Scope, m Mask) { s.Put(scope, s.At(scope).Or(m)) }

// Remove removes members on a scope.
func (s *Set) Remove(scope Scope, m Mask) {
	if s.wide != nil {
		s.wide[scope] = s.wide[scope].Without(m)
	} else {
		s.narrow[scope] &^= m.w0
	}
}

// Has reports whether c is a member.
func (s *Set) Has(c Candidate) bool { return s.At(c.Scope).Has(c.Index) }
