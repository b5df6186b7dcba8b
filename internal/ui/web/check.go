package web

import (
	"cmp"
	"io"
	"net/http"
	"slices"

	"elicit/internal/table/sheets"
	"elicit/internal/ui/html"
	"elicit/internal/ui/words"
	"elicit/model"
)

// The page shows this many rosters at fault, and this many breaches of each. The marked workbook has all.
const mostFaulty, mostBreaches = 10, 20

// A checked file is how it was read, and what in it breaks the rules.
type checked struct {
	preview
	Whole string
	// Broken and Partial count the solutions that break a rule, and those with empty cells.
	Broken, Partial int
	Faulty          []faulty

	faults []sheets.Fault
}

type faulty struct {
	Name     string
	Picture  html.Picture
	Breaches []string
	More     int
}

func (v *request) checkPage() error {
	c, err := v.rules()
	if err != nil {
		return err
	}
	return respond(v.w, http.StatusOK, "check", map[string]any{"Session": v.session, "Whole": words.Whole(c.Problem)})
}

func (v *request) check(f form) error {
	c, err := v.rules()
	if err != nil {
		return err
	}
	found := checked{preview: preview{Form: f}, Whole: words.Whole(c.Problem)}
	file, err := f.table("solutions")
	if err != nil {
		return v.showPart(v.w, "checked", found, err)
	}
	found.Sheet = &sheets.Reading{}
	options, err := f.sheetOptions()
	var solutions *sheets.Solutions
	if err == nil {
		solutions, err = sheets.Read(file, c.Problem, options)
	}
	if err != nil {
		return v.showPart(v.w, "checked", found, err)
	}
	found.understood(solutions.Reading)
	for s := range solutions.All {
		found.add(c.Problem, c.Network, s, f.Has("download"))
	}
	if f.Has("download") {
		return attach(v.w, v.session+"-marked.xlsx", func(w io.Writer) error { return sheets.Mark(w, file, c.Problem, found.faults) })
	}
	return v.showPart(v.w, "checked", found, nil)
}

// add checks one solution. Unless all are wanted, it words only the first few that are at fault.
func (c *checked) add(problem *model.Problem, network []model.Constraint, s sheets.Solution, all bool) {
	if s.Partial {
		c.Partial++
	}
	faults := s.Faults(network)
	if c.Broken += min(len(faults), 1); len(faults) == 0 || c.Broken > mostFaulty && !all {
		return
	}
	p := dated(problem, s)
	word := words.Singly(p)
	var marked []model.Var
	var broken []model.Constraint
	for _, fault := range faults {
		fault.Text, broken = word(fault.Constraint), append(broken, fault.Constraint)
		places := fault.Places(p)
		for _, v := range fault.Constraint.Scope {
			if place, inSheet := s.Place(v); !inSheet || slices.Contains(places, place) {
				marked = append(marked, v)
			}
		}
		c.faults = append(c.faults, fault)
	}
	rules := words.Sentences(p, broken)
	c.Faulty = append(c.Faulty, faulty{
		Name: words.Capital(cmp.Or(s.Name, "the one at "+s.Source)), Picture: html.Lay(p, s.Assignment, marked...),
		Breaches: rules[:min(len(rules), mostBreaches)], More: max(0, len(rules)-mostBreaches),
	})
}
