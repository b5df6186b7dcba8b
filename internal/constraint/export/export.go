// Package export writes a constraint network for other programs, with the same solutions as it has here.
package export

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"elicit/internal/fault"
	"elicit/model"
)

var writers = map[string]func(*document) error{
	"minizinc": writeMiniZinc,
	"xcsp3":    writeXCSP3,
	"cpmpy":    writeCPMpy,
	"dot":      writeDOT,
}

// Formats lists the formats' names.
func Formats() []string { return slices.Sorted(maps.Keys(writers)) }

// Write writes the problem's variables and the given constraints. It writes nothing if it refuses them.
func Write(w io.Writer, format string, problem *model.Problem, constraints []model.Constraint) error {
	write, ok := writers[strings.ToLower(format)]
	if !ok {
		return fault.Inputf("there is no format %q", format).
			WithHint("the formats are %s", strings.Join(Formats(), ", ")).Suggesting(format, Formats())
	}
	d := &document{problem: problem}
	d.groups, d.rest = problem.Cliques(constraints)
	if err := write(d); err != nil {
		return err
	}
	_, err := d.out.WriteTo(w)
	return err
}

// A document is a network on its way out.
type document struct {
	problem *model.Problem
	groups  [][]model.Var // All different.
	rest    []model.Constraint
	out     bytes.Buffer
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

func valuesOf(d *model.Domain) []model.Value {
	values := make([]model.Value, d.Len())
	for i := range values {
		values[i] = d.At(i)
	}
	return values
}

func (d *document) title() string {
	if d.problem.Name == "" {
		return "A constraint network, exported by Elicit."
	}
	return fmt.Sprintf("The constraint network %q, exported by Elicit.", d.problem.Name)
}

// unconstrained lists the variables in no constraint, which some solvers would leave out of their solutions.
func (d *document) unconstrained() (vars []model.Var) {
	mentioned := make([]bool, len(d.problem.Variables))
	mention := func(scope []model.Var) {
		for _, v := range scope {
			mentioned[v] = true
		}
	}
	for _, group := range d.groups {
		mention(group)
	}
	for _, c := range d.rest {
		mention(c.Scope)
	}
	for v := range mentioned {
		if !mentioned[v] {
			vars = append(vars, model.Var(v))
		}
	}
	return vars
}
