package web

import (
	"cmp"
	"io"
	"net/http"
	"slices"

	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/lists"
	"elicit/internal/table/sheets"
	"elicit/internal/ui/view"
	"elicit/internal/ui/words"
	"elicit/model"
)

// The page shows this many rosters at fault, and this many breaches of each. The marked workbook has all.
const mostFaulty, mostBreaches = 10, 20

// A checked file is how it was read, and what in it breaks the rules.
type checked struct {
	*preview
	Whole string
	// Broken and Partial count the solutions that break a rule, and those with empty cells.
	Broken, Partial int
	Faulty          []faulty
}

type faulty struct {
	Name     string
	Picture  view.Picture
	Breaches []string
	More     int
}

// withRules serves a request on the session's rules, which must be final: what keeps only some of them is no solution.
func withRules(serve func(*request, *audit.ConstraintResult) error) handler {
	return inSession(func(v *request) error {
		result, err := v.audit(v.r.Context())
		if err != nil {
			return err
		}
		if result.Constraints == nil || result.Status != events.Converged {
			return &refusal{http.StatusConflict, "The rules are not settled yet.", "Go back, and answer the questions that are left."}
		}
		return serve(v, result.Constraints)
	})
}

func (v *request) checkPage(c *audit.ConstraintResult) error {
	return v.show("check", map[string]any{"Whole": words.Whole(c.Problem)})
}

func (v *request) check(c *audit.ConstraintResult) error {
	found := checked{preview: &preview{Form: v.form}, Whole: words.Whole(c.Problem)}
	_, solutions, err := found.readSolutions(c.Problem)
	if err != nil {
		return v.showPart("checked", found, err)
	}
	var all []sheets.Fault
	for s := range solutions.All {
		if s.Partial {
			found.Partial++
		}
		faults := s.Faults(c.Network)
		if found.Broken += min(len(faults), 1); len(faults) > 0 && (found.Broken <= mostFaulty || v.Has("download")) {
			found.Faulty, all = append(found.Faulty, describe(dated(c.Problem, s), s, faults)), append(all, faults...)
		}
	}
	if !v.Has("download") {
		return v.showPart("checked", found, nil)
	}
	return v.attach("marked.xlsx", func(w io.Writer) error { return sheets.Mark(w, found.file, c.Problem, all) })
}

// describe words a solution's faults, and gives each its text.
func describe(p *model.Problem, s sheets.Solution, faults []sheets.Fault) faulty {
	word := words.Singly(p)
	var marked []model.Var
	for i, fault := range faults {
		faults[i].Text = word(fault.Constraint)
		places := fault.Places(p)
		marked = append(marked, lists.Filter(fault.Constraint.Scope, func(v model.Var) bool {
			place, inSheet := s.Place(v)
			return !inSheet || slices.Contains(places, place)
		})...)
	}
	rules := words.Sentences(p, lists.Map(faults, func(f sheets.Fault) model.Constraint { return f.Constraint }))
	shown := min(len(rules), mostBreaches)
	return faulty{words.Capital(cmp.Or(s.Name, "the one at "+s.Source)), view.Lay(p, s.Assignment, marked...), rules[:shown], len(rules) - shown}
}
