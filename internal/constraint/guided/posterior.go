package guided

import (
	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/guided/prior"
)

// A scopeState is where a scope's candidates stand. Most scopes stand like many others, and share one.
type scopeState struct {
	facts
	byClass map[int]*scopePosterior
}

// facts are all that the chances on a scope depend on, beside the prior.
type facts struct {
	grid      *grid
	index     *prior.FormIndex
	knowledge prior.Knowledge
	open      bias.Mask
	barred    bias.Mask // Held or implied: no question should break these.
}

// A scopePosterior is what the prior expects of the scopes of one state and class, if they are linked.
type scopePosterior struct {
	*scopeState
	class   int
	version int // Of the prior's forms.
	forms   prior.Posterior
	odds    []cellOdds // By cell.
	// likeliest is the highest chance of a no among the cells worth asking about.
	likeliest float32
	// undeferrable is the same, among those that are not deferrable.
	undeferrable float32
}

// cellOdds are what a question stands to lose and to gain by giving a linked scope a tuple of some cell.
type cellOdds struct {
	chance float32 // Of a no.
	bar    float32 // The risk of a certain no, if the tuple is barred.
	gain   float32 // The open candidates that a yes refutes, each weighed by how hard it is to break.
}

// certainRisk stands for the risk of a certain no. It is more than any question may take.
const certainRisk = 2.5

// riskOf is close to -ln(1 - chance) up to an even chance. Risks add up where chances of a yes multiply.
func riskOf(chance float32) float32 { return chance * (1 + chance*(0.5+chance)) }

func (s *scopeState) inClass(class int) *scopePosterior {
	o := s.byClass[class]
	if o == nil {
		o = &scopePosterior{scopeState: s, class: class, odds: make([]cellOdds, len(s.grid.Cells))}
		for id, c := range s.grid.Cells {
			o.odds[id] = s.cellOdds(c)
		}
		s.byClass[class] = o
	}
	return o
}

// cellOdds is the part of a cell's odds that the facts decide.
func (f *facts) cellOdds(c bias.Cell) cellOdds {
	barred := c.Tuples == 0 || c.Violated.Meets(f.barred)
	for _, need := range f.knowledge.Needs {
		barred = barred || !need.Empty() && need.Within(c.Violated)
	}
	if barred {
		return cellOdds{bar: certainRisk}
	}
	var p cellOdds
	for i := range c.Violated.And(f.open).Members() {
		p.gain += f.grid.rarity[i]
	}
	return p
}

// deferrable reports whether a no in a cell could be spared by a stronger rule, if that were found first.
func (o *scopePosterior) deferrable(cell int) bool { return o.grid.deferrable[cell].Meets(o.open) }

func (o *scopePosterior) stale() bool { return o.version != o.grid.forms.Version() }

// refresh brings the chances up to date with the prior.
func (o *scopePosterior) refresh() {
	// The floor keeps a cell that is worth asking about in the ranking, however unlikely a no is.
	const floor = 1e-9
	o.version, o.likeliest, o.undeferrable = o.grid.forms.Version(), 0, 0
	o.grid.forms.Predict(&o.forms, o.index, o.class, &o.knowledge)
	for id := range o.odds {
		if p := &o.odds[id]; p.gain > 0 {
			p.chance = float32(max(floor, o.forms.Any(o.grid.Cells[id].Violated)))
			o.likeliest = max(o.likeliest, p.chance)
			if !o.deferrable(id) {
				o.undeferrable = max(o.undeferrable, p.chance)
			}
		}
	}
}
