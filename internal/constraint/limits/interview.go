package limits

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"elicit/events"
	"elicit/internal/constraint/measures"
	"elicit/internal/constraint/solve"
	"elicit/internal/constraint/versionspace"
	"elicit/internal/ui/words"
	"elicit/model"
)

const (
	// worthAScreen is the chance from which a limit is asked about by itself.
	worthAScreen = 0.3
	// mostListed is how many unlikely kinds of limit share one question.
	mostListed = 8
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
// Only what they skip is left to be found by assignments and, with no past solutions to point to it, a ban on single cells.
func (s *Strategy) interview(ctx context.Context) (bool, error) {
	var listed, places []topic
	avoided, singled := s.interviewed()
	for _, t := range s.topics() {
		first := t.rows[0]
		if s.ruleInFlight(first.Class) || slices.ContainsFunc(t.rows, func(m *measures.Measure) bool { return avoided[m] }) {
			continue
		}
		if first.Kind == measures.Place {
			if singled[first] {
				places = append(places, t)
			} else {
				listed = append(listed, t)
			}
			continue
		}
		if len(listed) >= mostListed {
			break
		}
		if pruned, err := s.prune(ctx, t); pruned || err != nil {
			return true, err
		}
		if t.urgent() || singled[first] {
			s.askLimit(t)
			return true, nil
		}
		listed = append(listed, t)
	}
	switch {
	case len(listed) == 1 && listed[0].rows[0].Kind != measures.Place:
		s.askLimit(listed[0])
	case len(listed) > 0:
		s.askList(listed)
	case slices.ContainsFunc(s.space.InFlight(), func(q *versionspace.Question) bool { return q.Asked.Limit != nil }):
		return false, errWait
	case len(places) > 0 && s.hasHistory():
		s.askLimit(s.likeliestPlaces(places))
	default:
		return false, nil
	}
	return true, nil
}

// interviewed returns the measures whose question was skipped or overruled, and those in a list that was not all denied.
// Bans on single cells are many, so they are listed again once a rule has been found and the next guess has failed.
func (s *Strategy) interviewed() (avoided, singled map[*measures.Measure]bool) {
	const secondThoughts = 2
	avoided, singled = map[*measures.Measure]bool{}, map[*measures.Measure]bool{}
	unanswered, found := map[*measures.Measure]int{}, false
	for _, q := range s.space.LimitRules() {
		list := len(q.Bounds) == 0
		if found = !list && (found || q.Verdict == events.Yes); found && q.Verdict == events.No {
			maps.DeleteFunc(singled, func(m *measures.Measure, _ bool) bool { return m.Kind == measures.Place })
		}
		for _, b := range q.Denies {
			if list {
				singled[b.Measure] = singled[b.Measure] || q.Verdict == events.Yes || q.Skips > 0
			} else if q.Verdict == "" {
				unanswered[b.Measure]++
				avoided[b.Measure] = avoided[b.Measure] || q.Skips > 0 || unanswered[b.Measure] > secondThoughts
			}
		}
	}
	return avoided, singled
}

// likeliestPlaces narrows bans on single cells to those of one value in one row, whose absence there is the hardest to put down to chance.
func (s *Strategy) likeliestPlaces(topics []topic) (best topic) {
	for _, t := range topics {
		byRow := map[*measures.Slice][]*measures.Measure{}
		for _, m := range t.rows {
			holding := s.limits.Holding(m.Slice.Vars[0])
			row := holding[max(0, slices.IndexFunc(holding, func(slice *measures.Slice) bool { return slice.Timed }))]
			byRow[row] = append(byRow[row], m)
			usual := slices.IndexFunc(row.Measures, func(c *measures.Measure) bool { return c.Kind == measures.Count && c.When == m.When })
			surprise := float64(len(byRow[row]))
			if usual >= 0 {
				surprise *= float64(s.limits.Of(row.Measures[usual]).Accepted) / float64(len(row.Vars))
			}
			if best.rows == nil || surprise > best.chance {
				best = topic{rows: byRow[row], stated: t.stated, chance: surprise}
			}
		}
	}
	return best
}

// urgent reports whether a topic deserves a question of its own.
func (t topic) urgent() bool { return t.chance >= worthAScreen || t.stated < t.rows[0].Top }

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
	for i, t := range topics {
		topics[i].chance = max(t.chance, s.pressed(t))
	}
	order := func(t topic) int {
		if t.urgent() {
			return rank(t.rows[0])
		}
		return 2 * len(precedence)
	}
	slices.SortStableFunc(topics, func(x, y topic) int { return cmp.Or(order(x)-order(y), cmp.Compare(y.chance, x.chance)) })
	return topics
}

// pressed is the share of the rows of all past solutions that sit at the greatest count of a topic, though they could be lower.
func (s *Strategy) pressed(t topic) float64 {
	level, seen := s.suggestion(t)
	if first := t.rows[0]; !seen || first.Kind != measures.Count || first.Lower || level == first.Floor || len(t.rows) < week {
		return 0
	}
	attained := 0
	for _, m := range t.rows {
		if in := s.limits.Of(m); in.Accepted == level {
			attained += in.Attained
		}
	}
	examples := slices.IndexFunc(s.space.Questions(), func(q *versionspace.Question) bool { return q.Asked.Purpose != events.Example })
	if examples < 0 {
		examples = len(s.space.Questions())
	}
	return float64(attained) / float64(examples*len(t.rows))
}

// prune settles the rows of a topic on which it follows from what is known, until it meets one on which it does not.
// It reports whether it settled any.
func (s *Strategy) prune(ctx context.Context, t topic) (pruned bool, err error) {
	for _, m := range t.rows {
		if s.tested[m] == -s.progress(m.Slice) {
			break
		}
		f, err := s.prove(ctx, m, solve.Quick) // A person is waiting.
		if !f.proved {
			s.tested[m] = -s.progress(m.Slice)
			return pruned, err
		}
		pruned = true
	}
	return pruned, nil
}

// suggestion is the tightest limit that every row has kept to or, with no past solutions, a plausible one.
func (s *Strategy) suggestion(t topic) (level int, seen bool) {
	level, seen = t.rows[0].Floor, s.hasHistory()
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
		if in := s.limits.Of(m); t.stated == m.Top && in.Stated == m.Top && m.Kind != measures.Place && in.Accepted <= level && in.Proved <= level {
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
		var flat []model.Constraint
		for _, m := range t.rows {
			if flat == nil || m.Kind != measures.Place {
				flat = append(flat, measures.Bound{Measure: m, Level: level}.Constraints()...)
			}
		}
		if sentences := words.Sentences(s.space.Problem(), flat); len(sentences) > 0 && !slices.Contains(lines, "- "+sentences[0]) {
			lines = append(lines, "- "+sentences[0])
		}
		for _, m := range t.rows {
			asked.Denies = append(asked.Denies, s.loosest(m))
		}
	}
	asked.Text = strings.Join(lines, "\n")
	s.ask.Put(asked)
}

// Denials lists a person's answers that are all that speaks against a bound which a no has lost.
func Denials(l *versionspace.Limits, no *versionspace.Question) (denials []*versionspace.Question) {
	cells := l.Cells(no.Values)
	for _, m := range l.Touching(no.Values.Vars()) {
		lost, _ := m.Level(cells)
		if in := l.Of(m); in.Tolerated < lost && in.Witness != nil && in.Witness.Asked.Limit != nil && !slices.Contains(denials, in.Witness) {
			denials = append(denials, in.Witness)
		}
	}
	return denials
}
