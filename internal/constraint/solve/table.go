package solve

import (
	"math/bits"

	"elicit/internal/constraint/solve/cdcl"
)

// A table lists, for each value of one small variable, the values of another that it allows.
type table struct {
	allowed []uint64
	// slack is the most values that rule out any one value of the other variable.
	// While more than that remain, the other can lose nothing.
	slack int
}

func (s *shape) tabulate() {
	rows, columns := s.domains[0].Len(), s.domains[1].Len()
	s.tables = &[2]table{{allowed: make([]uint64, rows)}, {allowed: make([]uint64, columns)}}
	for i := range rows {
		for j := range columns {
			if s.holds(s.domains[0].At(i), s.domains[1].At(j)) {
				s.tables[0].allowed[i] |= 1 << j
				s.tables[1].allowed[j] |= 1 << i
			}
		}
	}
	for from := range s.tables {
		t := &s.tables[from]
		for _, supports := range s.tables[1-from].allowed {
			t.slack = max(t.slack, len(t.allowed)-bits.OnesCount64(supports))
		}
	}
}

// An arc is one direction of a demand that has tables.
type arc struct {
	*table
	from, to *node
	guard    *guard
}

// revise removes the values at the arc's end that none at its start allows.
func (f *formula) revise(a *arc) {
	from, to := f.sat.Live(a.from.Var), f.sat.Live(a.to.Var)
	var supported uint64
	for rest := from; rest != 0; rest &= rest - 1 {
		if supported |= a.allowed[bits.TrailingZeros64(rest)]; to&^supported == 0 {
			return
		}
	}
	if f.idle(a.guard) {
		return
	}
	// The fewer values the reason names, the more a learned clause says.
	others := ^from
	for i := 0; i < len(a.allowed) && a.slack > 1; i++ {
		if a.allowed[i]&^supported == 0 {
			others &^= 1 << i
		}
	}
	f.reason = append(f.reason[:0], cdcl.Lit{Var: a.from.Var, Values: others})
	f.imply(a.guard, cdcl.Lit{Var: a.to.Var, Values: supported})
}
