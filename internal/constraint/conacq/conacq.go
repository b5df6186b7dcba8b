// Package conacq learns from an oracle that can judge only complete assignments.
//
// A no then says only that one of the broken candidates holds, so the questions are near misses of known
// solutions, which break few. When those run out, gophersat searches the version space, held as clauses as in
// CONACQ (Bessiere et al. 2017), for any assignment whose answer is unsettled. Learning ends when there is none.
package conacq

import (
	"context"
	"slices"

	"elicit/events"
	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/solve"
	"elicit/internal/constraint/strategy"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

// The steps that label questions in the log, in the order in which they are tried.
const (
	stepRelabel   = "relabel"
	stepNearMiss  = "nearMiss"
	stepRearrange = "rearrange"
	stepExchange  = "exchange"
	stepNeighbour = "neighbour"
	stepSearch    = "versionSpace"
)

// It can take exponentially many noes to rule out every other network: a 4 by 4 Sudoku needs some 3,000.
// So the learner gives up after a run of questions that settle no candidate, sooner if it has no solution yet.
const (
	maxFruitless        = 10_000
	maxFruitlessUnaided = 1_000
)

type stepVerdict struct {
	step    string
	verdict events.Verdict
}

type learner struct {
	strategy.Env
	solver *solve.Solver // Of the known and learned constraints.
	added  int

	solutions []model.Assignment
	// unread are the questions whose answers are still to be looked at; read is how many were put there.
	unread []*versionspace.Question
	read   int
	// verdicts counts each step's answers.
	verdicts map[stepVerdict]int

	open      []bias.Candidate
	fruitless int  // Questions since a candidate was last settled.
	stale     bool // The solutions have had no variation to offer since then.
	frontier  frontier
}

// New returns the strategy for complete questions.
func New(env strategy.Env) strategy.Strategy {
	problem := env.Space.Problem()
	return &learner{Env: env, solver: solve.New(problem, slices.Concat(problem.Known, env.Space.KnownOutside())), open: env.Space.OpenCandidates(), verdicts: map[stepVerdict]int{}}
}

func (l *learner) Next(ctx context.Context, ask strategy.Asker) error {
	l.catchUp()
	for ask.Room() > 0 && len(l.open) > 0 {
		question, step, outcome, err := l.choose(ctx)
		switch {
		case err != nil:
			return err
		case outcome != solve.Found:
			l.finish(ask, outcome)
			return nil
		case ask.Ask(question, strategy.Step{Name: step}) == nil:
			return nil
		}
		l.fruitless++
	}
	return nil
}

// choose returns an unsettled assignment. The outcome is None if there is none, other than in flight or skipped.
func (l *learner) choose(ctx context.Context) (model.Assignment, string, solve.Outcome, error) {
	if l.fruitless >= maxFruitless || l.fruitless >= maxFruitlessUnaided && len(l.solutions) == 0 {
		return nil, "", solve.Unknown, nil
	}
	if len(l.solutions) > 0 && !l.stale {
		if a, step, err := l.vary(ctx); a != nil || err != nil {
			return a, step, solve.Found, err
		}
		l.stale = len(l.Space.InFlight()) == 0 || l.fruitless > len(l.open)
	}
	if a := l.neighbour(); a != nil {
		return a, stepNeighbour, solve.Found, nil
	}
	a, outcome, err := l.unsettled(ctx)
	return a, stepSearch, outcome, err
}

// vary returns an unsettled variation of a known solution, or nil.
func (l *learner) vary(ctx context.Context) (model.Assignment, string, error) {
	if a := l.image(stepRelabel, l.relabel, relabelNoes); a != nil {
		return a, stepRelabel, nil
	}
	if a, err := l.nearMiss(ctx); a != nil || err != nil {
		return a, stepNearMiss, err
	}
	if a := l.image(stepRearrange, l.rearrange, leapNoes); a != nil {
		return a, stepRearrange, nil
	}
	return l.image(stepExchange, l.exchange, leapNoes), stepExchange, nil
}

// finish ends learning once every answer is in: with a proof, or by naming the candidates that are left.
func (l *learner) finish(ask strategy.Asker, outcome solve.Outcome) {
	switch left := l.Space.Texts(l.open); {
	case len(l.Space.InFlight()) > 0:
	case outcome == solve.None && len(l.awaited()) == 0:
		ask.Conclude(events.Exhausted{Constraints: left})
	default:
		ask.Conclude(events.Undecided{Constraints: left})
	}
}

// catchUp reads what has happened in the space since the last call.
func (l *learner) catchUp() {
	l.solver.Add(l.Space.Bias.Constraints(l.Space.Learned()[l.added:])...)
	l.added = len(l.Space.Learned())

	if len(l.open) != l.Space.OpenCount() {
		l.open = slices.DeleteFunc(l.open, func(c bias.Candidate) bool { return !l.Space.OpenSet().Has(c) })
		l.fruitless, l.stale = 0, false
	}

	l.unread = slices.DeleteFunc(append(l.unread, l.Space.Questions()[l.read:]...), func(q *versionspace.Question) bool {
		complete := len(q.Values) == len(l.Space.Problem().Variables)
		if complete && q.Verdict == events.Yes {
			l.solutions = append(l.solutions, q.Values)
		}
		if complete && q.Verdict == events.No {
			l.frontier.noes = append(l.frontier.noes, q.Values)
		}
		if q.Verdict != "" {
			l.verdicts[stepVerdict{q.Asked.Step, q.Verdict}]++
		}
		return !complete || q.Verdict != ""
	})
	l.read = len(l.Space.Questions())
}

// awaited lists the assignments that were asked and have no verdict, and that nothing else has settled.
// They are in flight, or were skipped.
func (l *learner) awaited() (assignments []model.Assignment) {
	flying := l.Space.InFlight()
	for _, q := range l.Space.Questions()[l.read:] {
		assignments = append(assignments, q.Values)
	}
	for _, q := range l.unread {
		if slices.Contains(flying, q) || l.Space.Settled(q.Values) == events.Skip {
			assignments = append(assignments, q.Values)
		}
	}
	return assignments
}
