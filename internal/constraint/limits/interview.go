package limits

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"elicit/events"
	"elicit/internal/constraint/measures"
	"elicit/internal/constraint/versionspace"
	"elicit/internal/ui/words"
)

const (
	// worthAScreen is the chance from which a limit is asked about by itself.
	worthAScreen = 0.3
	// mostListed is how many unlikely kinds of limit share one question.
	mostListed = 8
	// mostSearches bounds the wait for a question. Past it, a person may be asked about a limit that follows from others.
	mostSearches = 16
)

// errWait says that the only questions worth asking depend on answers that have not come.
var errWait = errors.New("waiting for answers")

// A topic is the open measures of a class that have the same bound so far, or none.
type topic struct {
	rows   []*measures.Measure
	stated int
	chance float64 // That the likeliest of them has a tighter bound.
}

// interview asks a person about limits, the likeliest first, for all like rows at once. Unlikely ones are listed together.
// Only what they skip, and a ban on a single cell that they say exists, is left to be found by assignments.
func (s *Strategy) interview(ctx context.Context) (bool, error) {
	var listed []topic
	avoided, singled := s.interviewed()
	for _, t := range s.topics() {
		first := t.rows[0]
		if s.ruleInFlight(first.Class) || slices.ContainsFunc(t.rows, func(m *measures.Measure) bool { return avoided[m] }) {
			continue
		}
		if first.Kind != measures.Place {
			if pruned, err := s.prune(ctx, t); pruned || err != nil {
				return true, err
			}
		}
		alone := first.Kind != measures.Place && (t.chance >= worthAScreen || t.stated < first.Top || singled[first])
		if alone {
			s.askLimit(t)
			return true, nil
		}
		if !singled[first] {
			listed = append(listed, t)
		}
		if len(listed) >= mostListed && first.Kind != measures.Place {
			break
		}
	}
	switch {
	case len(listed) == 1 && listed[0].rows[0].Kind != measures.Place:
		s.askLimit(listed[0])
	case len(listed) > 0:
		s.askList(listed)
	case slices.ContainsFunc(s.space.InFlight(), func(q *versionspace.Question) bool { return q.Asked.Limit != nil }):
		return false, errWait
	}
	return len(listed) > 0, nil
}

// interviewed returns the measures whose question was skipped or overruled, and those in a list that was not all denied.
func (s *Strategy) interviewed() (avoided, singled map[*measures.Measure]bool) {
	avoided, singled = map[*measures.Measure]bool{}, map[*measures.Measure]bool{}
	unanswered := map[*measures.Measure]int{}
	for _, q := range s.space.LimitRules() {
		for _, b := range q.Denies {
			switch {
			case len(q.Bounds) == 0:
				singled[b.Measure] = singled[b.Measure] || q.Verdict == events.Yes || q.Skips > 0
			case q.Verdict == "":
				const secondThoughts = 2
				unanswered[b.Measure]++
				avoided[b.Measure] = avoided[b.Measure] || q.Skips > 0 || unanswered[b.Measure] > secondThoughts
			}
		}
	}
	return avoided, singled
}

// topics lists what is open: first what deserves a question of its own, the plainest first, since it may imply the others.
func (s *Strategy) topics() (topics []topic) {
	for _, class := range s.limits.Classes {
		first := len(topics)
		for _, m := range class {
			in := s.limits.Of(m)
			if !in.Open() {
				continue
			}
			at := first + slices.IndexFunc(topics[first:], func(t topic) bool { return t.stated == in.Stated })
			if at < first {
				at, topics = len(topics), append(topics, topic{stated: in.Stated})
			}
			topics[at].rows, topics[at].chance = append(topics[at].rows, m), max(topics[at].chance, s.beliefs.of(m).exists())
		}
	}
	order := func(t topic) int {
		if t.chance >= worthAScreen || t.stated < t.rows[0].Top {
			return rank(t.rows[0])
		}
		return 2 * len(precedence)
	}
	slices.SortStableFunc(topics, func(x, y topic) int { return cmp.Or(order(x)-order(y), cmp.Compare(y.chance, x.chance)) })
	return topics
}

// prune settles the rows of a topic on which it follows from what is known, until it meets one on which it does not.
// It reports whether it settled any.
func (s *Strategy) prune(ctx context.Context, t topic) (pruned bool, err error) {
	for _, m := range t.rows {
		if s.tested[m] == -s.progress(m.Slice) || s.prover.searches >= s.searched+mostSearches {
			break
		}
		f, err := s.prove(ctx, m)
		if !f.proved {
			s.tested[m] = -s.progress(m.Slice)
			return pruned || f.proved, err
		}
		pruned = true
	}
	return pruned, nil
}

// suggestion is the tightest limit that every row has kept to or, with no past solutions, a plausible one.
func (s *Strategy) suggestion(t topic) (level int, seen bool) {
	level, seen = t.rows[0].Floor, s.space.Questions() != nil && s.space.Questions()[0].Asked.Purpose == events.Example
	for _, m := range t.rows {
		if belief := s.beliefs.of(m); !seen {
			level = max(level, belief.quantile(belief.exists()/2)-1)
		}
		level = max(level, s.limits.Of(m).Accepted)
	}
	return level, seen
}

func (s *Strategy) askLimit(t topic) {
	level, seen := s.suggestion(t)
	members := make([]measures.Bound, len(t.rows))
	for i, m := range t.rows {
		members[i] = measures.Bound{Measure: m, Level: level}
	}
	asked, flat := s.rule(members)
	members = members[:len(asked.Bounds)]
	// The rows on which it follows from other rules have kept to it too, and the sentence is the simpler for them.
	for _, m := range s.limits.Classes[members[0].Class] {
		if in := s.limits.Of(m); in.Stated == t.stated && in.Accepted <= level && in.Proved <= level {
			flat = append(flat, measures.Bound{Measure: m, Level: level}.Constraints()...)
		}
	}
	sighting, first := words.Limit(s.space.Problem(), flat), members[0]
	asked.Limit = &events.Limit{Unit: sighting.Unit, Lower: first.Lower}
	for _, b := range members {
		asked.Limit.Rows, asked.Denies = append(asked.Limit.Rows, b.Row), append(asked.Denies, s.loosest(b.Measure))
	}
	question := "Is that a rule?"
	if !first.Kind.Bans() {
		asked.Limit.Number, question = new(first.Number()), "Is there a limit?"
	}
	if t.stated < first.Top {
		question = fmt.Sprintf("Do any of them have a stricter limit than %d?", measures.Bound{Measure: first.Measure, Level: t.stated}.Number())
	}
	if asked.Text = sighting.Seen + ". " + question; !seen {
		asked.Text = "Perhaps: " + strings.Join(words.Sentences(s.space.Problem(), flat), ". ") + ". " + question
	}
	s.putRule(asked, members)
}

// loosest names the loosest bound that is still in question, so that one no clears the measure.
func (s *Strategy) loosest(m *measures.Measure) string {
	return measures.Bound{Measure: m, Level: s.limits.Of(m).Proved - 1}.String()
}

func (s *Strategy) askList(topics []topic) {
	asked := events.Asked{Step: "rule", Question: events.Question{Form: events.Rule, Limit: &events.Limit{}}}
	lines := []string{"Apart from what follows from the rules so far, is there a rule like one of these, for anyone and with any number?"}
	for _, t := range topics {
		level, _ := s.suggestion(t)
		example := measures.Bound{Measure: t.rows[0], Level: level}
		if line := "- " + strings.Join(words.Sentences(s.space.Problem(), example.Constraints()), "; "); !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
		for _, m := range t.rows {
			asked.Denies = append(asked.Denies, s.loosest(m))
		}
	}
	asked.Text = strings.Join(lines, "\n")
	s.ask.Put(asked)
}
