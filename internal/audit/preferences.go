package audit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"elicit/events"
	"elicit/internal/preference/labernia"
	"elicit/internal/preference/swaps"
	"elicit/internal/preference/utility"
	"elicit/model"
)

// A preferenceAudit checks a CP-net against the stored table, or against the comparisons that stand.
type preferenceAudit struct {
	ledger *events.Ledger
	stored swaps.Stored
	// interview is nil where the session learns from a table.
	interview *swaps.Interview

	// What the log has concluded since its last arcs. The net is nil until there are some.
	structure  events.Structured
	parents    []events.ParentSet
	net        *model.CPNet
	stated     [][]events.StatedRule
	validation *events.CrossValidated
	// recounted holds the rules once an ending has had them checked, until anything changes.
	recounted []PreferenceTable
	// closed says that the net has had an ending, and so takes no more rules.
	closed bool

	// weighing is nil until the log has concluded strengths. Each fold's and each person's come before that, from the workers.
	weighing *weighing
	folds    map[int]events.Fit
	people   map[int]events.PersonFit
}

func newPreferenceAudit(ledger *events.Ledger) (*preferenceAudit, error) {
	a := &preferenceAudit{ledger: ledger, folds: map[int]events.Fit{}, people: map[int]events.PersonFit{}}
	if s := ledger.Start; readsOff(s.Settings) && (s.Problem == nil) != (s.Settings.Algorithm == events.FitUtility) {
		return nil, fmt.Errorf("%s cannot learn from what the session has", s.Settings.Algorithm)
	}
	if ledger.Start.Problem == nil {
		return a, nil
	}
	var err error
	if a.interview, err = swaps.NewInterview(ledger.Start); err == nil && a.interview.Feasible {
		_, err = utility.Believe(a.interview, ledger)
	}
	return a, err
}

// data is nil while part of the table has yet to come.
func (a *preferenceAudit) data() *swaps.Data {
	if a.interview != nil {
		return a.interview.Standing(a.ledger)
	}
	return a.stored.Data
}

func (a *preferenceAudit) add(event events.Event) (err error) {
	switch e := event.(type) {
	case events.DataStored:
		if err = a.stored.Add(a.ledger.Start.Table, e); a.stored.Data != nil && a.ledger.Start.Settings.Algorithm != events.FitUtility &&
			(a.stored.Data.Survey() || swaps.Rankable(a.stored.Data.Attributes) != nil) {
			return errors.New("the table does not suit the session's algorithm")
		}
	case events.Asked:
		if a.interview == nil {
			return errors.New("a session that learns from a table asks no questions")
		}
		return a.interview.Add(e.Question)
	case events.Answered, events.Withdrawn:
		a.recounted = nil
	case events.Resumed:
		if e.Settings != nil { // What the ending showed, it showed under the old ones.
			a.recounted = nil
		}
	case events.Structured:
		return a.addArcs(e)
	case events.Ruled:
		return a.addRules(e)
	case events.CrossValidated:
		if a.closed || a.interview != nil {
			return errors.New("only an unfinished net from a table is cross-validated")
		}
		a.validation = &e
	case events.Scored:
		if e.Fit != nil {
			a.folds[e.Fit.Without] = *e.Fit
		}
		for _, fit := range e.People {
			a.people[fit.Person] = fit
		}
	case events.Weighed:
		return a.addWeights(e.Fit)
	case events.Ended:
		switch {
		case e.Status == events.Stopped:
		case !readsOff(a.ledger.Start.Settings):
			return a.checkEnding(e.Status)
		case a.weighing == nil && (a.interview == nil || e.Status == events.Converged && a.data().Rows() == 0):
			return errors.New("the session ends with no strengths")
		}
	}
	return err
}

// readsOff reports whether a session's rules are read off utilities, and so are not in its log.
func readsOff(s events.Settings) bool {
	return s.Algorithm == events.FitUtility || s.Algorithm == events.FindBest
}

func (a *preferenceAudit) addArcs(e events.Structured) error {
	var attributes model.Attributes
	switch {
	case readsOff(a.ledger.Start.Settings):
		return errors.New("this session's arcs follow from its strengths")
	case a.interview != nil:
		attributes = a.interview.Attributes
	case a.stored.Data != nil:
		attributes = a.stored.Data.Attributes
	default:
		return errors.New("the log does not hold the whole of its table")
	}
	parents := make([]events.ParentSet, len(attributes))
	for _, arc := range e.Arcs {
		parent, child := attributes.Index(arc.Parent), attributes.Index(arc.Child)
		if parent < 0 || child < 0 || parent == child {
			return fmt.Errorf("the arc %q -> %q does not join two attributes", arc.Parent, arc.Child)
		}
		parents[child] |= events.SetOf(parent)
	}
	a.structure, a.parents, a.net = e, parents, swaps.Unruled(attributes, parents)
	a.stated, a.validation, a.recounted, a.closed = make([][]events.StatedRule, len(attributes)), nil, nil, false
	return checkArcs(a.net, a.ledger.Start.Settings)
}

func checkArcs(net *model.CPNet, settings events.Settings) error {
	for attribute, table := range net.Tables {
		name := net.Attributes[attribute].Name
		if settings.MaxParents != nil && len(table.Parents) > *settings.MaxParents {
			return fmt.Errorf("%q has %d parents, and the bound is %d", name, len(table.Parents), *settings.MaxParents)
		}
		if _, ok := net.Attributes.Contexts(table.Parents); !ok {
			return fmt.Errorf("%q has too many parents for its contexts to be numbered", name)
		}
	}
	if _, err := net.Acyclic(); err != nil && !settings.AllowCycles {
		return errors.New(err.Msg)
	}
	return nil
}

func (a *preferenceAudit) addRules(e events.Ruled) error {
	if a.net == nil || a.closed || a.net.Attributes.Index(e.Attribute) < 0 {
		return fmt.Errorf("there are rules for %q, but no unfinished net with such an attribute", e.Attribute)
	}
	attribute := a.net.Attributes.Index(e.Attribute)
	table, values := a.net.Tables[attribute], len(a.net.Attributes[attribute].Values)
	contexts, _ := a.net.Attributes.Contexts(table.Parents)
	for _, rule := range e.Rules {
		stated := a.stated[attribute]
		if rule.Context < 0 || rule.Context >= contexts || len(stated) > 0 && rule.Context <= stated[len(stated)-1].Context {
			return fmt.Errorf("a rule for %q has the context %d, which is out of range or out of order", e.Attribute, rule.Context)
		}
		for place, value := range rule.Order {
			if value < 0 || value >= values || slices.Contains(rule.Order[:place], value) {
				return fmt.Errorf("a rule for %q does not rank distinct values of it", e.Attribute)
			}
		}
		table.Rules[rule.Context], a.stated[attribute] = rule.Order, append(stated, rule)
	}
	return nil
}

// checkEnding recounts every rule, and checks that the rules leave no swap out.
func (a *preferenceAudit) checkEnding(status events.Status) error {
	if a.net == nil {
		return errors.New("the session ends with no net")
	}
	if err := checkArcs(a.net, a.ledger.Start.Settings); err != nil {
		return err
	}
	data := a.data()
	tables := recount(data, a.net)
	for attribute, table := range tables {
		if err := a.checkTable(attribute, table); err != nil {
			return err
		}
	}
	var err error
	switch {
	case a.interview != nil:
		err = cmp.Or(a.checkMajorities(data, tables), a.checkInterview(data, status))
	case a.ledger.Start.Settings.Algorithm == labernia.Name:
		err = a.checkGreedy(data)
	default:
		err = cmp.Or(a.checkMajorities(data, tables), a.checkWideOnly(data, tables), a.checkSearch(data))
	}
	if err != nil {
		return err
	}
	a.recounted, a.closed = tables, true
	return nil
}

// recount also takes the guesses out of what the net claims.
func recount(data *swaps.Data, net *model.CPNet) []PreferenceTable {
	tables := make([]PreferenceTable, len(net.Tables))
	for attribute, count := range data.Recount(net) {
		for _, rule := range count.Rules {
			net.Tables[attribute].Set(rule.Context, rule.Known)
		}
		tables[attribute] = newPreferenceTable(net, attribute, count, false)
	}
	return tables
}

func (a *preferenceAudit) report(result *Result) error {
	result.Preferences = a.result()
	return nil
}

// result is the net that the ending had checked. Before one, it is the best for the arcs so far.
func (a *preferenceAudit) result() *PreferenceResult {
	data := a.data()
	switch {
	case data == nil:
		return &PreferenceResult{Net: model.NewCPNet(nil)}
	case a.interview != nil && a.interview.Feasible:
		return a.bestResult()
	case a.interview == nil && readsOff(a.ledger.Start.Settings):
		return a.utilityResult()
	}
	r := &PreferenceResult{
		Net: a.net, Tables: a.recounted, Census: data.Census(), Asked: a.interview != nil,
		Exact: a.structure.Exact, UpTo: a.structure.UpTo, CrossValidated: a.validation,
		settings: a.ledger.Start.Settings, data: data, table: data,
	}
	if r.Tables == nil {
		parents := make([]events.ParentSet, len(data.Attributes))
		copy(parents, a.parents)
		r.Net = data.Fit(parents, swaps.Whole)
		r.Tables, r.Exact, r.UpTo, r.provisional = recount(data, r.Net), false, 0, true
	}
	r.sumUp()
	r.Wide = data.JudgeWide(data.ByRanking(r.Net, swaps.Whole), swaps.Whole)
	for _, entry := range a.ledger.Entries() {
		if entry.Verdict() == events.Skip {
			r.Skipped++
		}
	}
	if a.weighing != nil && !r.provisional {
		r.addStrengths(a.weighing)
	}
	return r
}
