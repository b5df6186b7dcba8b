package limits

import (
	"math"
	"math/rand/v2"
	"slices"

	"elicit/internal/constraint/measures"
)

const (
	// The moves that are tried for each variable, and in all. They keep a question to a few milliseconds.
	movesEach, mostMoves = 40, 1500
	hottest, coldest     = 0.7, 0.03
	// safeEnough is the risk at which drawn counts need no better order.
	safeEnough = 0.2
)

// A change gives the variable at some place in a draft another value.
type change struct {
	at    int
	value int32
}

// An annealer improves a draft by simulated annealing.
type annealer struct {
	*draft
	rng *rand.Rand

	// What the last move overwrote.
	undo    []change
	touched []int
	saved   []term
	marked  []bool
}

// anneal leaves the best sound values that it meets in the cells, and returns their score.
// If it meets none, it unsets the variables and reports false.
func (d *draft) anneal(rng *rand.Rand) (best score, found bool) {
	a := annealer{draft: d, rng: rng, marked: make([]bool, len(d.terms))}
	values := slices.Repeat([]int32{measures.Unset}, len(d.vars))
	moves, least := min(movesEach*len(d.vars), mostMoves), math.Inf(1)
	temperature, cooling := hottest, math.Pow(coldest/hottest, 1/float64(moves))
	current, sound := d.energy()
	var buffer [6]change
	for move := 0; ; move++ {
		if sound && current < least {
			least, best, found = current, d.score, true
			for i, v := range d.vars {
				values[i] = d.cells[v]
			}
		}
		if move == moves || d.alone && least < 1e-3 || d.drawn != nil && found && best.risk+best.blemish < safeEnough {
			break
		}
		temperature *= cooling
		a.apply(a.propose(buffer[:0]))
		if next, nextSound := d.energy(); next <= current || rng.Float64() < math.Exp((current-next)/temperature) {
			current, sound = next, nextSound
		} else {
			a.takeBack()
		}
	}
	for i, v := range d.vars {
		d.cells[v] = values[i]
	}
	return best, found
}

// propose changes a cell or a few neighbours, or trades their values for those of others, which keeps every count.
func (a *annealer) propose(changes []change) []change {
	n := len(a.vars)
	length := min(n, []int{1, 1, 1, 2, 2, 3}[a.rng.IntN(6)])
	at, other := a.rng.IntN(n-length+1), a.rng.IntN(n-length+1)
	domain := a.problem.Variables[a.vars[at]].Domain
	value, trade := a.rng.Int32N(int32(domain.Len())), a.rng.IntN(3) == 0 && max(at-other, other-at) >= length
	switch a.rng.IntN(4) {
	case 0:
		value = min(max(a.cells[a.vars[at]]+2*a.rng.Int32N(2)-1, 0), int32(domain.Len()-1))
	case 1:
		if neighbour := a.vars[min(max(at+(length+1)*a.rng.IntN(2)-1, 0), n-1)]; a.problem.Variables[neighbour].Domain == domain {
			value = a.cells[neighbour]
		}
	}
	for i := range length {
		x, y := a.vars[at+i], a.vars[other+i]
		switch {
		case a.problem.Variables[x].Domain != domain:
		case trade && a.problem.Variables[y].Domain == domain:
			changes = append(changes, change{at + i, a.cells[y]}, change{other + i, a.cells[x]})
		default:
			changes = append(changes, change{at + i, value})
		}
	}
	return changes
}

func (a *annealer) apply(changes []change) {
	a.undo, a.touched, a.saved = a.undo[:0], a.touched[:0], a.saved[:0]
	for _, c := range changes {
		old := a.cells[a.vars[c.at]]
		if old == c.value {
			continue
		}
		a.set(c)
		a.undo = append(a.undo, change{c.at, old})
		for _, t := range a.termsOf[c.at] {
			if !a.marked[t] && a.terms[t].measure.Tells(old, c.value) {
				a.marked[t], a.touched = true, append(a.touched, t)
			}
		}
	}
	a.touched = slices.DeleteFunc(a.touched, func(i int) bool {
		t := &a.terms[i]
		lost, shown := t.measure.Level(a.cells)
		if a.marked[i] = false; lost == t.lost && shown == t.shown {
			return true
		}
		a.saved = append(a.saved, *t)
		a.add(t.score, -1)
		a.rate(t, lost, shown)
		a.add(t.score, 1)
		return false
	})
}

func (a *annealer) set(c change) {
	a.cells[a.vars[c.at]] = c.value
	for _, g := range a.givenOf[c.at] {
		a.recheck(g)
	}
}

func (a *annealer) takeBack() {
	for _, c := range slices.Backward(a.undo) {
		a.set(c)
	}
	for k, i := range a.touched {
		a.add(a.terms[i].score, -1)
		a.terms[i] = a.saved[k]
		a.add(a.terms[i].score, 1)
	}
}
