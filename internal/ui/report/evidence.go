package report

import (
	"cmp"
	"maps"
	"slices"

	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/ui/html"
	"elicit/internal/ui/words"
)

// Of an assignment with more values than this, the report gives only the summary.
const mostValues = 256

// explainAll explains each constraint of a network, or each attribute's rules.
func explainAll(checked *audit.Audit, result *audit.Result) ([]*audit.Explanation, error) {
	var claims, sentences []string
	if c := result.Constraints; c != nil {
		sentence := words.Singly(c.Problem)
		for _, constraint := range c.Network {
			claims, sentences = append(claims, c.Problem.Format(constraint)), append(sentences, sentence(constraint))
		}
	} else {
		claims = result.Preferences.Net.Attributes.Names()
		sentences = claims
	}
	explanations := make([]*audit.Explanation, len(claims))
	for i, claim := range claims {
		var err error
		if explanations[i], err = checked.Explain(claim); err != nil {
			return nil, err
		}
		explanations[i].Claim = sentences[i]
		if by := &explanations[i].By; *by != nil {
			*by = words.Style(words.Sentences).Parsed(result.Constraints.Problem, *by)
		}
	}
	return explanations, nil
}

// A citation is a question's first answer, and its withdrawal if it had one.
type citation struct {
	html.Said
	Withdrawal events.Withdrawn
}

func cite(log []events.Record, ledger *events.Ledger, claims []*audit.Explanation) ([]citation, error) {
	wanted := map[events.QuestionID]bool{}
	for _, claim := range claims {
		for _, answer := range claim.Answers {
			wanted[answer.Question.ID] = true
		}
	}
	if ledger.Start.Problem == nil {
		return nil, nil
	}
	problem, err := ledger.Start.Problem.Compile()
	if err != nil {
		return nil, err
	}
	cited := map[events.QuestionID]*citation{}
	for _, record := range log {
		switch e := record.Event.(type) {
		case events.Answered:
			entry := ledger.Entry(e.Question)
			if cited[e.Question] != nil || !wanted[e.Question] && !entry.Withdrawn {
				continue
			}
			said, err := html.Say(problem, entry.Question, e)
			if err != nil {
				return nil, err
			}
			if len(entry.Values) > mostValues {
				said.Question.Grids, said.Question.Values = nil, nil
			}
			said.Time, said.Withdrawn = record.Time, entry.Withdrawn
			cited[e.Question] = &citation{Said: said}
		case events.Withdrawn:
			if ledger.Entry(e.Question).Withdrawn { // Else it was reinstated.
				cited[e.Question].Withdrawal = e
			}
		}
	}
	var list []citation
	for _, id := range slices.Sorted(maps.Keys(cited)) {
		list = append(list, *cited[id])
	}
	return list, nil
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
