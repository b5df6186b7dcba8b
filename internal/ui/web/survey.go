package web

import (
	"elicit/events"
	"elicit/internal/fault"
	"elicit/internal/preference/swaps"
	"elicit/internal/session"
	"elicit/internal/ui/words"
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
	options := swaps.Options{
		Score: f.Get("score"), Rank: f.Get("rank"), Choice: f.Get("choice"), Task: f.Get("task"), Person: f.Get("person"),
		Order: f.list("order"), Ignore: f.Values["ignore"], Keep: f.Values["keep"],
	}
	data, err := swaps.ParseTable(file.name, file.data, options)
	if err != nil {
		return nil, preview{Form: f, Survey: swaps.Unread(file.name, file.data, options)}, err
	}
	start := session.New(events.Preferences)
	read := preview{Form: f, Survey: &data.Reading, Reading: data.Reading.String(), Notes: []string{"Options differ in " + words.List(data.Attributes.Names())}}
	return start, read, start.LearnFrom(data)
}

// A role is a column's part in a survey: the field that names the column, and the one that was found.
type role struct{ Field, Label, Found string }

// Roles lists them for the form.
func (p preview) Roles() []role {
	o := p.Survey.Options
	roles := []role{{Field: "score", Found: o.Score}, {Field: "choice", Found: o.Choice}, {Field: "rank", Found: o.Rank}, {Field: "task", Found: o.Task}, {Field: "person", Found: o.Person}}
	for i := range roles {
		roles[i].Label = controls[roles[i].Field]
	}
	return roles
}
