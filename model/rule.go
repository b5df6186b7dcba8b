package model

import (
	"fmt"
	"regexp"
	"strings"

	"elicit/internal/fault"
	"elicit/internal/text"
)

// A Rule states constraints once, over axes:
//
//	for n in nurse except K, d in day: roster[n][d] != "N" || roster[n][d + 1] != "E"
//
// Its text suits a problem of any size. Its parts are resolved on the problem that parsed it, and must not be changed.
type Rule struct {
	Loop *Loop // Has no binders where the rule has no "for".
	Body *Formula
	// Requirement marks a line such as "require size(day) == 14", which is about the problem and constrains nothing.
	Requirement bool

	text string
}

// String is the rule as a line of a model.
func (r *Rule) String() string { return r.text }

// A Loop runs through the combinations of its binders' values, the last binder fastest.
type Loop struct {
	Binders []*Binder
	Where   *Formula // Nil where every combination counts.
}

// A Binder is a name that runs along an axis, through a domain's values, or from one number to another.
type Binder struct {
	Name string
	// Array and Dimension give the axis, Domain the values, and From and To the numbers. One of the three is set.
	Array     *Array
	Dimension int
	Domain    *Domain
	From, To  *Formula
	// Members is the indices or values that "only" and "except" leave, ascending.
	Members []Value

	level  int   // How many binders are in force where this one starts.
	anchor *Loop // The innermost loop along an axis that its value depends on.
}

// A Formula is an expression within a rule. At most one of Leaf, Binder, Array and Weight is set; with none, it is Op on Args.
type Formula struct {
	Leaf   *Expr   // A number, a named value, or a variable as Cell gives it.
	Binder *Binder // Its current value.
	Array  *Array  // The cell at the indices in Args.
	Weight *Weight // The total of the variables in Args.
	Op     Op      // Here OpAnd and OpOr take any number of arguments.
	Args   []*Formula
	// Over repeats the one argument, as in count(x[i] == 1 for i in x.1).
	Over *Loop
	// Anchor, on an index, is the loop that skips a turn when the index is beyond its array. With none, that is a fault.
	Anchor *Loop
}

// parseLine reads a flat constraint, which is quicker, or else a rule, which it grounds within the budget of steps.
func (p *Problem) parseLine(line string, budget *int) (stated []Constraint, err error) {
	c, flatErr := p.ParseConstraint(line)
	if flatErr == nil {
		return []Constraint{c}, nil
	}
	r, err := p.ParseRule(line)
	if err == nil {
		stated, err = p.ground(r, budget)
	}
	switch {
	case stated != nil || ruleWords.MatchString(line):
		return stated, err
	case strings.ContainsAny(line, "=<>≠≤≥") || strings.Contains(strings.ToLower(line), "alldifferent"):
		return nil, flatErr
	}
	return nil, fault.Inputf("%q is not a constraint", text.Clip(line)).
		WithHint("each line is a comparison such as x != y; a title or a note starts with #")
}

// ParseClaim reads a flat constraint, or a rule that states just one, such as count(r[K][d] == "N" for d in day) <= 4.
func (p *Problem) ParseClaim(source string) (Constraint, error) {
	stated, err := p.parseLine(source, new(MaxGroundingSteps))
	if err != nil {
		return Constraint{}, err
	}
	if len(stated) != 1 {
		return Constraint{}, fault.Inputf("%q states %d constraints, not one", text.Clip(source), len(stated)).
			WithHint("put labels in the place of the loops before the colon, as in roster[K][d] for d in day")
	}
	return stated[0], nil
}

// ruleWords tells whose fault to report for a line that is neither a flat constraint nor a rule.
var ruleWords = regexp.MustCompile(`^require\b|\bfor\s+\S+\s+in\b|^for\b.*:|\bsize\(`)

// Ground returns the constraints that a rule states. The rule must come from p.
func (p *Problem) Ground(r *Rule) ([]Constraint, error) { return p.ground(r, new(MaxGroundingSteps)) }

// Unfold visits the rule's body for each turn of its loop, as a tree over variables, which may give a number.
// It leaves out the turns in which the body has no variable, checks no types, and stops at the first error.
func (p *Problem) Unfold(r *Rule, visit func(*Expr) error) error {
	return p.unfold(r, new(MaxGroundingSteps), func(e *Expr) error {
		if e.constant() {
			return nil
		}
		return visit(e)
	})
}

// Turns gives the value of each binder in each turn that is not skipped, as far as the rule can be grounded.
func (p *Problem) Turns(r *Rule) map[*Binder][]Value {
	g := grounder{problem: p, rule: r, budget: new(MaxGroundingSteps), taken: map[*Binder][]Value{}}
	_ = g.each(r.Loop, r.Body, func(*Expr) error { return nil })
	return g.taken
}

func (p *Problem) unfold(r *Rule, budget *int, visit func(*Expr) error) error {
	return (&grounder{problem: p, rule: r, budget: budget}).each(r.Loop, r.Body, visit)
}

func (p *Problem) ground(r *Rule, budget *int) (constraints []Constraint, err error) {
	err = p.unfold(r, budget, func(e *Expr) error {
		switch {
		case e == always:
			return nil
		case r.Requirement:
			return fault.Inputf("the rules from here on cannot be carried over to this problem: they %s", text.Clip(r.text)).
				WithHint("their limits and places were found on another size or calendar; set them for this one, and then take this line out")
		case e == never:
			return cannotCarry("%q can never hold", text.Clip(r.text)).WithHint("narrow the rule with where, only or except")
		}
		c, err := p.Constrain(e)
		constraints = append(constraints, c)
		return err
	})
	if err != nil {
		return nil, err
	}
	return constraints, nil
}

// cannotCarry is the fault of a rule that is well-formed, and does not suit the problem.
func cannotCarry(format string, args ...any) *fault.Input {
	return fault.Inputf("the rule cannot be carried over to this problem: "+format, args...)
}

// Shifted writes an expression with a number added, as in d + 1 or d - 2.
func Shifted(expression string, offset int) string {
	switch {
	case offset > 0:
		return fmt.Sprintf("%s + %d", expression, offset)
	case offset < 0:
		return fmt.Sprintf("%s - %d", expression, -offset)
	}
	return expression
}
