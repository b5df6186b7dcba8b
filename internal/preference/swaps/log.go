package swaps

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"elicit/events"
	"elicit/internal/fault"
	"elicit/model"
)

// Stored joins the parts of a table from a log. The zero value has none.
type Stored struct {
	// Data is nil until the last part has come.
	Data  *Data
	bytes []byte
	parts int
}

// Add takes the next part of the table that has this content hash.
func (s *Stored) Add(hash string, part events.DataStored) error {
	if s.Data != nil || part.Hash != hash || part.Part != s.parts+1 || part.Part > part.Parts {
		return fmt.Errorf("part %d of %d is not the next part of the session's table", part.Part, part.Parts)
	}
	s.bytes, s.parts = append(s.bytes, part.Bytes...), part.Part
	if part.Part < part.Parts {
		return nil
	}
	if events.ContentHash(s.bytes) != hash {
		return errors.New("the stored table does not have its content hash")
	}
	var err error
	s.Data, err = Load(s.bytes)
	s.bytes = nil
	return err
}

// A Comparison is a question about two outcomes. If they are a swap, it is about one attribute.
type Comparison struct {
	Attribute     int
	First, Second model.Outcome
}

// An Interview holds the comparisons that a session has asked.
type Interview struct {
	Problem    *model.Problem
	Attributes model.Attributes
	// Feasible says that the outcomes satisfy the problem's known constraints, and need be no swaps.
	Feasible bool
	// Asked has question 1 first.
	Asked []Comparison
}

// NewInterview takes the variables of a session's problem as the attributes.
func NewInterview(start events.Started) (*Interview, error) {
	problem, err := start.Problem.Compile()
	if err != nil {
		return nil, err
	}
	if n := len(problem.Variables); n > MaxAttributes {
		return nil, fault.Inputf("there are %d variables, and preferences are learned over at most %d", n, MaxAttributes).
			WithHint("keep those that matter")
	}
	attributes := make(model.Attributes, len(problem.Variables))
	for i, v := range problem.Variables {
		if v.Domain.Len() > MaxValues {
			return nil, fault.Inputf("%q has over %d values", v.Name, MaxValues).WithHint("list the few that are worth comparing")
		}
		attributes[i].Name = v.Name
		for j := range v.Domain.Len() {
			attributes[i].Values = append(attributes[i].Values, problem.Literal(model.Var(i), v.Domain.At(j)).String())
		}
	}
	return &Interview{Problem: problem, Attributes: attributes, Feasible: start.Settings.Algorithm == events.FindBest}, attributes.Validate()
}

// Assignment gives the problem's variables an outcome's values.
func (in *Interview) Assignment(o model.Outcome) model.Assignment {
	assignment := make(model.Assignment, len(o))
	for v, value := range o {
		assignment[v] = model.Binding{Var: model.Var(v), Value: in.Problem.Variables[v].Domain.At(value)}
	}
	return assignment
}

// Allows reports whether an outcome satisfies the problem's known constraints.
func (in *Interview) Allows(o model.Outcome) bool {
	assignment := in.Assignment(o)
	return !slices.ContainsFunc(in.Problem.Known, func(c model.Constraint) bool { return c.Rejects(assignment) })
}

// Add takes the session's next question.
func (in *Interview) Add(question events.Question) error {
	first, err := in.Attributes.Outcome(question.First)
	if err != nil {
		return fmt.Errorf("%s: %s", question.ID, err.Msg)
	}
	second, err := in.Attributes.Outcome(question.Second)
	if err != nil {
		return fmt.Errorf("%s: %s", question.ID, err.Msg)
	}
	attribute, swap := model.Swapped(first, second)
	if question.Form != events.Comparison || !swap && !in.Feasible {
		return fmt.Errorf("%s does not compare two outcomes that differ in one attribute", question.ID)
	}
	if in.Feasible && (!in.Allows(first) || !in.Allows(second)) {
		return fmt.Errorf("%s shows an outcome that the constraints forbid", question.ID)
	}
	in.Asked = append(in.Asked, Comparison{attribute, first, second})
	return nil
}

// Standing returns the preferences that have been stated and not withdrawn.
func (in *Interview) Standing(ledger *events.Ledger) *Data {
	return FromPairs(in.Attributes, in.Pairs(ledger))
}

// Pairs yields the same, in the order asked.
func (in *Interview) Pairs(ledger *events.Ledger) iter.Seq[Pair] {
	return func(yield func(Pair) bool) {
		for i, c := range in.Asked {
			pair, verdict := Pair{c.First, c.Second, i + 1}, ledger.Entries()[i].Verdict()
			if verdict == events.Second {
				pair.Better, pair.Worse = c.Second, c.First
			}
			if (verdict == events.First || verdict == events.Second) && !yield(pair) {
				return
			}
		}
	}
}

// State emits the rules of a net that the data bears on, with their support, and sums that up.
func (d *Data) State(net *model.CPNet, emit func(events.Event)) (agreement events.Accuracy) {
	const valuesPerEvent = 8000
	for attribute, count := range d.Recount(net) {
		rules := count.Rules
		agreement = agreement.Plus(count.Agreement)
		var batch []events.StatedRule
		values := 0
		for i, rule := range rules {
			batch, values = append(batch, rule.StatedRule), values+len(rule.Order)
			if values >= valuesPerEvent || i+1 == len(rules) {
				emit(events.Ruled{Attribute: d.Attributes[attribute].Name, Rules: batch})
				batch, values = nil, 0
			}
		}
	}
	return agreement
}
