package summary

import (
	"fmt"

	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/ui/terminal"
)

const (
	mostSurprises = 5
	proviso       = "provided that the oracle's rules are in the language"
)

func (s Summary) writeConstraints(out page) {
	c := s.Constraints
	if rules := c.Problem.Describe(c.Network); len(rules) > 0 {
		most := len(rules)
		if s.SavedTo != "" {
			most = mostListed
		}
		if s.Status == events.Converged {
			out.line("The network:")
		} else {
			out.line("The network so far:")
		}
		out.list(rules, most)
		out.line("")
	}
	writeSurprises(out, c)
	if len(c.Conflict) > 0 {
		out.line("These answers cannot all be right, if the oracle's rules are in the language:")
		fmt.Fprintln(out, terminal.Indent(terminal.Testimonies(c.Problem, c.Conflict)))
	}
	if len(c.Unknown) > 0 {
		out.line("Unknown, since the oracle could not tell:")
		out.list(unknown(c), mostListed)
		out.line("")
	}
	s.writeEnding(out, count(len(c.Network), "constraint"))
	for _, sentence := range Assurances(s.Result) {
		out.line("%s", sentence)
	}
}

func writeSurprises(out page, c *audit.ConstraintResult) {
	for i, surprise := range c.Surprises {
		if i == mostSurprises {
			out.line("There are %d more surprises, which --json lists.", len(c.Surprises)-i)
			out.line("")
			return
		}
		out.line("Surprise: %s was rejected (%s), and nothing in the language explains why.",
			terminal.Values(c.Problem, surprise.Values), surprise.Question)
		if len(surprise.Suggestions) > 0 {
			out.line("Any one of these relations would:")
			var rows [][]string
			for _, s := range surprise.Suggestions {
				rows = append(rows, []string{s.Relation, "as in " + s.Constraint})
			}
			fmt.Fprint(out, terminal.Indent(terminal.Table(rows)))
		}
		out.line("")
	}
}

// Assurances say, a sentence each, what the ending of a constraint session does and does not promise.
func Assurances(s *audit.Result) (sentences []string) {
	say := func(format string, args ...any) { sentences = append(sentences, fmt.Sprintf(format, args...)) }
	c := s.Constraints
	if s.Status == events.Converged {
		say("It has the same solutions as the oracle's network, %s.", proviso)
	}
	if c.Open > 0 {
		say("Still to be asked about: %s.", count(c.Open, "candidate"))
	}
	switch {
	case c.Probes > 0:
		say("Closing check: %d of %s passed.", c.ProbesPassed, count(c.Probes, "probe"))
	case s.Status == events.Converged && s.Settings.Probes == 0:
		say("The closing check was off, so no probes tested that proviso.")
	case s.Status == events.Converged:
		say("Closing check: the answers left no new probes to ask.")
	}
	if c.Search == events.OutOfBudget {
		say("The search for a solution ran out of budget and found none: the network may have no solution.")
	}
	return sentences
}

func unknown(c *audit.ConstraintResult) []string {
	texts := make([]string, len(c.Unknown))
	for i, constraint := range c.Unknown {
		texts[i] = c.Problem.Format(constraint)
	}
	return texts
}
