package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"time"

	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/axes"
	"elicit/internal/constraint/solve"
	"elicit/internal/fault"
	"elicit/internal/table/sheets"
	"elicit/internal/ui/html"
	"elicit/internal/ui/words"
	"elicit/model"
)

const (
	// A larger problem, or a variable with more values, takes its given values from a sheet alone.
	mostCellsToFill, mostValuesToChoose = 5000, 64

	planTime = 30 * time.Second
)

// rules returns the session's result, which must be final: what keeps some of the rules is no solution.
func (v *request) rules() (c *audit.ConstraintResult, err error) {
	var result *audit.Result
	if err := v.await(v.r.Context(), func() bool { result = v.result; return v.audited == v.seq }); err != nil {
		return nil, err
	}
	if result == nil || result.Constraints == nil || result.Status != events.Converged {
		return nil, &refusal{http.StatusConflict, "The rules are not settled yet.", "Go back, and answer the questions that are left."}
	}
	return result.Constraints, nil
}

// A planForm takes what the next solution must keep, such as leave.
type planForm struct {
	Session, Whole string
	// Start is the first day, if the problem has dates.
	Start string
	Cells html.Picture

	problem *model.Problem
}

// A choice is a value that a cell can be given, and how the form posts that.
type choice struct{ Label, Field string }

// An input offers a cell its values. Where there are days off, it is one tick for that.
type input struct {
	Label   string
	Tick    bool
	Choices []choice
}

// Input is for the template.
func (f planForm) Input(cell html.Value) input {
	off, hasOff := axes.Off(f.problem, cell.Var)
	in, domain := input{Label: cell.Label, Tick: hasOff && f.Whole == "roster"}, f.problem.Variables[cell.Var].Domain
	for i := 0; i < domain.Len() && domain.Len() <= mostValuesToChoose; i++ {
		if value := domain.At(i); !in.Tick || value == off {
			in.Choices = append(in.Choices, choice{domain.Literal(value).String(), fmt.Sprint(cell.Var, " ", value)})
		}
	}
	return in
}

func (v *request) planPage() error {
	c, err := v.rules()
	if err != nil {
		return err
	}
	p, err := sheets.Redate(c.Problem, v.r.FormValue("start"))
	if err != nil {
		return err
	}
	if v.r.Form.Has("empty") {
		return attach(v.w, v.session+"-leave.xlsx", func(w io.Writer) error { return sheets.Write(w, ".xlsx", p, nil) })
	}
	page := planForm{Session: v.session, Whole: words.Whole(p), Start: firstDay(p), problem: p}
	if len(p.Variables) <= mostCellsToFill {
		all := make(model.Assignment, len(p.Variables))
		for i, variable := range p.Variables {
			all[i] = model.Binding{Var: model.Var(i), Value: variable.Domain.Min()}
		}
		page.Cells = html.Lay(p, all)
	}
	return respond(v.w, http.StatusOK, "plan", page)
}

func firstDay(p *model.Problem) string {
	for _, array := range p.Arrays {
		if i := slices.IndexFunc(array.Axes, func(x model.Axis) bool { return x.Dates() != nil }); i >= 0 {
			return array.Axes[i].Labels[0]
		}
	}
	return ""
}

// A plan is a solution, or the fewest rules and given values that leave none.
type plan struct {
	Whole    string
	Seed     int
	Solution *html.Picture
	Given    int
	Rules    []string
	Values   string
}

// plan solves. The same form gives the same solution, so a download is the one on show.
func (v *request) plan(f form) error {
	c, err := v.rules()
	if err != nil {
		return err
	}
	p, given, err := f.given(c.Problem)
	if err != nil {
		return v.showPart(v.w, "planned", nil, err)
	}
	made := plan{Whole: words.Whole(p), Given: len(given)}
	network, given := sheets.WithoutLeavers(p, c.Network, given)
	made.Seed, _ = strconv.Atoi(cmp.Or(f.Get("download"), f.Get("seed"))) // Without one, the first.
	ctx, cancel := context.WithTimeout(v.r.Context(), planTime)
	defer cancel()
	solution, outcome, err := solve.Find(ctx, p, network, solve.Options{Fixed: given, Seed: uint64(made.Seed), Budget: solve.Unlimited})
	switch {
	case outcome == solve.Found && f.Has("download"):
		return attach(v.w, v.session+"-next.xlsx", func(w io.Writer) error { return sheets.Write(w, ".xlsx", p, solution) })
	case outcome == solve.Found:
		made.Solution = new(html.Lay(p, solution, given.Vars()...))
	case outcome == solve.None:
		var conflict solve.Conflict
		conflict, err = solve.MinimalConflict(ctx, p, network, solve.Options{Fixed: given})
		made.Rules, made.Values = words.Sentences(p, conflict.Constraints), words.Values(p, conflict.Fixed)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = &refusal{http.StatusUnprocessableEntity, fmt.Sprintf("No %s was found in %v, nor why there is none.", made.Whole, planTime), "Try again with less given."}
	}
	return v.showPart(v.w, "planned", made, err)
}

// given returns the problem on the form's dates, and the values of its sheet and its cells. The cells win.
func (f form) given(problem *model.Problem) (_ *model.Problem, given model.Assignment, err error) {
	start := f.text("start")
	for _, cell := range slices.DeleteFunc(f.Values["cell"], func(cell string) bool { return cell == "" }) {
		var b model.Binding
		if _, err := fmt.Sscan(cell, &b.Var, &b.Value); err != nil || b.Var < 0 || int(b.Var) >= len(problem.Variables) || !problem.Variables[b.Var].Domain.Has(b.Value) {
			return nil, nil, fault.Inputf("the form has a cell that this session lacks").WithHint("reload the page")
		}
		given = append(given, b)
	}
	if f.has("given") {
		file, err := f.table("given")
		if err != nil {
			return nil, nil, err
		}
		sheet, _, err := sheets.Given(file, problem, sheets.Options{})
		if err != nil {
			return nil, nil, err
		}
		if sheet.Start != "" && sheet.Start != start && len(given) > 0 {
			return nil, nil, fault.Inputf("%s starts on %s, and the ticks on %s", file.Name, sheet.Start, start).WithHint("change --start, or clear the ticks")
		}
		given, start = append(given, sheet.Assignment...), cmp.Or(sheet.Start, start)
	}
	slices.SortStableFunc(given, func(a, b model.Binding) int { return cmp.Compare(a.Var, b.Var) })
	problem, err = sheets.Redate(problem, start)
	return problem, slices.CompactFunc(given, func(a, b model.Binding) bool { return a.Var == b.Var }), err
}
