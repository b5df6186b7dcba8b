package audit

import (
	"fmt"
	"io"
	"slices"

	"elicit/events"
	"elicit/internal/constraint/coverage"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

// All is the network with its provisional constraints: the best guess so far, for showing a session as it goes.
func (r *ConstraintResult) All() []model.Constraint { return slices.Concat(r.Network, r.Provisional) }

// write writes the network. The provisional constraints are comments, so that no reader takes them as true.
func (r *ConstraintResult) write(w io.Writer) error {
	if r.Conjectures != nil {
		return r.writeConjectures(w, false)
	}
	err := r.Problem.WriteConstraints(w, r.Network)
	for _, c := range r.Provisional {
		if err == nil {
			_, err = fmt.Fprintln(w, "# provisional:", r.Problem.Format(c))
		}
	}
	return err
}

// qualify says how far a network can be relied on. One that has converged gets its coverage.
// Any other keeps only the constraints that are certain.
func (a *constraintAudit) qualify(r *ConstraintResult, status events.Status) {
	space, problem := a.space, r.Problem
	var answers coverage.Answers
	for _, q := range space.Questions() {
		switch {
		case q.Values == nil:
		case q.Verdict == events.Yes && space.Shows(q):
			answers.Yeses = append(answers.Yeses, q.Values)
		case q.Verdict == events.No:
			answers.Noes = append(answers.Noes, q.Values)
		}
	}
	learned := r.Network[len(problem.Known):]
	if status == events.Converged {
		for _, b := range space.Limits.Stated() { // The bounds come last, and have no listed breaches.
			learned = learned[:len(learned)-len(b.Constraints())]
		}
		r.Coverage = new(coverage.Measure(problem, r.Network, learned, answers))
		if a.ledger.Start.Settings.CompleteOnly && space.Unbounded() {
			for _, b := range coverage.Barred(problem, r.Network[len(problem.Known):]) {
				r.Coverage.NeverAccepted = append(r.Coverage.NeverAccepted, problem.Variables[b.Var].Name+" = "+problem.Literal(b.Var, b.Value).String())
			}
		}
		return
	}
	// A no on a constraint's own variables forces it only within the language. A surprise shows that to be too narrow
	// for scopes of its size, and any other collapse for all.
	tooNarrow := len(problem.Variables) + 1
	if len(r.Surprises) > 0 {
		tooNarrow = len(r.Surprises[0].Values)
	} else if status == events.Collapsed {
		tooNarrow = 0
	}
	stated := a.stated()
	var certain []model.Constraint
	certain, r.Provisional = coverage.Split(problem, learned, answers.Noes, func(i int) bool {
		c, candidate := space.Bias.Find(learned[i])
		proof := space.Proof(c)
		if !candidate || proof == nil {
			// Only a rule makes a bound certain: a no on its variables may be for a rule that no catalogue has.
			grounds := stated[problem.Format(learned[i])]
			return grounds != nil && grounds[0].Values == nil
		}
		wider := func(no *versionspace.Question) bool { return !model.Within(no.Values.Vars(), learned[i].Scope) }
		return proof.ByRule() ||
			len(learned[i].Scope) < tooNarrow && len(proof.Answers) > 0 && !slices.ContainsFunc(proof.Answers, wider) && len(space.Argument(c).By) == 0
	})
	r.Network = slices.Concat(problem.Known, certain)
}
