package audit

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"elicit/events"
	"elicit/internal/constraint/lift"
	"elicit/model"
)

// A Standing is how far solutions alone support a rule.
type Standing string

// The standings, in the order shown.
const (
	Firm     Standing = "firm"
	Breached Standing = "breached"
	Habit    Standing = "habit"
)

// Standings lists them all.
var Standings = []Standing{Firm, Breached, Habit}

// A Conjecture is a rule that was inferred from solutions, which the audit has counted again.
type Conjecture struct {
	Standing    Standing
	Constraints []model.Constraint
	// Model is its line in a model, where it was inferred for every size.
	Model string
	// Surprise is the learner's estimate of minus the natural logarithm of the chance that it is luck.
	Surprise float64
	// BrokenBy names those that break it, of so many Solutions.
	BrokenBy  []string
	Solutions int
}

// A sample is the solutions of one size. Only the session's own have ids.
type sample struct {
	problem   *model.Problem
	solutions []solution
}

type solution struct {
	id     events.QuestionID
	source string
	values model.Assignment
}

func (a *constraintAudit) addSample(e events.Sampled) error {
	problem, err := e.Problem.Compile()
	if err != nil {
		return err
	}
	s := sample{problem: problem}
	for _, row := range e.Solutions {
		values, err := problem.Assignment(row.Values)
		if err != nil {
			return err
		}
		s.solutions = append(s.solutions, solution{source: row.Source, values: values})
	}
	a.samples = append(a.samples, s)
	return nil
}

// recount evaluates each inferred rule on each solution.
func (a *constraintAudit) recount(e events.Inferred) (err error) {
	own := sample{problem: a.space.Problem()}
	for _, q := range a.space.Questions() {
		if q.Verdict == events.Yes && q.Values != nil {
			own.solutions = append(own.solutions, solution{q.ID(), a.space.Testimony(q).Source, q.Values})
		}
	}
	a.conjectures = []Conjecture{}
	breaches := map[events.QuestionID]bool{}
	for _, rule := range e.Rules {
		c := Conjecture{Standing: Firm, Model: rule.Model, Surprise: rule.Surprise}
		text := []byte(cmp.Or(rule.Model, strings.Join(rule.Constraints, "\n")))
		if c.Constraints, err = own.problem.ParseConstraints("an inferred rule", text); err != nil {
			return err
		}
		for _, id := range c.count(c.Constraints, own) {
			breaches[id] = true
		}
		if 2*len(c.BrokenBy) > c.Solutions {
			return fmt.Errorf("%d of the %d solutions break the rule %.80s", len(c.BrokenBy), c.Solutions, text)
		}
		for _, other := range a.samples {
			// A size that the rule cannot be carried to is no evidence.
			if carried, err := other.problem.ParseConstraints("", []byte(rule.Model)); err == nil && carried != nil {
				c.count(carried, other)
			}
		}
		if rule.Habit {
			c.Standing = Habit
		}
		a.conjectures = append(a.conjectures, c)
	}
	if !slices.Equal(slices.Sorted(maps.Keys(breaches)), e.Breaches) {
		return fmt.Errorf("the examples that break a rule are %v, not %v", slices.Sorted(maps.Keys(breaches)), e.Breaches)
	}
	return nil
}

// count adds a sample to the evidence, and returns the ids of the solutions that break the rule.
func (c *Conjecture) count(constraints []model.Constraint, s sample) (breaches []events.QuestionID) {
	c.Solutions += len(s.solutions)
	for _, row := range s.solutions {
		if slices.ContainsFunc(constraints, func(k model.Constraint) bool { return k.Rejects(row.values) }) {
			c.Standing, c.BrokenBy, breaches = Breached, append(c.BrokenBy, row.source), append(breaches, row.id)
		}
	}
	return breaches
}

func (a *constraintAudit) checkConjectured() error {
	if a.conjectures == nil || a.ledger.Questions() > 0 {
		return errors.New("only a session that has just inferred its rules, and asked nothing, is conjectured")
	}
	return nil
}

func (a *constraintAudit) conjectured() bool {
	return a.ledger.End != nil && a.ledger.End.Status == events.Conjectured
}

func (a *constraintAudit) conjecturedResult() *ConstraintResult {
	r := &ConstraintResult{Problem: a.space.Problem(), Conjectures: a.conjectures, Network: slices.Clone(a.space.Problem().Known)}
	for _, standing := range Standings {
		r.Network = append(r.Network, r.Conjectured(func(c Conjecture) bool { return c.Standing == standing })...)
	}
	return r
}

// Conjectured lists the constraints of some of the conjectures.
func (r *ConstraintResult) Conjectured(wanted func(Conjecture) bool) (constraints []model.Constraint) {
	for _, c := range r.Conjectures {
		if wanted(c) {
			constraints = append(constraints, c.Constraints...)
		}
	}
	return constraints
}

// writeConjectures writes the rules of each standing under a heading, flat or as a model.
func (r *ConstraintResult) writeConjectures(w io.Writer, asModel bool) error {
	headings := map[Standing]string{
		Breached: "# Rules that a few of the solutions break.\n",
		Habit:    "# Habits, which may be luck. Delete those that are no rules.\n",
	}
	var file strings.Builder
	for _, standing := range Standings {
		var body strings.Builder
		flat := r.Conjectured(func(c Conjecture) bool {
			if c.Standing == standing && asModel && c.Model != "" {
				body.WriteString(c.Model + "\n")
				return false
			}
			return c.Standing == standing
		})
		if standing == Firm {
			flat = slices.Concat(r.Problem.Known, flat)
		}
		if asModel {
			body.WriteString(lift.Network(r.Problem, flat).String())
		} else if err := r.Problem.WriteConstraints(&body, flat); err != nil {
			return err
		}
		if body.Len() > 0 {
			file.WriteString(headings[standing] + body.String())
		}
	}
	_, err := io.WriteString(w, file.String())
	return err
}

// explainConjecture looks for the claim among the inferred rules.
func (a *constraintAudit) explainConjecture(e *Explanation) bool {
	isClaim := func(c model.Constraint) bool { return a.space.Problem().Format(c) == e.Claim }
	for _, c := range a.conjectures {
		if a.conjectured() && slices.ContainsFunc(c.Constraints, isClaim) {
			e.Finding = FindingConjectured
			e.Summary = fmt.Sprintf("It is part of an inferred rule (%s), which held in %d of %d solutions. No answer forces it.",
				c.Standing, c.Solutions-len(c.BrokenBy), c.Solutions)
			for _, source := range c.BrokenBy {
				e.Details = append(e.Details, "The rule is broken by "+source+".")
			}
			return true
		}
	}
	return false
}
