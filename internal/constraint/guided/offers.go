package guided

import (
	"elicit/internal/constraint/bias"
)

// An offer is the cell of a scope that is best asked about next, with the chance of a no.
type offer struct {
	scope  bias.Scope
	cell   int
	chance float32
}

const (
	// inDoubt is the chance of a no from which a cell goes before a likelier one of the same scope.
	// Its no may well imply the other's.
	inDoubt = 0.25
	// contested is the chance of a no from which a claim keeps other questions off the whole scope.
	contested = 0.1
)

// offers hands out scopes, the likeliest first. It takes them out of the ranking until they are restored.
type offers struct {
	*beliefs
	claims *claims
	taken  []bias.Scope
}

// next returns the best offer left, if there is one among the leading scopes.
func (o *offers) next() (offer, bool) {
	const (
		mostLooks  = 4096
		nearlyBest = 0.9
	)
	for looks := 0; ; looks++ {
		s, found := o.ranking.best()
		if !found || looks == 2*mostLooks {
			return offer{}, false
		}
		expected := o.ranking.score(s)
		o.rescore(s)
		best, likeliest := o.offerOf(s)
		if likeliest < o.ranking.score(s) {
			o.take(s, likeliest)
		}
		if likeliest >= nearlyBest*expected || likeliest > 0 && looks >= mostLooks {
			o.take(s, 0)
			return best, true
		}
	}
}

func (o *offers) take(s bias.Scope, score float32) {
	o.ranking.set(s, score)
	o.taken = append(o.taken, s)
}

// restore puts back the scopes taken after the first few.
func (o *offers) restore(keep int) {
	for _, s := range o.taken[keep:] {
		o.score(s, o.bias.Vars(s))
	}
	o.taken = o.taken[:keep]
}

// offerOf chooses among the cells that nothing claims, and also returns their highest chance of a no.
// It prefers the answer that is most in doubt.
func (o *offers) offerOf(s bias.Scope) (best offer, likeliest float32) {
	belief, claimed := &o.scopes[s], o.claims.on(s)
	if !claimed.Empty() && o.chance(bias.Term{Scope: s, Mask: claimed}) > contested {
		return offer{}, 0
	}
	defers := belief.defers()
	var below, above offer // The nearest to an even chance on each side.
	for id, p := range belief.posterior.odds {
		if p.gain == 0 || defers && belief.posterior.deferrable(id) || belief.posterior.grid.Cells[id].Violated.Meets(claimed) {
			continue
		}
		this := offer{s, id, belief.linked * p.chance}
		likeliest = max(likeliest, this.chance)
		if this.chance < 0.5 && this.chance > below.chance {
			below = this
		} else if this.chance >= 0.5 && (above.chance == 0 || this.chance < above.chance) {
			above = this
		}
	}
	if above.chance == 0 || below.chance > max(inDoubt, 1-above.chance) {
		return below, likeliest
	}
	return above, likeliest
}
