package solve

import (
	"iter"
	"math/bits"

	"elicit/model"
)

const (
	wordBits = 64
	allBits  = ^uint64(0)
	// blockSize is how many variables share one entry in the search's cache of the next one to decide.
	blockSize = 32
)

func wordsFor(values int) int { return (values + wordBits - 1) / wordBits }

// A span is the values of a domain from one position to another, inclusive.
type span struct{ lo, hi int }

// maskIn returns the part of the span that lies in the given word of a bit set.
func (s span) maskIn(word int) uint64 {
	mask := allBits
	if word == s.lo/wordBits {
		mask &= allBits << (s.lo % wordBits)
	}
	if word == s.hi/wordBits {
		mask &= allBits >> (wordBits - 1 - s.hi%wordBits)
	}
	return mask
}

// A valueSet holds what a variable can still take, as positions in its domain.
type valueSet struct {
	span
	size   int
	words  []uint64
	queued bool   // It has changed since its constraints last looked.
	moved  bool   // Likewise its bounds.
	recent [2]int // Where the trail has its last removal from the lowest word, and from another.
}

func (v *valueSet) has(i int) bool { return v.words[i/wordBits]>>(i%wordBits)&1 != 0 }

func (v *valueSet) members() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := v.lo; yield(i) && i < v.hi; {
			i = v.from(i + 1)
		}
	}
}

// from returns the first member at or after i, which must not be beyond the last.
func (v *valueSet) from(i int) int {
	w := i / wordBits
	word := v.words[w] & (allBits << (i % wordBits))
	for word == 0 {
		w++
		word = v.words[w]
	}
	return w*wordBits + bits.TrailingZeros64(word)
}

// upTo returns the last member at or before i, which must not be below the first.
func (v *valueSet) upTo(i int) int {
	w := i / wordBits
	word := v.words[w] & (allBits >> (wordBits - 1 - i%wordBits))
	for word == 0 {
		w--
		word = v.words[w]
	}
	return w*wordBits + bits.Len64(word) - 1
}

// A removal is values taken from one word of one set.
type removal struct {
	variable model.Var
	word     int32
	bits     uint64
}

// A store holds every variable's remaining values, and can undo its changes.
// Its methods that remove values report false once a set is empty; only undo may follow that.
type store struct {
	sets    []valueSet
	trail   []removal
	changed []model.Var // The queued variables.
	stale   worklist    // The blocks of variables in which a size has changed.
	marked  int         // The latest mark.
}

func newStore(variables []model.Variable) store {
	s := store{sets: make([]valueSet, len(variables))}
	for x, variable := range variables {
		n := variable.Domain.Len()
		set := valueSet{span: span{0, n - 1}, size: n, words: make([]uint64, wordsFor(n))}
		for w := range set.words {
			set.words[w] = set.maskIn(w)
		}
		s.sets[x] = set
	}
	return s
}

// drop removes the masked values of one word.
func (s *store) drop(x model.Var, word int, mask uint64) bool {
	set := &s.sets[x]
	if mask &= set.words[word]; mask == 0 {
		return true
	}
	s.record(removal{x, int32(word), mask})
	s.touch(x)
	set.words[word] &^= mask
	if set.size -= bits.OnesCount64(mask); set.size == 0 {
		return false
	}
	if !set.has(set.lo) || !set.has(set.hi) {
		set.span, set.moved = span{set.from(set.lo), set.upTo(set.hi)}, true
	}
	s.enqueue(x)
	return true
}

// record joins a removal to a recent one where it can, so that a bound that creeps does not flood the trail.
func (s *store) record(r removal) {
	set := &s.sets[r.variable]
	at := &set.recent[min(int(r.word)-set.lo/wordBits, 1)]
	if *at >= s.marked && *at < len(s.trail) && s.trail[*at].variable == r.variable && s.trail[*at].word == r.word {
		s.trail[*at].bits |= r.bits
		return
	}
	*at, s.trail = len(s.trail), append(s.trail, r)
}

func (s *store) touch(x model.Var) { s.stale.add(int32(x / blockSize)) }

func (s *store) enqueue(x model.Var) {
	if set := &s.sets[x]; !set.queued {
		set.queued = true
		s.changed = append(s.changed, x)
	}
}

func (s *store) remove(x model.Var, values span) bool {
	if values.lo > values.hi {
		return true
	}
	for w := values.lo / wordBits; w <= values.hi/wordBits; w++ {
		if !s.drop(x, w, values.maskIn(w)) {
			return false
		}
	}
	return true
}

func (s *store) fix(x model.Var, i int) bool {
	set := &s.sets[x]
	return s.remove(x, span{set.lo, i - 1}) && s.remove(x, span{i + 1, set.hi})
}

// mark names the present state, for undo.
func (s *store) mark() int {
	s.marked = len(s.trail)
	return s.marked
}

func (s *store) undo(mark int) {
	for _, r := range s.trail[mark:] {
		set, base := &s.sets[r.variable], int(r.word)*wordBits
		set.words[r.word] |= r.bits
		set.size += bits.OnesCount64(r.bits)
		set.lo = min(set.lo, base+bits.TrailingZeros64(r.bits))
		set.hi = max(set.hi, base+bits.Len64(r.bits)-1)
		s.touch(r.variable)
	}
	s.trail, s.marked = s.trail[:mark], mark
	for _, x := range s.changed {
		s.sets[x].queued, s.sets[x].moved = false, false
	}
	s.changed = s.changed[:0]
}
