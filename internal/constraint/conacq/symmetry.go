package conacq

import (
	"slices"

	"elicit/events"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

const (
	// imageTries is how many images are drawn in search of an unsettled one.
	imageTries = 64
	// How many noes a sort of image may get at first, and for each yes. Relabelling works always or never.
	// The leaps are tried once near misses have run out, when a yes is worth many noes.
	relabelNoes = 2
	leapNoes    = 100
)

// image returns an unsettled assignment that is a known solution under a change that keeps many problems' solutions.
func (l *learner) image(step string, change func(model.Assignment), noes int) model.Assignment {
	if l.verdicts[stepVerdict{step, events.No}] >= noes*(1+l.verdicts[stepVerdict{step, events.Yes}]) {
		return nil
	}
	for range imageTries {
		a := slices.Clone(l.anySolution())
		if change(a); l.worthAsking(a) {
			return a
		}
	}
	return nil
}

// worthAsking reports whether an assignment is unsettled, and would still be after a no to any question in flight.
func (l *learner) worthAsking(a model.Assignment) bool {
	if l.Space.Settled(a) != "" {
		return false
	}
	return !slices.ContainsFunc(l.Space.InFlight(), func(q *versionspace.Question) bool {
		for t := range l.Space.Bias.Violations(q.Values, l.Space.OpenSet()) {
			if l.Space.Bias.Violated(a, t) != t.Mask {
				return false
			}
		}
		return true
	})
}

// relabel permutes each domain's values.
func (l *learner) relabel(a model.Assignment) {
	permutations := map[*model.Domain][]int{}
	for i, b := range a {
		domain := l.Space.Problem().Variables[b.Var].Domain
		if permutations[domain] == nil {
			permutations[domain] = l.Rand.Perm(domain.Len())
		}
		at, _ := domain.Index(b.Value)
		a[i].Value = domain.At(permutations[domain][at])
	}
}

// rearrange swaps two neighbouring slices of an array, such as two rows, or reverses the order of them all.
func (l *learner) rearrange(a model.Assignment) {
	arrays := l.Space.Problem().Arrays
	if len(arrays) == 0 {
		return
	}
	array := arrays[l.Rand.IntN(len(arrays))]
	axis := l.Rand.IntN(len(array.Shape))
	first, stride := l.Rand.IntN(array.Shape[axis]), 1
	last := first + 1
	if last == array.Shape[axis] {
		first, last = 0, first
	}
	for _, size := range array.Shape[axis+1:] {
		stride *= size
	}
	cells := a[array.First:]
	for i := range array.Len() {
		at := l.Space.Problem().Variables[cells[i].Var].Index[axis]
		if mirror := first + last - at; first <= at && at < mirror {
			j := i + (mirror-at)*stride
			cells[i].Value, cells[j].Value = cells[j].Value, cells[i].Value
		}
	}
}

// exchange swaps two values between up to three pairs of variables, which keeps how often each is used.
func (l *learner) exchange(a model.Assignment) {
	variables := l.Space.Problem().Variables
	x, y := a[l.Rand.IntN(len(a))], a[l.Rand.IntN(len(a))]
	var xs, ys []int
	for _, i := range l.Rand.Perm(len(a)) {
		switch domain := variables[i].Domain; {
		case a[i].Value == x.Value && domain.Has(y.Value):
			xs = append(xs, i)
		case a[i].Value == y.Value && domain.Has(x.Value):
			ys = append(ys, i)
		}
	}
	for i := range min(len(xs), len(ys), 1+l.Rand.IntN(3)) {
		a[xs[i]].Value, a[ys[i]].Value = y.Value, x.Value
	}
}
