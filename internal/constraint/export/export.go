// Package export writes a constraint network for other programs, with the same solutions as it has here.
package export

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"elicit/internal/fault"
	"elicit/internal/text"
	"elicit/model"
)

// A format is another program's language.
type format struct {
	write func(*document) error
	// solver says that it can state an objective, and narrow that its usual solver computes with 32 bits.
	solver, narrow bool
}

var formats = map[string]format{
	"minizinc": {write: writeMiniZinc, solver: true, narrow: true},
	"xcsp3":    {write: writeXCSP3, solver: true, narrow: true},
	"cpmpy":    {write: writeCPMpy, solver: true},
	"dot":      {write: writeDOT},
	"flat":     {write: func(d *document) error { return d.problem.WriteConstraints(&d.out, d.problem.Distinct(d.network)) }},
}

// Formats lists the formats' names.
func Formats() []string { return slices.Sorted(maps.Keys(formats)) }

// ForSolver reports whether a format is one in which another program looks for solutions.
func ForSolver(name string) bool { return formats[strings.ToLower(name)].solver }

// A Network is what is exported.
type Network struct {
	Problem     *model.Problem
	Constraints []model.Constraint
	Objective   model.Objective // What to minimize, if anything.
}

// Write writes the problem's variables and the network. It writes nothing if it refuses them.
// The warning, if any, says why the other program may go wrong.
func Write(w io.Writer, name string, n Network) (warning string, err error) {
	f, ok := formats[strings.ToLower(name)]
	switch {
	case !ok:
		return "", fault.Inputf("there is no format %q", name).
			WithHint("the formats are %s", strings.Join(Formats(), ", ")).Suggesting(name, Formats())
	case n.Objective != nil && !f.solver:
		return "", fault.Inputf("the format %s cannot state a cost", name).WithHint("use minizinc, xcsp3 or cpmpy")
	}
	d := &document{problem: n.Problem, network: n.Constraints, objective: n.Objective, box: n.Problem.Box()}
	if err := f.write(d); err != nil {
		return "", err
	}
	if f.narrow {
		warning = d.overflow()
	}
	_, err = d.out.WriteTo(w)
	return warning, err
}

// A document is a network on its way out.
type document struct {
	problem   *model.Problem
	network   []model.Constraint
	objective model.Objective
	box       []model.Interval // By Var.
	out       bytes.Buffer
}

// overflow names the first thing whose value may not fit in 32 bits.
func (d *document) overflow() string {
	const warning = "%s can pass 32 bits, where Gecode and ACE stop or go wrong; count in coarser units, or use cpmpy"
	for v, variable := range d.problem.Variables {
		if passes32Bits(model.Cell(model.Var(v)), d.box) {
			return fmt.Sprintf(warning, variable.Name)
		}
	}
	var box []model.Interval
	for _, c := range d.network {
		box = box[:0]
		for _, v := range c.Scope {
			box = append(box, d.box[v])
		}
		if passes32Bits(c.Relation.Expr(), box) {
			return fmt.Sprintf(warning, "the arithmetic in "+text.Clip(d.problem.Format(c)))
		}
	}
	if d.objective != nil && passes32Bits(d.objective.Expr(), d.box) {
		return fmt.Sprintf(warning, "the cost")
	}
	return ""
}

func passes32Bits(e *model.Expr, box []model.Interval) bool {
	if !e.Op.Boolean() {
		if within := e.Bounds(box); max(-within.Lo, within.Hi) >= math.MaxInt32 {
			return true
		}
	}
	return slices.ContainsFunc(e.Args, func(arg *model.Expr) bool { return passes32Bits(arg, box) })
}

func (d *document) line(format string, args ...any) {
	fmt.Fprintf(&d.out, format+"\n", args...)
}

// joined spells each item, with a separator between them.
func joined[T any](items []T, separator string, spell func(T) string) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = spell(item)
	}
	return strings.Join(parts, separator)
}

func numbers(items []int, separator string) string { return joined(items, separator, strconv.Itoa) }

func (d *document) title() string {
	if d.problem.Name == "" {
		return "A constraint network, exported by Elicit."
	}
	return fmt.Sprintf("The constraint network %q, exported by Elicit.", d.problem.Name)
}

// unconstrained lists the variables in no constraint, which some solvers would leave out of their solutions.
func (d *document) unconstrained() (vars []model.Var) {
	mentioned := make([]bool, len(d.problem.Variables))
	for _, c := range d.network {
		for _, v := range c.Scope {
			mentioned[v] = true
		}
	}
	for v := range mentioned {
		if !mentioned[v] {
			vars = append(vars, model.Var(v))
		}
	}
	return vars
}
