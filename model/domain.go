package model

import (
	"slices"
	"strconv"
	"strings"

	"elicit/internal/fault"
	"elicit/internal/text"
)

// A Value is an integer, or the code of a named value. Codes are problem-wide, so equal names are equal values.
type Value = int

// A Domain is the values that a variable may take. A problem's equal domains are one *Domain.
type Domain struct {
	lo, hi Value
	values []Value  // Ascending; nil where every value from lo to hi is in.
	names  []string // By index; nil for integers.
	byName *text.Index
}

// newDomain takes values in ascending order.
func newDomain(values []Value) *Domain {
	d := &Domain{lo: values[0], hi: values[len(values)-1]}
	if d.Len() != len(values) {
		d.values = values
	}
	return d
}

// Len is the number of values, at least one.
func (d *Domain) Len() int {
	if d.values != nil {
		return len(d.values)
	}
	return d.hi - d.lo + 1
}

// At returns the i-th value in ascending order.
func (d *Domain) At(i int) Value {
	if d.values != nil {
		return d.values[i]
	}
	return d.lo + i
}

// Values lists the values in ascending order.
func (d *Domain) Values() []Value {
	values := make([]Value, d.Len())
	for i := range values {
		values[i] = d.At(i)
	}
	return values
}

// Index is the inverse of At. For a value that is not in the domain, it gives the index of the next one above.
func (d *Domain) Index(v Value) (int, bool) {
	switch {
	case v < d.lo:
		return 0, false
	case v > d.hi:
		return d.Len(), false
	case d.values == nil:
		return v - d.lo, true
	}
	return slices.BinarySearch(d.values, v)
}

// Has reports whether v is in the domain.
func (d *Domain) Has(v Value) bool {
	_, ok := d.Index(v)
	return ok
}

// Min is the least value.
func (d *Domain) Min() Value { return d.lo }

// Max is the greatest value.
func (d *Domain) Max() Value { return d.hi }

// Contiguous reports whether every value from Min to Max is in the domain.
func (d *Domain) Contiguous() bool { return d.values == nil }

// Named reports whether the values are names, on which there is neither arithmetic nor order.
func (d *Domain) Named() bool { return d.names != nil }

// Literal returns a value of the domain as people write it.
func (d *Domain) Literal(v Value) Literal {
	if i, ok := d.Index(v); ok && d.Named() {
		return Literal{Name: d.names[i]}
	}
	return Literal{Number: v}
}

// Parse returns the value that s spells. A name may be in another letter case.
func (d *Domain) Parse(s string) (Value, bool) {
	if !d.Named() {
		v, err := strconv.Atoi(s)
		return v, err == nil && d.Has(v)
	}
	if i, ok := d.byName.Find(s); ok {
		return d.At(i), true
	}
	return 0, false
}

// String shows the values, or the first few of many.
func (d *Domain) String() string {
	const most = 12
	if d.Contiguous() && !d.Named() {
		return Range(d.lo, d.hi).String()
	}
	var shown []string
	for i := range min(d.Len(), most) {
		shown = append(shown, d.Literal(d.At(i)).String())
	}
	if d.Len() > most {
		shown = append(shown, "…")
	}
	return strings.Join(shown, ", ")
}

func (d *Domain) meets(other *Domain) bool {
	return d == other || slices.ContainsFunc(d.Values(), other.Has)
}

// lacks is the fault of giving the variable a value outside its domain.
func (v *Variable) lacks(value string) error {
	return fault.Inputf("%s has no value %q", v.Name, text.Clip(value)).
		WithHint("its values are %s", v.Domain).Suggesting(value, v.Domain.names)
}
