package summary

import (
	"fmt"
	"strings"

	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/constraint/coverage"
	"elicit/internal/lists"
	"elicit/internal/ui/terminal"
	"elicit/internal/ui/view"
	"elicit/internal/ui/words"
	"elicit/model"
)

const (
	mostSurprises = 5
	proviso       = "provided that the oracle's rules are in the language"
	unproved      = "which is no proof that it is the oracle's network: the tests show how far it was tried"
)

func (s Summary) writeConstraints(out page) {
	c := s.Constraints
	rules, heading := s.Style.Learned(c.Problem, c.Network, c.Implied()), "The network:"
	most := len(rules)
	if s.SavedTo != "" {
		most = mostListed
	}
	if s.Status != events.Converged {
		heading = "The network so far, where it is certain:"
	}
	out.section(heading, rules, most)
	presumed := lists.Map(c.Presumed, func(p coverage.Presumption) model.Constraint { return p.Constraint })
	out.section("Of these, only provisional:", s.Style(c.Problem, presumed), mostListed)
	if len(c.Surprises) == 0 {
		out.section("Provisional, and right only if the oracle's rules are in the language:", s.Style(c.Problem, c.Provisional), mostListed)
	}
	writeSurprises(out, c)
	var conflict []string
	for i, t := range c.Conflict {
		conflict = append(conflict, fmt.Sprintf("%d. %s", i+1, view.Quote(c.Problem, t)))
	}
	out.section("These answers cannot all be right, if the oracle's rules are in the language:", conflict, len(conflict))
	out.section("Unknown, since the oracle could not tell:", s.Style(c.Problem, c.Unknown), mostListed)
}

func writeSurprises(out page, c *audit.ConstraintResult) {
	for i, surprise := range c.Surprises {
		if i == mostSurprises {
			out.line("There are %d more surprises, which --json lists.", len(c.Surprises)-i)
			out.line("")
			return
		}
		out.line("Surprise: %s was rejected (%s), and nothing in the language explains why.",
			view.Line(c.Problem, surprise.Values), surprise.Question)
		if len(surprise.Suggestions) > 0 {
			out.line("Any one of these relations would:")
			rows := lists.Map(surprise.Suggestions, func(s audit.Suggestion) []string { return []string{s.Relation, "as in " + s.Constraint} })
			fmt.Fprint(out, terminal.Indent(terminal.Table(rows)))
		}
		out.line("")
	}
}

// Assurances say, a sentence each, what the ending of a constraint session does and does not promise.
func Assurances(s *audit.Result) (sentences []string) {
	say := func(format string, args ...any) { sentences = append(sentences, fmt.Sprintf(format, args...)) }
	c := s.Constraints
	switch {
	case c == nil:
		return nil
	case c.Proved:
		say("It has the same solutions as the oracle's network, %s.", proviso)
	case s.Status == events.Converged:
		say("It agrees with every answer, %s.", unproved)
	case s.Status == events.Conjectured:
		say("Solutions refute rules and prove none, so the network may be too strict, and may lack rules of other kinds.")
	}
	if n := len(c.Provisional); n > 0 && s.Finished {
		say("Left out as provisional, since a rule of another kind may have caused the noes: %s.", words.Count(n, "constraint"))
	}
	if c.Open > 0 {
		say("Still to be asked about: %s.", words.Count(c.Open, "candidate"))
	}
	switch {
	case c.Probes > 0:
		say("Closing check: %d of %s passed.", c.ProbesPassed, words.Count(c.Probes, "probe"))
	case s.Status == events.Converged && s.Settings.Probes == 0:
		say("The closing check was off, so no probes tested it.")
	case s.Status == events.Converged:
		say("Closing check: the answers left no new probes to ask.")
	}
	if c.Coverage != nil {
		sentences = append(sentences, covered(c.Coverage)...)
	}
	if len(c.Presumed) > 0 {
		say("Provisional, since complete questions could not bear them out: %s. One valid example with any of these would refute one: %s.",
			words.Count(len(c.Presumed), "constraint"),
			firstOf(lists.Map(c.Presumed, func(p coverage.Presumption) string { return view.Line(c.Problem, c.Problem.Values(p.Breach)) })))
		say("If there is one, add it to --examples: the rules around it may be too strict as well, or lack it as an alternative.")
	}
	if c.Search == events.OutOfBudget {
		say("The search for a solution ran out of budget and found none: the network may have no solution.")
	}
	return sentences
}

// firstOf lists as many values as a sentence can bear.
func firstOf(values []string) string {
	const most = 12
	if len(values) <= most {
		return strings.Join(values, "; ")
	}
	return fmt.Sprintf("%s; and %d more that --json lists", strings.Join(values[:most], "; "), len(values)-most)
}

// covered says what the answers have shown, and what that rules out.
func covered(r *coverage.Report) (sentences []string) {
	values, consequence := "values", ", so no rule on two variables is missing"
	if r.Sampled {
		values = "sampled values"
	}
	if r.Sampled || r.PairsShown < r.Pairs {
		consequence = ""
	}
	if r.Pairs > 0 {
		sentences = append(sentences, fmt.Sprintf("Pairs of %s seen in a yes: %d of the %d that it may allow%s.", values, r.PairsShown, r.Pairs, consequence))
	}
	if r.Breaches > 0 {
		sentences = append(sentences, fmt.Sprintf("Ways to break one constraint that had a no: %d of the %d listed.", r.BreachesShown, r.Breaches))
	}
	return sentences
}
