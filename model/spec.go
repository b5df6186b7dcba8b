package model

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"elicit/internal/fault"
	"elicit/internal/text"
)

// A ProblemSpec is a problem as its file states it, and as a log stores it.
type ProblemSpec struct {
	Name      string         `json:"name,omitempty"`
	Variables []VariableSpec `json:"variables"`
	Language  []string       `json:"language,omitempty"`
	Known     []string       `json:"known,omitempty"`
}

// A VariableSpec declares a scalar or, with a shape or labelled axes, an array.
type VariableSpec struct {
	Name   string     `json:"name"`
	Shape  []int      `json:"shape,omitempty"`
	Axes   []Axis     `json:"axes,omitempty"`
	Domain DomainSpec `json:"domain"`
	// Blank is the value that an empty cell of a sheet stands for.
	Blank string `json:"blank,omitempty"`
	// Weights gives amounts, by the weight's name and then by value. A value that is left out weighs 0.
	Weights map[string]map[string]int `json:"weights,omitempty"`
}

// A DomainSpec is the integers from Lo to Hi, unless it lists its values. One name among them makes them all names.
type DomainSpec struct {
	Lo, Hi int
	List   []Literal
}

// Range is the domain of the integers from lo to hi.
func Range(lo, hi int) DomainSpec { return DomainSpec{Lo: lo, Hi: hi} }

// Numbers is the domain of the given integers.
func Numbers(numbers ...int) DomainSpec {
	list := make([]Literal, len(numbers))
	for i, n := range numbers {
		list[i].Number = n
	}
	return DomainSpec{List: list}
}

// Names is the domain of the given named values.
func Names(names ...string) DomainSpec {
	list := make([]Literal, len(names))
	for i, name := range names {
		list[i].Name = name
	}
	return DomainSpec{List: list}
}

// String writes the domain as a problem file does.
func (d DomainSpec) String() string {
	if d.List == nil {
		return fmt.Sprintf("%d..%d", d.Lo, d.Hi)
	}
	items := make([]string, len(d.List))
	for i, l := range d.List {
		items[i] = string(l.appendJSON(nil))
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// MarshalJSON writes "lo..hi" or a list.
func (d DomainSpec) MarshalJSON() ([]byte, error) {
	if d.List == nil {
		return json.Marshal(d.String())
	}
	return json.Marshal(d.List)
}

// UnmarshalJSON reads what MarshalJSON writes.
func (d *DomainSpec) UnmarshalJSON(data []byte) error {
	*d = DomainSpec{}
	if bytes.HasPrefix(data, []byte("[")) {
		return json.Unmarshal(data, &d.List)
	}
	var s string
	err := json.Unmarshal(data, &s)
	if err == nil {
		*d, err = parseRange(s)
	}
	return err
}

// isRange reports whether s has the form lo..hi.
func isRange(s string) bool {
	lo, hi, ok := strings.Cut(s, "..")
	return ok && isInteger(strings.TrimSpace(lo)) && isInteger(strings.TrimSpace(hi))
}

func parseRange(s string) (d DomainSpec, err error) {
	if !isRange(s) {
		return d, fault.Inputf("%q is not a domain", text.Clip(s)).
			WithHint("write a range such as 1..10, or a list such as [16, 30, 44] or [manual, automatic]")
	}
	lo, hi, _ := strings.Cut(s, "..")
	if d.Lo, err = parseInteger(strings.TrimSpace(lo)); err != nil {
		return d, err
	}
	d.Hi, err = parseInteger(strings.TrimSpace(hi))
	return d, err
}
