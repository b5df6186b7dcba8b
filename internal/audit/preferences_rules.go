package audit

import (
	"errors"
	"fmt"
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

// checkMajorities requires that no other orders agree with more swaps. The paper's algorithm keeps the first
// rule that it meets instead, so a net of its that falls short must be the very one that its seed gives.
func (a *preferenceAudit) checkMajorities(data *swaps.Data, tables []PreferenceTable) error {
	settings := a.ledger.Start.Settings
	greedy := settings.Algorithm == labernia.Name && a.interview == nil && labernia.Suits(data.Attributes) == nil
	if greedy && (a.structure.Exact || a.structure.UpTo > 0) {
		return errors.New("the net is called the best of its kind, which a greedy search cannot show")
	}
	seeded := sync.OnceValue(func() *model.CPNet { return labernia.Alone(data, settings, 0) })
	for attribute, short := range swaps.EachAttribute(data, func(attribute int) int64 { return data.Shortfall(attribute, a.net.Tables[attribute]) }) {
		stated, table := a.net.Tables[attribute], tables[attribute]
		if short > 0 && (!greedy || !within(stated, seeded().Tables[attribute])) {
			return fmt.Errorf("the rules for %q agree with %d swaps, and others would agree with %d",
				table.Attribute.Name, table.Agreement.Right, table.Agreement.Right+short)
		}
	}
	return nil
}

// within reports whether a table has the parents of another, and only rules of its.
func within(table, other model.CPTable) bool {
	return slices.Equal(table.Parents, other.Parents) && !slices.ContainsFunc(table.Known(), func(context model.Context) bool {
		return !slices.Equal(table.Rules[context], other.Rules[context])
	})
}

// checkWideOnly requires that a rule with no swap follows the utilities that the wider pairs give.
func (a *preferenceAudit) checkWideOnly(data *swaps.Data, tables []PreferenceTable) error {
	loose := sync.OnceValue(func() *swaps.Ranking { return data.Ranking(swaps.Unruled(data.Attributes, a.parents), swaps.Part{}) })
	for attribute, table := range tables {
		for _, rule := range table.Rules {
			if rule.For+rule.Against == 0 && a.ledger.Start.Settings.Algorithm != labernia.Name && !loose().Backs(attribute, rule.Context, rule.Order) {
				return fmt.Errorf("the rule %q goes against the wider pairs that it rests on", a.net.Rule(attribute, rule.Context))
			}
		}
	}
	return nil
}
