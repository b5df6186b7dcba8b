package audit

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"gonum.org/v1/gonum/floats"

	"elicit/events"
	"elicit/internal/fault"
	"elicit/internal/preference/swaps"
	"elicit/internal/preference/utility"
	"elicit/internal/text"
	"elicit/model"
)

// A weighing is a table's utilities, once they have been checked. It never changes.
type weighing struct {
	table   *swaps.Data
	choices []swaps.Choice
	pooled  utility.Estimate
	// panel is nil unless each person has a model.
	panel  *utility.Panel
	people []utility.Posterior
	held   prediction
}

// A prediction counts how often the preferred option of held-out choices came first: by one model for everybody, by each person's own, and by chance.
type prediction struct {
	pooled, personal events.Accuracy
	chance           float64
}

// newWeighing checks that a fit's weights are the ones that its part of the table makes most probable, and fits each person.
func newWeighing(table *swaps.Data, space *utility.Space, fit events.Fit, within float64) (w *weighing, err error) {
	w = &weighing{table: table, choices: table.Choices(swaps.Without(fit.Without), fit.Pairs)}
	if w.pooled, err = space.Verify(fit, w.choices); err != nil || len(table.People) == 0 {
		return w, err
	}
	w.panel = w.pooled.Panel(w.choices)
	w.people, err = w.panel.Posteriors(w.panel.People, fit.Population, nil, within)
	w.panel.People = nil // They are most of its size.
	return w, err
}

// addWeights checks the strengths that a log concludes. Where rules are read off them, each term must earn its place, and the folds are judged.
func (a *preferenceAudit) addWeights(fit events.Fit) error {
	table, settings := a.stored.Data, a.ledger.Start.Settings
	if table == nil || fit.Pairs < utility.FewestPairs || fit.Without != 0 {
		return errors.New("the strengths rest on no table, or on too small a sample of it")
	}
	w, err := newWeighing(table, utility.NewSpace(table), fit, utility.Exactly)
	if err != nil {
		return err
	}
	if err := cmp.Or(checkArcs(w.pooled.Unruled(), settings), w.checkPeople(a.people, fit.Population)); err != nil {
		return err
	}
	if a.weighing = w; !readsOff(settings) {
		return nil
	}
	if i := w.pooled.Unearned(w.choices, fit.Scale, utility.LeastNats); i >= 0 {
		return fmt.Errorf("the table does not support an arc or a curve of %q", table.Attributes[fit.Terms[i].Child].Name)
	}
	predictions := make([]prediction, swaps.Folds)
	errs := swaps.Parallel(swaps.Folds, func(i int) (err error) {
		if fold := a.folds[i+1]; fold.Pairs == fit.Pairs {
			predictions[i], err = w.predict(fold)
			return err
		}
		return fmt.Errorf("the log has no strengths without fold %d", i+1)
	})
	for _, p := range predictions {
		w.held = prediction{w.held.pooled.Plus(p.pooled), w.held.personal.Plus(p.personal), w.held.chance + p.chance}
	}
	return cmp.Or(errs...)
}

// checkPeople requires that each person's weights are those that their choices give, to within rounding.
// It fits no population: it only requires that the people average to theirs.
func (w *weighing) checkPeople(fits map[int]events.PersonFit, population *events.Population) error {
	const rounding = 1e-3
	away := map[int]float64{}
	for person, posterior := range w.people {
		if !floats.EqualApprox(posterior.Mean, fits[person].Weights, rounding) {
			return fmt.Errorf("the strengths of %q are not those that their choices give", w.table.People[person])
		}
		w.people[person].Mean = fits[person].Weights
		for i, weight := range posterior.Mean {
			away[i] += (weight - population.Mean[i]) / float64(len(w.people))
		}
	}
	for i, distance := range away {
		if math.Abs(distance) > math.Sqrt(population.Covariance[i*len(away)+i])/2 {
			return errors.New("the population's mean is over half a standard deviation from its people's")
		}
	}
	return nil
}

// predict judges a fold by the fit that was made without it.
func (w *weighing) predict(fit events.Fit) (p prediction, err error) {
	const nearMode = 0.01
	fold, err := newWeighing(w.table, w.pooled.Space, fit, nearMode)
	if err != nil {
		return p, fmt.Errorf("without fold %d: %w", fit.Without, err)
	}
	held := fold.pooled.Observer(w.table)(w.table.Choices(swaps.Only(fit.Without), fit.Pairs))
	p.pooled, p.chance = held.Judge(fold.weights(nil))
	p.personal, _ = held.Judge(fold.weights(w.table.People))
	return p, nil
}

// weights gives each of these people their own model's, if they have one, and anybody else the pooled ones.
func (w *weighing) weights(people []string) func(person int32) []float64 {
	known, own := text.NewIndex(w.table.People), map[int32][]float64{}
	for i, name := range people {
		if person, found := known.Find(name); found {
			own[int32(i)] = w.panel.Whole(w.people[person].Mean)
		}
	}
	return func(person int32) []float64 {
		if weights, found := own[person]; found {
			return weights
		}
		return w.pooled.Weights
	}
}

// predicts reports whether held-out choices are two standard deviations more often right than by chance.
func predicts(a events.Accuracy) bool { return a.Lead > 2*math.Sqrt(a.Weight) }

// addStrengths gives a net that the swaps decided the utilities of all the rows, unless the swaps predict nothing,
// or the utilities order the swaps clearly worse than its rules do: then the preferences are no sum of a few terms.
func (r *PreferenceResult) addStrengths(w *weighing) {
	const clearly = 0.03
	weighed := w.pooled.Net(0)
	stronger := func(first, second model.Outcome) float64 { return weighed.Utility(first) - weighed.Utility(second) }
	if predicts(r.HeldOut()) && reflect.DeepEqual(weighed.Attributes, r.Net.Attributes) && r.data.Judge(stronger, swaps.Whole).Share() >= r.Agreement-clearly {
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
		r.weigh(w.pooled.Net(utility.SureAmong(len(table.Attributes))), w.choices, w.held.pooled)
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
	own.weigh(w.panel.Estimate(w.people[person]).Net(utility.Sure), swaps.Of(slices.Clone(w.choices), person, 1), w.held.personal)
	return &own, nil
}

// test predicts each person's choices by their own model, if they have one, and else by the pooled one.
func (w *weighing) test(table *swaps.Data) events.Accuracy {
	accuracy, _ := w.pooled.Observer(table)(table.Choices(swaps.Whole, 10*utility.MostPairs)).Judge(w.weights(table.People))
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
