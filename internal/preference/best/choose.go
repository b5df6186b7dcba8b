package best

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"elicit/events"
	"elicit/internal/preference/utility"
	"elicit/model"
)

// A question's expected gain is divided by this power of the number of attributes that differ. Wide questions gain the most at
// once, but blur which value won, and so leave less for those that follow. Simulated customers do best between 0.6 and 1.
const narrowness = 0.75

// A pair is two feasible outcomes.
type pair [2]model.Outcome

// A chooser keeps the most valuable question that it has been offered.
type chooser struct {
	*Learner
	taste *utility.Taste
	// leader is the outcome that is believed best.
	leader  model.Outcome
	chosen  pair
	highest float64
}

// choose sets the leader against the best outcome with each other value. It returns nil if nothing new can be asked.
func (l *Learner) choose(ctx context.Context, taste *utility.Taste) (first, second model.Outcome) {
	const irresistible = 1e3
	known := slices.Clone(l.catalogue.outcomes)
	for p := range l.interview.Pairs(l.ledger) {
		known = append(known, p.Better, p.Worse)
	}
	c := chooser{Learner: l, taste: taste, leader: l.catalogue.climb(taste, taste.Mean, known), highest: math.Inf(-1)}
	for attribute, a := range taste.Attributes {
		for value := range a.Values {
			if value == c.leader[attribute] || ctx.Err() != nil {
				continue
			}
			wanting := slices.Clone(taste.Mean)
			wanting[taste.Place(attribute, value)] += irresistible
			rival := l.catalogue.climb(taste, wanting, append(known, c.leader))
			// What the rival gave up for that value can be kept out of the question, if the leader's value fits with it too.
			twin := slices.Clone(rival)
			if twin[attribute] = c.leader[attribute]; !slices.Equal(twin, c.leader) && l.interview.Allows(twin) {
				c.offer(pair{twin, rival})
			}
			// One step of query iteration (Viappiani and Boutilier): each outcome gives way to the best there would be if it were chosen.
			c.offer(c.offer(pair{c.leader, rival}))
		}
	}
	// The order is random, so that a habit of choosing the first is noise.
	side := rand.New(rand.NewPCG(l.ledger.Start.Settings.Seed, uint64(l.Progress().Remaining))).IntN(2)
	return c.chosen[side], c.chosen[1-side]
}

// offer values a question, and returns the outcome that would be best after each answer.
func (c *chooser) offer(p pair) (next pair) {
	width := 0
	for attribute := range c.leader {
		if p[0][attribute] != p[1][attribute] {
			width++
		}
	}
	if width == 0 {
		return p
	}
	gain := -c.taste.Sum(c.taste.Mean, c.leader)
	for side := range p {
		update := c.taste.Foresee(p[side], p[1-side])
		after := floats.AddScaledTo(make([]float64, len(c.taste.Mean)), c.taste.Mean, update.Shift, update.Direction)
		next[side] = c.catalogue.climb(c.taste, after, []model.Outcome{c.leader, p[side]})
		gain += update.Chance * c.taste.Sum(after, next[side])
	}
	// A gain of nothing is rounded, so that the order of the offers decides, on every machine.
	if worth := math.Round(1e6 * gain / math.Pow(float64(width), narrowness)); worth > c.highest && !c.spent(p) {
		c.chosen, c.highest = p, worth
	}
	return next
}

// spent reports whether a pair has been skipped, or answered often enough to outvote a slip.
func (l *Learner) spent(p pair) bool {
	const enough = 2
	answers := 0
	for i, c := range l.interview.Asked {
		if !slices.EqualFunc(p[:], []model.Outcome{c.First, c.Second}, slices.Equal) && !slices.EqualFunc(p[:], []model.Outcome{c.Second, c.First}, slices.Equal) {
			continue
		}
		if entry := l.ledger.Entries()[i]; entry.Verdict() == events.Skip || entry.SetAside {
			return true
		} else if entry.Verdict() != "" {
			answers++
		}
	}
	return answers >= enough
}
