package report

import (
	"html/template"
	"io"

	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/lists"
	"elicit/internal/ui/html"
	"elicit/internal/ui/svg"
)

// Each reading of the curve rebuilds the network, which takes as long as the log is, or for a table as long as counting its swaps.
const fewestReadings, mostReadings, eventsToRead = 12, 100, 500_000

func isResult(record events.Record) bool {
	switch record.Event.(type) {
	case events.Answered, events.Scored:
		return true
	}
	return false
}

// trace audits a log, and reads on the way how much had been learned after each so many answers or scoring jobs.
// A reading is taken just before a result, so that it has all that the earlier ones led to.
func trace(log []events.Record) (_ *audit.Audit, curve []svg.Point, _ error) {
	checked, results, total := audit.New(), 0, len(lists.Filter(log, isResult))
	read := func() {
		if result, err := checked.Result(); err == nil { // The audit reports a failure again at the end.
			curve = append(curve, svg.Point{X: float64(results), Y: learned(result)})
		}
	}
	for _, record := range log {
		if isResult(record) {
			readings := min(max(fewestReadings, eventsToRead/len(log)), mostReadings)
			if checked.Ledger().Start.Table != "" {
				readings = fewestReadings
			}
			if results%(1+total/readings) == 0 {
				read()
			}
			results++
		}
		if err := checked.Add(record); err != nil {
			return nil, nil, err
		}
	}
	read()
	return checked, curve, nil
}

func learned(result *audit.Result) (amount float64) {
	p := result.Preferences
	if p == nil {
		return float64(len(result.Constraints.All()))
	}
	if !p.Asked {
		return 100 * p.Agreement
	}
	for _, table := range p.Tables {
		amount += float64(len(table.Rules))
	}
	return amount
}

func draw(curve []svg.Point, start events.Started) template.HTML {
	x, y := "answers", "Constraints"
	if start.Table != "" {
		x, y = "scoring jobs", "Agreement, %"
	} else if start.Subject == events.Preferences {
		y = "Rules"
	}
	return html.Inline(func(w io.Writer) error { return svg.Curve(w, curve, x, y) })
}
