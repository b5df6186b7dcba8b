package terminal

import (
	"slices"
	"strconv"
	"strings"

	"elicit/events"
	"elicit/internal/lists"
	"elicit/internal/oracle"
	"elicit/internal/ui/view"
)

// A choice is something that the person can do with a question.
type choice struct {
	// words choose it. The first is its key, which the menu shows.
	words   []string
	meaning string

	answer oracle.Answer
	// instead is oracle.ErrUndo or oracle.ErrQuit, where the choice is no answer.
	instead error
	// formulas shows a rule's constraints, and leaves the question open.
	formulas bool
	// amends goes on to ask for a limit's number, and who is exempt.
	amends bool
}

type menu []choice

func answering(verdict events.Verdict, meaning string, words ...string) choice {
	return choice{words: words, meaning: meaning, answer: oracle.Answer{Verdict: verdict}}
}

// menuFor returns nil for a form of question that it does not know.
func menuFor(q view.Question, hasFormulas bool) (m menu) {
	switch q.Form {
	case events.Comparison:
		m = menu{answering(events.First, "the first", "1", "first"), answering(events.Second, "the second", "2", "second")}
	case events.Conflict:
		for i, said := range q.Between {
			m = append(m, answering(events.No, said.ID.String()+" is mistaken", strconv.Itoa(i+1), said.ID.String()))
			m[i].answer.Mistaken = said.ID
		}
		m = append(m, answering(events.Yes, "all are right", "a", "all"))
	case events.Assignment, events.Rule:
		m = menu{answering(events.Yes, "yes", "y", "yes"), answering(events.No, q.No(), "n", "no")}
	default:
		return nil
	}
	if l := q.Limit; l != nil && (l.Number != nil || len(l.Rows) > 1) {
		amend := answering(events.Yes, "yes, but not for all", "o", "other")
		if amend.amends = true; l.Number != nil {
			amend.meaning = "other number or exceptions"
		}
		m = append(m, amend)
	}
	m = append(m, answering(events.Skip, "cannot tell", "?", "s", "skip", "cannot tell"))
	if hasFormulas {
		m = append(m, choice{words: []string{"l", "list"}, meaning: "formulas", formulas: true})
	}
	return append(m,
		choice{words: []string{"u", "undo"}, meaning: "undo", instead: oracle.ErrUndo},
		choice{words: []string{"q", "quit", "stop"}, meaning: "stop for now", instead: oracle.ErrQuit})
}

func (m menu) find(word string) (choice, bool) {
	i := slices.IndexFunc(m, func(c choice) bool { return slices.Contains(c.words, word) })
	if i < 0 {
		return choice{}, false
	}
	return m[i], true
}

// byKey reports whether one key is enough for every choice.
func (m menu) byKey() bool {
	return lists.All(m, func(c choice) bool { return len(c.words[0]) == 1 })
}

func (m menu) String() string {
	return strings.Join(lists.Map(m, func(c choice) string { return "[" + c.words[0] + "] " + c.meaning }), "  ")
}
