package guided

import (
	"math"
	"slices"

	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

// A halving takes variables out of a no, until what is left is as likely as not to hold its cause.
type halving struct {
	bias   *bias.Bias
	terms  []bias.Term
	risks  []float64 // Of each term; zero once it is out.
	left   int       // The terms still in.
	shares []share   // By variable.
	// excess is the risk still to be taken out, give or take the slack.
	excess, slack float64
}

// A share is the suspects that one variable is part of.
type share struct {
	terms []int
	left  int
	risk  float64
}

// halve returns a part of a no that lacks some of its suspects. It uses up the risks.
func halve(b *bias.Bias, clause *versionspace.Clause, risks []float64) model.Assignment {
	const closeEnough = 0.04
	no, total := clause.Question.Values, sum(risks)
	h := halving{
		bias: b, terms: clause.Suspects, risks: risks, left: len(risks), shares: make([]share, no[len(no)-1].Var+1),
		excess: total + math.Log1p(-chanceOf(total)/2), slack: closeEnough * total,
	}
	for i, t := range h.terms {
		for _, v := range b.Vars(t.Scope) {
			s := &h.shares[v]
			s.terms, s.left, s.risk = append(s.terms, i), s.left+1, s.risk+risks[i]
		}
	}
	for h.excess > h.slack {
		next := h.choose(no)
		if next == nil {
			break
		}
		h.drop(next)
	}
	return slices.DeleteFunc(slices.Clone(no), func(b model.Binding) bool { return h.shares[b.Var].left == 0 })
}

// choose returns the largest share that is not too much, or else one that overshoots by less than is lacking.
func (h *halving) choose(no model.Assignment) *share {
	var under, over *share
	for _, b := range no {
		switch s := &h.shares[b.Var]; {
		case s.left == 0 || s.left == h.left:
		case s.risk <= h.excess && (under == nil || s.risk > under.risk):
			under = s
		case s.risk > h.excess && (over == nil || s.risk < over.risk):
			over = s
		}
	}
	switch {
	case over == nil:
		return under
	case over.risk < h.excess+h.slack:
		return over
	case under == nil && (over.risk < 2*h.excess || h.left == len(h.terms)):
		return over
	}
	return under
}

func (h *halving) drop(s *share) {
	for _, i := range s.terms {
		risk := h.risks[i]
		if risk == 0 {
			continue
		}
		for _, v := range h.bias.Vars(h.terms[i].Scope) {
			h.shares[v].risk -= risk
			h.shares[v].left--
		}
		h.risks[i], h.excess, h.left = 0, h.excess-risk, h.left-1
	}
}
