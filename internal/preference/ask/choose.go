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

// A claim is the leader's prediction that, in an outcome, one value ranks just above another.
type claim struct {
	outcome       model.Outcome
	better, worse int
	// skipped says that it predicts no preference, since the two values have only ever been skipped there.
	skipped bool
}

// about reports whether an answer compares the claim's values, and how far it bears the claim out.
func (c claim) about(a *answer) (lead int, ok bool) {
	if lead = int(a.Wins - a.Losses); c.better > c.worse {
		lead = -lead
	}
	return lead, int(a.A) == min(c.better, c.worse) && int(a.B) == max(c.better, c.worse)
}

// choose returns the most informative comparison, or nil if the rivals all bear the leader out.
func (in *inquiry) choose() *swaps.Comparison {
	random := rand.New(rand.NewPCG(in.settings.Seed, uint64(in.attribute)<<32|uint64(len(in.answers))))
	orders := in.orders()
	var shared []events.ParentSet
	for _, r := range in.rivals {
		fixed := r.set | in.leader
		for outcome := range in.outcomes(fixed, random) {
			shared = in.sharedWith(outcome, shared[:0])
			order := orders(outcome, shared)
			for place := range len(order) - 1 {
				c := claim{outcome: outcome, better: order[place], worse: order[place+1]}
				_, stated, skips := in.tally(in.leader, c, shared)
				c.skipped = stated == 0 && skips > 0
				if in.doubt(r, c, shared) > 0 && in.sharpen(&c, fixed, random) {
					return in.comparison(c, random)
				}
			}
		}
	}
	return in.probe(orders, random)
}

// probe returns a comparison that is new, until the leader has some answers to spare.
// Ruling out small sets can take so few questions that a larger one goes unnoticed.
func (in *inquiry) probe(orders func(model.Outcome, []events.ParentSet) model.Order, random *rand.Rand) *swaps.Comparison {
	const tries = 20
	contexts, _ := in.attributes.Contexts(slices.Collect(in.leader.All))
	links := len(in.attributes[in.attribute].Values) - 1
	if links == 0 || len(in.answers) >= int(contexts)*links+spareAnswers {
		return nil
	}
	for range tries {
		outcome, place := in.randomOutcome(random), random.IntN(links)
		shared := in.sharedWith(outcome, nil)
		order := orders(outcome, shared)
		c := claim{outcome: outcome, better: order[place], worse: order[place+1]}
		if _, stated, skips := in.tally(events.Others(len(in.attributes), in.attribute), c, shared); stated+skips == 0 {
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
func (in *inquiry) orders() func(model.Outcome, []events.ParentSet) model.Order {
	values := make(model.Order, len(in.attributes[in.attribute].Values))
	for i := range values {
		values[i] = i
	}
	overall, _ := in.ranker.Rank(in.context(0, make([]events.ParentSet, len(in.answers))), values, swaps.ExactValues)
	overall = slices.Clone(overall)
	parents, known := slices.Collect(in.leader.All), map[model.Context]model.Order{}
	return func(outcome model.Outcome, shared []events.ParentSet) model.Order {
		context := in.attributes.Context(parents, outcome)
		if known[context] == nil {
			order, _ := in.ranker.Rank(in.context(in.leader, shared), overall, swaps.ExactValues)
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
func (in *inquiry) doubt(r rival, c claim, shared []events.ParentSet) int {
	lead, _, skips := in.tally(r.set, c, shared)
	if c.skipped {
		return in.slack(r) - skips
	}
	return in.slack(r) - skips - lead
}

// tally counts the answers about a claim's values in its context under these parents.
func (in *inquiry) tally(parents events.ParentSet, c claim, shared []events.ParentSet) (lead, stated, skips int) {
	for i, set := range shared {
		if !parents.Within(set) {
			continue
		}
		if bearing, ok := c.about(&in.answers[i]); ok && bearing == 0 {
			skips++
		} else if ok {
			lead, stated = lead+bearing, stated+1
		}
	}
	return lead, stated, skips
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
	best := in.worth(*c, panel)
	for improved := true; improved; {
		improved = false
		for attribute := range (events.Others(len(in.attributes), in.attribute) &^ fixed).All {
			kept := c.outcome[attribute]
			for value := range in.attributes[attribute].Values {
				if c.outcome[attribute] = value; value == kept {
					continue
				}
				if worth := in.worth(*c, panel); worth > best {
					best, kept, improved = worth, value, true
				}
			}
			c.outcome[attribute] = kept
		}
	}
	return best > math.MinInt
}

// worth adds up the panel's doubts. Of equal questions a new one is worth more, and a skipped one nothing.
func (in *inquiry) worth(c claim, panel []rival) (worth int) {
	shared := in.sharedWith(c.outcome, make([]events.ParentSet, 0, len(in.answers)))
	_, repeats, skips := in.tally(events.Others(len(in.attributes), in.attribute), c, shared)
	if skips > 0 {
		return math.MinInt
	}
	for _, r := range panel {
		worth += 2 * min(max(in.doubt(r, c, shared), 0), in.lead+1)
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
	return max(1, int(contexts*float64(in.lead)*own*math.Log2(own)/2)-len(in.answers))
}
