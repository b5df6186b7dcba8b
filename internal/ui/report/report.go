// Package report writes a session's audit as one HTML file, which has no scripts and loads nothing.
package report

import (
	"bufio"
	"embed"
	"html/template"
	"io"
	"time"

	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/ui/html"
	"elicit/internal/ui/summary"
)

//go:embed report.html
var files embed.FS

//go:embed report.css
var style string

var templates = html.Templates(files, "report.html")

type report struct {
	*audit.Result
	Started time.Time
	Style   template.CSS

	Network html.Network
	// Conflict is the answers that cannot all be right.
	Conflict []html.Said
	Curve    template.HTML
	Sources  []source
	Claims   []*audit.Explanation
	// Cited are the answers that a claim rests on, and those that were withdrawn.
	Cited []citation
}

// Write audits a log and reports on it. If the audit fails, it writes nothing.
func Write(w io.Writer, log []events.Record) error {
	checked, curve, err := trace(log)
	if err != nil {
		return err
	}
	result, err := checked.Result()
	if err != nil {
		return err
	}
	r := report{Result: result, Started: log[0].Time, Style: template.CSS(html.Style + style), Sources: sources(checked.Ledger())}
	if r.Network, err = html.Show(result); err != nil {
		return err
	}
	if c := result.Constraints; c == nil {
		r.Network.Notes, r.Network.Figures = result.Preferences.Notes(), nil
	} else {
		r.Network.Notes = summary.Assurances(result)
		if r.Conflict, err = html.Testimonies(c.Problem, c.Conflict); err != nil {
			return err
		}
	}
	if r.Curve, err = curve.draw(checked.Ledger().Start); err != nil {
		return err
	}
	if r.Claims, err = explainAll(checked, result); err != nil {
		return err
	}
	if r.Cited, err = cite(log, checked.Ledger(), r.Claims); err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	if err := templates().ExecuteTemplate(out, "report", r); err != nil {
		return err
	}
	return out.Flush()
}
