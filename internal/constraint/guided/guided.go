// Package guided chooses questions by group testing with a learned prior.
//
// Each answer is at most one bit, and each rule costs at least one no. So it asks about a likely rule
// alone, packs less likely ones until a yes is an even bet, and traces a no by halving the chance of its
// suspects. The chances come from package prior, and decide nothing but the order of the questions.
//
// The constants here and in packages prior and shape are of two sorts. Those named max or most bound time or memory.
// The thresholds and prior weights were tuned by hand on the benchmark problems, so other problems may suit them
// less well; docs/algorithms/guided.md lists them. None of them can change what is learned.
//
// An answer flows through the parts in this order. Chains adds what follows by transitivity, beliefs
// teaches the prior and ranks the scopes, and leads follows each no until it is traced. Offers then hands
// out the likeliest scope that no open question claims, and the packer builds a draft around it.
package guided

import (
	"context"
	"math"
	"slices"

	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/strategy"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

// The steps, as the log names them.
var (
	direct = strategy.Step{Name: "direct"}
	group  = strategy.Step{Name: "group"}
	split  = strategy.Step{Name: "split"}
)

// A Strategy is the guided learner.
type Strategy struct {
	space   *versionspace.Space
	beliefs *beliefs
	chains  *chains
	leads   *leads
	inner   *innerCauses
	claims  *claims
	offers  *offers
	skips   *skipLimits
	packer  *packer
	// credit is how many scopes may be predicted afresh, beyond those near the latest news.
	credit int
}

// New returns a strategy that has learned from all that the space holds.
func New(env strategy.Env) *Strategy {
	b := newBeliefs(env.Space, env.Rand)
	s := &Strategy{
		space: env.Space, beliefs: b, chains: newChains(b), leads: &leads{beliefs: b}, skips: newSkipLimits(env.Space),
		claims: &claims{space: env.Space, flights: map[*versionspace.Question][]bias.Term{}},
		inner:  &innerCauses{space: env.Space, accounts: map[bias.Candidate]int{}},
		credit: 2 * len(b.scopes),
	}
	s.offers = &offers{beliefs: b, claims: s.claims}
	s.packer = &packer{draft: newDraft(b, s.claims), offers: s.offers, skips: s.skips}
	return s
}

// Next implements strategy.Strategy. Tracing a no goes before anything new.
func (s *Strategy) Next(ctx context.Context, ask strategy.Asker) error {
	if ask.Room() == 0 {
		return nil
	}
	const creditATurn = 400
	s.credit += creditATurn
	s.catchUp(ask)
	s.inner.trace(ask)
	s.trace(ask, false)
	if ask.Room() == 0 {
		return nil
	}
	s.claim()
	s.revise()
	defer s.offers.restore(0)
	for ask.Room() > 0 && ctx.Err() == nil {
		next, found := s.offers.next()
		if !found {
			break
		}
		if q := s.pursue(ask, next); q != nil && ask.Room() > 0 {
			s.claims.claim(q)
			s.beliefs.score(next.scope, s.space.Bias.Vars(next.scope))
		}
	}
	if len(s.offers.taken) == 0 || len(s.space.InFlight()) == 0 {
		s.trace(ask, true)
	}
	return ctx.Err()
}

// Remaining implements strategy.Estimator.
func (s *Strategy) Remaining() int { return int(math.Ceil(max(0, s.beliefs.remaining))) }

func (s *Strategy) catchUp(ask strategy.Asker) {
	s.chains.extend(ask)
	s.skips.catchUp()
	s.beliefs.catchUp()
	s.leads.catchUp()
	s.inner.catchUp()
}

// revise spends credit on fresh predictions; little of it while there are sure things to ask.
func (s *Strategy) revise() {
	const little = 64
	scopes := min(s.credit, len(s.beliefs.scopes))
	if best, _ := s.beliefs.ranking.best(); s.beliefs.ranking.score(best) > sure {
		scopes = min(scopes, little)
	}
	s.credit -= scopes
	s.beliefs.revise(scopes)
}

// claim reserves what the questions in flight, and the noes being traced, will settle.
func (s *Strategy) claim() {
	s.claims.renew(s.space.InFlight())
	for _, lead := range s.leads.all {
		if lead.culprit.Mask.Empty() && !lead.stuck {
			s.claims.add(lead.clause.Suspects...)
		}
	}
}

// trace asks the next question about each no. Those with a presumed culprit wait until the last.
func (s *Strategy) trace(ask strategy.Asker, last bool) {
	flying := s.space.InFlight()
	for _, lead := range s.leads.all {
		presumed := !lead.culprit.Mask.Empty()
		if ask.Room() == 0 {
			return
		}
		if presumed != last || lead.stuck || len(lead.clause.Suspects) == 1 || slices.Contains(flying, lead.asked) {
			continue
		}
		no := lead.clause.Question.Values
		if presumed {
			lead.asked = ask.Ask(no.On(s.space.Bias.Vars(lead.culprit.Scope)), split)
		} else {
			lead.asked = ask.Ask(halve(s.space.Bias, lead.clause, s.leads.risks(lead.clause)), split)
		}
		lead.stuck = lead.asked == nil
	}
}

// pursue asks about an offer, with others if it can and else alone. It may find nothing left to ask.
func (s *Strategy) pursue(ask strategy.Asker, o offer) *versionspace.Question {
	vars := s.space.Bias.Vars(o.scope)
	if a := s.packer.pack(o); a != nil {
		if q := ask.Ask(a, stepOf(a, vars)); q != nil {
			return q
		}
	}
	breaks := s.beliefs.grid(o.scope).Cells[o.cell].Violated
	for _, i := range slices.Backward(s.space.Bias.Table(o.scope).StrongestFirst) {
		if breaks.Has(i) && s.space.Open(o.scope).Has(i) {
			if a, found := ask.Witness(bias.Candidate{Scope: o.scope, Index: i}); found {
				return ask.Ask(a, direct)
			}
			break
		}
	}
	s.beliefs.catchUp()
	return nil
}

func stepOf(a model.Assignment, vars []model.Var) strategy.Step {
	if len(a) == len(vars) {
		return direct
	}
	return group
}
