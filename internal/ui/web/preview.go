package web

import (
	"slices"
	"strconv"
	"strings"

	"elicit/events"
	"elicit/internal/fault"
	"elicit/internal/preference/swaps"
	"elicit/internal/session"
	"elicit/internal/table/draft"
	"elicit/internal/table/sheets"
	"elicit/internal/ui/html"
	"elicit/internal/ui/words"
	"elicit/model"
)

// A preview says how some files were read, and has what the form needs to correct that.
type preview struct {
	Form    form
	Reading string
	Notes   []string
	// Sheet is set for past solutions, and First is the first of them.
	Sheet   *sheets.Reading
	First   *html.Picture
	Lengths []length
	// Survey is set for a table of preferences.
	Survey *swaps.Reading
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

// A length is a shift, and its minutes if they are known.
type length struct {
	Shift   string
	Minutes int
}

// lengths lists a drafted roster's shifts, since few files say how long they are.
func lengths(drafted *draft.Draft) (all []length) {
	v := drafted.Problem.Spec().Variables[0]
	for _, value := range v.Domain.List {
		if v.Blank != "" && !drafted.Reading.ByShift && drafted.Reading.Layout != sheets.Rows && value.Name != "" && value.Name != v.Blank {
			all = append(all, length{value.Name, v.Weights["minutes"][value.Name]})
		}
	}
	return all
}

// problem reads the form's problem file. It returns nil if there is none.
func (f form) problem() (*model.Problem, error) {
	if !f.has("problem") {
		return nil, nil
	}
	return model.ParseProblem(f.files["problem"].name, f.files["problem"].data)
}

func askAbout(subject events.Subject, problem *model.Problem, f form) (*session.Start, preview, error) {
	start := session.New(subject)
	if f.Has("best") {
		start.Settings.Algorithm = events.FindBest
	}
	start.Ask(problem, true)
	return start, preview{Form: f, Reading: "Read as a problem with " + words.Count(len(problem.Variables), "value") + " to fill in"}, nil
}

func constraints(f form) (*session.Start, preview, error) {
	problem, err := f.problem()
	switch {
	case err != nil:
		return nil, preview{}, err
	case !f.has("solutions") && problem == nil:
		return nil, preview{}, fault.Inputf("no file was chosen").WithHint("give a spreadsheet, a problem file, or both")
	case !f.has("solutions"):
		return askAbout(events.Constraints, problem, f)
	}
	read := preview{Form: f}
	file, err := f.table("solutions")
	if err != nil {
		return nil, read, err
	}
	read.Sheet = &sheets.Reading{}
	options, err := f.sheetOptions()
	if err == nil && problem == nil {
		var drafted *draft.Draft
		if drafted, err = draft.New(file, options); err == nil {
			problem, read.Notes, read.Lengths = drafted.Problem, drafted.Notes, lengths(drafted)
		}
	}
	if err != nil {
		return nil, read, err
	}
	solutions, err := sheets.Read(file, problem, options)
	if err != nil {
		return nil, read, err
	}
	read.understood(solutions.Reading)
	for first := range solutions.All {
		read.First = new(html.Lay(dated(problem, first), first.Assignment))
		break
	}
	start, _, _ := askAbout(events.Constraints, problem, f)
	start.Examples = session.Examples(solutions, problem)
	return start, read, nil
}

func (p *preview) understood(reading sheets.Reading) {
	p.Sheet, p.Reading, p.Notes = &reading, "Read as "+reading.String(), slices.Concat(p.Notes, reading.Notes)
}

// Remarks are the notes, in the page's words.
func (p preview) Remarks() (remarks []string) {
	for _, note := range p.Notes {
		if remark := onPage(note); remark != "" {
			remarks = append(remarks, remark)
		}
	}
	return remarks
}

// dated returns the problem on a roster's own dates, if it has any.
func dated(problem *model.Problem, roster sheets.Solution) *model.Problem {
	if moved, err := sheets.Redate(problem, roster.Start); err == nil {
		return moved
	}
	return problem
}

// Ticked reports whether the form came with a box ticked.
func (f form) Ticked(field, value string) bool { return slices.Contains(f.Values[field], value) }
