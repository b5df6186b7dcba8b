package model

import (
	"fmt"
	"slices"

	"elicit/internal/fault"
	"elicit/internal/text"
)

// A domainPool builds a problem's domains, shares the equal ones and gives named values their codes.
type domainPool struct {
	byKey  map[string]*Domain
	codes  map[string]Value
	names  []string // By code, in order of first appearance.
	listed int
}

func (pool *domainPool) add(spec DomainSpec) (*Domain, error) {
	if err := spec.check(); err != nil {
		return nil, err
	}
	d := &Domain{lo: spec.Lo, hi: spec.Hi}
	if spec.List != nil {
		var err error
		if d, err = pool.fromList(spec.List); err != nil {
			return nil, err
		}
	}
	key := d.key()
	if shared, ok := pool.byKey[key]; ok {
		return shared, nil
	}
	if d.Named() {
		d.byName = text.NewIndex(d.names)
	}
	pool.byKey[key] = d
	return d, nil
}

func (pool *domainPool) fromList(list []Literal) (*Domain, error) {
	if pool.listed += len(list); pool.listed > MaxListedValues {
		return nil, tooManyListed()
	}
	named := slices.ContainsFunc(list, func(l Literal) bool { return l.Name != "" })
	values := make([]Value, len(list))
	for i, l := range list {
		err := checkInteger(l.Number)
		values[i] = l.Number
		if named {
			values[i], err = pool.code(l.String())
		}
		if err != nil {
			return nil, err
		}
	}
	slices.Sort(values)
	var names []string
	for i, v := range values {
		literal := Literal{Number: v}
		if named {
			literal.Name = pool.names[v]
			names = append(names, literal.Name)
		}
		if i > 0 && v == values[i-1] {
			return nil, fault.Inputf("the value %s is listed twice", literal).WithHint("list each value once; a decimal takes a point, as in 3.5")
		}
	}
	d := newDomain(values)
	d.names = names
	return d, nil
}

func (pool *domainPool) code(name string) (Value, error) {
	if code, ok := pool.codes[name]; ok {
		return code, nil
	}
	pool.codes[name] = len(pool.names)
	pool.names = append(pool.names, name)
	return pool.codes[name], checkText("a value", name)
}

func tooManyListed() error {
	return fault.Inputf("the domains list more than the limit of %d values in all", MaxListedValues).
		WithHint("write ranges such as 1..100, and let variables with one domain form an array")
}

func (d DomainSpec) check() error {
	size := len(d.List)
	if d.List == nil {
		for _, end := range []int{d.Lo, d.Hi} {
			if err := checkInteger(end); err != nil {
				return err
			}
		}
		size = d.Hi - d.Lo + 1
	}
	switch {
	case size < 1:
		return fault.Inputf("the domain %s is empty", d).WithHint("list at least one value; a range goes from low to high")
	case size > MaxDomainSize:
		return fault.Inputf("the domain has %d values, and the limit is %d", size, MaxDomainSize).WithHint("narrow the domain, or count in coarser units")
	}
	return nil
}

// key is the same for domains with the same values under the same names.
func (d *Domain) key() string {
	return fmt.Sprintf("%d %d %v %q", d.lo, d.hi, d.values, d.names)
}

// magnitude is the greatest size of a value that arithmetic can meet.
func (d *Domain) magnitude() int {
	if d.Named() {
		return 0
	}
	return max(-d.lo, d.hi)
}
