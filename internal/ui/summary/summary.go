// Package summary words an audited result, for people and as JSON.
package summary

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"time"

	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/session/learning"
	"elicit/internal/text"
	"elicit/internal/ui/terminal"
	"elicit/internal/ui/view"
	"elicit/internal/ui/words"
)

// mostListed is how much of a long list is shown, where the whole can be had elsewhere.
const mostListed = 40

// A Summary is a result, with what only the command that got it knows.
type Summary struct {
	*audit.Result
	Took time.Duration
	// Test is a CP-net's accuracy on another table, if there was one.
	Test *events.Accuracy
	// SavedTo names the file that has the network. A long network is then shown only in part.
	SavedTo string
	// Style words the constraints.
	Style words.Style
}

// Write shows the network, and then how far it can be trusted.
func (s Summary) Write(w io.Writer) error {
	out := page{bufio.NewWriter(w)}
	switch {
	case s.Preferences != nil:
		if err := s.writePreferences(out); err != nil {
			return err
		}
	case s.Status == events.Conjectured:
		s.writeConjectures(out)
	default:
		s.writeConstraints(out)
	}
	s.writeEnding(out)
	for _, sentence := range append(Assurances(s.Result), Rulings(s.Result)...) {
		out.line("%s", sentence)
	}
	if s.SavedTo != "" {
		out.line("The network is in %s.", s.SavedTo)
	}
	out.line("The audit passed on all %s of session %s.", words.Count(s.Events, "event"), s.Session)
	out.line("Head: %s", s.Head)
	return out.Flush()
}

func (s Summary) writePreferences(out page) error {
	if err := s.Preferences.WriteText(out); err != nil {
		return err
	}
	if s.Test != nil {
		out.line("Test agreement: %.4f (%d of %d %s).", s.Test.Share(), s.Test.Right, s.Test.Total(), s.Preferences.Unit())
	}
	out.line("")
	return nil
}

func (s Summary) writeEnding(out page) {
	status := "Unfinished"
	if s.Finished {
		status = words.Capital(string(s.Status))
	}
	from := words.Count(s.Questions, "question")
	if p := s.Preferences; p != nil && s.Settings.Algorithm == events.FitUtility {
		from = words.Count(p.Rows(), "row")
	} else if p != nil && !p.Asked {
		from = words.Count(p.Swaps, "swap")
	}
	var learned string
	if s.Preferences != nil {
		learned = words.Count(s.Preferences.Arcs, "arc")
	} else {
		learned = words.Count(len(s.Constraints.Network), "constraint")
	}
	out.line("%s with %s, after %s and %s.", status, learned, from, duration(s.Took))
	if s.Reason != "" {
		out.line("Why: %s.", strings.TrimSuffix(s.Reason, "."))
	}
}

// Rulings says how each disagreement was settled, in a sentence.
func Rulings(r *audit.Result) (sentences []string) {
	for _, ruling := range r.Rulings {
		q := ruling.Upheld.Question
		about := "“" + text.OneLine(q.Text) + "”"
		if q.Form != events.Rule {
			about = q.ID.String()
		}
		said := func(t events.Testimony) string {
			return t.Source + " said " + view.Testified(r.Constraints.Problem, t).Answer
		}
		sentences = append(sentences, fmt.Sprintf("To %s, %s and %s. %s ruled that %s is right, which withdrew %s.",
			about, said(ruling.Upheld), said(ruling.Overruled), ruling.By, ruling.Upheld.Source, words.Count(len(ruling.Withdrawn), "answer")))
	}
	return sentences
}

// Progress words how far a session has come.
func Progress(p learning.Progress) string {
	var parts []string
	if p.Constraints > 0 {
		parts = append(parts, words.Count(p.Constraints, "constraint")+" so far")
	}
	if p.Arcs > 0 {
		parts = append(parts, words.Count(p.Arcs, "arc")+" so far")
	}
	return terminal.Join(parts...)
}

// A page takes lines that hold users' text. Its writer keeps the first error.
type page struct{ *bufio.Writer }

func (p page) line(format string, args ...any) {
	fmt.Fprintln(p, terminal.Text(fmt.Sprintf(format, args...)))
}

// section writes a list under a heading, unless it is empty.
func (p page) section(heading string, items []string, most int) {
	if len(items) > 0 {
		p.line("%s", heading)
		p.list(items, most)
		p.line("")
	}
}

// list writes at most so many items, indented.
func (p page) list(items []string, most int) {
	for i, item := range items {
		if i == most && len(items) > most+1 {
			p.line("  … and %d more", len(items)-most)
			return
		}
		p.line("  %s", item)
	}
}

func duration(d time.Duration) string {
	if d < time.Minute {
		return fmt.Sprintf("%.2f s", d.Seconds())
	}
	return d.Round(time.Second).String()
}
