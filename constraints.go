package elicit

import (
	"context"
	"errors"
	"fmt"

	"elicit/coordinator"
	"elicit/events"
	"elicit/model"
)

// An Oracle reports whether an assignment is acceptable: whether it breaks no constraint whose
// variables are all assigned. Any error but ErrCannotTell stops the session.
type Oracle func(ctx context.Context, a Assignment) (bool, error)

// A Rule is many constraints that follow one pattern.
type Rule struct {
	// Text asks about the rule in words.
	Text string
	// Constraints are its lines in a constraint file.
	Constraints []string
}

// A RuleOracle reports whether the oracle enforces every constraint of a rule.
type RuleOracle func(ctx context.Context, r Rule) (bool, error)

// Learn asks the oracle until the network is settled. If ctx ends or the oracle fails, it returns
// the error together with a Stopped result, which holds what was learned so far.
func Learn(ctx context.Context, problem *model.Problem, ask Oracle, options Options) (*Result, error) {
	if problem == nil || ask == nil {
		return nil, errors.New("learning needs a problem and an oracle")
	}
	start := options.start(events.Constraints)
	start.Ask(problem, false)
	start.Settings.CompleteOnly, start.Settings.Rules = options.CompleteOnly, options.Rules != nil
	for i, example := range options.Examples {
		source := fmt.Sprintf("example %d", i+1)
		values, err := example.values(problem)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", source, err)
		}
		start.Examples = append(start.Examples, coordinator.Example{Values: values, Source: source})
	}
	return options.run(ctx, start, func(ctx context.Context, q events.Question) (events.Verdict, error) {
		holds, err := false, ErrCannotTell // A resumed session may have been asking a person.
		if q.Form == events.Assignment {
			holds, err = ask(ctx, assignmentOf(q.Values))
		} else if q.Form == events.Rule && options.Rules != nil {
			holds, err = options.Rules(ctx, Rule{Text: q.Text, Constraints: q.Constraints})
		}
		return verdict(holds, err, events.Yes, events.No)
	})
}

// values checks an assignment against the problem, and puts it in the variables' order.
func (a Assignment) values(problem *model.Problem) (model.Values, error) {
	var values model.Values
	for name, value := range a {
		values = append(values, model.NamedValue{Variable: name, Value: model.Literal{Name: fmt.Sprint(value)}})
	}
	checked, err := problem.Assignment(values)
	return problem.Values(checked), err
}
