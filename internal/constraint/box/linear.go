package box

import "slices"

// Halving a box along a slanted boundary takes a box for each point of it: cubic time for a - b <= c - d.
// Fourier-Motzkin elimination refutes such a formula at a cost that does not depend on the domains.
const (
	// maxLinearVars is the most variables of a formula that is reasoned about in this way.
	maxLinearVars = 6
	// maxRows and maxFactor bound the inequalities kept. Dropping one can lose a proof, and never fakes one.
	maxRows   = 256
	maxFactor = 1 << 15
	// maxConstant keeps the sum of two products with a factor within 63 bits.
	maxConstant = 1 << 45
)

// A linear is the sum of a constant and a multiple of each of a formula's variables.
// As an inequality, it says that the sum is not negative.
type linear struct {
	factors  [maxLinearVars]int
	constant int
	// from has a bit for each of the clauses that it was derived from.
	from uint64
}

// plus returns l + k * m.
func (l linear) plus(k int, m linear) linear {
	for i, factor := range m.factors {
		l.factors[i] += k * factor
	}
	l.constant, l.from = l.constant+k*m.constant, l.from|m.from
	return l
}

func (l linear) times(k int) linear { return linear{}.plus(k, l) }

// less is the inequality l < m.
func (l linear) less(m linear) linear {
	m.constant--
	return m.plus(-1, l)
}

func (l linear) fixed() bool { return l.factors == [maxLinearVars]int{} }

func (l linear) small() bool {
	large := func(factor int) bool { return max(factor, -factor) > maxFactor }
	return max(l.constant, -l.constant) <= maxConstant && !slices.ContainsFunc(l.factors[:], large)
}

// tightened divides an inequality by its factors' common divisor, which over the integers rounds it down.
func (l linear) tightened() linear {
	divisor := 0
	for _, factor := range l.factors {
		for rest := max(factor, -factor); rest != 0; {
			divisor, rest = rest, divisor%rest
		}
	}
	if divisor > 1 {
		for i := range l.factors {
			l.factors[i] /= divisor
		}
		l.constant = (l.constant - (l.constant%divisor+divisor)%divisor) / divisor
	}
	return l
}

// A system is inequalities that must all hold, no two with the same factors.
type system []linear

// with adds an inequality. If that is false in itself, it returns its clauses and true.
func (s *system) with(l linear) (from uint64, contradiction bool) {
	if l.fixed() {
		return l.from, l.constant < 0
	}
	l = l.tightened()
	for i := range *s {
		if other := &(*s)[i]; other.factors == l.factors {
			if l.constant < other.constant {
				*other = l
			}
			return 0, false
		}
	}
	if len(*s) < maxRows && l.small() {
		*s = append(*s, l)
	}
	return 0, false
}

// refute eliminates the first variables in turn. If it finds a contradiction, it returns the clauses that took.
func (s system) refute(vars int) (from uint64, refuted bool) {
	if vars == 0 {
		return 0, false
	}
	v, rest := vars-1, make(system, 0, 2*len(s))
	for _, l := range s {
		if l.factors[v] == 0 {
			rest = append(rest, l)
		}
	}
	for _, lower := range s {
		for _, upper := range s {
			if lower.factors[v] <= 0 || upper.factors[v] >= 0 {
				continue
			}
			if from, refuted = rest.with(lower.times(-upper.factors[v]).plus(lower.factors[v], upper)); refuted {
				return from, true
			}
		}
	}
	return rest.refute(v)
}
