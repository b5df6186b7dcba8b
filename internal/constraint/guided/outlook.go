package guided

import (
	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/guided/prior"
)

// A standing is where a scope's candidates stand. Most scopes stand like many others, and share one.
type standing struct {
	facts
	outlooks map[int]*outlook // By class.
}

// facts are all that the chances on a scope depend on, beside the prior.
type facts struct {
	grid      *grid
	menu      *prior.Menu
	knowledge prior.Knowledge
	open      bias.Mask
	barred    bias.Mask // Held or implied: no question should break these.
}

// An outlook is what the prior expects of the scopes of one standing and class, if they are linked.
type outlook struct {
	*standing
	class     int
	version   int // Of the prior's forms.
	posterior prior.Posterior
	prospects []prospect // By cell.
	// likeliest is the highest chance of a no among the cells worth asking about.
	likeliest float32
	// unhasty is the same, among those that are not hasty.
	unhasty float32
}

// A prospect is what a question stands to lose and to gain by giving a linked scope a tuple of some cell.
type prospect struct {
	chance float32 // Of a no.
	bar    float32 // The risk of a certain no, if the tuple is barred.
	gain   float32 // The open candidates that a yes refutes, each weighed by how hard it is to break.
}

// certainRisk stands for the risk of a certain no. It is more than any question may take.
const certainRisk = 2.5

// riskOf is close to -ln(1 - chance) up to an even chance. Risks add up where chances of a yes multiply.
func riskOf(chance float32) float32 { return chance * (1 + chance*(0.5+chance)) }

func (s *standing) inClass(class int) *outlook {
	o := s.outlooks[class]
	if o == nil {
		o = &outlook{standing: s, class: class, prospects: make([]prospect, len(s.grid.cells))}
		for id, c := range s.grid.cells {
			o.prospects[id] = s.prospect(c)
		}
		s.outlooks[class] = o
	}
	return o
}

// prospect is the part of a cell's prospect that the facts decide.
func (f *facts) prospect(c cell) prospect {
	barred := c.tuples == 0 || c.breaks.Meets(f.barred)
	for _, need := range f.knowledge.Needs {
		barred = barred || !need.Empty() && need.Within(c.breaks)
	}
	if barred {
		return prospect{bar: certainRisk}
	}
	var p prospect
	for i := range c.breaks.And(f.open).Members() {
		p.gain += f.grid.rarity[i]
	}
	return p
}

// hasty reports whether a no in a cell could be spared by a stronger rule, if that were found first.
func (o *outlook) hasty(cell int) bool { return o.grid.cells[cell].hasty.Meets(o.open) }

func (o *outlook) stale() bool { return o.version != o.grid.forms.Version() }

// refresh brings the chances up to date with the prior.
func (o *outlook) refresh() {
	// The floor keeps a cell that is worth asking about in the ranking, however unlikely a no is.
	const floor = 1e-9
	o.version, o.likeliest, o.unhasty = o.grid.forms.Version(), 0, 0
	o.grid.forms.Predict(&o.posterior, o.menu, o.class, &o.knowledge)
	for id := range o.prospects {
		if p := &o.prospects[id]; p.gain > 0 {
			p.chance = float32(max(floor, o.posterior.Any(o.grid.cells[id].breaks)))
			o.likeliest = max(o.likeliest, p.chance)
			if !o.hasty(id) {
				o.unhasty = max(o.unhasty, p.chance)
			}
		}
	}
}
