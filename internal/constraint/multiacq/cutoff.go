package multiacq

import (
	"slices"
	"time"

	"elicit/events"
	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/strategy"
)

// now reads the clock only where there is a cutoff.
func (f *allScopes) now() (t time.Time) {
	if f.cutoff > 0 {
		t = f.Now()
	}
	return t
}

// overdue reports whether the wait for a question has passed the cutoff. So that learning ends,
// a search is never cut off before it has found a minimal scope.
func (f *allScopes) overdue(since time.Time) bool {
	return f.cutoff > 0 && len(f.minimal) > f.earlier && f.Now().Sub(since) > f.cutoff
}

// cutOff applies the heuristics of section 4.2: the first time, search the example again in reverse;
// the second, give it up and shuffle the variables.
func (f *allScopes) cutOff(ask strategy.Asker) ([]bias.Scope, bool) {
	if f.reversed {
		ask.Note(events.CutOff{Call: f.step.Call, Then: events.Shuffle})
		copy(f.rank, f.Rand.Perm(len(f.rank)))
		return f.minimal, true
	}
	ask.Note(events.CutOff{Call: f.step.Call, Then: events.Reverse})
	f.reversed, f.earlier = true, len(f.minimal)
	slices.Reverse(f.ordered)
	f.arrange()
	return f.advance(ask)
}
