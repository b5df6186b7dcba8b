package summary

import (
	"strconv"

	"elicit/events"
	"elicit/internal/audit"
)

// A CommandLine words an elicit command, with whatever flags it needs to find the session.
type CommandLine func(name string, args ...string) string

// NextSteps says how to go on from a session that has not converged, or that a person may test further.
func NextSteps(r *audit.Result, command CommandLine) []string {
	resume := func(flags ...string) string {
		return "  " + command("resume", append([]string{r.Session}, flags...)...)
	}
	switch r.Status {
	case events.Converged:
		if c := r.Constraints; c != nil && r.Settings.Person && c.Probes > 0 && !c.Coverage.Full() {
			return []string{"To test it further:", resume("--probes", strconv.Itoa(c.Probes+events.PersonProbes))}
		}
		return nil
	case events.Conjectured:
		return []string{"To be asked about what is uncertain:", resume()}
	case events.Stopped:
		return []string{"Every answer is kept. Carry on with:", resume()}
	}
	var steps []string
	mistake := "QUESTION_ID"
	switch c := r.Constraints; {
	case r.Cause == events.PartialRejected:
		return []string{"If the oracle can judge only complete assignments, carry on with those alone:", resume("--complete-only")}
	case c == nil:
		steps = []string{"Carry on with every answer kept, adding the flag that the summary names:", resume()}
	case len(c.Surprises) > 0:
		steps = []string{
			"Look for every kind of rule, and carry on with every answer kept:", resume("--widen"),
			"Or add a relation to the language in the problem file:", resume("--problem", "PROBLEM"),
		}
		if len(c.Conflict) <= 1 { // Else any answer of the conflict may be the wrong one.
			mistake = c.Surprises[0].Question.String()
		}
		if r.Settings.Noise == 0 {
			steps = append(steps, "If the oracle is wrong now and then, say about how often:", resume("--noise", "0.02"))
		}
	}
	return append(steps, "If an answer was a mistake, withdraw it and carry on with all the others:",
		"  "+command("retract", r.Session, mistake), resume())
}
