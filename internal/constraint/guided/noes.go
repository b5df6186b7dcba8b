package guided

import (
	"math"
	"slices"

	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/versionspace"
)

// presumption is how likely one scope must be to explain a no for the search to rest there. The other
// suspects have to be refuted anyway, and once later yeses have done that, the no is traced for free.
const presumption = 0.95

// A lead is the search for the rule behind one no.
type lead struct {
	clause *versionspace.Clause
	// culprit is the one scope that is left, or presumed; its mask is empty while the search goes on.
	culprit bias.Term
	asked   *versionspace.Question // The latest part of the no to be asked about.
	// suspects is how many scopes were suspected when the chances were last weighed.
	suspects int
	stuck    bool // No part of the no can be asked about.
}

// leads follows the space's pending noes.
type leads struct {
	*beliefs
	all []*lead
}

// catchUp matches the leads to the pending noes, which keep their order, and tells the beliefs of culprits.
func (l *leads) catchUp() {
	pending := l.space.Pending()
	kept := l.all[:0]
	for _, lead := range l.all {
		if len(kept) < len(pending) && pending[len(kept)] == lead.clause {
			kept = append(kept, lead)
		} else {
			l.blame(lead, bias.Term{})
		}
	}
	for _, clause := range pending[len(kept):] {
		kept = append(kept, &lead{clause: clause})
	}
	l.all = kept
	for _, lead := range l.all {
		if suspects := len(lead.clause.Suspects); suspects != lead.suspects {
			lead.suspects, lead.stuck = suspects, false
			if lead.culprit.Mask.Empty() || lead.clause.On(lead.culprit.Scope).Empty() {
				l.blame(lead, l.culprit(lead.clause))
			}
		}
	}
}

// culprit returns the suspects on the scope that very likely explains a no, if one does.
func (l *leads) culprit(clause *versionspace.Clause) bias.Term {
	risks := l.risks(clause)
	top := slices.Index(risks, slices.Max(risks))
	// The others get the benefit of being as likely to be linked. A link that was thought unlikely, and
	// went unseen behind a presumed one, would leave only answers that make its like less likely still.
	rivals := 0.0
	for i, t := range clause.Suspects {
		if i != top {
			posterior := &l.scopes[t.Scope].posterior.forms
			rivals += max(risks[i], float64(l.scopes[clause.Suspects[top].Scope].chance)*posterior.Survival*posterior.Any(t.Mask))
		}
	}
	if risks[top] < presumption*(risks[top]+rivals) {
		return bias.Term{}
	}
	// A rule inside the scope would cause a no on every scope around it, and each would seem to confirm the others.
	culprit := clause.Suspects[top]
	for inner := range l.bias.Within(l.bias.Vars(culprit.Scope)) {
		if inner != culprit.Scope && !clause.On(inner).Empty() {
			return bias.Term{}
		}
	}
	return culprit
}

// blame changes a lead's culprit.
func (l *leads) blame(lead *lead, culprit bias.Term) {
	if old := lead.culprit; !old.Mask.Empty() {
		at := slices.Index(l.needs[old.Scope], old.Mask)
		if l.needs[old.Scope] = slices.Delete(l.needs[old.Scope], at, at+1); len(l.needs[old.Scope]) == 0 {
			delete(l.needs, old.Scope)
		}
		l.update(old.Scope)
	}
	if lead.culprit = culprit; !culprit.Mask.Empty() {
		l.needs[culprit.Scope] = append(l.needs[culprit.Scope], culprit.Mask)
		l.update(culprit.Scope)
	}
}

// risks returns -ln of the chance that each suspect scope is innocent, leaving the no itself aside.
func (l *leads) risks(clause *versionspace.Clause) []float64 {
	risks := make([]float64, len(clause.Suspects))
	for i, t := range clause.Suspects {
		risks[i] = -math.Log1p(-min(max(float64(l.ruleYield.discount(float32(l.chance(t)))), 1e-12), 0.999))
	}
	return risks
}

func chanceOf(risk float64) float64 { return -math.Expm1(-risk) }

func sum(numbers []float64) (total float64) {
	for _, x := range numbers {
		total += x
	}
	return total
}
