package audit

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"elicit/events"
	"elicit/internal/preference/labernia"
	"elicit/internal/preference/swaps"
	"elicit/model"
)

func (a *preferenceAudit) checkTable(attribute int, table PreferenceTable) error {
	for i, stated := range a.stated[attribute] {
		var counted events.Support
		if i < len(table.Rules) && table.Rules[i].Context == stated.Context {
			counted = table.Rules[i].Support
		}
		if counted != stated.Support || counted == (events.Support{}) {
			return fmt.Errorf("the rule %q is recorded with %s, and a recount gives %s",
				a.net.Rule(attribute, stated.Context), wordSupport(stated.Support), wordSupport(counted))
		}
	}
	if table.Agreement.Unknown > 0 {
		return fmt.Errorf("the rules for %q leave %d of its swaps unordered", table.Attribute.Name, table.Agreement.Unknown)
	}
	return nil
}

// checkMajorities requires that no other orders agree with more swaps.
func (a *preferenceAudit) checkMajorities(data *swaps.Data, tables []PreferenceTable) error {
	return cmp.Or(swaps.Parallel(len(tables), func(attribute int) error {
		if table, short := tables[attribute], data.Shortfall(attribute, a.net.Tables[attribute]); short > 0 {
			return fmt.Errorf("the rules for %q agree with %d swaps, and others would agree with %d",
				table.Attribute.Name, table.Agreement.Right, table.Agreement.Right+short)
		}
		return nil
	})...)
}

// checkGreedy requires that a net from the paper's algorithm, which keeps the first rule that it meets, is the very one that its seed gives.
func (a *preferenceAudit) checkGreedy(data *swaps.Data) error {
	if labernia.Suits(data.Attributes) != nil || a.structure.Exact || a.structure.UpTo > 0 {
		return errors.New("a greedy search needs two-valued attributes, and cannot show that its net is the best")
	}
	seeded := func(fold int) *model.CPNet { return labernia.Alone(data, a.ledger.Start.Settings, fold) }
	for attribute, table := range seeded(0).Tables {
		stated := a.net.Tables[attribute]
		differs := func(context model.Context) bool { return !slices.Equal(stated.Rules[context], table.Rules[context]) }
		if !slices.Equal(stated.Parents, table.Parents) || slices.ContainsFunc(stated.Known(), differs) {
			return fmt.Errorf("the rules for %q are not those that the seed gives", data.Attributes[attribute].Name)
		}
	}
	return a.checkValidation(data, seeded)
}

// checkSearch tests the arcs one at a time: each must be needed, and none be missing that is sure to score better.
// It judges each fold by the arcs that are recorded for it. A log of format 1 has none, and its search made no such promise.
func (a *preferenceAudit) checkSearch(data *swaps.Data) error {
	v, n := a.validation, len(a.parents)
	if v == nil || v.Parents == nil {
		if v != nil && (v.Swaps.Total() > data.Census().Swaps || v.Wide.Total() > int64(data.Rows())) {
			return errors.New("the cross-validation counts more comparisons than the table has")
		}
		return nil
	}
	for child, needed := range swaps.Parallel(n, func(child int) events.ParentSet { return data.Needed(child, a.parents[child]) }) {
		if needed != a.parents[child] {
			return fmt.Errorf("%q has a parent that no swap needs", data.Attributes[child].Name)
		}
	}
	if missed := data.Missed(a.parents, a.structure, a.ledger.Start.Settings); len(missed) > 0 {
		return fmt.Errorf("no net is said to score better, and the one with the arc %q -> %q does", missed[0].Parent, missed[0].Child)
	}
	malformed := func(parents []events.ParentSet) bool {
		return len(parents) != n || !slices.Max(parents).Within(1<<n-1) ||
			checkArcs(swaps.Unruled(data.Attributes, parents), a.ledger.Start.Settings) != nil
	}
	if len(v.Parents) != data.TestFolds() || slices.ContainsFunc(v.Parents, malformed) {
		return errors.New("the cross-validation does not have arcs that the settings allow for each fold")
	}
	return a.checkValidation(data, func(fold int) *model.CPNet { return data.Fit(v.Parents[fold-1], swaps.Without(fold)) })
}

// checkValidation repeats a cross-validation, if there is one, and puts its own in the result.
// Rounding differs between machines, and may turn a wider pair that is nearly a tie.
func (a *preferenceAudit) checkValidation(data *swaps.Data, without func(fold int) *model.CPNet) error {
	if a.validation == nil {
		return nil
	}
	stated, counted := *a.validation, data.CrossValidate(without)
	if stated.Swaps.Right != counted.Swaps.Right || math.Abs(stated.Wide.Share()-counted.Wide.Share()) > 0.01 {
		return fmt.Errorf("the cross-validation is recorded as %s, and a recount gives %s",
			wordAccuracy(stated.Swaps.Plus(stated.Wide)), wordAccuracy(counted.Swaps.Plus(counted.Wide)))
	}
	a.validation = &counted
	return nil
}

// checkWideOnly requires that a rule with no swap follows the utilities that the wider pairs give.
func (a *preferenceAudit) checkWideOnly(data *swaps.Data, tables []PreferenceTable) error {
	loose := sync.OnceValue(func() *swaps.Ranking { return data.Ranking(swaps.Unruled(data.Attributes, a.parents), swaps.Whole) })
	for attribute, table := range tables {
		for _, rule := range table.Rules {
			if rule.For+rule.Against == 0 && !loose().Backs(attribute, rule.Context, rule.Order) {
				return fmt.Errorf("the rule %q goes against the wider pairs that it rests on", a.net.Rule(attribute, rule.Context))
			}
		}
	}
	return nil
}
