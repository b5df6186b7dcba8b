package solve

import (
	"math"
	"math/rand/v2"
	"slices"

	"elicit/model"
)

const (
	unset = -1
	// firstFailureLimit is how many failures the first descent bears without getting any deeper.
	firstFailureLimit = 24
	// loyalRestarts is how many descents keep to the preferred order of values before others get a turn.
	loyalRestarts = 6
)

type decision struct {
	variable model.Var
	value    int
	mark     int
}

// A search is backtracking with propagation. It decides first the variable with the fewest values for
// the failures that it had a part in (dom/wdeg; Boussemart et al. 2004).
type search struct {
	*network
	random *rand.Rand
	prefer Order
	hint   []int // The value to try first, or unset.

	weight    []float64
	bestOf    []model.Var // A tournament whose leaves are the blocks; the next variable to decide wins.
	urgent    []model.Var // Decided first on every other descent.
	decisions []decision
	restarts  int

	// furthest is the values that were fixed when the search had got furthest, or unset.
	furthest []int
	depth    int
}

func newSearch(n *network, hint []int, prefer Order, random *rand.Rand) *search {
	s := &search{
		network: n, random: random, prefer: prefer, hint: hint,
		weight: make([]float64, len(n.nodes)), bestOf: slices.Repeat([]model.Var{unset}, 2*(len(n.nodes)/blockSize+1)),
		furthest: slices.Clone(hint),
	}
	for x, at := range n.nodes {
		s.weight[x] = float64(1+len(at.arcs)+len(at.rules)) + random.Float64()
		n.touch(model.Var(x))
	}
	return s
}

// run restarts with a growing failure limit until that passes the limit. Unless it finds a solution,
// it leaves the network as it was.
func (s *search) run(limit int) Outcome {
	start := s.mark()
	for failureLimit := max(firstFailureLimit, limit/roundGrowth); failureLimit <= limit; failureLimit += failureLimit / 4 {
		s.decisions = s.decisions[:0]
		outcome := s.descend(failureLimit)
		if outcome == Found {
			return Found
		}
		s.backtrack(start)
		if outcome == None || s.halted {
			return outcome
		}
		s.restarts++
	}
	return Unknown
}

// descend goes on from a propagated state, and gives up after so many failures with no gain in depth.
func (s *search) descend(failureLimit int) Outcome {
	for failures, deepest := 0, 0; ; {
		x := s.choose()
		if x == unset {
			return Found
		}
		d := decision{x, s.value(x), s.mark()}
		s.decisions = append(s.decisions, d)
		if s.fix(x, d.value) && s.propagate() {
			continue
		}
		if len(s.decisions) > deepest {
			failures, deepest = 0, len(s.decisions)
			s.remember(d.mark)
		}
		for ok := false; !ok; ok = s.refute() {
			s.blame()
			switch failures++; {
			case s.halted:
				return Unknown
			case len(s.decisions) == 0:
				return None
			case failures > failureLimit:
				return Unknown
			}
		}
	}
}

// next moves on from a solution to the following one.
func (s *search) next() Outcome {
	for len(s.decisions) > 0 && !s.halted {
		if s.refute() {
			return s.descend(math.MaxInt)
		}
	}
	if s.halted {
		return Unknown
	}
	return None
}

// refute takes back the last decision, and rules its value out.
func (s *search) refute() bool {
	d := s.decisions[len(s.decisions)-1]
	s.decisions = s.decisions[:len(s.decisions)-1]
	s.backtrack(d.mark)
	return s.remove(d.variable, span{d.value, d.value}) && s.propagate()
}

func (s *search) blame() {
	for _, x := range s.culprits {
		s.weight[x]++
		s.touch(x)
	}
}

// remember notes the values fixed at the last consistent state, if the search was never this deep.
func (s *search) remember(mark int) {
	if len(s.decisions) <= s.depth {
		return
	}
	s.depth = len(s.decisions)
	s.backtrack(mark)
	s.spend(len(s.sets) / 4)
	for x := range s.sets {
		if s.furthest[x] = unset; s.sets[x].size == 1 {
			s.furthest[x] = s.sets[x].lo
		}
	}
}

func (s *search) choose() model.Var {
	for _, x := range s.urgent {
		if s.sets[x].size > 1 && s.restarts%2 == 0 {
			return x
		}
	}
	for s.stale.len() > 0 {
		s.spend(blockSize / 4)
		block, best := int(s.stale.take()), model.Var(unset)
		for x := block * blockSize; x < min((block+1)*blockSize, len(s.sets)); x++ {
			if s.sets[x].size > 1 {
				best = s.tighter(best, model.Var(x))
			}
		}
		at := len(s.bestOf)/2 + block
		for s.bestOf[at] = best; at > 1; at /= 2 {
			s.bestOf[at/2] = s.tighter(s.bestOf[at&^1], s.bestOf[at|1])
		}
	}
	return s.bestOf[1]
}

func (s *search) tighter(x, y model.Var) model.Var {
	if x == unset || y != unset && float64(s.sets[y].size)*s.weight[x] < float64(s.sets[x].size)*s.weight[y] {
		return y
	}
	return x
}

func (s *search) value(x model.Var) int {
	set, hint, order := &s.sets[x], s.hint[x], s.prefer
	if s.restarts >= loyalRestarts { // A preference must not stand in the way of a solution.
		hint, order = unset, Order(s.restarts/2%orders)
	}
	if s.restarts%2 == 1 {
		hint = s.furthest[x]
	}
	if hint != unset && set.has(hint) {
		return hint
	}
	switch order {
	case Low:
		return set.lo
	case High:
		return set.hi
	default:
		return set.pick(s.random)
	}
}

func (v *valueSet) pick(random *rand.Rand) int {
	return v.from(v.lo + random.IntN(v.hi-v.lo+1))
}
