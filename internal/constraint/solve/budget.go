package solve

import (
	"context"
	"math"
)

// A Budget is an amount of work, in steps of roughly ten nanoseconds. It is counted and never timed,
// so a search gives the same result on every machine.
type Budget int64

// The usual budgets. A large network is allowed a few passes over its constraints on top.
const (
	Quick     Budget = 2_000_000
	Ample     Budget = 100_000_000
	Unlimited Budget = math.MaxInt64 / 2
)

// pollEvery is the work between two looks at the context.
const pollEvery = 100_000

// A meter counts work against a budget.
type meter struct {
	ctx         context.Context
	spent       Budget
	limit, poll Budget
	halted      bool
}

// spend counts work, and reports whether there may be more.
func (m *meter) spend(work int) bool {
	if m.spent += Budget(work); m.spent >= m.poll {
		m.poll = min(m.spent+pollEvery, m.limit)
		m.halted = m.spent >= m.limit || m.ctx.Err() != nil
	}
	return !m.halted
}

// ration halts the meter after so much more work, until the function that it returns is called.
func (m *meter) ration(work Budget) (lift func()) {
	limit := m.limit
	m.limit, m.poll = min(limit, m.spent+work), 0
	return func() {
		m.limit, m.poll = limit, 0
		m.spend(0)
	}
}

func (m *meter) left() Budget { return max(m.limit-m.spent, 0) }
