package report

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/lists"
	"elicit/internal/ui/view"
	"elicit/internal/ui/words"
)

// Of an assignment with more values than this, the report gives only the summary, as it does where that has them all.
const mostValues = 256

// explain explains each constraint of a network, or each attribute's rules.
func (r *report) explain(checked *audit.Audit) error {
	var claims, sentences []string
	c := r.Constraints
	if c != nil {
		claims, sentences = lists.Map(c.Network, c.Problem.Format), lists.Map(c.Network, words.Singly(c.Problem))
	} else {
		claims = r.Preferences.Net.Attributes.Names()
		sentences = claims
	}
	for i, claim := range claims {
		e, err := checked.Explain(claim)
		if err != nil {
			return err
		}
		if e.Claim = sentences[i]; len(e.By) > 0 {
			e.By = words.Style(words.Sentences).Parsed(c.Problem, e.By)
		}
		r.Claims = append(r.Claims, e)
	}
	return nil
}

// A citation is a question's first answer, and its withdrawal if it had one.
type citation struct {
	view.Said
	Withdrawal events.Withdrawn
}

func (r *report) cite(log []events.Record, ledger *events.Ledger) error {
	if ledger.Start.Problem == nil {
		return nil
	}
	problem, err := ledger.Start.Problem.Compile()
	if err != nil {
		return err
	}
	wanted, times, withdrawals := map[events.QuestionID]bool{}, map[events.QuestionID]time.Time{}, map[events.QuestionID]events.Withdrawn{}
	for _, claim := range r.Claims {
		for _, answer := range claim.Answers {
			wanted[answer.Question.ID] = true
		}
	}
	for _, record := range log {
		switch e := record.Event.(type) {
		case events.Answered:
			times[e.Question] = cmp.Or(times[e.Question], record.Time)
		case events.Withdrawn:
			withdrawals[e.Question] = e
		}
	}
	for _, entry := range ledger.Entries() {
		if len(entry.Answers) > 0 && (wanted[entry.ID] || entry.Withdrawn) {
			said := view.Say(problem, entry.Question, entry.Answers[0])
			if n := len(entry.Values); n > mostValues || 0 < n && n <= view.MostInline {
				said.Picture = view.Picture{}
			}
			said.Time, said.Withdrawn = times[entry.ID], entry.Withdrawn
			r.Cited = append(r.Cited, citation{said, withdrawals[entry.ID]})
		}
	}
	return nil
}

// A source is someone who answered.
type source struct {
	Name               string
	Answers, Withdrawn int
}

// sources lists who answered, those with most answers first. Known solutions count as one source.
func sources(ledger *events.Ledger) []source {
	byName := map[string]source{}
	for _, entry := range ledger.Entries() {
		for _, answer := range entry.Answers {
			name := answer.Source
			if entry.Purpose == events.Example {
				name = "(known solutions)"
			}
			s := byName[name]
			s.Name, s.Answers = name, s.Answers+1
			if entry.Withdrawn {
				s.Withdrawn++
			}
			byName[name] = s
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b source) int {
		return cmp.Or(cmp.Compare(b.Answers, a.Answers), cmp.Compare(a.Name, b.Name))
	})
}
