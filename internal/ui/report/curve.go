package report

import (
	"html/template"
	"strings"

	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/ui/svg"
)

// Each reading rebuilds the network, which for a table means counting all its swaps.
const (
	readings        = 100
	readingsOfTable = 12
)

// A curve is how much had been learned after each so many answers or scoring jobs.
type curve []svg.Point

func isResult(event events.Event) bool {
	switch event.(type) {
	case events.Answered, events.Scored:
		return true
	}
	return false
}

// trace audits a log, and reads the curve on the way. A reading is taken just before a result, so that it
// has all that the earlier ones led to.
func trace(log []events.Record) (*audit.Audit, curve, error) {
	total := 0
	for _, record := range log {
		if isResult(record.Event) {
			total++
		}
	}
	checked, results := audit.New(), 0
	var c curve
	for _, record := range log {
		if isResult(record.Event) {
			most := readings
			if checked.Ledger().Start.Table != "" {
				most = readingsOfTable
			}
			if results%(1+total/most) == 0 {
				c.read(checked, results)
			}
			results++
		}
		if err := checked.Add(record); err != nil {
			return nil, nil, err
		}
	}
	c.read(checked, results)
	return checked, c, nil
}

func (c *curve) read(checked *audit.Audit, results int) {
	result, err := checked.Result()
	if err != nil {
		return // The audit reports it again at the end.
	}
	point := svg.Point{X: float64(results)}
	switch p := result.Preferences; {
	case p == nil:
		point.Y = float64(len(result.Constraints.All()))
	case p.Asked:
		for _, table := range p.Tables {
			point.Y += float64(len(table.Rules))
		}
	default:
		point.Y = 100 * p.Agreement
	}
	*c = append(*c, point)
}

func (c curve) draw(start events.Started) (template.HTML, error) {
	x, y := "answers", "Constraints"
	if start.Table != "" {
		x, y = "scoring jobs", "Agreement, %"
	} else if start.Subject == events.Preferences {
		y = "Rules"
	}
	var drawn strings.Builder
	err := svg.Curve(&drawn, c, x, y)
	return template.HTML(drawn.String()), err // Package picture escapes all text.
}
