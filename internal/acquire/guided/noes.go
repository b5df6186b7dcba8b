package guided

import (
	"math"
	"slices"

	"elicit/internal/bias"
	"elicit/internal/evidence"
	"elicit/model"
)

// presumption is how likely one scope must be to explain a no for the search to rest there. The other
// suspects have to be refuted anyway, and once later yeses have done that, the no is traced for free.
const presumption = 0.9

// A lead is the search for the rule behind one no.
type lead struct {
	clause *evidence.Clause
	// culprit is the one scope that is left, or presumed; its mask is empty while the search goes on.
	culprit bias.Term
	asked   *evidence.Question // The latest part of the no to be asked about.
	// suspects is how many scopes were suspected when the chances were last weighed.
	suspects int
	stuck    bool // No part of the no can be asked about.
	seen     bool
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
func (l *leads) culprit(clause *evidence.Clause) bias.Term {
	risks := l.risks(clause)
	total, top := sum(risks), slices.Max(risks)
	if len(risks) == 1 || chanceOf(top) >= presumption*chanceOf(total) {
		return clause.Suspects[slices.Index(risks, top)]
	}
	return bias.Term{}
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
func (l *leads) risks(clause *evidence.Clause) []float64 {
	risks := make([]float64, len(clause.Suspects))
	for i, t := range clause.Suspects {
		risks[i] = -math.Log1p(-min(max(l.chance(t), 1e-12), 0.999))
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

// half returns a part of a no that is about as likely as not to hold its cause, and that lacks some suspect.
// It drops variables, each time the one that takes the most risk with it without going too far.
func (l *leads) half(clause *evidence.Clause) model.Assignment {
	risks := l.risks(clause)
	total := sum(risks)
	excess := total + math.Log1p(-chanceOf(total)/2)

	type suspect struct {
		risk  float64
		terms []int
		left  int
	}
	no := clause.Question.Values
	suspects := make([]suspect, no[len(no)-1].Var+1)
	for i, t := range clause.Suspects {
		for _, v := range l.bias.Vars(t.Scope) {
			s := &suspects[v]
			s.risk, s.terms, s.left = s.risk+risks[i], append(s.terms, i), s.left+1
		}
	}
	for left := len(risks); ; {
		var fits, nearest *suspect
		for _, b := range no {
			s := &suspects[b.Var]
			switch {
			case s.left == 0 || s.left == left:
			case s.risk <= excess && (fits == nil || s.risk > fits.risk):
				fits = s
			case s.risk > excess && (nearest == nil || s.risk < nearest.risk):
				nearest = s
			}
		}
		drop := fits
		if nearest != nil && (nearest.risk-excess < closeEnough*total || fits == nil && (nearest.risk < 2*excess || left == len(risks))) {
			drop = nearest
		}
		if drop == nil || excess < closeEnough*total {
			break
		}
		for _, i := range drop.terms {
			if risks[i] == 0 {
				continue
			}
			for _, v := range l.bias.Vars(clause.Suspects[i].Scope) {
				suspects[v].risk -= risks[i]
				suspects[v].left--
			}
			excess, risks[i], left = excess-risks[i], 0, left-1
		}
	}
	return slices.DeleteFunc(slices.Clone(no), func(b model.Binding) bool { return suspects[b.Var].left == 0 })
}

const closeEnough = 0.03
