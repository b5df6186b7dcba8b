package summary

import (
	"bufio"
	"io"
	"time"

	"elicit/internal/audit"
	"elicit/internal/ui/terminal"
)

// WriteExplanation shows a finding, and the answers behind it with who gave them and when.
func WriteExplanation(w io.Writer, e *audit.Explanation) error {
	out := page{bufio.NewWriter(w)}
	out.line("%s: %s", e.Claim, e.Finding)
	out.line("%s", e.Summary)
	out.list(e.By, len(e.By))
	out.list(e.Details, len(e.Details))
	if len(e.Answers) > 0 {
		out.line("")
	}
	for _, answer := range e.Answers {
		// Variables keep the names that the claim has, and not their labels.
		out.line("  %s  %s", answer.Time.Local().Format(time.DateTime), terminal.Testimony(nil, answer.Testimony))
	}
	return out.Flush()
}
