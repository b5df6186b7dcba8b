// Package limits chooses the questions that find the bounds on a problem's measures.
//
// A likely bound is tested alone, so that its no has one suspect. The unlikely ones are swept: rows are pushed to
// their extremes, as many to a question as leave a yes an even bet. What neither can break goes to the prover,
// which finds a breach or proves the bound. A slice that has had no yes gets guesses until it has one.
// Chances decide only the order: every conclusion follows from the answers.
package limits

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"elicit/events"
	"elicit/internal/constraint/measures"
	"elicit/internal/constraint/strategy"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

// maxSkips is how many questions about a slice may tell nothing before its bounds are given up.
const maxSkips = 6

// An Asker is how the strategy acts. What it does is in the space by the time it returns.
type Asker interface {
	// Room is how many more questions can be asked now.
	Room() int
	// Put asks a question.
	Put(events.Asked) *versionspace.Question
	Conclude(events.Event)
}

// A Strategy follows one epoch of a space in which no relation is open.
type Strategy struct {
	space    *versionspace.Space
	limits   *versionspace.Limits
	settings events.Settings
	rng      *rand.Rand
	prover   measures.Prover
	solver   *solver
	// order has the slices over time first, then the larger.
	order []*measures.Slice

	// These are for one move.
	ask     Asker
	beliefs *beliefs
	given   []model.Constraint
	givenOf [][]int // By variable.

	// flights holds the slices that each question was made for, until its answer has been looked at.
	flights map[*versionspace.Question][]*measures.Slice
	work    []work // By slice.
	skipped int    // How many slices have had a skip.
	// tested holds the progress of a measure's slice when a test of it last failed, and tries counts the tests of each level.
	tested map[*measures.Measure]int
	tries  map[measures.Bound]int
	// drawn holds the counts that guesses have had.
	drawn map[string]bool
	// groundAt is the number of questions from which ground is tried again.
	groundAt int
	// trimmed is how many bounds and constraints there were when the needless bounds were last dropped.
	trimmed [2]int
	read    int // How many learned bounds have been followed up.
}

// work is what has been tried on one slice.
type work struct {
	busy           bool // A question about it is in flight.
	skips, guesses int
	// A failed sweep or quick proof is not tried again until the slice's intervals have changed. These hold its progress then.
	swept, hard int
	filling     *filling
}

// New returns a strategy that has learned from all that the space holds.
func New(env strategy.Env) *Strategy {
	s := &Strategy{
		space: env.Space, limits: env.Space.Limits, settings: env.Settings, rng: env.Rand, solver: newSolver(env.Space.Problem()),
		flights: map[*versionspace.Question][]*measures.Slice{}, work: make([]work, len(env.Space.Limits.Slices)),
		tested: map[*measures.Measure]int{}, tries: map[measures.Bound]int{}, drawn: map[string]bool{},
	}
	size := func(slice *measures.Slice) int {
		if slice.Timed {
			return math.MaxInt32 - len(slice.Vars)
		}
		return len(slice.Vars)
	}
	s.order = slices.Clone(s.limits.Slices)
	slices.SortStableFunc(s.order, func(x, y *measures.Slice) int { return size(y) - size(x) })
	return s
}

// A move asks one question or draws some conclusions, and reports whether it did.
type move func(context.Context) (bool, error)

// Next asks questions and draws conclusions until there is no room, or nothing to do before more answers come.
func (s *Strategy) Next(ctx context.Context, ask Asker) error {
	s.ask = ask
	s.take(s.space.Given())
	for ctx.Err() == nil {
		if s.limits.OpenCount() == 0 {
			return s.trim(ctx)
		}
		s.land()
		s.beliefs = newBeliefs(s.limits, s.beliefs, s.blind)
		if s.deduce() {
			continue
		}
		moves := []move{s.giveUp, s.offerRule, s.ground, s.test, s.explore, s.sweep, s.settle}
		if s.settings.Person && s.settings.Rules {
			moves[1] = s.interview
		}
		if moved, err := s.first(ctx, moves); !moved {
			return err
		}
	}
	return ctx.Err()
}

func (s *Strategy) first(ctx context.Context, moves []move) (bool, error) {
	for _, try := range moves {
		if s.ask.Room() == 0 {
			break
		}
		if moved, err := try(ctx); moved || err != nil {
			if errors.Is(err, errWait) {
				return false, nil
			}
			return err == nil, err
		}
	}
	return false, nil
}

// take indexes the constraints that questions respect and proofs may use.
func (s *Strategy) take(given []model.Constraint) {
	s.given, s.givenOf = given, make([][]int, len(s.space.Problem().Variables))
	for g, c := range s.given {
		for _, v := range c.Scope {
			s.givenOf[v] = append(s.givenOf[v], g)
		}
	}
}

// land notes the questions that have come back, and marks the slices of those that have not.
func (s *Strategy) land() {
	flying := s.space.InFlight()
	for q, about := range s.flights {
		if slices.Contains(flying, q) {
			continue
		}
		delete(s.flights, q)
		for _, slice := range about {
			w := &s.work[slice.ID]
			if w.busy = false; q.Values != nil && !s.limits.Informs(q) {
				s.skipped, w.skips = s.skipped+1-min(w.skips, 1), w.skips+1
			}
		}
	}
	for _, about := range s.flights {
		for _, slice := range about {
			s.work[slice.ID].busy = true
		}
	}
}

// giveUp closes the measures of a slice about which the oracle cannot tell.
func (s *Strategy) giveUp(context.Context) (bool, error) {
	for _, slice := range s.order {
		if s.work[slice.ID].skips >= maxSkips && s.progress(slice) > 0 {
			s.undecided(s.open(slice)...)
			return true, nil
		}
	}
	return false, nil
}

func (s *Strategy) undecided(open ...*measures.Measure) {
	var e events.Undecided
	for _, m := range open {
		e.Constraints = append(e.Constraints, s.tightest(m).String())
	}
	s.ask.Conclude(e)
}

func (s *Strategy) hasHistory() bool {
	questions := s.space.Questions()
	return len(questions) > 0 && questions[0].Asked.Purpose == events.Example
}

// tightest is the tightest bound on a measure that no answer refutes.
func (s *Strategy) tightest(m *measures.Measure) measures.Bound {
	return measures.Bound{Measure: m, Level: s.limits.Of(m).Accepted}
}

func (s *Strategy) open(slice *measures.Slice) []*measures.Measure {
	return slices.DeleteFunc(slices.Clone(slice.Measures), func(m *measures.Measure) bool { return !s.limits.Of(m).Open() })
}

// progress is the summed width of a slice's open intervals. It falls with all that is learned about them.
func (s *Strategy) progress(slice *measures.Slice) (width int) {
	for _, m := range slice.Measures {
		if in := s.limits.Of(m); in.Open() {
			width += in.Proved - in.Accepted
		}
	}
	return width
}

// put asks about the values in cells, which were chosen for some slices.
// It reports false if a complete question is needed, and they are part of none.
func (s *Strategy) put(cells measures.Cells, step string, about ...*measures.Slice) bool {
	cells, unknown := s.suited(cells)
	if unknown {
		s.send(cells, step, about...)
	}
	return unknown
}

// suited completes a question for an oracle that needs that, and reports whether its answer is still unknown.
func (s *Strategy) suited(cells measures.Cells) (measures.Cells, bool) {
	if s.settings.CompleteOnly {
		return s.complete(cells)
	}
	return cells, true
}

func (s *Strategy) send(cells measures.Cells, step string, about ...*measures.Slice) *versionspace.Question {
	values := s.space.Problem().Values(s.limits.Assignment(cells))
	q := s.ask.Put(events.Asked{Question: events.Question{Form: events.Assignment, Values: values}, Step: step})
	if q != nil { // It is nil once the session is being stopped.
		s.flights[q] = about
	}
	return q
}

// Remaining is about how many questions are left: one for each bound that is expected, and a few for each slice.
func (s *Strategy) Remaining() int {
	const sweepsEach, rowsEach = 2, 4
	if s.beliefs == nil {
		return 0
	}
	expected, classes := 0.0, map[int]float64{}
	for _, slice := range s.order {
		if len(slice.Vars) == 1 || s.progress(slice) == 0 {
			continue
		}
		expected += sweepsEach
		for _, m := range s.open(slice) {
			chance := s.beliefs.of(m).exists()
			expected, classes[m.Class] = expected+chance, max(classes[m.Class], chance, 1.0/mostListed)
		}
	}
	if s.settings.Rules && !s.settings.Person {
		expected /= rowsEach
	} else if s.settings.Rules {
		expected = 0
		for _, chance := range classes {
			expected += chance
		}
	}
	return int(math.Ceil(expected))
}
