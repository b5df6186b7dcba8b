package multiacq

import (
	"math"
	"slices"
	"sort"
	"time"

	"elicit/events"
	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/strategy"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

// horizon is how many waiting branches one advance looks past for work to do.
const horizon = 2048

// allScopes is findAllScopes (Function 1), without its walk through all subsets.
//
// A subtree of the recursion asks a question only if it holds a scope on which the example breaks a live
// candidate, and which is not yet settled. The recursion drops the earliest variables first, so it heads
// for the latest such scope, along a chain of sets: the scope, with an ever shorter tail of the variables.
// It asks the first that is not settled. A yes settles the scope, and a no shortens the tail.
// So one branch for each scope, taken in that order, asks the same questions in the same order.
type allScopes struct {
	strategy.Env
	step    strategy.Step
	example model.Assignment
	rank    []int // Each variable's place in the order, which outlasts the example.
	cutoff  time.Duration

	ordered  model.Assignment
	branches []branch
	minimal  []bias.Scope
	reversed bool
	// earlier is how many of the minimal scopes were found before the order was reversed.
	earlier int
}

type branch struct {
	scope bias.Scope
	at    [bias.MaxArity]int32 // Its variables' places in ordered, ascending, then beyond.
	// tail is how many other variables its next question keeps, once it has started. noes is how many it has shed.
	tail, noes    int32
	started, done bool
}

const beyond = math.MaxInt32

func newAllScopes(env strategy.Env, example model.Assignment, step strategy.Step, rank []int, cutoff time.Duration) *allScopes {
	f := &allScopes{Env: env, step: step, example: example, rank: rank, cutoff: cutoff, ordered: slices.Clone(example)}
	slices.SortFunc(f.ordered, func(a, b model.Binding) int { return rank[a.Var] - rank[b.Var] })
	for t := range env.Space.Bias.Violations(example, env.Space.LiveSet()) {
		f.branches = append(f.branches, branch{scope: t.Scope})
	}
	f.arrange()
	return f
}

// arrange puts the unfinished branches in the order that the recursion reaches them.
func (f *allScopes) arrange() {
	place := make([]int32, len(f.rank))
	for i, b := range f.ordered {
		place[b.Var] = int32(i)
	}
	f.branches = slices.DeleteFunc(f.branches, func(b branch) bool { return b.done })
	for i := range f.branches {
		b := branch{scope: f.branches[i].scope, at: [...]int32{beyond, beyond, beyond, beyond}}
		for slot, v := range f.Space.Bias.Vars(b.scope) {
			b.at[slot] = place[v]
		}
		slices.Sort(b.at[:])
		f.branches[i] = b
	}
	slices.SortFunc(f.branches, func(a, b branch) int { return slices.Compare(b.at[:], a.at[:]) })
}

func (f *allScopes) advance(ask strategy.Asker) ([]bias.Scope, bool) {
	inFlight, since := f.Space.InFlight(), f.now()
	for i, waiting := 0, 0; i < len(f.branches) && waiting < horizon && ask.Room() > 0; i++ {
		b := &f.branches[i]
		if b.done {
			continue
		}
		if f.overdue(since) {
			return f.cutOff(ask)
		}
		if asked := f.explore(ask, b, inFlight, waiting == 0); len(asked) > 0 {
			inFlight, since = append(inFlight, asked...), f.now()
		}
		if !b.done {
			waiting++
		}
	}
	for len(f.branches) > 0 && f.branches[0].done {
		f.branches = f.branches[1:]
	}
	return f.minimal, len(f.branches) == 0
}

// explore asks a branch's next question, unless one in flight may settle its scope.
func (f *allScopes) explore(ask strategy.Asker, b *branch, inFlight []*versionspace.Question, first bool) (asked []*versionspace.Question) {
	own := f.subset(b, 0)
	if verdict := f.Space.Settled(own); verdict != "" {
		if b.done = true; verdict == events.No && f.isMinimal(own) {
			f.minimal = append(f.minimal, b.scope)
		}
		return nil
	}
	put := func(a model.Assignment) {
		if q := ask.Ask(a, f.step); q != nil {
			asked = append(asked, q)
		}
	}
	if !slices.ContainsFunc(inFlight, func(q *versionspace.Question) bool { return q.Values.Contains(own) }) {
		if head := f.head(b); f.independent(head, inFlight) {
			put(head)
		} else {
			put(own)
		}
	} else if first && b.started {
		f.head(b)
	}
	// Other branches mostly wait for a long run of noes, so spare workers bet that it goes on.
	for ahead := int32(1); first && ahead < b.noes && ahead <= b.tail && ask.Room() > 0; ahead++ {
		put(f.subset(b, b.tail-ahead))
	}
	return asked
}

// head returns the first set of a branch's chain that is not settled. The scope itself must not be.
func (f *allScopes) head(b *branch) model.Assignment {
	if !b.started {
		b.started, b.tail = true, f.longestTail(b)
	}
	for {
		switch part := f.subset(b, b.tail); f.Space.Settled(part) {
		case events.No:
			b.tail, b.noes = b.tail-1, b.noes+1
		case events.Skip: // The scope alone is the easiest question that there is.
			b.tail = 0
		default:
			return part
		}
	}
}

// longestTail gallops up from the scope, since most chains start with a short tail.
func (f *allScopes) longestTail(b *branch) int32 {
	rejected := func(tail int) bool { return f.Space.Settled(f.subset(b, int32(tail))) == events.No }
	others := len(f.ordered) - len(f.Space.Bias.Vars(b.scope))
	open, limit := 0, 1
	for limit <= others && !rejected(limit) {
		open, limit = limit, 2*limit
	}
	return int32(open + sort.Search(min(limit-1, others)-open, func(i int) bool { return rejected(open + 1 + i) }))
}

// subset is the example on a branch's scope and on the last few other variables.
func (f *allScopes) subset(b *branch, tail int32) model.Assignment {
	part := f.example.On(f.Space.Bias.Vars(b.scope))
	for i := int32(len(f.ordered) - 1); tail > 0; i-- {
		if !slices.Contains(b.at[:], i) {
			part, tail = append(part, f.ordered[i]), tail-1
		}
	}
	part.Sort()
	return part
}

func (f *allScopes) isMinimal(part model.Assignment) bool {
	for i := range part {
		if f.Space.Settled(slices.Concat(part[:i], part[i+1:])) == events.No {
			return false
		}
	}
	return true
}

// independent reports whether a question shares no suspect with those in flight.
func (f *allScopes) independent(a model.Assignment, inFlight []*versionspace.Question) bool {
	for _, q := range inFlight {
		shared := slices.DeleteFunc(slices.Clone(a), func(b model.Binding) bool {
			return !q.Values.Contains(model.Assignment{b})
		})
		if f.Space.Settled(shared) != events.Yes {
			return false
		}
	}
	return true
}
