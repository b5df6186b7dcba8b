package cdcl

const (
	// restartUnit is the conflicts in the shortest run of the Luby sequence.
	restartUnit = 64
	// reportEvery is the work after which a long propagation asks whether it may go on.
	reportEvery = 10_000
)

// Status is what a solver made of a formula.
type Status int

// The statuses.
const (
	Undecided Status = iota // The budget ran out.
	Satisfiable
	Unsatisfiable
)

// A Call is one question to a solver. The search ends once every variable with a rank is fixed and nothing conflicts,
// so those must settle whatever matters.
type Call struct {
	Assume []Lit
	// Steer, unless nil, is called before the first decision, and may set ranks and phases. The literals that it returns
	// are decided first, and each is given up only if the earlier ones rule it out.
	Steer func() []Lit
	// Pick chooses one of the bits, for a variable that cannot have its phase.
	Pick func(live uint64) int
	// Conflicts is the most that the search may have.
	Conflicts int
	// Spend is told of the work done, in steps of roughly ten nanoseconds, and says whether there may be more.
	Spend func(work int) bool

	preferred []Lit
}

// Work counts a propagator's work.
func (s *Solver) Work(work int) { s.work += work }

// SetPhase gives a variable the value to try first. A negative one leaves that to Pick.
func (s *Solver) SetPhase(v Var, value int) { s.variables[v].phase = value }

// Phase returns the value that a variable last had, or was told to try. After a solution, that is the solution's.
func (s *Solver) Phase(v Var) int {
	if s.Count(v) == 1 {
		value, _ := s.Bounds(v)
		return value
	}
	return s.variables[v].phase
}

// Solve decides the constraints under the assumptions. It returns the decisions that led to a solution,
// or the assumptions that ruled one out.
func (s *Solver) Solve(c Call) (status Status, lits []Lit) {
	defer func() {
		s.backtrack(0)
		s.settle()
		s.report(&c)
	}()
	end := s.conflicts + c.Conflicts
	for u, v := 1, 1; status == Undecided && s.conflicts < end && s.report(&c); { // Knuth's form of the Luby sequence.
		s.restart()
		status, lits = s.descend(&c, min(s.conflicts+v*restartUnit, end))
		if u&-u == v {
			u, v = u+1, 1
		} else {
			v *= 2
		}
	}
	return status, lits
}

func (s *Solver) report(c *Call) bool {
	work := s.work
	s.work = 0
	return c.Spend(work)
}

func (s *Solver) restart() {
	s.backtrack(0)
	s.settle()
	for _, sum := range s.busy {
		s.restate(sum)
	}
	if s.busy = s.busy[:0]; s.Forget(s.capacity) {
		s.capacity += firstCapacity / 8
	}
}

// propagate draws all consequences, up to the first conflict. It reports false if the budget ran out first.
func (s *Solver) propagate(c *Call) bool {
	for s.settle(); ; s.settle() {
		if s.work > reportEvery && !s.report(c) {
			return false
		}
		if s.failed || len(s.due) == 0 {
			return true
		}
		p := s.due[s.taken]
		if p.queued, s.taken = false, s.taken+1; 2*s.taken >= len(s.due) {
			s.due, s.taken = append(s.due[:0], s.due[s.taken:]...), 0
		}
		p.Run()
	}
}

// descend searches until the count of conflicts reaches a limit. The assumptions share the first level. Each is propagated
// before the next, so that a core leans on the earlier ones.
func (s *Solver) descend(c *Call, limit int) (Status, []Lit) {
	for assumed := 0; s.propagate(c) && !s.refuted; {
		switch {
		case s.failed:
			at := int32(none)
			for _, l := range s.conflict {
				at = max(at, s.cause(l))
			}
			if at == none || s.trail[at].level == 1 {
				return Unsatisfiable, s.core()
			}
			s.learn(s.analyze(at))
			s.age()
			if s.conflicts++; s.conflicts >= limit {
				return Undecided, nil
			}
		case len(s.levels) == 0:
			s.levels, s.preference, assumed = append(s.levels, level{}), 0, 0
		case assumed < len(c.Assume):
			l := c.Assume[assumed]
			if assumed++; s.Fails(l) {
				s.fail([]Lit{l})
				return Unsatisfiable, append(s.core(), l)
			} else if !s.Holds(l) {
				s.enforce(l, reason{decided: true})
			}
		case !s.decide(c):
			return Satisfiable, s.decisions()
		}
	}
	if s.refuted {
		return Unsatisfiable, nil
	}
	return Undecided, nil
}

// decide opens a level, unless there is nothing left to decide.
func (s *Solver) decide(c *Call) bool {
	if c.Steer != nil {
		c.preferred, c.Steer = c.Steer(), nil
	}
	for s.preference < len(c.preferred) && !s.open(c.preferred[s.preference]) {
		s.preference++
		s.work++
	}
	var next Lit
	if s.preference < len(c.preferred) {
		next = c.preferred[s.preference]
	} else if v := s.best(); v != 0 {
		next = s.choose(v, c.Pick)
	} else {
		return false
	}
	s.levels = append(s.levels, level{len(s.trail), len(s.lemmas), s.preference})
	s.enforce(next, reason{decided: true})
	return true
}

func (s *Solver) decisions() []Lit {
	lits := make([]Lit, len(s.levels)-1)
	for i, l := range s.levels[1:] {
		lits[i] = s.trail[l.trail].Lit
	}
	return lits
}
