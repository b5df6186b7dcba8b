package model

import "strconv"

// A Literal is a value as people, oracles and the log write it: an integer or a name.
type Literal struct {
	Name   string // Empty for an integer.
	Number int
}

func (l Literal) String() string {
	if l.Name != "" {
		return l.Name
	}
	return strconv.Itoa(l.Number)
}

// A NamedValue gives a value to the variable of that name.
type NamedValue struct {
	Variable string
	Value    Literal
}

// Values is an assignment that can be read without its problem.
// In JSON it is one object, whose members keep their order.
type Values []NamedValue
