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
	"strings"
	"time"

	"elicit/internal/audit"
	"elicit/internal/axes"
	"elicit/internal/constraint/solve"
	"elicit/internal/fault"
	"elicit/internal/lists"
	"elicit/internal/table/sheets"
	"elicit/internal/ui/view"
	"elicit/internal/ui/words"
	"elicit/model"
)

const (
	// A larger problem, or a variable with more values, takes its given values from a sheet alone.
	mostCellsToFill, mostValuesToChoose = 5000, 64

	planTime = 30 * time.Second
)

// An input offers a cell its values. Where there are days off, it is one tick, for leave.
type input struct {
	view.Value
	Tick bool
	// Choices are the labels of the values that it offers.
	Choices map[model.Value]string
}

// planPage takes what the next solution must keep, such as leave.
func (v *request) planPage(c *audit.ConstraintResult) error {
	p, err := sheets.Redate(c.Problem, v.Get("start"))
	if err != nil {
		return err
	}
	if v.Has("empty") {
		return v.attach("leave.xlsx", func(w io.Writer) error { return sheets.Write(w, ".xlsx", p, nil) })
	}
	var all model.Assignment
	for i := 0; i < len(p.Variables) && len(p.Variables) <= mostCellsToFill; i++ {
		all = append(all, model.Binding{Var: model.Var(i), Value: p.Variables[i].Domain.Min()})
	}
	whole := words.Whole(p)
	inputOf := func(cell view.Value) input {
		off, hasOff := axes.Off(p, cell.Var)
		in, domain := input{cell, hasOff && whole == "roster", map[model.Value]string{}}, p.Variables[cell.Var].Domain
		for i := 0; i < domain.Len() && domain.Len() <= mostValuesToChoose; i++ {
			if value := domain.At(i); !in.Tick || value == off {
				in.Choices[value] = domain.Literal(value).String()
			}
		}
		return in
	}
	return v.show("plan", map[string]any{"Whole": whole, "Start": firstDay(p), "Cells": view.Lay(p, all), "Input": inputOf})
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
	Whole       string
	Seed, Given int
	Solution    *view.Picture
	// Values are the given ones that clash.
	Values   view.Picture
	Clashing []waiver
	// Lowered are the minimums as leave changes them, and Waived the rules that were set aside for this one solution.
	Lowered []string
	Waived  []waiver
}

// A waiver is a rule in words, and the places of its constraints in the network.
type waiver struct{ Text, Places string }

func waivers(p *model.Problem, network, some []model.Constraint) []waiver {
	texts := lists.Map(network, p.Format)
	return lists.Map(words.Network(p, some), func(rule words.Rule) waiver {
		places := lists.Map(rule.Constraints, func(c model.Constraint) string { return strconv.Itoa(slices.Index(texts, p.Format(c))) })
		return waiver{rule.Text, strings.Join(places, ",")}
	})
}

// widened adds to some constraints those of the same sentence that overlap them, and so on. One window of a run
// then stands for all that person's windows, and for nobody else's.
func widened(p *model.Problem, network, some []model.Constraint) (wider []model.Constraint) {
	texts := lists.Map(some, p.Format)
	for _, rule := range words.Network(p, network) {
		part := lists.Filter(rule.Constraints, func(c model.Constraint) bool { return slices.Contains(texts, p.Format(c)) })
		for reached, size := make([]bool, len(p.Variables)), 0; len(part) > size; {
			for _, v := range slices.Concat(lists.Map(part, func(c model.Constraint) []model.Var { return c.Scope })...) {
				reached[v] = true
			}
			size, part = len(part), lists.Filter(rule.Constraints, func(c model.Constraint) bool {
				return slices.ContainsFunc(c.Scope, func(v model.Var) bool { return reached[v] })
			})
		}
		wider = append(wider, part...)
	}
	return p.Distinct(wider)
}

// plan solves. The same form gives the same solution, so a download is the one on show.
func (v *request) plan(c *audit.ConstraintResult) error {
	p, settled, err := v.settled(c.Problem)
	if err != nil {
		return v.showPart("planned", nil, err)
	}
	rules, lowered := sheets.WithLeave(p, c.Network, settled.Leave)
	rules, given := sheets.WithoutLeavers(p, rules, settled.Assignment)
	var network, waived []model.Constraint
	places := v.list("waive")
	for i, constraint := range rules {
		if slices.Contains(places, strconv.Itoa(i)) {
			waived = append(waived, constraint)
		} else {
			network = append(network, constraint)
		}
	}
	made := plan{Whole: words.Whole(p), Given: len(settled.Assignment), Lowered: words.Sentences(p, lowered), Waived: waivers(p, rules, waived)}
	made.Seed, _ = strconv.Atoi(cmp.Or(v.Get("download"), v.Get("seed"))) // Without one, the first.
	ctx, cancel := context.WithTimeout(v.r.Context(), planTime)
	defer cancel()
	solution, outcome, err := solve.Find(ctx, p, network, solve.Options{Fixed: given, Seed: uint64(made.Seed), Budget: solve.Unlimited})
	switch {
	case outcome == solve.Found && v.Has("download"):
		solution = slices.DeleteFunc(solution, func(b model.Binding) bool { return slices.Contains(settled.Leave, b.Var) }) // The sheet says "leave".
		return v.attach("next.xlsx", func(w io.Writer) error { return sheets.Write(w, ".xlsx", p, solution) })
	case outcome == solve.Found:
		made.Solution = new(view.Lay(p, solution, given.Vars()...))
	case outcome == solve.None:
		var conflict solve.Conflict
		conflict, err = solve.MinimalConflict(ctx, p, network, solve.Options{Fixed: given})
		made.Clashing, made.Values = waivers(p, rules, widened(p, network, conflict.Constraints)), view.Lay(p, conflict.Fixed)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = &refusal{http.StatusUnprocessableEntity, fmt.Sprintf("No %s was found in %v, nor why there is none.", made.Whole, planTime), "Try again with less given."}
	}
	return v.showPart("planned", made, err)
}

// settled returns the problem on the form's dates, and the values of its sheet and its cells. The cells win.
func (f form) settled(problem *model.Problem) (_ *model.Problem, s sheets.Solution, err error) {
	start, cells := f.text("start"), f.list("cell")
	if f.uploaded("given") {
		file, err := f.table("given")
		if err == nil {
			s, _, err = sheets.Given(file, problem, sheets.Options{})
		}
		if err != nil {
			return nil, s, err
		}
		if s.Start != "" && s.Start != start && len(cells) > 0 {
			return nil, s, fault.Inputf("%s starts on %s, and the ticks on %s", file.Name, s.Start, start).WithHint("change --start, or clear the ticks")
		}
	}
	ticks := words.Whole(problem) == "roster"
	for _, cell := range cells {
		var b model.Binding
		if _, err := fmt.Sscan(cell, &b.Var, &b.Value); err != nil || b.Var < 0 || int(b.Var) >= len(problem.Variables) || !problem.Variables[b.Var].Domain.Has(b.Value) {
			return nil, s, fault.Inputf("the form has a cell that this session lacks").WithHint("reload the page")
		}
		s.Assignment = append(slices.DeleteFunc(s.Assignment, func(old model.Binding) bool { return old.Var == b.Var }), b)
		if blank, ok := problem.Blank(b.Var); ok && b.Value == blank && ticks {
			s.Leave = append(s.Leave, b.Var)
		}
	}
	s.Assignment.Sort()
	problem, err = sheets.Redate(problem, cmp.Or(s.Start, start))
	return problem, s, err
}
