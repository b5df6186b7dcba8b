package model

import (
	"bufio"
	"io"
	"strings"

	"elicit/internal/fault"
	"elicit/internal/text"
)

// A Constraint is a relation on distinct variables: Scope[i] fills slot i.
type Constraint struct {
	Relation *Relation
	Scope    []Var
}

// Rejects reports whether the assignment gives values to the whole scope, and they break the constraint.
func (c Constraint) Rejects(a Assignment) bool {
	// Most assignments satisfy a clause by one of its first values.
	for _, e := range c.Relation.escapes {
		if value, ok := a.Value(c.Scope[e.slot]); !ok || e.accepts&order(value, e.constant) != 0 {
			return false
		}
	}
	args := make([]Value, 0, 4)
	for _, v := range c.Scope {
		// In a complete assignment, each variable stands at its own number.
		if int(v) < len(a) && a[v].Var == v {
			args = append(args, a[v].Value)
			continue
		}
		value, ok := a.Value(v)
		if !ok {
			return false
		}
		args = append(args, value)
	}
	return !c.Relation.Holds(args)
}

// Format writes a constraint in canonical text, which ParseConstraint reads back as the same constraint.
func (p *Problem) Format(c Constraint) string {
	return c.Relation.Text(func(slot int) string { return p.spellings[c.Scope[slot]] })
}

// FormatLabelled is Format with the axes' labels for indices. ParseConstraint reads this too.
func (p *Problem) FormatLabelled(c Constraint) string {
	return c.Relation.Text(func(slot int) string { return p.spellLabelled(c.Scope[slot]) })
}

func (p *Problem) spellLabelled(v Var) string {
	if variable := &p.Variables[v]; variable.Array != nil {
		return Spell(variable.Array.Name) + variable.subscripts()
	}
	return p.spellings[v]
}

// Distinct returns the constraints without those that repeat an earlier one's text.
func (p *Problem) Distinct(constraints []Constraint) (distinct []Constraint) {
	seen := make(map[string]bool, len(constraints))
	for _, c := range constraints {
		if key := p.Format(c); !seen[key] {
			seen[key], distinct = true, append(distinct, c)
		}
	}
	return distinct
}

// ParseConstraint reads an expression over the problem's variables. It need not be in the language.
func (p *Problem) ParseConstraint(source string) (Constraint, error) {
	scope := scope{vars: make([]Var, 0, 2)}
	r, err := p.parse(source, func(name string) (int, error) {
		v, err := p.Resolve(name)
		return scope.slot(v), err
	})
	if err != nil {
		return Constraint{}, err
	}
	return p.bind(r, scope.vars)
}

// ParseEach is ParseConstraint for a list, as a log or a question holds one.
func (p *Problem) ParseEach(sources []string) (constraints []Constraint, err error) {
	constraints = make([]Constraint, len(sources))
	for i, source := range sources {
		if constraints[i], err = p.ParseConstraint(source); err != nil {
			return nil, err
		}
	}
	return constraints, nil
}

// bind puts a relation on variables, if they suit it.
func (p *Problem) bind(r *Relation, scope []Var) (Constraint, error) {
	c := Constraint{Relation: r, Scope: scope}
	if err := p.checkTypes(c); err != nil {
		return Constraint{}, err
	}
	if err := r.checkOverflow(p.magnitudes(scope)); err != nil {
		return Constraint{}, err
	}
	return c, nil
}

func (p *Problem) magnitudes(scope []Var) func(slot int) int {
	return func(slot int) int { return p.Variables[scope[slot]].Domain.magnitude() }
}

func (p *Problem) checkTypes(c Constraint) error {
	for slot, n := range c.Relation.needs {
		v := &p.Variables[c.Scope[slot]]
		if n.integer && v.Domain.Named() {
			return fault.Inputf("%s has named values, and is used as a number", v.Name).
				WithHint("compare it by == or != with a value in quotes, such as %q", v.Domain.names[0])
		}
		if name := n.lackedBy(v.Domain); name != nil {
			return v.lacks(name.Name)
		}
	}
	for _, pair := range c.Relation.alike {
		x, y := &p.Variables[c.Scope[pair[0]]], &p.Variables[c.Scope[pair[1]]]
		if x.Domain.Named() != y.Domain.Named() {
			return fault.Inputf("%s and %s cannot be compared", x.Name, y.Name).WithHint("one holds integers, and the other named values")
		}
	}
	return nil
}

// ReadConstraints reads the constraint file at path.
func (p *Problem) ReadConstraints(path string) ([]Constraint, error) {
	data, err := text.ReadFile(path, MaxConstraintBytes)
	if err != nil {
		return nil, err
	}
	return p.ParseConstraints(path, data)
}

// ParseConstraints reads a constraint file: a constraint or a rule a line, and # comments. Errors name the file as given.
func (p *Problem) ParseConstraints(file string, data []byte) ([]Constraint, error) {
	var constraints []Constraint
	budget := MaxGroundingSteps
	err := p.eachLine(file, data, func(line string) error {
		stated, err := p.parseLine(line, &budget)
		constraints = append(constraints, stated...)
		return err
	})
	if err != nil {
		return nil, err
	}
	return constraints, nil
}

// eachLine reads the lines of a file of expressions that are neither blank nor comments, and locates the first fault.
func (p *Problem) eachLine(file string, data []byte, read func(line string) error) error {
	if err := text.CheckSize(file, len(data), MaxConstraintBytes); err != nil {
		return err
	}
	content, err := text.Decode(file, data)
	if err != nil {
		return err
	}
	if err := p.checkStamp(file, content); err != nil {
		return err
	}
	number := 0
	for line := range strings.Lines(content) {
		number++
		if scan(line).ahead(0) == "" {
			continue
		}
		if err := read(strings.TrimSpace(line)); err != nil {
			return fault.Locate(err, file, number)
		}
	}
	return nil
}

// WriteConstraints writes a constraint file, in the order given.
func (p *Problem) WriteConstraints(w io.Writer, constraints []Constraint) error {
	out := bufio.NewWriter(w)
	for _, c := range constraints {
		if _, err := out.WriteString(p.Format(c) + "\n"); err != nil {
			return err
		}
	}
	return out.Flush()
}
