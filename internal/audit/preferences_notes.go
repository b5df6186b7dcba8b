package audit

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"elicit/events"
	"elicit/internal/preference/swaps"
	"elicit/model"
)

var moneyName = regexp.MustCompile(`(?i)price|cost|fee|fare|rent|salary|wage|premium|\p{Sc}`)

// trend words a rule over numbers that rises, falls or has one peak. It is empty for any other, and for one that is a guess.
func trend(a model.Attribute, p model.Preference) string {
	numbers, _ := a.Numbers()
	if len(numbers) < 3 || len(p.Order) < len(numbers) {
		return ""
	}
	ascending := slices.SortedFunc(slices.Values(p.Order), func(a, b int) int { return cmp.Compare(numbers[a], numbers[b]) })
	best, peak := p.Order[0], slices.Index(ascending, p.Order[0])
	for i := 1; i < len(ascending); i++ {
		if nearer, further := ascending[i], ascending[i-1]; i <= peak && p.Prefers(further, nearer) || i > peak && p.Prefers(nearer, further) {
			return ""
		}
	}
	switch overLowest, overHighest := p.Prefers(best, ascending[0]), p.Prefers(best, ascending[len(ascending)-1]); {
	case overLowest && overHighest:
		near := slices.DeleteFunc(ascending, func(value int) bool { return p.Prefers(best, value) })
		if len(near) > 1 {
			return "best from " + a.Values[near[0]] + " to " + a.Values[near[len(near)-1]]
		}
		return "best near " + a.Values[best]
	case overHighest:
		return "lower is better"
	case overLowest:
		return "higher is better"
	}
	return ""
}

// StrengthNotes say what matters most, and what it is worth.
func (r *PreferenceResult) StrengthNotes() []string {
	const mostListed = 12
	if r.Net.Strengths == nil {
		return nil
	}
	effects, order, shares := r.Net.Effects(), r.Net.ByImportance(), r.Net.Importance()
	var listed []string
	for _, attribute := range order[:min(len(order), mostListed)] {
		listed = append(listed, fmt.Sprintf("%s %.0f%%", model.Printable(r.Net.Attributes[attribute].Name), 100*shares[attribute]))
	}
	switch {
	case len(order) == 1:
		return nil
	case !r.data.Rated && r.data.Census().Wide == 0 && !r.table.Survey():
		return []string{"No comparison weighs one attribute against another, so the strengths say little about trade-offs."}
	}
	notes := []string{"What matters most: " + strings.Join(listed, ", ") + "."}
	money := r.numeraire(order)
	if money < 0 {
		return notes
	}
	_, unit := r.Net.Attributes[money].Numbers()
	worth := func(utility float64) string {
		amount := rounded(utility / math.Abs(slope(r.Net.Attributes[money], effects[money])))
		return strings.TrimSpace(amount+" "+unit) + " in " + model.Printable(r.Net.Attributes[money].Name)
	}
	for _, attribute := range order[:min(len(order), mostListed)] {
		if note := r.tradeOff(attribute, effects[attribute], worth); attribute != money && note != "" {
			notes = append(notes, note)
		}
	}
	return notes
}

// steady reports whether an attribute is a number of which more is better in every context, or less is.
func (r *PreferenceResult) steady(attribute int) bool {
	t := r.Tables[attribute]
	numbers, _ := t.Attribute.Numbers()
	if numbers == nil || t.Unknown > 0 {
		return false
	}
	lowest, highest := slices.Index(numbers, slices.Min(numbers)), slices.Index(numbers, slices.Max(numbers))
	all := func(better, worse int) bool {
		return !slices.ContainsFunc(t.Rules, func(rule swaps.Rule) bool {
			return !rule.Known.Prefers(better, worse) || len(numbers) > 2 && !strings.HasSuffix(trend(t.Attribute, rule.Known), "is better")
		})
	}
	return all(lowest, highest) || all(highest, lowest)
}

// numeraire is the attribute in whose units trade-offs are given: a price if there is one, and else the weightiest steady number. It may be -1.
func (r *PreferenceResult) numeraire(byImportance []int) int {
	for _, priced := range []bool{true, false} {
		for _, attribute := range byImportance {
			a := r.Net.Attributes[attribute]
			if _, unit := a.Numbers(); r.steady(attribute) && (moneyName.MatchString(a.Name+unit) || !priced && len(a.Values) > 2) {
				return attribute
			}
		}
	}
	return -1
}

// slope is the utility of one unit more, on average over the attribute's range.
func slope(a model.Attribute, effects []float64) float64 {
	numbers, _ := a.Numbers()
	lowest, highest := slices.Index(numbers, slices.Min(numbers)), slices.Index(numbers, slices.Max(numbers))
	return (effects[highest] - effects[lowest]) / (numbers[highest] - numbers[lowest])
}

func rounded(x float64) string {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 3, 64), 64) // It was just formatted.
	return strconv.FormatFloat(x, 'f', -1, 64)
}

// tradeOff prices an attribute's best value against its worst. It is empty if their order is a guess in some context.
func (r *PreferenceResult) tradeOff(attribute int, effects []float64, worth func(utility float64) string) string {
	a, best, worst := r.Net.Attributes[attribute], slices.Index(effects, slices.Max(effects)), slices.Index(effects, 0)
	name := model.Printable(a.Name)
	switch {
	case r.Tables[attribute].Unknown > 0 || slices.ContainsFunc(r.Tables[attribute].Rules, func(rule swaps.Rule) bool { return !rule.Known.Prefers(best, worst) }):
		return ""
	case len(a.Values) > 2 && r.steady(attribute):
		rise, way := slope(a, effects), "more"
		if rise < 0 {
			rise, way = -rise, "less"
		}
		return fmt.Sprintf("Trade-off: 1 %s in %s is worth %s.", way, name, worth(rise))
	case len(a.Values) == 2 && slices.Contains([]string{"0", "no", "false", "without"}, strings.ToLower(a.Values[worst])):
		return fmt.Sprintf("Trade-off: %s is worth %s.", name, worth(effects[best]))
	}
	return fmt.Sprintf("Trade-off: for %s, %s is worth %s.", name, a.Ranking(model.Order{best, worst}), worth(effects[best]))
}

// utilityNotes say how well a table's utilities predict, and what they were learned from.
func (r *PreferenceResult) utilityNotes() []string {
	notes := []string{fmt.Sprintf("Arcs: %d.", r.Arcs)}
	if r.person != "" {
		notes = append(notes, fmt.Sprintf("These are the preferences of %s, who borrows strength from the others.", model.Printable(r.person)))
	}
	if r.weighing == nil {
		return append(notes, "Search: unfinished; no strengths have been fitted yet.")
	}
	notes = append(append(notes, r.StrengthNotes()...), r.validationNote())
	if r.Net.Strengths == nil {
		notes = append(notes, "The strengths predict too little to be trusted, and are left out.")
	}
	for _, group := range r.table.Exclusive() {
		notes = append(notes, fmt.Sprintf("No option has two of %s, and the net does not know that: make them one column, or give recommend that constraint.",
			wordAttributes(r.Net.Attributes, group)))
	}
	used := fmt.Sprintf("%d rows", r.table.Rows())
	if r.table.Survey() {
		used = fmt.Sprintf("%d options", r.table.Rows())
	}
	if r.table.Reading.Choice != "" {
		used += fmt.Sprintf(" in %d tasks", r.table.Tasks())
	}
	if r.People() > 0 {
		used += fmt.Sprintf(", of %d people", r.People())
	}
	return append(notes, "Search: local; an arc or a curve is kept where it predicts held-out rows better.",
		fmt.Sprintf("Used: %s. Rows with a missing cell, not used: %d.", used, r.table.Incomplete))
}

func (r *PreferenceResult) validationNote() string {
	note := fmt.Sprintf("Cross-validated accuracy: %s in %d folds", wordAccuracy(r.HeldOut()), swaps.Folds)
	if v := r.CrossValidated; v != nil {
		if v.Tested < v.Folds {
			note += fmt.Sprintf(", %d of them tested", v.Tested)
		}
		if v.Swaps.Total() > 0 && v.Wide.Total() > 0 {
			note += fmt.Sprintf(", %.4f on swaps and %.4f on wider pairs", v.Swaps.Share(), v.Wide.Share())
		}
	} else if r.People() > 0 {
		note += fmt.Sprintf(" by each person's own model, and %.4f by one for all", r.weighing.held.pooled.Share())
	}
	if note += fmt.Sprintf("; chance is %.4f", r.Chance()); !r.BeatsChance() {
		note += ". Allowing for the amount of data, that is no better than chance"
	}
	return note + "."
}

// bestNotes name the best outcome that was shown.
func (r *PreferenceResult) bestNotes() []string {
	if r.Best == nil {
		return []string{"No comparison has been answered."}
	}
	return append(r.StrengthNotes(), "Your best so far: "+r.Net.Attributes.Word(r.Best)+".",
		fmt.Sprintf("That is an estimate from %d answers, and no proof; more comparisons may find a better one.", r.data.Rows()))
}

// HeldOut is the cross-validated accuracy: over comparisons of both sorts, or by each person's own model. Its total is 0 if there is none.
func (r *PreferenceResult) HeldOut() events.Accuracy {
	switch {
	case r.CrossValidated != nil:
		return r.CrossValidated.Swaps.Plus(r.CrossValidated.Wide)
	case r.weighing == nil:
		return events.Accuracy{}
	case r.People() > 0:
		return r.weighing.held.personal
	}
	return r.weighing.held.pooled
}

// Chance is the share of the held-out comparisons that guessing would get right.
func (r *PreferenceResult) Chance() float64 {
	if r.CrossValidated != nil || r.HeldOut().Total() == 0 {
		return 0.5
	}
	return r.weighing.held.chance / float64(r.HeldOut().Total())
}

// BeatsChance reports whether held-out comparisons are ordered rightly more often than guessing would explain.
// Folds share their training data, so it asks for three standard deviations.
func (r *PreferenceResult) BeatsChance() bool {
	held := r.HeldOut()
	return held.Share() > r.Chance() && held.Lead > 3*math.Sqrt(held.Weight)
}
