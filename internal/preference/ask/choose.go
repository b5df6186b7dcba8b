package ask

import (
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"elicit/events"
	"elicit/internal/preference/swaps"
	"elicit/model"
)

// panelSize is how many rivals have a say in the choice of a question.
const panelSize = 256

// A claim is the leader's prediction that, in an outcome, one value ranks above another.
type claim struct {
	outcome       model.Outcome
	better, worse int
	// skipped says that it predicts no preference, since the two values have only ever been skipped there.
	skipped bool
}

// choose returns the most informative comparison, or nil if the rivals all bear the leader out.
func (in *inquiry) choose() *swaps.Comparison {
	random := rand.New(rand.NewPCG(in.settings.Seed, uint64(in.attribute)<<32|uint64(len(in.answers.list))))
	orders := in.orders()
	for _, r := range in.rivals {
		fixed := r.set | in.leader
		for outcome := range in.outcomes(fixed, random) {
			for c := range in.claims(outcome, orders(outcome)) {
				if in.doubt(r, c) > 0 && in.sharpen(&c, fixed, random) {
					return in.comparison(c, random)
				}
			}
		}
	}
	return in.probe(orders, random)
}

// claims yields the links from which an order follows: each value against the next and, where
// those two have only been skipped, against the others that no chain of links reaches.
func (in *inquiry) claims(outcome model.Outcome, order model.Order) iter.Seq[claim] {
	return func(yield func(claim) bool) {
		var above [MaxValues]uint64 // The places that a chain leads down from, for each place.
		for lower := range order {
			for upper := lower - 1; upper >= 0; upper-- {
				if above[lower]>>upper&1 != 0 {
					continue
				}
				c := claim{outcome: outcome, better: order[upper], worse: order[lower]}
				_, stated, skips := in.tally(in.leader, c)
				if c.skipped = stated == 0 && skips > 0; !c.skipped {
					above[lower] |= above[upper] | 1<<upper
				}
				// Someone who has never cared about the attribute is asked once about a distant pair, and not in every context.
				if indifferent := c.skipped && upper+1 < lower && in.answers.stated == 0; !indifferent && !yield(c) {
					return
				}
			}
		}
	}
}

// probe returns a comparison that is new, until the leader has some answers to spare.
// Ruling out small sets can take so few questions that a larger one goes unnoticed.
func (in *inquiry) probe(orders func(model.Outcome) model.Order, random *rand.Rand) *swaps.Comparison {
	const tries = 20
	contexts, _ := in.attributes.Contexts(slices.Collect(in.leader.All))
	links := len(in.attributes[in.attribute].Values) - 1
	if links == 0 || len(in.answers.list) >= int(contexts)*links+spareAnswers {
		return nil
	}
	for range tries {
		outcome, place := in.randomOutcome(random), random.IntN(links)
		order := orders(outcome)
		c := claim{outcome: outcome, better: order[place], worse: order[place+1]}
		if _, stated, skips := in.tally(events.Others(len(in.attributes), in.attribute), c); stated+skips == 0 {
			return in.comparison(c, random)
		}
	}
	return nil
}

func (in *inquiry) randomOutcome(random *rand.Rand) model.Outcome {
	outcome := make(model.Outcome, len(in.attributes))
	for attribute, a := range in.attributes {
		outcome[attribute] = random.IntN(len(a.Values))
	}
	return outcome
}

// orders returns the leader's ranking of all the values in an outcome's context.
// Where that context's answers leave a choice, the other contexts' decide.
func (in *inquiry) orders() func(model.Outcome) model.Order {
	values := make(model.Order, len(in.attributes[in.attribute].Values))
	for i := range values {
		values[i] = i
	}
	overall, _ := in.ranker.Rank(in.answers.duels(0, nil), values, swaps.ExactValues)
	overall = slices.Clone(overall)
	parents, known := slices.Collect(in.leader.All), map[model.Context]model.Order{}
	return func(outcome model.Outcome) model.Order {
		context := in.attributes.Context(parents, outcome)
		if known[context] == nil {
			order, _ := in.ranker.Rank(in.answers.duels(in.leader, outcome), overall, swaps.ExactValues)
			known[context] = slices.Clone(order)
		}
		return known[context]
	}
}

// outcomes yields a random outcome with each combination of the fixed attributes' values in turn.
func (in *inquiry) outcomes(fixed events.ParentSet, random *rand.Rand) iter.Seq[model.Outcome] {
	return func(yield func(model.Outcome) bool) {
		outcome := in.randomOutcome(random)
		start := slices.Clone(outcome)
		for more := true; more && yield(outcome); {
			more = false
			for attribute := range fixed.All {
				outcome[attribute] = (outcome[attribute] + 1) % len(in.attributes[attribute].Values)
				if more = outcome[attribute] != start[attribute]; more {
					break
				}
			}
		}
	}
}

// doubt is how many more answers for a claim it would take for a rival to bear it out, or to fall behind.
// A skip counts as one, so that a context with no preference is not asked about for ever.
func (in *inquiry) doubt(r rival, c claim) int {
	lead, _, skips := in.tally(r.set, c)
	if c.skipped {
		return in.slack(r) - skips
	}
	return in.slack(r) - skips - lead
}

// tally counts the answers about a claim's values in its context under these parents.
func (in *inquiry) tally(parents events.ParentSet, c claim) (lead, stated, skips int) {
	t := in.answers.about(c.better, c.worse).tally(parents, c.outcome)
	if lead = t.wins - t.losses; c.better > c.worse {
		lead = -lead
	}
	return lead, t.wins + t.losses, t.skips
}

// sharpen changes the attributes that are not fixed, one at a time, to raise the rivals' doubt
// about a claim. It reports false if it found only questions that have been skipped.
func (in *inquiry) sharpen(c *claim, fixed events.ParentSet, random *rand.Rand) bool {
	panel := in.rivals
	if len(panel) > panelSize {
		panel = slices.Clone(panel[:panelSize])
		for i := panelSize / 4; i < panelSize; i++ {
			panel[i] = in.rivals[random.IntN(len(in.rivals))]
		}
	}
	c.outcome = slices.Clone(c.outcome)
	var affected []rival
	for improved := true; improved; {
		improved = false
		for attribute := range (events.Others(len(in.attributes), in.attribute) &^ fixed).All {
			// Only the rivals that have this attribute can change their doubt with its value.
			affected = slices.DeleteFunc(append(affected[:0], panel...), func(r rival) bool { return !r.set.Has(attribute) })
			best, kept := in.worth(*c, affected), c.outcome[attribute]
			for value := range in.attributes[attribute].Values {
				c.outcome[attribute] = value
				if worth := in.worth(*c, affected); worth > best {
					best, kept, improved = worth, value, true
				}
			}
			c.outcome[attribute] = kept
		}
	}
	return in.worth(*c, nil) > math.MinInt
}

// worth adds up the panel's doubts. Of equal questions a new one is worth more, and a skipped one nothing.
func (in *inquiry) worth(c claim, panel []rival) (worth int) {
	_, repeats, skips := in.tally(events.Others(len(in.attributes), in.attribute), c)
	if skips > 0 {
		return math.MinInt
	}
	for _, r := range panel {
		worth += 2 * min(max(in.doubt(r, c), 0), in.lead+1)
	}
	return worth - repeats
}

// comparison shows the two outcomes in a random order, so that a habit of choosing the first is noise.
func (in *inquiry) comparison(c claim, random *rand.Rand) *swaps.Comparison {
	first, second := c.outcome, slices.Clone(c.outcome)
	first[in.attribute], second[in.attribute] = c.better, c.worse
	if random.IntN(2) == 0 {
		first, second = second, first
	}
	return &swaps.Comparison{Attribute: in.attribute, First: first, Second: second}
}

// remaining estimates the questions to come, from the size of a covering array for the horizon.
func (in *inquiry) remaining() int {
	others, values := float64(len(in.attributes)-1), 0.0
	for other := range events.Others(len(in.attributes), in.attribute).All {
		values += float64(len(in.attributes[other].Values)) / others
	}
	horizon := float64(in.horizon)
	contexts := math.Pow(values, horizon) * (1 + math.Log(max(1, others)/max(1, horizon)))
	own := float64(len(in.attributes[in.attribute].Values))
	return max(1, int(contexts*float64(in.lead)*own*math.Log2(own)/2)-len(in.answers.list))
}
