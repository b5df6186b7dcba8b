package model

import (
	"cmp"
	"maps"
	"slices"

	"elicit/internal/fault"
	"elicit/internal/text"
)

// A Weight gives values an amount, such as minutes or a price, which adds up across variables.
type Weight struct {
	Name string
	Vars []Var // Those that declare it, in order.

	amounts []map[Value]int // By place in Vars. The cells of an array share one.
}

// Of is the amount of a value of v, and 0 where the problem gives none.
func (w *Weight) Of(v Var, value Value) int {
	if i, ok := slices.BinarySearch(w.Vars, v); ok {
		return w.amounts[i][value]
	}
	return 0
}

// Total is the weight of some variables, as in 480 * count(…) + 600 * count(…).
// It has one count for each value and amount, in order of first appearance. It is the number 0 if nothing weighs.
func (p *Problem) Total(w *Weight, vars []Var) *Expr {
	type kind struct{ value, amount int }
	var terms []*Expr
	counts := map[kind]*Expr{}
	for _, v := range vars {
		i, ok := slices.BinarySearch(w.Vars, v)
		if !ok {
			continue
		}
		for _, value := range slices.Sorted(maps.Keys(w.amounts[i])) {
			k := kind{value, w.amounts[i][value]}
			if counts[k] == nil {
				counts[k] = &Expr{Op: OpCount}
				terms = append(terms, Apply(OpMul, Number(k.amount), counts[k]))
			}
			counts[k].Args = append(counts[k].Args, p.Is(v, value))
		}
	}
	switch {
	case terms == nil:
		return Number(0)
	case len(terms) > longestChain:
		return Apply(OpSum, terms...)
	}
	return Apply(OpAdd, terms...)
}

// Blank returns the value that an empty cell of a sheet gives v, if the problem names one.
func (p *Problem) Blank(v Var) (Value, bool) {
	value, ok := p.blanks[v]
	return value, ok
}

// annotate notes the blank and the weights of the variables from first on, which spec has just declared.
func (p *Problem) annotate(spec VariableSpec, first Var) error {
	end := Var(len(p.Variables))
	declared := Variable{Name: spec.Name, Domain: p.Variables[first].Domain}
	if spec.Blank != "" {
		value, ok := declared.Domain.Parse(spec.Blank)
		if !ok {
			return fault.Inputf("blank: %w", declared.lacks(spec.Blank))
		}
		for v := first; v < end; v++ {
			p.blanks[v] = value
		}
	}
	for _, name := range slices.Sorted(maps.Keys(spec.Weights)) {
		amounts, err := declared.amounts(name, spec.Weights[name])
		if err != nil {
			return err
		}
		i, ok := slices.BinarySearchFunc(p.Weights, name, func(w *Weight, name string) int { return cmp.Compare(w.Name, name) })
		if !ok {
			p.Weights = slices.Insert(p.Weights, i, &Weight{Name: name})
		}
		if len(p.Weights) > MaxWeights {
			return fault.Inputf("the problem has more than the limit of %d weights", MaxWeights).
				WithHint("give a weight that adds up across variables the same name in each")
		}
		for v, w := first, p.Weights[i]; v < end; v++ {
			w.Vars, w.amounts = append(w.Vars, v), append(w.amounts, amounts)
		}
	}
	return nil
}

// amounts reads one weight's table, and leaves out the values that weigh nothing.
func (v *Variable) amounts(name string, table map[string]int) (map[Value]int, error) {
	if err := checkText("a weight's name", name); err != nil {
		return nil, err
	}
	amounts := map[Value]int{}
	for _, spelt := range slices.Sorted(maps.Keys(table)) {
		value, ok := v.Domain.Parse(spelt)
		if !ok {
			return nil, fault.Inputf("the weight %s: %w", name, v.lacks(spelt))
		}
		if _, repeated := amounts[value]; repeated {
			return nil, fault.Inputf("the weight %s has the value %q twice", name, text.Clip(spelt)).WithHint("keep one of them")
		}
		if amounts[value] = table[spelt]; table[spelt] < -MaxAmount || table[spelt] > MaxAmount {
			return nil, fault.Inputf("the weight %s has an amount beyond the limit of ±10^12", name).WithHint("count in coarser units")
		}
	}
	maps.DeleteFunc(amounts, func(_ Value, amount int) bool { return amount == 0 })
	return amounts, nil
}
