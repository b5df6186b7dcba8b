package web

import (
	"elicit/events"
	"elicit/internal/fault"
	"elicit/internal/preference/swaps"
	"elicit/internal/session"
	"elicit/internal/table"
)

func preferences(f form) (*session.Start, preview, error) {
	problem, err := f.problem()
	switch {
	case err != nil:
		return nil, preview{}, err
	case f.has("table") == (problem != nil):
		return nil, preview{}, fault.Inputf("preferences are learned from one file").WithHint("give either a table or a problem file")
	case problem != nil:
		return askAbout(events.Preferences, problem, f)
	}
	file := f.files["table"]
	data, err := swaps.ParseTable(file.name, file.data, swaps.Options{Score: f.Get("score"), Order: f.list("order"), Ignore: f.Values["ignore"]})
	read := preview{Form: f}
	if t, err := table.Parse(file.name, file.data); err == nil {
		read.Survey = &survey{t.Header}
	}
	if err != nil {
		return nil, read, err
	}
	start := session.New(events.Preferences)
	return start, read, start.LearnFrom(data)
}

type survey struct{ Columns []string }

// A role is a column's part in a survey: the field that names the column, and the one that was found.
type role struct{ Field, Label, Found string }

// Roles lists them for the form.
func (p preview) Roles() []role { return []role{{Field: "score", Label: controls["score"]}} }
