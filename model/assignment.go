package model

import (
	"cmp"
	"slices"

	"elicit/internal/fault"
)

// A Binding gives a variable a value.
type Binding struct {
	Var   Var
	Value Value
}

// An Assignment gives values to some variables or to all. It is sorted by Var.
type Assignment []Binding

// Value returns the value of v, if it has one.
func (a Assignment) Value(v Var) (Value, bool) {
	lo, hi := 0, min(len(a), int(v)+1) // A variable stands no later than at its own number, and often just there.
	if hi > 0 && a[hi-1].Var == v {
		return a[hi-1].Value, true
	}
	for lo < hi {
		switch mid := (lo + hi) / 2; {
		case a[mid].Var == v:
			return a[mid].Value, true
		case a[mid].Var < v:
			lo = mid + 1
		default:
			hi = mid
		}
	}
	return 0, false
}

// On returns the part of the assignment that is on the given distinct variables.
func (a Assignment) On(vars []Var) Assignment {
	part := make(Assignment, 0, len(vars))
	for _, v := range vars {
		if value, ok := a.Value(v); ok {
			part = append(part, Binding{v, value})
		}
	}
	if !slices.IsSorted(vars) {
		part.Sort()
	}
	return part
}

// Vars lists the variables that have a value.
func (a Assignment) Vars() []Var {
	vars := make([]Var, len(a))
	for i, b := range a {
		vars[i] = b.Var
	}
	return vars
}

// Contains reports whether the assignment gives every variable of part the same value.
func (a Assignment) Contains(part Assignment) bool {
	for _, b := range part {
		if value, ok := a.Value(b.Var); !ok || value != b.Value {
			return false
		}
	}
	return true
}

// Within reports whether all of some variables are among others.
func Within(vars, among []Var) bool {
	return !slices.ContainsFunc(vars, func(v Var) bool { return !slices.Contains(among, v) })
}

// Sort puts bindings in the order that an Assignment needs.
func (a Assignment) Sort() {
	slices.SortFunc(a, func(x, y Binding) int { return cmp.Compare(x.Var, y.Var) })
}

// Literal returns a value of v as people write it.
func (p *Problem) Literal(v Var, value Value) Literal { return p.Variables[v].Domain.Literal(value) }

// ParseValue returns the value of v that s spells.
func (p *Problem) ParseValue(v Var, s string) (Value, error) {
	value, ok := p.Variables[v].Domain.Parse(s)
	if !ok {
		return 0, p.Variables[v].lacks(s)
	}
	return value, nil
}

// Values spells an assignment out.
func (p *Problem) Values(a Assignment) Values {
	values := make(Values, len(a))
	for i, b := range a {
		values[i] = NamedValue{Variable: p.names[b.Var], Value: p.Literal(b.Var, b.Value)}
	}
	return values
}

// Assignment is the inverse of Values, in any order. It refuses unknown variables and values, and repeats.
func (p *Problem) Assignment(values Values) (Assignment, error) {
	a := make(Assignment, len(values))
	next, sorted := Var(0), true
	for i, nv := range values {
		// Variables mostly come in their own order, which spares the look-up.
		v := next
		var err error
		if int(v) == len(p.names) || p.names[v] != nv.Variable {
			if v, err = p.Resolve(nv.Variable); err != nil {
				return nil, err
			}
		}
		value := nv.Value.Number
		if d := p.Variables[v].Domain; d.Named() || nv.Value.Name != "" || !d.Has(value) {
			if value, err = p.ParseValue(v, nv.Value.String()); err != nil {
				return nil, err
			}
		}
		a[i], next, sorted = Binding{v, value}, v+1, sorted && v >= next
	}
	if sorted {
		return a, nil
	}
	a.Sort()
	for i := 1; i < len(a); i++ {
		if a[i].Var == a[i-1].Var {
			return nil, fault.Inputf("%s is given a value twice", p.names[a[i].Var]).WithHint("keep one of them")
		}
	}
	return a, nil
}
