package web

import (
	"strconv"
	"strings"

	"elicit/events"
	"elicit/internal/fault"
	"elicit/internal/lists"
	"elicit/internal/preference/swaps"
	"elicit/internal/session"
	"elicit/internal/table"
	"elicit/internal/table/draft"
	"elicit/internal/table/sheets"
	"elicit/internal/ui/view"
	"elicit/internal/ui/words"
	"elicit/model"
)

// A preview says how a form's files were read, as far as they could be, and has what the form needs to correct that.
type preview struct {
	Form    form
	Reading string
	notes   []string
	// Sheet is set for past solutions, and First is the first of them.
	Sheet *sheets.Reading
	file  *table.File
	First *view.Picture
	// Minutes has a drafted roster's shifts, since few files say how long they are.
	Minutes map[string]int
	// Survey is set for a table of preferences.
	Survey *swaps.Reading
}

// prepare fills a session's start in from the form.
func (p *preview) prepare(start *session.Start) (err error) {
	f := p.Form
	var problem *model.Problem
	if f.uploaded("problem") {
		if problem, err = model.ParseProblem(f.files["problem"].name, f.files["problem"].data); err != nil {
			return err
		}
		p.Reading = "Read as a problem with " + words.Count(len(problem.Variables), "value") + " to fill in"
	}
	switch {
	case start.Subject == events.Preferences && f.uploaded("table") == (problem != nil):
		return fault.Inputf("preferences are learned from one file").WithHint("give either a table or a problem file")
	case start.Subject == events.Preferences && problem == nil:
		return p.readSurvey(start)
	case f.uploaded("solutions"):
		var solutions *sheets.Solutions
		if problem, solutions, err = p.readSolutions(problem); err != nil {
			return err
		}
		start.Examples = session.Examples(solutions, problem)
	case problem == nil:
		return fault.Inputf("no file was chosen").WithHint("give a spreadsheet, a problem file, or both")
	case f.Has("best"):
		start.Settings.Algorithm = events.FindBest
	}
	start.Ask(problem, true)
	return nil
}

// readSolutions drafts a problem from them, if it is given none.
func (p *preview) readSolutions(problem *model.Problem) (*model.Problem, *sheets.Solutions, error) {
	file, err := p.Form.table("solutions")
	if err != nil {
		return nil, nil, err
	}
	p.Sheet, p.file = &sheets.Reading{}, file
	options, err := p.Form.sheetOptions()
	if err == nil && problem == nil {
		problem, err = p.draft(file, options)
	}
	if err != nil {
		return nil, nil, err
	}
	solutions, err := sheets.Read(file, problem, options)
	if err != nil {
		return nil, nil, err
	}
	p.Sheet, p.Reading, p.notes = &solutions.Reading, "Read as "+solutions.Reading.String(), append(p.notes, solutions.Reading.Notes...)
	for first := range solutions.All {
		p.First = new(view.Lay(dated(problem, first), first.Assignment))
		break
	}
	return problem, solutions, nil
}

func (p *preview) draft(file *table.File, options sheets.Options) (*model.Problem, error) {
	drafted, err := draft.New(file, options)
	if err != nil {
		return nil, err
	}
	p.notes, p.Minutes = drafted.Notes, map[string]int{}
	v := drafted.Problem.Spec().Variables[0]
	for _, value := range v.Domain.List {
		if v.Blank != "" && !drafted.Reading.ByShift && drafted.Reading.Layout != sheets.Rows && value.Name != "" && value.Name != v.Blank {
			p.Minutes[value.Name] = v.Weights["minutes"][value.Name]
		}
	}
	return drafted.Problem, nil
}

func (f form) sheetOptions() (o sheets.Options, err error) {
	o = sheets.Options{Layout: sheets.Layout(f.text("layout")), Start: f.text("start"), Dates: f.text("dates"), Skip: f.list("skip"), Minutes: map[string]int{}}
	for field := range f.Values {
		shift, isLength := strings.CutPrefix(field, "minutes ")
		if !isLength && field != "period" || f.text(field) == "" {
			continue
		}
		switch n, err := strconv.Atoi(f.text(field)); {
		case err != nil || n < 0:
			return o, fault.Inputf("%q is not a whole number", f.text(field)).WithHint("give one for --period and for each length, or leave it empty")
		case isLength:
			o.Minutes[shift] = n
		default:
			o.Period = n
		}
	}
	return o, nil
}

// dated returns the problem on a roster's own dates, if it has any.
func dated(problem *model.Problem, roster sheets.Solution) *model.Problem {
	if moved, err := sheets.Redate(problem, roster.Start); err == nil {
		return moved
	}
	return problem
}

func (p *preview) readSurvey(start *session.Start) error {
	f, file := p.Form, p.Form.files["table"]
	options := swaps.Options{
		Score: f.Get("score"), Rank: f.Get("rank"), Choice: f.Get("choice"), Task: f.Get("task"), Person: f.Get("person"),
		Order: f.list("order"), Ignore: f.Values["ignore"], Keep: f.Values["keep"],
	}
	data, err := swaps.ParseTable(file.name, file.data, options)
	if err != nil {
		p.Survey = swaps.Unread(file.name, file.data, options)
		return err
	}
	p.Survey, p.Reading, p.notes = &data.Reading, data.Reading.String(), []string{"Options differ in " + words.List(data.Attributes.Names())}
	return start.LearnFrom(data)
}

// A role is a column's part in a survey: the field that names the column, and the one that was found.
type role struct{ Field, Label, Found string }

// Roles lists them for the form.
func (p *preview) Roles() []role {
	o := p.Survey.Options
	found := map[string]string{"score": o.Score, "choice": o.Choice, "rank": o.Rank, "task": o.Task, "person": o.Person}
	return lists.Map([]string{"score", "choice", "rank", "task", "person"}, func(field string) role { return role{field, controls[field], found[field]} })
}

// Remarks are the notes, in the page's words.
func (p *preview) Remarks() []string {
	return lists.Filter(lists.Map(p.notes, onPage), func(remark string) bool { return remark != "" })
}
