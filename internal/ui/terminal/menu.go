package terminal

import (
	"slices"
	"strconv"
	"strings"

	"elicit/events"
	"elicit/internal/oracle"
)

// A choice is something that the person can do with a question.
type choice struct {
	// words choose it. The first is its key, which the menu shows.
	words   []string
	meaning string

	answer oracle.Answer
	// instead is oracle.ErrUndo or oracle.ErrQuit, where the choice is no answer.
	instead error
	// lists shows a rule's constraints, and leaves the question open.
	lists bool
	// amends goes on to ask for a limit's number, and who is exempt.
	amends bool
}

type menu []choice

func menuFor(q events.Question) menu {
	var m menu
	switch q.Form {
	case events.Comparison:
		m = menu{
			{words: []string{"1", "first"}, meaning: "the first", answer: oracle.Answer{Verdict: events.First}},
			{words: []string{"2", "second"}, meaning: "the second", answer: oracle.Answer{Verdict: events.Second}},
		}
	case events.Conflict:
		for i, t := range q.Between {
			id := t.Question.ID
			m = append(m, choice{
				words:   []string{strconv.Itoa(i + 1), id.String()},
				meaning: id.String() + " is wrong", answer: oracle.Answer{Verdict: events.No, Mistaken: id},
			})
		}
		m = append(m, choice{words: []string{"a", "all"}, meaning: "all are right", answer: oracle.Answer{Verdict: events.Yes}})
	default:
		m = menu{
			{words: []string{"y", "yes"}, meaning: "yes", answer: oracle.Answer{Verdict: events.Yes}},
			{words: []string{"n", "no"}, meaning: "no", answer: oracle.Answer{Verdict: events.No}},
		}
	}
	if l := q.Limit; l != nil && (l.Number != nil || len(l.Rows) > 1) {
		amend := choice{words: []string{"o", "other"}, meaning: "yes, but not for all", answer: oracle.Answer{Verdict: events.Yes}, amends: true}
		if l.Number != nil {
			m[1].meaning, amend.meaning = "no limit", "other number or exceptions"
		}
		m = append(m, amend)
	}
	m = append(m, choice{words: []string{"?", "s", "skip", "cannot tell"}, meaning: "cannot tell", answer: oracle.Answer{Verdict: events.Skip}})
	if len(q.Constraints) > 0 {
		m = append(m, choice{words: []string{"l", "list"}, meaning: "formulas", lists: true})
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
	return !slices.ContainsFunc(m, func(c choice) bool { return len(c.words[0]) > 1 })
}

func (m menu) String() string {
	items := make([]string, len(m))
	for i, c := range m {
		items[i] = "[" + c.words[0] + "] " + c.meaning
	}
	return strings.Join(items, "  ")
}
