package summary

import (
	"elicit/events"
	"elicit/internal/audit"
)

// A CommandLine words an elicit command, with whatever flags it needs to find the session.
type CommandLine func(name string, args ...string) string

// NextSteps says how to go on from a session that has not converged.
func NextSteps(r *audit.Result, command CommandLine) []string {
	c := r.Constraints
	switch {
	case r.Status == events.Converged:
		return nil
	case r.Status == events.Stopped:
		return []string{"Every answer is kept. Carry on with:", "  " + command("resume", r.Session)}
	case c != nil && len(c.Surprises) > 0:
		return []string{
			"Add a relation to the language in the problem file, and carry on with every answer kept:",
			"  " + command("resume", r.Session, "--problem", "PROBLEM"),
			"Or, if that answer was a mistake, withdraw it and resume:",
			"  " + command("retract", r.Session, c.Surprises[0].Question.String()),
		}
	}
	return []string{
		"If an answer was a mistake, withdraw it and carry on with all the others:",
		"  " + command("retract", r.Session, "QUESTION_ID"),
		"  " + command("resume", r.Session),
	}
}
