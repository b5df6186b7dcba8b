package audit

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"elicit/events"
	"elicit/internal/fault"
	"elicit/internal/preference/labernia"
	"elicit/internal/preference/swaps"
	"elicit/model"
)

// A PreferenceResult is a CP-net and the evidence for it.
type PreferenceResult struct {
	Net *model.CPNet
	// Tables has one entry for each of the net's attributes.
	Tables []PreferenceTable
	Arcs   int

	// Agreement is the share of the Swaps that are Agreeing with the net.
	Swaps, Agreeing int64
	Agreement       float64
	// Wide says how the net's ranking of outcomes orders the pairs that differ in several attributes.
	Wide   events.Accuracy
	Census swaps.Census
	// Asked says that the comparisons were questions, and not rows; Skipped counts those with no preference.
	Asked   bool
	Skipped int

	// What follows is as the learner recorded it; see events.Structured.
	Exact bool
	UpTo  int
	// CrossValidated is nil for a session that asked, or has not ended.
	CrossValidated *events.CrossValidated

	// Best is the best outcome that a search for one has shown.
	Best model.Outcome

	settings events.Settings
	// table is what the session learned from, and data its comparisons over the net's attributes.
	table, data *swaps.Data
	// weighing is nil unless a table has given the net strengths. They are one person's if that is named.
	weighing    *weighing
	person      string
	provisional bool
}

// A PreferenceTable has the rules for one attribute.
type PreferenceTable struct {
	Attribute model.Attribute
	swaps.Count
	// Unknown counts the contexts that have no rule.
	Unknown int64
	// weighed says that the rules are read off utilities.
	weighed bool
}

func newPreferenceTable(net *model.CPNet, attribute int, count swaps.Count, weighed bool) PreferenceTable {
	contexts, _ := net.Attributes.Contexts(net.Tables[attribute].Parents)
	return PreferenceTable{net.Attributes[attribute], count, int64(contexts) - int64(len(count.Rules)), weighed}
}

func (r *PreferenceResult) sumUp() {
	var agreement events.Accuracy
	for _, table := range r.Tables {
		agreement = agreement.Plus(table.Agreement)
	}
	r.Swaps, r.Agreeing, r.Agreement, r.Arcs = agreement.Total(), agreement.Right, agreement.Share(), r.Net.Arcs()
}

// ReadTest reads a table with the columns of the one that was learned from.
func (r *PreferenceResult) ReadTest(path string, options swaps.Options) (*swaps.Data, error) {
	return cmp.Or(r.table, &swaps.Data{}).ReadTest(path, options)
}

// Test counts how the net orders every pair of another table, or predicts every choice. Its share is the test agreement.
func (r *PreferenceResult) Test(table *swaps.Data) (events.Accuracy, error) {
	switch {
	case r.weighing != nil && (readsOff(r.settings) || !r.data.Covers(table)):
		return r.weighing.test(table), nil
	case r.data == nil || r.table.Survey():
		return events.Accuracy{}, nil
	case table.Survey():
		return events.Accuracy{}, fault.Inputf("this net has no strengths to predict a survey with").WithHint("test it on rated rows or pairs, or learn it with --algorithm utility")
	}
	return r.data.Test(r.Net, table), nil
}

// WriteText writes Text.
func (r *PreferenceResult) WriteText(w io.Writer) error {
	_, err := io.WriteString(w, r.Text())
	return err
}

// Text has the rules in words, each with its support, and then Notes.
func (r *PreferenceResult) Text() string {
	var out strings.Builder
	for attribute := range r.Tables {
		r.writeTable(&out, attribute)
	}
	return out.String() + strings.Join(r.Notes(), "\n") + "\n"
}

func (r *PreferenceResult) writeTable(out io.Writer, attribute int) {
	const mostUnknownListed = 8
	table, parents := r.Tables[attribute], r.Net.Tables[attribute].Parents
	fmt.Fprint(out, model.Printable(table.Attribute.Name))
	if len(parents) > 0 {
		fmt.Fprint(out, " depends on ", wordAttributes(r.Net.Attributes, parents))
	}
	fmt.Fprintln(out)
	row := func(context model.Context, text string) {
		if len(parents) > 0 {
			text = "if " + r.Net.Attributes.Condition(parents, context) + ": " + text
		}
		fmt.Fprintln(out, " ", text)
	}
	for _, rule := range table.Rules {
		row(rule.Context, strings.TrimSuffix(fmt.Sprintf("%s  (%s)", table.Attribute.Ranking(rule.Order), table.Evidence(rule)), "  ()"))
	}
	if table.Unknown > mostUnknownListed {
		fmt.Fprintf(out, "  unknown in %d other contexts\n", table.Unknown)
	} else {
		for context := range model.Context(len(table.Rules)) + model.Context(table.Unknown) {
			if r.Net.Tables[attribute].Rules[context] == nil {
				row(context, "unknown")
			}
		}
	}
	fmt.Fprintln(out)
}

func wordAttributes(attributes model.Attributes, which []int) string {
	names := make([]string, len(which))
	for i, attribute := range which {
		names[i] = model.Printable(attributes[attribute].Name)
	}
	return strings.Join(names, ", ")
}

func wordSupport(s events.Support) string {
	words := fmt.Sprintf("%d for, %d against", s.For, s.Against)
	if s.WideFor+s.WideAgainst > 0 {
		words += fmt.Sprintf("; in wider pairs %d for, %d against", s.WideFor, s.WideAgainst)
	}
	return words
}

// Evidence words a rule's support, and what the rule guesses or leaves out.
func (t PreferenceTable) Evidence(rule swaps.Rule) string {
	const mostNamed = 4
	a, remarks := t.Attribute, []string{wordSupport(rule.Support)}
	if t.weighed {
		remarks = slices.DeleteFunc([]string{trend(a, rule.Known), strings.TrimPrefix(remarks[0], "0 for, 0 against; ")}, func(s string) bool { return s == "" || s == "0 for, 0 against" })
	}
	if guessed := rule.Known.Guessed(); len(guessed) > mostNamed {
		remarks = append(remarks, fmt.Sprintf("the order of %d neighbours is a guess", len(guessed)))
	} else {
		for _, place := range guessed {
			remarks = append(remarks, a.Ranking(rule.Order[place:place+2])+" is a guess")
		}
	}
	if rule.Against > rule.For && !t.weighed {
		remarks = append(remarks, "against the majority")
	}
	if missing := len(a.Values) - len(rule.Order); missing > mostNamed {
		remarks = append(remarks, fmt.Sprintf("%d values unknown", missing))
	} else if missing > 0 {
		for value, name := range a.Values {
			if !slices.Contains(rule.Order, value) {
				remarks = append(remarks, model.Printable(name)+" unknown")
			}
		}
	}
	return strings.Join(remarks, "; ")
}

// Notes say, a sentence each, how well the net fits, how it was found, and which data was used.
func (r *PreferenceResult) Notes() []string {
	var notes []string
	switch {
	case r.data == nil:
		return []string{"The table has not been stored in full."}
	case r.settings.Algorithm == events.FindBest:
		return r.bestNotes()
	case r.settings.Algorithm == events.FitUtility:
		notes = r.utilityNotes()
	default:
		notes = r.swapNotes()
	}
	switch v := r.CrossValidated; {
	case r.HeldOut().Total() == 0, r.settings.Algorithm == labernia.Name:
	case v != nil && v.Parents == nil:
		notes = append(notes, "The learner's own, and not audited: the search and the cross-validation.")
	case r.People() > 0:
		notes = append(notes, "The learner's own, and not audited: that no other set of arcs does better, and how far people differ.")
	default:
		notes = append(notes, "The learner's own, and not audited: that no other set of arcs does better.")
	}
	if !r.table.Reading.Plain() {
		notes = append(notes, r.table.Reading.String())
	}
	return notes
}

func (r *PreferenceResult) swapNotes() []string {
	notes := append([]string{fmt.Sprintf("Arcs: %d.", r.Arcs)}, r.StrengthNotes()...)
	if r.Swaps > 0 {
		notes = append(notes, fmt.Sprintf("Agreement: %.4f (%d of %d swaps).", r.Agreement, r.Agreeing, r.Swaps))
	}
	if decided := r.Wide.Right + r.Wide.Wrong; decided > 0 {
		notes = append(notes, fmt.Sprintf("Agreement on wider pairs: %s, by a ranking that is consistent with the net.", wordAccuracy(r.Wide)))
	}
	if r.CrossValidated != nil {
		notes = append(notes, r.validationNote())
	}
	if _, cycle := r.Net.Acyclic(); cycle != nil {
		notes = append(notes, "Warning: "+cycle.Msg+", so it ranks no outcomes.")
	}
	return append(notes, "Search: "+r.searchNote()+".", r.dataNote())
}

func wordAccuracy(a events.Accuracy) string {
	return fmt.Sprintf("%.4f (%d of %d)", a.Share(), a.Right, a.Total())
}

func (r *PreferenceResult) searchNote() string {
	nets, aim := "acyclic net", "scores better, allowing for overfitting"
	if r.settings.AllowCycles {
		nets = "net"
	}
	if r.Asked {
		aim = "that fits the answers as well prefers otherwise"
	} else if r.settings.BestFit {
		aim = "agrees with more swaps"
	}
	within := func(parents int) string {
		if parents == 1 {
			return fmt.Sprintf("no %s with up to 1 parent each %s", nets, aim)
		}
		return fmt.Sprintf("no %s with up to %d parents each %s", nets, parents, aim)
	}
	switch {
	case r.provisional:
		return "unfinished; these are the best rules for the arcs found so far"
	case r.Exact && r.settings.MaxParents != nil:
		return "exact; " + within(*r.settings.MaxParents)
	case r.Exact:
		return fmt.Sprintf("exact; no %s %s", nets, aim)
	case r.Asked && r.UpTo > 0:
		return within(r.UpTo) + "; --max-parents looks further"
	case r.Asked:
		return "the answers fit no net well; this is the nearest"
	case r.UpTo > 0:
		return within(r.UpTo) + "; larger parent sets were searched locally, so one of those may"
	case r.settings.Algorithm == labernia.Name:
		return "greedy, one counterexample at a time; a better net may exist"
	}
	return "local, over orders; a better net may exist"
}

func (r *PreferenceResult) dataNote() string {
	c := r.Census
	if r.Asked {
		return fmt.Sprintf("Answers: %d standing, and %d skipped.", c.InSwaps, r.Skipped)
	}
	var used, unused []string
	tell := func(list *[]string, rows int, sort string) {
		if rows > 0 {
			*list = append(*list, fmt.Sprintf("%d %s", rows, sort))
		}
	}
	if r.data.Rated {
		tell(&used, c.InSwaps, "in swaps")
		if r.weighing != nil {
			tell(&used, c.Idle, "only for the strengths")
		} else {
			tell(&unused, c.Idle, "in no swap")
		}
	} else {
		tell(&used, c.InSwaps, "differing in one attribute")
		if _, cycle := r.Net.Sorted(); cycle == nil {
			tell(&used, c.Wide, "differing in several")
		} else {
			tell(&unused, c.Wide, "differing in several attributes")
		}
		tell(&unused, c.Idle, "with equal outcomes")
	}
	tell(&unused, c.Incomplete, "with a missing cell")
	list := func(sorts []string) string { return cmp.Or(strings.Join(sorts, ", "), "none") }
	return fmt.Sprintf("Rows used: %s. Not used: %s.", list(used), list(unused))
}
