package audit

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"elicit/events"
	"elicit/internal/fault"
	"elicit/internal/preference/swaps"
	"elicit/internal/preference/utility"
	"elicit/internal/text"
	"elicit/model"
)

// A weighing is a table's utilities, once they have been checked. It never changes.
type weighing struct {
	events.Weighed
	table   *swaps.Data
	choices []swaps.Choice
	pooled  utility.Estimate
	// panel is nil unless each person has a model.
	panel  *utility.Panel
	people []utility.Posterior
}

// newWeighing checks that the pooled weights, and each person's, are the ones that the table makes most probable. It chooses
// no terms and fits no population: it only requires that the people average to theirs.
func newWeighing(table *swaps.Data, e events.Weighed, fits map[int]events.PersonFit, settings events.Settings) (*weighing, error) {
	if table == nil || e.Pairs < utility.FewestPairs {
		return nil, errors.New("the strengths rest on no table, or on too small a sample of it")
	}
	w := &weighing{Weighed: e, table: table, choices: table.Choices(swaps.AllFolds, e.Pairs)}
	var err error
	if w.pooled, err = utility.NewSpace(table).Verify(e.Fit, w.choices); err != nil {
		return nil, err
	}
	if err := checkArcs(w.pooled.Unruled(), settings); err != nil {
		return nil, err
	}
	var heldOut int64
	for fold := 1; fold <= swaps.Folds && readsOff(settings); fold++ {
		heldOut += int64(len(table.Choices(swaps.Only(fold), e.Pairs)))
	}
	if e.HeldOut.Pooled.Total() != heldOut || len(table.People) > 0 && e.HeldOut.Personal.Total() != heldOut {
		return nil, fmt.Errorf("the cross-validation does not count the %d choices that the folds hold", heldOut)
	}
	if len(table.People) == 0 {
		return w, nil
	}
	w.panel = w.pooled.Panel(w.choices)
	prior, err := w.panel.Prior(e.Population)
	if err != nil {
		return nil, err
	}
	away := make([]float64, len(prior.Mean))
	for person := range table.People {
		posterior, err := w.panel.Verify(prior, person, fits[person].Weights)
		if err != nil {
			return nil, err
		}
		for i, weight := range posterior.Mean {
			away[i] += (weight - prior.Mean[i]) / float64(len(table.People)) / math.Sqrt(e.Population.Covariance[i*len(away)+i])
		}
		w.people = append(w.people, posterior)
	}
	if max(slices.Max(away), -slices.Min(away)) > 0.5 {
		return nil, errors.New("the population's mean is over half a standard deviation from its people's")
	}
	return w, nil
}

// predicts reports whether held-out choices are two standard deviations more often right than by chance.
func predicts(a events.Accuracy) bool { return a.Lead > 2*math.Sqrt(a.Weight) }

// addStrengths gives a net that the swaps decided the utilities of all the rows, unless the swaps predict nothing,
// or the utilities order the swaps clearly worse than its rules do: then the preferences are no sum of a few terms.
func (r *PreferenceResult) addStrengths(w *weighing) {
	const clearly = 0.03
	weighed := w.pooled.Net(0)
	stronger := func(_ int, better, worse model.Outcome) bool { return weighed.Utility(better) > weighed.Utility(worse) }
	if predicts(r.HeldOut()) && reflect.DeepEqual(weighed.Attributes, r.Net.Attributes) && r.data.JudgeBy(stronger).Share() >= r.Agreement-clearly {
		r.Net = &model.CPNet{Attributes: r.Net.Attributes, Tables: r.Net.Tables, Strengths: weighed.Strengths}
		r.weighing = w
	}
}

// readOff is the result whose rules are read off utilities. The comparisons only illustrate them.
func (r *PreferenceResult) readOff(net *model.CPNet, comparisons *swaps.Data) {
	r.Net, r.data, r.Tables = net, comparisons, nil
	for attribute, count := range comparisons.Recount(net) {
		table, counted := &net.Tables[attribute], count.Rules
		count.Rules = nil
		for _, context := range table.Known() {
			rule := swaps.Rule{StatedRule: events.StatedRule{Context: context, Order: table.Rules[context]}, Known: table.Preference(context)}
			if len(counted) > 0 && counted[0].Context == context {
				rule.Support, counted = counted[0].Support, counted[1:]
			}
			count.Rules = append(count.Rules, rule)
		}
		r.Tables = append(r.Tables, newPreferenceTable(net, attribute, count, true))
	}
	r.sumUp()
}

// weigh reads a result off an estimate's net, with some of the table's choices as its comparisons.
func (r *PreferenceResult) weigh(net *model.CPNet, choices []swaps.Choice, held events.Accuracy) {
	table := r.weighing.table
	if !predicts(held) {
		net.Strengths = nil
	}
	if table.Survey() || slices.ContainsFunc(table.Attributes, func(a model.Attribute) bool { return len(a.Values) > swaps.ExactValues }) {
		table = table.Pairs(choices, net.Attributes)
	}
	r.readOff(net, table)
}

// utilityResult is the pooled net of a session that learns utilities.
func (a *preferenceAudit) utilityResult() *PreferenceResult {
	table, w := a.stored.Data, a.weighing
	r := &PreferenceResult{Census: table.Census(), settings: a.ledger.Start.Settings, table: table, weighing: w, provisional: w == nil}
	if w == nil {
		r.readOff(model.NewCPNet(table.Attributes), table.Pairs(nil, table.Attributes))
	} else {
		r.weigh(w.pooled.Net(utility.SureAmong(len(table.Attributes))), w.choices, w.HeldOut.Pooled)
	}
	return r
}

// Rows counts the rows or options that were learned from.
func (r *PreferenceResult) Rows() int { return r.Census.InSwaps + r.Census.Wide + r.Census.Idle }

// Unit names what an accuracy counts.
func (r *PreferenceResult) Unit() string {
	if r.table != nil && r.table.Reading.Choice != "" {
		return "tasks"
	}
	return "pairs"
}

// People counts those who have a model of their own.
func (r *PreferenceResult) People() int {
	if r.weighing == nil {
		return 0
	}
	return len(r.weighing.people)
}

// For returns the result for one person.
func (r *PreferenceResult) For(name string) (*PreferenceResult, error) {
	if r.People() == 0 {
		return nil, fault.Inputf("nobody in this session has a model of their own").WithHint("learn from a table with --person")
	}
	w := r.weighing
	person, found := text.NewIndex(w.table.People).Find(name)
	if !found {
		return nil, model.OneOf(fault.Inputf("the table has no person %q", name), name, w.table.People)
	}
	own := *r
	own.person = w.table.People[person]
	own.weigh(w.panel.Estimate(w.people[person].Mean, w.people[person].Covariance).Net(utility.Sure), swaps.Of(slices.Clone(w.choices), person, 1), w.HeldOut.Personal)
	return &own, nil
}

// test predicts each person's choices by their own model, if they have one, and else by the pooled one.
func (w *weighing) test(table *swaps.Data) events.Accuracy {
	known, weights := text.NewIndex(w.table.People), slices.Repeat([][]float64{w.Weights}, max(1, len(table.People)))
	for i, name := range table.People {
		if person, found := known.Find(name); found {
			weights[i] = w.panel.Whole(w.people[person].Mean)
		}
	}
	accuracy, _ := w.pooled.Observe(table, table.Choices(swaps.AllFolds, 10*utility.MostPairs)).Judge(func(person int32) []float64 { return weights[person] })
	if table.Reading.Layout == swaps.PairRows && !table.Survey() {
		accuracy.Unknown += int64(table.Incomplete)
	}
	return accuracy
}

// bestResult is what is believed of one person's taste, and the best outcome that they were shown.
func (a *preferenceAudit) bestResult() *PreferenceResult {
	data := a.data()
	r := &PreferenceResult{Census: data.Census(), Asked: true, settings: a.ledger.Start.Settings, table: data}
	taste, _ := utility.Believe(a.interview, a.ledger) // It was checked when the log began.
	r.readOff(taste.Net(), data)
	r.Best = taste.Favourite(a.interview, a.ledger)
	return r
}
