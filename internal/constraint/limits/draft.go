package limits

import (
	"math"
	"slices"

	"elicit/internal/constraint/measures"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

// An aim is what a question is for. Without an anchor, it is to refute as much as can be had for the risk.
type aim struct {
	// anchor must pass its accepted level, and should come near this one.
	anchor *measures.Measure
	level  int
	// alone spares every other bound, so that a no has one suspect.
	alone bool
	// drawn is a slice whose overall counts should be those of some values, whatever is believed of them.
	drawn  *measures.Slice
	counts measures.Cells
}

// A draft chooses values for some variables of a question, whose other values stay as they are.
type draft struct {
	aim
	problem *model.Problem
	cells   measures.Cells
	vars    []model.Var

	terms   []term
	termsOf [][]int // By place in vars, as is givenOf.
	givenOf [][]int
	given   []model.Constraint
	broken  []bool
	// clauses lists the pending noes that these values could repeat: for each suspect not yet lost, its term and level.
	clauses [][][2]int

	score
	args []model.Value
}

// A term is one measure's part in the score.
type term struct {
	measure     *measures.Measure
	interval    *versionspace.Interval
	belief      *belief // Nil once its bound is settled.
	lost, shown int
	wanted      int // Its level in the drawn counts.
	score
}

// A score is the worth of some values. Each part adds up over the terms.
type score struct {
	// faults is how far they are from a question whose answer is unknown, and which breaks the anchor.
	faults float64
	// risk is -ln of the chance that nothing but the anchor is rejected, and gain how much a yes would refute.
	risk, gain float64
	// blemish is what else is better avoided.
	blemish float64
}

func (s *score) add(t score, sign float64) {
	s.faults, s.risk, s.gain, s.blemish = s.faults+sign*t.faults, s.risk+sign*t.risk, s.gain+sign*t.gain, s.blemish+sign*t.blemish
}

// newDraft sets up the choice of some variables, which are unset in cells, and gives them their first values.
func (s *Strategy) newDraft(a aim, cells measures.Cells, vars []model.Var, start measures.Cells) *draft {
	d := &draft{aim: a, problem: s.space.Problem(), cells: cells, vars: vars, termsOf: make([][]int, len(vars)), givenOf: make([][]int, len(vars))}
	termOf, givenAt := d.listTerms(s.limits, s.beliefs), map[int]int{}
	for i, v := range vars {
		cells[v] = start[v]
		for _, g := range s.givenOf[v] {
			if _, listed := givenAt[g]; !listed {
				givenAt[g], d.given = len(d.given), append(d.given, s.given[g])
			}
			d.givenOf[i] = append(d.givenOf[i], givenAt[g])
		}
	}
	d.broken = make([]bool, len(d.given))
	for g := range d.given {
		d.recheck(g)
	}
	for i := range d.terms {
		lost, shown := d.terms[i].measure.Level(cells)
		d.rate(&d.terms[i], lost, shown)
		d.add(d.terms[i].score, 1)
	}
	d.watch(s.beliefs.pending, termOf)
	return d
}

// listTerms makes a term of each measure that the variables can change, and returns where each is.
func (d *draft) listTerms(l *versionspace.Limits, b *beliefs) map[*measures.Measure]int {
	termOf := map[*measures.Measure]int{}
	for _, m := range l.Touching(d.vars) {
		t := term{measure: m, interval: l.Of(m)}
		if t.interval.Accepted == m.Top {
			continue
		}
		if t.interval.Accepted < t.interval.Proved {
			t.belief = b.of(m)
		}
		if m.Slice == d.drawn {
			t.wanted, _ = m.Level(d.counts)
		} else if m != d.anchor { // Values chosen earlier have paid for themselves.
			lost, shown := m.Level(d.cells)
			d.rate(&t, lost, shown)
			d.add(t.score, -1)
		}
		termOf[m], d.terms = len(d.terms), append(d.terms, t)
		for i, v := range d.vars {
			if slices.Contains(l.Holding(v), m.Slice) {
				d.termsOf[i] = append(d.termsOf[i], len(d.terms)-1)
			}
		}
	}
	return termOf
}

func (d *draft) watch(pending []*versionspace.LimitClause, termOf map[*measures.Measure]int) {
	for _, clause := range pending {
		var watched [][2]int
		spared := slices.ContainsFunc(clause.Suspects, func(s versionspace.Suspect) bool {
			t, relevant := termOf[s.Measure]
			if relevant {
				watched = append(watched, [2]int{t, s.Level})
			}
			return !relevant && !s.Lost(d.cells)
		})
		if !spared {
			d.clauses = append(d.clauses, watched)
		}
	}
}

// rate scores a term at new levels.
func (d *draft) rate(t *term, lost, shown int) {
	const suspectCost, strayCost, placeWorth = 0.05, 1.5, 0.15
	in := t.interval
	t.lost, t.shown, t.score = lost, shown, score{}
	if settled := max(in.Proved, in.Accepted); lost > settled {
		t.faults = 1 + math.Log(float64(lost-settled))
	}
	if t.measure == d.anchor {
		if shown <= in.Accepted {
			t.faults += 1 + math.Log(float64(1+in.Accepted-shown))
		}
		t.blemish = math.Log1p(math.Abs(float64(shown-d.level)) / float64(d.level-in.Accepted))
		return
	}
	if m := t.measure; m.Slice == d.drawn && overall(m) {
		t.blemish, t.gain = strayCost*math.Abs(float64((lost-t.wanted)*len(m.Steps)))/float64(m.Top-m.Floor), 1
		return
	}
	if t.belief == nil || lost <= in.Accepted {
		return
	}
	t.risk = -math.Log1p(-min(t.belief.risk(lost, shown), 0.999))
	switch {
	case d.alone:
		t.blemish += suspectCost
	case shown <= in.Accepted || !in.Open():
	case t.measure.Kind == measures.Place:
		t.gain = placeWorth
	case shown >= in.Proved:
		t.gain = 1.5
	default:
		t.gain = 0.1 + float64(shown-in.Accepted)/float64(in.Proved-in.Accepted)
	}
}

// recheck tests a given constraint afresh.
func (d *draft) recheck(g int) {
	c, broken := d.given[g], true
	d.args = d.args[:0]
	for _, v := range c.Scope {
		if broken = d.cells[v] != measures.Unset; !broken {
			break
		}
		d.args = append(d.args, d.problem.Variables[v].Domain.At(int(d.cells[v])))
	}
	if broken = broken && !c.Relation.Holds(d.args); broken && !d.broken[g] {
		d.faults++
	} else if !broken && d.broken[g] {
		d.faults--
	}
	d.broken[g] = broken
}

// energy is the lower, the better the values. They are sound if they have no fault and repeat no earlier no.
func (d *draft) energy() (energy float64, sound bool) {
	const faultCost, roundingError = 2.5, 0.01
	faults := d.faults
	for _, clause := range d.clauses {
		if !slices.ContainsFunc(clause, func(s [2]int) bool { return d.terms[s[0]].lost <= s[1] }) {
			faults++
		}
	}
	energy = faultCost*faults + d.risk + d.blemish
	if d.anchor != nil && d.alone {
		return energy, faults < roundingError
	}
	return energy - math.Log(0.05+max(d.gain, 0)), faults < roundingError && (d.anchor != nil || d.gain > roundingError)
}
