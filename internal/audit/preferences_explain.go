package audit

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"elicit/events"
	"elicit/internal/fault"
	"elicit/internal/preference/labernia"
	"elicit/internal/preference/swaps"
	"elicit/model"
)

// The findings about a CP-net.
const (
	FindingArc     = "arc"
	FindingNoArc   = "no-arc"
	FindingRule    = "rule"
	FindingUnknown = "unknown"
)

// An explanation shows at most so many rules, and on each side of a rule so many rows or answers.
const (
	mostRulesShown   = 32
	mostRowsShown    = 3
	mostAnswersShown = 20
)

var (
	arcClaim = regexp.MustCompile(`^(.+?)\s*(?:->|→)\s*(.+)$`)
	// A rule is claimed as it is printed, "if a = 1, b: x over y", or as "b if a = 1" or "b | a = 1".
	conditionFirst = regexp.MustCompile(`^if (.+), ([^,=]+?)(?:: .*)?$`)
	conditionLast  = regexp.MustCompile(`^(.+?)(?:: .*?)?(?:(?: if | when |\|)(.+))?$`)
	conjunction    = regexp.MustCompile(` and |,|&&`)
)

func (a *preferenceAudit) explain(claim string) (*Explanation, error) {
	r := a.result()
	if r.data == nil {
		return nil, fault.Inputf("the log does not hold the whole of its table").WithHint("explain a log that is whole")
	}
	e, err := explainer{r, a.ledger}.claim(strings.TrimSpace(claim))
	if err != nil {
		return nil, err.WithHint(`%s (a claim is "PARENT -> CHILD", "CHILD" or "CHILD if PARENT = VALUE")`, err.Hint)
	}
	e.Claim = strings.TrimSpace(claim)
	return e, nil
}

type explainer struct {
	*PreferenceResult
	ledger *events.Ledger
}

func (x explainer) claim(claim string) (*Explanation, *fault.Input) {
	attributes, name, condition := x.Net.Attributes, claim, ""
	if attributes.Index(claim) >= 0 {
		return x.rules(name, "")
	}
	if match := arcClaim.FindStringSubmatch(claim); match != nil {
		return x.arc(match[1], match[2])
	}
	if match := conditionFirst.FindStringSubmatch(claim); match != nil {
		name, condition = match[2], match[1]
	} else if match := conditionLast.FindStringSubmatch(claim); match != nil {
		name, condition = match[1], match[2]
	}
	return x.rules(strings.TrimSpace(name), condition)
}

func (x explainer) arc(parentName, childName string) (*Explanation, *fault.Input) {
	parent, err := x.Net.Attributes.Find(parentName)
	if err != nil {
		return nil, err
	}
	child, err := x.Net.Attributes.Find(childName)
	if err != nil {
		return nil, err
	}
	if parent == child {
		return nil, fault.Inputf("%q cannot be its own parent", childName).WithHint("name two attributes")
	}
	parents, table := events.SetOf(x.Net.Tables[child].Parents...), x.Tables[child]
	agreeing := func(set events.ParentSet) int64 {
		return x.data.Agreeing(child, set, x.data.Swaps(child, swaps.Whole))
	}
	arc, name := model.Printable(parentName)+" -> "+model.Printable(childName), model.Printable(childName)
	switch {
	case table.weighed && parents.Has(parent):
		return x.evidence(FindingArc, arc+" is an arc: with it, the strengths predict held-out rows better.", child, table.Rules), nil
	case table.weighed:
		return x.evidence(FindingNoArc, arc+" is not an arc: the strengths were not shown to predict better with it.", child, table.Rules), nil
	}
	now := fmt.Sprintf("%d of the %d swaps of %s agree with the net", table.Agreement.Right, table.Agreement.Total(), name)
	if parents.Has(parent) {
		summary := fmt.Sprintf("%s is an arc. %s; without it, at most %d could.", arc, now, agreeing(parents&^events.SetOf(parent)))
		return x.evidence(FindingArc, summary, child, table.Rules), nil
	}
	summary := fmt.Sprintf("%s is not an arc. %s", arc, now)
	wider := parents | events.SetOf(parent)
	if _, numbered := x.Net.Attributes.Contexts(slices.Collect(wider.All)); !numbered {
		summary += ", and it can have no more parents."
	} else if with := agreeing(wider); with <= table.Agreement.Right {
		summary += ", and no more could with it."
	} else {
		summary += fmt.Sprintf("; with it %d could, but %s.", with, x.obstacle(child, wider))
	}
	return x.evidence(FindingNoArc, summary, child, table.Rules), nil
}

// obstacle says why an attribute does not have parents that would fit its swaps better.
func (x explainer) obstacle(child int, parents events.ParentSet) string {
	net := &model.CPNet{Attributes: x.Net.Attributes, Tables: slices.Clone(x.Net.Tables)}
	net.Tables[child].Parents = slices.Collect(parents.All)
	switch _, cycle := net.Sorted(); {
	case x.settings.MaxParents != nil && parents.Len() > *x.settings.MaxParents:
		return fmt.Sprintf("the bound on parents is %d", *x.settings.MaxParents)
	case cycle != nil && !x.settings.AllowCycles:
		return "it would close a cycle through " + wordAttributes(net.Attributes, cycle)
	case x.provisional || x.settings.BestFit || x.settings.Algorithm == labernia.Name:
		return "the search did not reach it"
	}
	return "noise could explain so small a gain"
}

// rules explains the rules for an attribute that apply when some attributes have given values.
func (x explainer) rules(name, condition string) (*Explanation, *fault.Input) {
	attributes := x.Net.Attributes
	attribute, err := attributes.Find(name)
	if err != nil {
		return nil, err
	}
	var values model.Values
	for _, term := range conjunction.Split(condition, -1) {
		if variable, value, _ := strings.Cut(term, "="); strings.TrimSpace(term) != "" {
			values = append(values, model.NamedValue{Variable: strings.TrimSpace(variable), Value: model.Literal{Name: strings.Trim(value, ` ="`)}})
		}
	}
	given, err := attributes.Partial(values)
	if err != nil {
		return nil, err
	}
	parents := x.Net.Tables[attribute].Parents
	rules := slices.DeleteFunc(slices.Clone(x.Tables[attribute].Rules), func(rule swaps.Rule) bool {
		for i, value := range attributes.ContextValues(parents, rule.Context) {
			if wanted := given[parents[i]]; wanted != model.Unset && wanted != value {
				return true
			}
		}
		return false
	})
	summary := "The preference over " + model.Printable(name) + " depends on no other attribute."
	if len(parents) > 0 {
		summary = "The preference over " + model.Printable(name) + " depends on " + wordAttributes(attributes, parents) + "."
	}
	if len(rules) == 0 {
		return x.evidence(FindingUnknown, summary+" No comparison bears on it here, so it is unknown.", attribute, nil), nil
	}
	return x.evidence(FindingRule, summary, attribute, rules), nil
}

// evidence lists rules, each with its support and some of the comparisons for and against it.
func (x explainer) evidence(finding, summary string, attribute int, rules []swaps.Rule) *Explanation {
	e, most := &Explanation{Finding: finding, Summary: summary}, mostRowsShown
	if x.Asked {
		most = mostAnswersShown
	}
	with, against := x.data.Witnesses(attribute, x.Net.Tables[attribute], most)
	for _, rule := range rules[:min(len(rules), mostRulesShown)] {
		e.Details = append(e.Details, fmt.Sprintf("%s  (%s)", x.Net.Rule(attribute, rule.Context), wordSupport(rule.Support)))
		x.cite(e, "  for      ", with[rule.Context])
		x.cite(e, "  against  ", against[rule.Context])
	}
	if more := len(rules) - mostRulesShown; more > 0 {
		e.Details = append(e.Details, fmt.Sprintf("%d more rules are not shown; add a condition to see them.", more))
	}
	slices.SortFunc(e.Answers, func(a, b Evidence) int { return int(a.Question.ID - b.Question.ID) })
	return e
}

func (x explainer) cite(e *Explanation, side string, witnesses []swaps.Witness) {
	var ids []string
	for _, w := range witnesses {
		if !x.Asked {
			e.Details = append(e.Details, side+wordWitness(x.Net.Attributes, w))
			continue
		}
		entry := x.ledger.Entry(events.QuestionID(w.BetterLine))
		ids = append(ids, entry.ID.String())
		e.Answers = append(e.Answers, Evidence{Testimony: events.Testimony{Question: entry.Question, Verdict: entry.Verdict(), Source: entry.Answers[0].Source}})
	}
	if ids != nil {
		e.Details = append(e.Details, side+strings.Join(ids, ", "))
	}
}

func wordWitness(attributes model.Attributes, w swaps.Witness) string {
	var better, worse, equal []string
	for i, a := range attributes {
		term := func(o model.Outcome) string { return model.Printable(a.Name) + " = " + model.Printable(a.Values[o[i]]) }
		if w.Better[i] == w.Worse[i] {
			equal = append(equal, term(w.Better))
		} else {
			better, worse = append(better, term(w.Better)), append(worse, term(w.Worse))
		}
	}
	words := strings.Join(better, ", ") + " over " + strings.Join(worse, ", ")
	if equal != nil {
		words += ", with " + strings.Join(equal, ", ")
	}
	if w.BetterLine == w.WorseLine {
		return fmt.Sprintf("line %d: %s", w.BetterLine, words)
	}
	return fmt.Sprintf("lines %d and %d: %s", w.BetterLine, w.WorseLine, words)
}
