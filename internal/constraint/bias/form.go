package bias

import (
	"slices"
	"strconv"
	"strings"

	"elicit/model"
)

// A Form is a candidate apart from its variables: a relation, and the position in the scope that fills each slot.
type Form struct {
	Relation  *model.Relation
	Positions [MaxArity]uint8
}

func (f Form) on(vars []model.Var) model.Constraint {
	scope := make([]model.Var, len(vars))
	for slot := range scope {
		scope[slot] = vars[f.Positions[slot]]
	}
	return model.Constraint{Relation: f.Relation, Scope: scope}
}

// holds evaluates the form on values in the order of the scope.
func (f Form) holds(values []model.Value) bool {
	var args [MaxArity]model.Value
	for slot := range values {
		args[slot] = values[f.Positions[slot]]
	}
	return f.Relation.Holds(args[:len(values)])
}

// spellings lists a language's forms of one size, without those that only respell an earlier one.
// Slots in the scope's own order come first, so that x > y is preferred to y < x.
func spellings(language []*model.Relation, arity int) (forms []Form, first map[Form]Form) {
	first = map[Form]Form{}
	bySpelling := map[string]Form{}
	for _, positions := range permutations(arity) {
		for _, r := range language {
			if r.Arity() != arity {
				continue
			}
			form := Form{r, positions}
			spelling := form.spell(r.Expr())
			if _, seen := bySpelling[spelling]; !seen {
				bySpelling[spelling] = form
				forms = append(forms, form)
			}
			first[form] = bySpelling[spelling]
		}
	}
	return forms, first
}

// spell writes an expression so that the orders of arguments that make no difference come out alike.
// This spares a search for a tuple that tells the 24 orders of abs(a - b) != abs(c - d) apart.
func (f Form) spell(e *model.Expr) string {
	op, args := e.Op, e.Args
	switch {
	case op == model.OpSlot:
		return "$" + strconv.Itoa(int(f.Positions[e.Slot]))
	case len(args) == 0:
		return strconv.Itoa(e.Value) + e.Name
	case op == model.OpAbs && args[0].Op == model.OpSub:
		args = args[0].Args
	}
	parts := make([]string, len(args))
	for i, arg := range args {
		parts[i] = f.spell(arg)
	}
	switch op {
	case model.OpAbs, model.OpMin, model.OpMax, model.OpAdd, model.OpMul, model.OpEq, model.OpNe:
		slices.Sort(parts)
	case model.OpGt:
		op, parts[0], parts[1] = model.OpLt, parts[1], parts[0]
	case model.OpGe:
		op, parts[0], parts[1] = model.OpLe, parts[1], parts[0]
	default:
	}
	return op.String() + "(" + strings.Join(parts, ",") + ")"
}

// permutations lists the orders of n positions, the identity first.
func permutations(n int) [][MaxArity]uint8 {
	orders := [][MaxArity]uint8{{}}
	for slot := range n {
		var longer [][MaxArity]uint8
		for _, order := range orders {
			for position := range uint8(n) {
				if !slices.Contains(order[:slot], position) {
					order[slot] = position
					longer = append(longer, order)
				}
			}
		}
		orders = longer
	}
	return orders
}
