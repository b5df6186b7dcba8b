package model

import (
	"elicit/internal/fault"
	"elicit/internal/text"
)

// A Term is an integer expression on distinct variables: Scope[i] fills slot i.
type Term struct {
	Expr  *Expr
	Scope []Var
}

// An Objective is a cost: the sum of its terms.
type Objective []Term

// Value fails if a variable has no value, or on a division by zero.
func (t Term) Value(a Assignment) (int, bool) {
	args := make([]Value, len(t.Scope))
	for slot, v := range t.Scope {
		var ok bool
		if args[slot], ok = a.Value(v); !ok {
			return 0, false
		}
	}
	return t.Expr.Eval(args)
}

// Expr returns the cost as one sum over variables, as Constraint.Expr does.
func (o Objective) Expr() *Expr {
	terms := make([]*Expr, len(o))
	for i, t := range o {
		terms[i] = t.Expr.Substitute(func(slot int) *Expr { return Cell(t.Scope[slot]) })
	}
	return Apply(OpSum, terms...)
}

// Value fails where that of a term does.
func (o Objective) Value(a Assignment) (cost int, ok bool) {
	for _, t := range o {
		value, ok := t.Value(a)
		if !ok {
			return 0, false
		}
		cost += value
	}
	return cost, true
}

// FormatTerm writes a term in canonical text.
func (p *Problem) FormatTerm(t Term) string {
	return newLayout(t.Expr).fill(func(slot int) string { return p.spellings[t.Scope[slot]] })
}

// ReadObjective reads the cost file at path.
func (p *Problem) ReadObjective(path string) (Objective, error) {
	data, err := text.ReadFile(path, MaxConstraintBytes)
	if err != nil {
		return nil, err
	}
	return p.ParseObjective(path, data)
}

// ParseObjective reads a cost file: an integer expression a line, perhaps within loops, and # comments.
// Errors name the file as given.
func (p *Problem) ParseObjective(file string, data []byte) (Objective, error) {
	var objective Objective
	peak, budget := 0.0, MaxGroundingSteps
	err := p.eachLine(file, data, func(line string) error {
		r, err := p.ParseRule(line)
		if err != nil {
			return err
		}
		return p.unfold(r, &budget, func(e *Expr) error {
			t, err := p.newTerm(e, line)
			if err != nil {
				return err
			}
			if peak += t.Expr.peak(p.magnitudes(t.Scope)); peak > MaxIntermediate {
				return fault.Inputf("the cost could pass the limit of 10^18").WithHint("use smaller factors")
			}
			objective = append(objective, t)
			return nil
		})
	})
	if err != nil {
		return nil, err
	}
	return objective, nil
}

func (p *Problem) newTerm(e *Expr, source string) (Term, error) {
	if e.Op.Boolean() {
		return Term{}, fault.Inputf("%q is a condition, not a cost", text.Clip(source)).
			WithHint("charge for it with count, as in 3 * count(a != b)")
	}
	e, scope := overSlots(e)
	// As the argument of a sum, even a lone leaf is checked for being a number.
	r, err := newRelation(Apply(OpSum, e), func() string { return text.Clip(source) })
	if err == nil {
		_, err = p.bind(r, scope)
	}
	return Term{e, scope}, err
}
