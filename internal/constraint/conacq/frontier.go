package conacq

import (
	"slices"

	"elicit/internal/constraint/bias"
	"elicit/model"
)

const (
	// How many changes of one variable, and how many rearrangements, are tried on one rejected assignment.
	changesPerNo = 64
	imagesPerNo  = 16
	// mostBroken is the most scopes that a neighbour may break. A no to more says too little.
	mostBroken = 16
	// mostQueued bounds the values that wait in one queue.
	mostQueued = 1 << 18
)

// A frontier holds assignments one step away from a no. Moving a conflict along reaches most of the ways
// to break few constraints, each far more cheaply than a search of the version space would.
type frontier struct {
	noes []model.Assignment // Not yet expanded.
	// queues are by the number of scopes broken.
	queues [mostBroken + 1][]model.Assignment
}

// neighbour returns the unsettled assignment of the frontier that breaks the least, or nil.
func (l *learner) neighbour() model.Assignment {
	for _, no := range l.frontier.noes {
		l.expand(no)
	}
	l.frontier.noes = nil
	for i := range l.frontier.queues {
		for queue := &l.frontier.queues[i]; len(*queue) > 0; {
			a := (*queue)[0]
			if *queue = (*queue)[1:]; l.worthAsking(a) {
				return a
			}
		}
	}
	return nil
}

func (l *learner) enqueue(no model.Assignment, change func(model.Assignment)) {
	a := slices.Clone(no)
	if change(a); l.Space.Settled(a) != "" {
		return
	}
	if n := len(l.brokenScopes(a)); n > 0 && len(l.frontier.queues[n])*len(a) < mostQueued {
		l.frontier.queues[n] = append(l.frontier.queues[n], a)
	}
}

// expand gives other values to the variables that are in conflict, and moves the conflict to other rows or columns.
func (l *learner) expand(no model.Assignment) {
	var vars []model.Var
	for _, t := range l.brokenScopes(no) {
		vars = append(vars, l.Space.Bias.Vars(t.Scope)...)
	}
	slices.Sort(vars)
	vars = slices.Compact(vars)
	for _, v := range vars {
		domain := l.Space.Problem().Variables[v].Domain
		start := l.Rand.IntN(domain.Len())
		for i := range min(domain.Len(), changesPerNo/len(vars)) {
			l.enqueue(no, func(a model.Assignment) { a[v].Value = domain.At((start + i) % domain.Len()) })
		}
	}
	for range imagesPerNo {
		l.enqueue(no, l.rearrange)
	}
}

// brokenScopes returns the open candidates that an assignment breaks, or nil if they are on too many scopes.
func (l *learner) brokenScopes(a model.Assignment) (terms []bias.Term) {
	for t := range l.Space.Bias.Violations(a, l.Space.OpenSet()) {
		if terms = append(terms, t); len(terms) > mostBroken {
			return nil
		}
	}
	return terms
}
