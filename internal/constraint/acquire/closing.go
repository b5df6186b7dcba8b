package acquire

import (
	"errors"
	"slices"

	"elicit/events"
	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/solve"
	"elicit/internal/constraint/strategy"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

// searchBudget is the work spent on finding one solution of the final network, a fraction of a second.
const searchBudget = solve.Ample / 4

// closing is the state of the closing check on a network in which no candidate is open.
type closing struct {
	learned int // How many constraints there were.
	core    []bias.Candidate
	network []model.Constraint
	solver  *solve.Solver

	outcome events.SearchOutcome
	// clash is a part of the network that has no solution, if the whole has none.
	clash []model.Constraint
	// suspects are the constraints to test for being too strict, the likeliest first.
	suspects []bias.Candidate
	// tainted are those that rest on a no which a rule outside the language may have caused.
	tainted []bias.Candidate

	// How many probes there have been in all, and how many of each sort were made for the purpose.
	asked, solutions, exceptions int
	noSolutions, noExceptions    bool // No fresh probe of that sort is left.

	doubts []doubt
}

func (c *closing) count(step string) {
	if step == events.ExceptionProbe {
		c.exceptions++
	} else {
		c.solutions++
	}
}

// probe is the closing check. Each answer so far was read as if the oracle's rules were in the language.
// The probes test that: the network predicts each one's answer, so any other answer is a surprise.
func (t *turn) probe() (bool, error) {
	if t.closing == nil || t.closing.learned != len(t.space.Learned()) {
		if t.waiting() {
			return true, nil
		}
		return true, t.startClosing()
	}
	c := t.closing
	if len(t.space.Unexplained()) > 0 {
		return t.recheck(), nil
	}
	for c.asked < t.settings().Probes && (!c.noSolutions || !c.noExceptions) {
		if t.Room() == 0 {
			return true, nil
		}
		a, step, err := t.nextProbe()
		if err != nil {
			return true, err
		}
		if a != nil && t.putAssignment(a, events.Probe, strategy.Step{Name: step}) != nil {
			c.asked++
			c.count(step)
		}
	}
	return t.waiting() || t.spotCheck(), nil
}

func (t *turn) startClosing() error {
	c := &closing{learned: len(t.space.Learned()), core: t.space.Core(), network: t.space.Network()}
	c.solver = solve.New(t.space.Problem(), c.network)
	probes, standingIn := t.space.Probes()
	c.asked = len(probes) + len(standingIn)
	for _, q := range probes {
		c.count(q.Asked.Step)
	}
	_, outcome, err := c.solver.Find(t.ctx, solve.Options{Seed: t.rng.Uint64(), Budget: searchBudget})
	switch {
	case errors.Is(err, solve.ErrTooLarge):
		c.outcome, c.solver = events.OutOfBudget, nil
	case err != nil:
		return err
	case outcome == solve.Found:
		c.outcome = events.Satisfiable
	case outcome == solve.Unknown:
		c.outcome = events.OutOfBudget
	default:
		conflict, err := solve.MinimalConflict(t.ctx, t.space.Problem(), c.network, solve.Options{Budget: solve.Quick})
		if err != nil {
			return err
		}
		c.outcome, c.clash, c.noSolutions = events.Unsatisfiable, conflict.Constraints, true
	}
	t.closing = c
	c.suspects, c.tainted = t.suspects(), t.tainted()
	t.record(events.Searched{Outcome: c.outcome})
	return nil
}

// tainted lists the constraints that were learned from a no on all the variables of a surprise.
func (t *turn) tainted() []bias.Candidate {
	surprises := t.space.Unexplained()
	mayBeSurprise := func(no *versionspace.Question) bool {
		return slices.ContainsFunc(surprises, func(surprise *versionspace.Question) bool {
			return model.Within(surprise.Values.Vars(), no.Values.Vars())
		})
	}
	return slices.DeleteFunc(slices.Clone(t.space.Learned()), func(c bias.Candidate) bool {
		rechecked := func(q *versionspace.Question) bool {
			return q.Asked.Step == recheckStep && t.space.Bias.Constraint(c).Rejects(q.Values)
		}
		return !slices.ContainsFunc(t.space.Proof(c).Answers, mayBeSurprise) || slices.ContainsFunc(t.space.Questions(), rechecked)
	})
}

const recheckStep = "recheck"

// recheck tests each tainted constraint on its own scope, so that what is reported beside a surprise is right.
func (t *turn) recheck() (busy bool) {
	c := t.closing
	for ; len(c.tainted) > 0; c.tainted = c.tainted[1:] {
		if t.Room() == 0 {
			return true
		}
		if a := t.exception(c.tainted[0]); a != nil {
			t.putAssignment(a, events.Check, strategy.Step{Name: recheckStep})
		}
	}
	return t.waiting()
}
