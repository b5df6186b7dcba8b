package multiacq

import (
	"math"
	"slices"

	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/strategy"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

// witnessesCompared is about how many questions findC chooses among.
const witnessesCompared = 8

// findC settles the candidates that an example breaks on one of its minimal scopes, and reports whether it is done.
// It asks the tuple that splits them most evenly. Unlike the findC of 2013 it does not stop at one survivor,
// since several may hold.
func findC(space *versionspace.Space, ask strategy.Asker, example model.Assignment, scope bias.Scope, step strategy.Step) bool {
	suspects := func() bias.Term {
		return bias.Term{Scope: scope, Mask: space.Bias.Violated(example, bias.Term{Scope: scope, Mask: space.Open(scope)})}
	}
	for delta := suspects(); !delta.Mask.Empty(); delta = suspects() {
		if beingAsked(space, space.Bias.Vars(scope)) {
			return false
		}
		if tuple := evenestSplit(space, ask, delta); tuple != nil {
			return ask.Ask(tuple, step) == nil
		}
	}
	return true
}

func beingAsked(space *versionspace.Space, vars []model.Var) bool {
	return slices.ContainsFunc(space.InFlight(), func(q *versionspace.Question) bool {
		return slices.EqualFunc(q.Values, vars, func(b model.Binding, v model.Var) bool { return b.Var == v })
	})
}

// evenestSplit returns nil if it met a candidate with no witness, which is then closed.
func evenestSplit(space *versionspace.Space, ask strategy.Asker, delta bias.Term) (best model.Assignment) {
	members := slices.Collect(delta.Mask.Members())
	leastSkew := math.MaxInt
	for i := 0; i < len(members); i += 1 + len(members)/witnessesCompared {
		tuple, ok := ask.Witness(bias.Candidate{Scope: delta.Scope, Index: members[i]})
		if !ok {
			return nil
		}
		broken := space.Bias.Violated(tuple, delta).Count()
		if skew := max(broken, len(members)-broken); skew < leastSkew {
			best, leastSkew = tuple, skew
		}
	}
	return best
}
