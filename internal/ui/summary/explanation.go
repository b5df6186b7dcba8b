package summary

import (
	"bufio"
	"io"
	"strings"
	"time"

	"elicit/internal/audit"
	"elicit/internal/ui/view"
	"elicit/internal/ui/words"
	"elicit/model"
)

// WriteExplanation shows a finding, and the answers behind it with who gave them and when.
// The problem is nil where the claim is no constraint.
func WriteExplanation(w io.Writer, e *audit.Explanation, problem *model.Problem, style words.Style) error {
	out := page{bufio.NewWriter(w)}
	claim, by := e.Claim, e.By
	if problem != nil {
		claim, by = strings.Join(style.Parsed(problem, []string{claim}), ". "), style.Parsed(problem, by)
	}
	out.line("%s: %s", claim, e.Finding)
	out.line("%s", e.Summary)
	out.list(by, len(by))
	out.list(e.Details, len(e.Details))
	if len(e.Answers) > 0 {
		out.line("")
	}
	for _, answer := range e.Answers {
		out.line("  %s  %s", answer.Time.Local().Format(time.DateTime), view.Quote(problem, answer.Testimony))
	}
	return out.Flush()
}
