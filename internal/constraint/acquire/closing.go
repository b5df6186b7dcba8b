package acquire

import (
	"errors"
	"slices"
	"time"

	"elicit/events"
	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/closing"
	"elicit/internal/constraint/solve"
	"elicit/internal/constraint/strategy"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

// searchBudget is the work spent on finding one solution of the final network, a fraction of a second.
const searchBudget = solve.Ample / 4

const recheckStep = "recheck"

// A closingCheck tests a network in which no candidate is open.
type closingCheck struct {
	revision versionspace.Revision
	outcome  events.SearchOutcome
	// clash is a part of the network that has no solution, if the whole has none.
	clash []model.Constraint

	env    closing.Env
	design *closing.Design // Nil until a probe is wanted.
	// rechecking says that the network is known to be wrong, and what is left is to find which of it is certain.
	// It has no solution, or else it is surprised: some answers do not fit it.
	rechecking, surprised bool
	// upset says that an earlier probe did not have the answer that was predicted.
	upset bool

	// asked counts its questions, and learning the session's others.
	asked, learning int
	began           time.Time
	// searching is the time spent since the last probe on looking for the next.
	searching time.Duration

	doubts []doubt
}

// probe is the closing check. Each answer so far was read as if the oracle's rules were in the language.
// The probes test that: the network predicts each one's answer, so any other answer is a surprise.
func (t *turn) probe() (bool, error) {
	if t.check == nil || t.check.revision != t.space.Revision() {
		if t.waiting() {
			return true, nil
		}
		return true, t.startCheck()
	}
	c := t.check
	for (c.design == nil || !c.design.Done()) && t.mayProbe() {
		if t.Room() == 0 {
			return true, nil
		}
		if err := t.nextProbe(); err != nil {
			return true, err
		}
	}
	return t.waiting() || !c.rechecking && t.spotCheck(), nil
}

func (t *turn) nextProbe() error {
	c, began := t.check, t.options.Now()
	switch {
	case c.design != nil:
	case c.rechecking:
		c.design = closing.Recheck(c.env)
	default:
		c.design = closing.New(c.env)
	}
	if c.design.Done() {
		return nil
	}
	probe, err := c.design.Next(t.ctx)
	if probe.Values == nil || err != nil {
		c.searching += t.options.Now().Sub(began)
		return err
	}
	purpose, step := events.Probe, strategy.Step{Name: probe.Step, Call: probe.Call}
	if c.rechecking {
		purpose, step.Name = events.Check, recheckStep
	}
	if t.putAssignment(probe.Values, purpose, step) != nil {
		c.asked, c.searching = c.asked+1, 0
	}
	return nil
}

func (t *turn) startCheck() error {
	problem, network := t.space.Problem(), t.space.Network()
	c := &closingCheck{revision: t.space.Revision(), began: t.options.Now(), outcome: events.OutOfBudget}
	solver := solve.New(problem, network)
	_, outcome, err := solver.Find(t.ctx, solve.Options{Seed: t.rng.Uint64(), Budget: searchBudget})
	switch {
	case errors.Is(err, solve.ErrTooLarge):
		solver = nil
	case err != nil:
		return err
	case outcome == solve.Found:
		c.outcome = events.Satisfiable
	case outcome == solve.None:
		conflict, err := solve.MinimalConflict(t.ctx, problem, network, solve.Options{Budget: solve.Quick})
		if err != nil {
			return err
		}
		c.outcome, c.clash = events.Unsatisfiable, conflict.Constraints
	}
	c.surprised = t.space.Conflict() != nil
	t.check, c.rechecking = c, outcome == solve.None || c.surprised
	c.env = closing.Env{Space: t.space, Relations: t.byDoubt(), Solver: solver, CompleteOnly: t.settings().CompleteOnly, Since: t.runStart, Rand: t.rng}
	c.env.Challenged = t.nogoods.Challenges()
	t.countProbes()
	t.record(events.Searched{Outcome: c.outcome})
	return nil
}

// countProbes finds how much of the check the log already holds.
func (t *turn) countProbes() {
	probes, standingIn := t.space.Probes()
	rechecks := 0
	for _, q := range t.space.Questions() {
		if q.Asked.Step == recheckStep && q.ID() >= t.runStart {
			rechecks++
		}
	}
	c := t.check
	c.upset = slices.ContainsFunc(t.space.Questions(), upsets)
	if c.asked, c.learning = len(probes)+len(standingIn), t.ledger.Questions()-len(probes)-rechecks; c.rechecking {
		c.asked = rechecks
	}
}

// byDoubt orders the learned constraints by how likely they are to be too strict: those that leave no solution, one of
// each untested rule, those that rest on a rule's yes or on an earlier run, and those never asked on their own variables.
// A recheck takes the rules last, since a confirmed rule is handed over as it is.
func (t *turn) byDoubt() []model.Constraint {
	const clashing, sampled, onTrust, wide, direct, confirmed = 0, 1, 2, 3, 4, 5
	rank, core := map[bias.Candidate]int{}, t.space.Core()
	for _, c := range core {
		proof := t.space.Proof(c)
		switch {
		case proof.ByRule() && t.check.rechecking:
			rank[c] = confirmed
		case proof.ByRule() || slices.ContainsFunc(proof.Answers, func(q *versionspace.Question) bool { return q.ID() < t.runStart }):
			rank[c] = onTrust
		case slices.ContainsFunc(proof.Answers, func(q *versionspace.Question) bool { return len(q.Values) != len(t.space.Bias.Vars(c.Scope)) }):
			rank[c] = wide
		default:
			rank[c] = direct
		}
	}
	for _, c := range t.uncheckedRules() {
		if !t.check.rechecking {
			rank[c] = sampled
		}
	}
	for _, constraint := range t.check.clash {
		if c, ok := t.space.Bias.Find(constraint); ok {
			rank[c] = clashing
		}
	}
	t.rng.Shuffle(len(core), func(i, j int) { core[i], core[j] = core[j], core[i] })
	slices.SortStableFunc(core, func(a, b bias.Candidate) int { return rank[a] - rank[b] })
	return t.space.Bias.Constraints(core)
}
