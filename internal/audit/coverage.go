package audit

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"elicit/events"
	"elicit/internal/constraint/coverage"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

// All is the network with its provisional constraints: the best guess so far, for showing a session as it goes.
func (r *ConstraintResult) All() []model.Constraint { return slices.Concat(r.Network, r.Provisional) }

// borneOut is the network without its presumed constraints.
func (r *ConstraintResult) borneOut() []model.Constraint {
	presumed := map[string]bool{}
	for _, p := range r.Presumed {
		presumed[r.Problem.Format(p.Constraint)] = true
	}
	return slices.DeleteFunc(slices.Clone(r.Network), func(c model.Constraint) bool { return len(presumed) > 0 && presumed[r.Problem.Format(c)] })
}

// writePresumed writes each presumed constraint after a prefix, under a comment that says what would refute it.
func (r *ConstraintResult) writePresumed(w io.Writer, prefix string) error {
	var text strings.Builder
	if r.Presumed != nil {
		text.WriteString("\n# Complete questions did not bear out the rules below. Any others were tested only where these hold.\n")
	}
	for _, p := range r.Presumed {
		var values []string
		for _, b := range p.Breach {
			values = append(values, r.Problem.Format(r.Problem.MustConstrain(r.Problem.Is(b.Var, b.Value))))
		}
		fmt.Fprintf(&text, "# Provisional. One valid example with %s would refute:\n%s%s\n", strings.Join(values, ", "), prefix, r.Problem.Format(p.Constraint))
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// write writes the network. The provisional constraints are comments, so that no reader takes them as true.
func (r *ConstraintResult) write(w io.Writer) error {
	if r.Conjectures != nil {
		return r.writeConjectures(w, false)
	}
	err := cmp.Or(r.Problem.WriteConstraints(w, r.borneOut()), r.writePresumed(w, ""))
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
			if answers.Yeses = append(answers.Yeses, q.Values); q.Asked.Purpose == events.Example {
				answers.Examples = append(answers.Examples, q.Values)
			}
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
			bans := slices.DeleteFunc(slices.Clone(r.Network[len(problem.Known)+len(learned):]), func(c model.Constraint) bool { return len(c.Scope) > 1 })
			r.Presumed = coverage.Presumed(problem, r.Network, slices.Concat(learned, bans), answers)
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
