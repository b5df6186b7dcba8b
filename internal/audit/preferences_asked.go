package audit

import (
	"errors"
	"fmt"
	"slices"

	"elicit/events"
	"elicit/internal/preference/swaps"
	"elicit/model"
)

// checkInterview checks what an ending claims about the nets that the answers rule out.
func (a *preferenceAudit) checkInterview(data *swaps.Data, status events.Status) error {
	if status != events.Converged {
		if a.structure.Exact || a.structure.UpTo > 0 {
			return errors.New("the net is called the only one that fits, and the session has not converged")
		}
		return nil
	}
	if err := a.checkHorizon(); err != nil {
		return err
	}
	noise, unanswered := a.ledger.Start.Settings.Noise, a.unanswered()
	if !(noise >= 0 && noise < 0.5) {
		return fmt.Errorf("nothing converges at a noise of %v", noise)
	}
	for attribute, table := range a.net.Tables {
		c := convergence{
			data: data, attribute: attribute, table: table, margin: int64(swaps.Margin(swaps.RuleOdds, noise)),
			answers: data.Swaps(attribute, swaps.Whole), skips: unanswered[attribute],
		}
		horizon := a.structure.UpTo
		if a.ledger.Start.Settings.MaxParents == nil {
			horizon = max(horizon, min(len(table.Parents)+1, swaps.LastHorizon, a.interview.Reach(attribute)))
		}
		if err := c.check(noise, horizon); err != nil {
			return err
		}
	}
	return nil
}

// checkHorizon requires that the parents ruled out are as many as the settings call for.
func (a *preferenceAudit) checkHorizon() error {
	others, bound := len(a.net.Attributes)-1, a.ledger.Start.Settings.MaxParents
	reach := others
	for attribute := range a.net.Attributes {
		reach = min(reach, a.interview.Reach(attribute))
	}
	least := min(swaps.FirstHorizon, reach)
	if bound != nil {
		least = min(*bound, others)
	} else if a.structure.Exact {
		least = others
	}
	if upTo := a.structure.UpTo; upTo < least || upTo > reach {
		return fmt.Errorf("sets of up to %d parents are said to be ruled out, where it takes %d and at most %d can be", upTo, least, reach)
	}
	return nil
}

// unanswered lists each attribute's questions that were skipped or kept failing.
func (a *preferenceAudit) unanswered() [][]swaps.Comparison {
	skips := make([][]swaps.Comparison, len(a.net.Attributes))
	for i, entry := range a.ledger.Entries() {
		if c := a.interview.Asked[i]; entry.Verdict() == events.Skip || entry.Verdict() == "" && entry.SetAside {
			skips[c.Attribute] = append(skips[c.Attribute], c)
		}
	}
	return skips
}

// A convergence is the claim that no other table for an attribute fits the answers as well, and prefers otherwise.
type convergence struct {
	data      *swaps.Data
	attribute int
	table     model.CPTable
	answers   []swaps.Swap
	skips     []swaps.Comparison
	// margin is how many answers it takes to settle a preference.
	margin int64
}

// The answers in one context of some parents.
type contextAnswers struct {
	// leads has each value's wins less its losses against another.
	leads   map[model.Link]int64
	skipped []model.Link
	// circular says that the majorities run in a circle, so that several orders can be the best.
	circular bool
}

func (c convergence) check(noise float64, horizon int) error {
	name := c.data.Attributes[c.attribute].Name
	own, dissent, _ := c.group(c.table.Parents)
	if allowed := swaps.Plausible(noise, len(c.answers)); dissent > int64(allowed) {
		return fmt.Errorf("the net contradicts %d answers about %q, and noise explains %d", dissent, name, allowed)
	}
	var try func(rival []int) error
	try = func(rival []int) error {
		if err := c.checkRival(rival, own, dissent); err != nil || len(rival) == horizon {
			return err
		}
		for parent, a := range c.data.Attributes {
			if parent != c.attribute && len(a.Values) > 1 && (rival == nil || parent > rival[len(rival)-1]) {
				if err := try(append(slices.Clip(rival), parent)); err != nil {
					return err
				}
			}
		}
		return nil
	}
	return try(nil)
}

// group sorts the answers by context. The best table with these parents contradicts between least and most of them.
func (c convergence) group(parents []int) (contexts map[model.Context]contextAnswers, least, most int64) {
	contexts = map[model.Context]contextAnswers{}
	var ranker swaps.Ranker
	for context, duels := range c.data.ByContext(c.attribute, parents, c.answers) {
		_, agreeing := ranker.Rank(duels, nil, swaps.ExactValues)
		answers, all, minorities := contextAnswers{leads: map[model.Link]int64{}, circular: ranker.Circular()}, int64(0), int64(0)
		for _, d := range duels {
			answers.leads[model.Link{Better: int(d.A), Worse: int(d.B)}] = d.Wins - d.Losses
			answers.leads[model.Link{Better: int(d.B), Worse: int(d.A)}] = d.Losses - d.Wins
			all, minorities = all+d.Wins+d.Losses, minorities+min(d.Wins, d.Losses)
		}
		if most += all - agreeing; !ranker.Exact() && answers.circular {
			least += minorities + 1
		} else {
			least += all - agreeing
		}
		contexts[context] = answers
	}
	for _, skip := range c.skips {
		context := c.data.Attributes.Context(parents, skip.First)
		answers := contexts[context]
		answers.skipped = append(answers.skipped, model.Link{Better: skip.First[c.attribute], Worse: skip.Second[c.attribute]})
		contexts[context] = answers
	}
	return contexts, least, most
}

// checkRival requires that other parents contradict a margin more answers than the net's do, or else
// that in each of their contexts the answers bear out the net's rule by what is left of that margin.
func (c convergence) checkRival(rival []int, own map[model.Context]contextAnswers, dissent int64) error {
	attributes := c.data.Attributes
	theirs, _, cost := c.group(rival)
	slack := c.margin + dissent - cost
	if slack <= 0 {
		return nil
	}
	// Each context that passes has answers of its own, so this ends soon even where the contexts are countless.
	both := slices.Collect((events.SetOf(rival...) | events.SetOf(c.table.Parents...)).All)
	values := len(attributes[c.attribute].Values)
	for context, outcome := range attributes.EachContext(both) {
		ruled := attributes.Context(c.table.Parents, outcome)
		answers := theirs[attributes.Context(rival, outcome)]
		settled := answers.bearOut(c.table.Rules[ruled], values, slack)
		if answers.skipped != nil || own[ruled].skipped != nil || own[ruled].circular {
			settled = answers.connect(values)
		}
		if !settled {
			return fmt.Errorf("the session has not converged: the answers leave open the preference over %q%s",
				attributes[c.attribute].Name, wordCondition(attributes, both, context))
		}
	}
	return nil
}

func wordCondition(attributes model.Attributes, parents []int, context model.Context) string {
	if len(parents) == 0 {
		return ""
	}
	return " if " + attributes.Condition(parents, context)
}

// bearOut reports whether an order ranks all the values, and each leads the next by a margin.
func (a contextAnswers) bearOut(order model.Order, values int, margin int64) bool {
	for place := range values - 1 {
		if len(order) < values || a.leads[model.Link{Better: order[place], Worse: order[place+1]}] < margin {
			return false
		}
	}
	return true
}

// connect reports whether the questions asked join all the values. It is all that can be required
// where skips or a circle leave no one order to bear out.
func (a contextAnswers) connect(values int) bool {
	joined := []int{0}
	for i := 0; i < len(joined); i++ {
		for value := range values {
			link := model.Link{Better: joined[i], Worse: value}
			_, asked := a.leads[link]
			asked = asked || slices.Contains(a.skipped, link) || slices.Contains(a.skipped, model.Link{Better: value, Worse: joined[i]})
			if asked && !slices.Contains(joined, value) {
				joined = append(joined, value)
			}
		}
	}
	return len(joined) == values
}
