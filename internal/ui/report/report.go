// Package report writes a session's audit as one HTML file, which has no scripts and loads nothing.
package report

import (
	"bufio"
	"cmp"
	"embed"
	"html/template"
	"io"
	"time"

	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/ui/html"
	"elicit/internal/ui/summary"
	"elicit/internal/ui/view"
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
	Conflict []view.Said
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
	ledger := checked.Ledger()
	r := report{
		Result: result, Started: log[0].Time, Style: template.CSS(html.Style + style),
		Network: html.Show(result), Curve: draw(curve, ledger.Start), Sources: sources(ledger),
	}
	if c := result.Constraints; c == nil {
		r.Network.Notes, r.Network.Findings, r.Network.Figures = result.Preferences.Notes(), nil, nil
	} else {
		r.Network.Notes, r.Conflict = summary.Assurances(result), view.Testimonies(c.Problem, c.Conflict)
	}
	out := bufio.NewWriter(w)
	if err := cmp.Or(r.explain(checked), r.cite(log, ledger)); err != nil {
		return err
	}
	return cmp.Or(templates().ExecuteTemplate(out, "report", r), out.Flush())
}
