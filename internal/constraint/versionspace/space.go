// Package versionspace holds what the answers say about a problem's candidates: the version space.
//
// A yes refutes the candidates that it breaks. A no says that one of the live candidates that it
// breaks, its suspects, is among the oracle's rules. So an assignment is sure to be rejected exactly
// when it breaks every suspect of some no, and a candidate is held once that is true of every way to
// break it on its own scope. Nothing here guesses, and nothing depends on the order of the questions.
package versionspace

import (
	"fmt"
	"slices"

	"elicit/events"
	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/box"
	"elicit/model"
)

// A Space is the fold of a constraint session's events. It records conclusions; the audit verifies them.
type Space struct {
	Bias *bias.Bias
	// Done, once closed, cuts the proofs short. The space may then miss conclusions, and is of no more use.
	Done <-chan struct{}
	// Limits is replaced in each epoch.
	Limits *Limits

	ledger            *events.Ledger
	known             knownConstraints
	questions         []*Question // In the order of their first asking.
	rules, limitRules []*Question
	byID              []*Question // Repeats share their first asking's entry.
	skipped           skips
	memo              box.Memo
	// history holds the noes (*Question) and the conclusions (events), in order, for rebuild.
	history []any
	lapsed  *events.Exhausted
	epoch   int
	// ended says that the session has come to an ending since its last question.
	ended bool
	// The first questions after the language was last widened, and after the last constraint was learned.
	widenedAt, learnedAt events.QuestionID
	// unbounded is what Unbounded was when the candidates were listed.
	unbounded, widened bool
	// suspected holds the suspects of each no as they were when a bound was last concluded from it.
	suspected map[*Question][]string
	// nogoods outlast a rebuild, which takes them as known.
	nogoods                   []*Nogood
	lapsedNogoods, overturned int

	deductions
}

// deductions is all that is derived from the answers, and is derived again when one falls.
type deductions struct {
	live    *bias.Set // Not refuted.
	held    *bias.Set // The oracle rejects whatever breaks these.
	implied *bias.Set // Every solution satisfies these, though the oracle may not hold them.
	open    *bias.Set // Live, and neither held, implied nor undecided.

	proofs       map[bias.Candidate]*Proof
	learned      []bias.Candidate
	undecided    []bias.Term
	pending      []*Clause
	unexplained  []*Question // Noes that no relation explains.
	surprises    []*Question // Those of them that no bound does either.
	contradicted []*Question // Those of the surprises that lie within a yes.
	againstKnown []*Question // Yeses that break a known constraint.
	openCount    int
	trail        []bias.Scope
	agenda       agenda

	recent  []*change // The verdicts since the last conclusion or new question.
	rewound bool
}

// New returns the space of a session that has only started.
func New(ledger *events.Ledger) (*Space, error) {
	s := &Space{ledger: ledger, skipped: skips{}, suspected: map[*Question][]string{}}
	return s, s.adoptProblem()
}

// adoptProblem builds the bias of the ledger's problem, and keeps every answer.
func (s *Space) adoptProblem() error {
	problem, err := s.compile()
	if err != nil {
		return err
	}
	if s.Bias != nil {
		if err := problem.Widens(s.Problem()); err != nil {
			return err
		}
	}
	if s.Bias, err = bias.New(problem); err != nil {
		return err
	}
	for _, n := range s.nogoods { // Relations are compared as pointers, which each problem has of its own.
		if n.Constraint, err = problem.ParseConstraint(n.event.Constraint); err != nil {
			return err
		}
	}
	s.known, s.unbounded = indexKnown(s.Bias), s.Unbounded()
	return s.adoptCatalogue()
}

// Apply folds an event that the ledger has accepted.
func (s *Space) Apply(event events.Event) error {
	switch e := event.(type) {
	case events.Asked:
		s.ended = false
		return s.ask(e)
	case events.Ended:
		s.ended = true
		return s.renewLapsed(e)
	case events.Answered:
		s.recount(e.Question)
	case events.Reinstated:
		s.recount(e.Question)
	case events.Withdrawn:
		s.recount(e.Question)
	case events.Dropped:
		s.recount(e.Question)
	case events.Undecided:
		s.recent = nil
		return s.giveUp(e)
	case events.Resumed:
		s.recent = nil
		return s.resume(e)
	case events.Forbidden:
		return s.forbid(e)
	case events.Superseded:
		s.lapse(func(n *Nogood) bool { return slices.Contains(e.Constraints, n.event.Constraint) })
	case events.Widened:
		s.widened, s.widenedAt = true, s.ledger.NextID()
		return s.adoptProblem()
	case events.Learned, events.Implied, events.Exhausted, events.Bounded:
		if err := s.conclude(e, true); err != nil {
			return fmt.Errorf("unsupported conclusion: %w", err)
		}
		s.history, s.recent = append(s.history, e), nil
		if _, learned := e.(events.Learned); learned {
			s.learnedAt = s.ledger.NextID()
		}
		if bounded, ok := e.(events.Bounded); ok && len(bounded.Because) > 0 {
			s.learnedAt = s.ledger.NextID()
		}
	}
	return nil
}

// giveUp closes candidates until the next rebuild, after which there may be something to ask again.
func (s *Space) giveUp(e events.Undecided) error {
	if bounds, err := s.Limits.parse(e.Constraints); err == nil {
		for _, b := range bounds {
			s.Limits.Of(b.Measure).undecided = true
		}
		return nil
	}
	undecided, err := s.candidates(e.Constraints)
	for _, c := range undecided {
		s.undecided = append(s.undecided, termOf(c))
		s.close(termOf(c))
	}
	return err
}

func (s *Space) gaveUp() bool { return len(s.undecided) > 0 || len(s.Limits.Undecided()) > 0 }

func (s *Space) resume(e events.Resumed) error {
	if s.ended && (s.gaveUp() || s.openCount+s.Limits.OpenCount() > 0 && len(s.skipped) > 0) {
		// It ended short of what could not be told, so resuming means trying that again.
		s.skipped = skips{}
		s.rebuild()
	}
	if e.Problem != nil || s.unbounded != s.Unbounded() {
		s.widenedAt = s.ledger.NextID()
		return s.adoptProblem()
	}
	return nil
}

// Problem is the session's problem, without its name.
func (s *Space) Problem() *model.Problem { return s.Bias.Problem }

// Live returns a scope's candidates that no yes has refuted.
func (s *Space) Live(scope bias.Scope) bias.Mask { return s.live.At(scope) }

// Held returns a scope's candidates whose every breach the oracle rejects: those known, learned,
// or implied by such constraints within the scope.
func (s *Space) Held(scope bias.Scope) bias.Mask { return s.held.At(scope) }

// Implied returns a scope's candidates that only constraints on other variables imply. They need no
// question, but while they are live the oracle may hold them, so they stay suspects.
func (s *Space) Implied(scope bias.Scope) bias.Mask { return s.implied.At(scope) }

// Open returns a scope's candidates that are still to be settled.
func (s *Space) Open(scope bias.Scope) bias.Mask { return s.open.At(scope) }

// LiveSet and OpenSet are for Bias.Violations. The caller must not change them, nor keep them past an epoch.
func (s *Space) LiveSet() *bias.Set { return s.live }

// OpenSet is the set of all open candidates: see LiveSet.
func (s *Space) OpenSet() *bias.Set { return s.open }

// OpenCount is the number of candidates still to be settled. At zero, learning is done.
func (s *Space) OpenCount() int { return s.openCount }

// Learned lists the learned constraints, oldest first. Within an epoch it only grows.
func (s *Space) Learned() []bias.Candidate { return s.learned }

// Undecided lists the live candidates that the oracle could not tell about.
func (s *Space) Undecided() []bias.Candidate {
	var found []bias.Candidate
	for _, t := range s.undecided {
		for i := range t.Mask.And(s.Live(t.Scope)).Without(s.Held(t.Scope)).Without(s.Implied(t.Scope)).Members() {
			found = append(found, bias.Candidate{Scope: t.Scope, Index: i})
		}
	}
	return found
}

// Trail lists a scope each time that its masks change. Within an epoch it only grows, so a reader
// keeps its place and updates what it derives from those scopes alone.
func (s *Space) Trail() []bias.Scope { return s.trail }

// Epoch changes whenever something that was concluded may no longer hold, or the bias is replaced.
// Within one, candidates only ever leave Live and Open.
func (s *Space) Epoch() int { return s.epoch }

// close takes candidates out of the open set.
func (s *Space) close(t bias.Term) {
	s.openCount -= s.open.At(t.Scope).And(t.Mask).Count()
	s.open.Remove(t.Scope, t.Mask)
	s.trail = append(s.trail, t.Scope)
}

func termOf(c bias.Candidate) bias.Term { return bias.Term{Scope: c.Scope, Mask: bias.Bit(c.Index)} }
