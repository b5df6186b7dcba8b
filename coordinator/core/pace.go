package core

import (
	"slices"
	"time"

	"elicit/internal/wire"
)

const (
	// Silence is how long a worker may send no heartbeat before it is taken for dead.
	Silence = 4 * wire.Heartbeat

	// A worker is slow when an idle one would have done its task slowFactor times over.
	// The measure is relative, so an oracle that is slow everywhere causes no repeats.
	slowFactor    = 4
	minHedgeDelay = 500 * time.Millisecond
	// firstHedgeDelay allows for a program's start, and stands in for the pace of a worker that has none yet.
	firstHedgeDelay = 3 * time.Second
	// jobHedgeDelay is long because jobs differ in size, so that a slow one says little about its worker.
	jobHedgeDelay = 10 * time.Second
	// PersonPatience is how long others wait for a person, who may have walked away.
	PersonPatience = 5 * time.Minute
)

// measure folds one task's time into the worker's pace. The first includes a start, so the second replaces it.
func (w *seat) measure(took time.Duration) {
	w.results++
	if w.results <= 2 {
		w.pace = took
	} else {
		w.pace += (took - w.pace) / 4
	}
}

// knownPace is how long the worker's next task can be expected to take at least.
func (w *seat) knownPace() time.Duration {
	if w.results < 2 || w.kind == wire.Person {
		return 0
	}
	return w.pace
}

// hedgeDelay is how long a task must take elsewhere before this idle worker should try it too.
func hedgeDelay(idle *seat) time.Duration {
	if idle.results == 0 {
		return firstHedgeDelay
	}
	return max(minHedgeDelay, slowFactor*idle.pace)
}

// hedge spends workers for which the learner had nothing on the tasks that hold it up.
func (s *Session) hedge() {
	if len(s.idle) == 0 || s.stale {
		return
	}
	var usual time.Duration
	for _, w := range s.seats {
		if w.results > 0 && (usual == 0 || hedgeDelay(w) < usual) {
			usual = hedgeDelay(w)
		}
	}
	for _, slow := range s.seats {
		t := slow.task
		if t == nil || !s.overdue(t, minHedgeDelay) {
			continue
		}
		i := slices.IndexFunc(s.idle, func(w *seat) bool {
			limit := hedgeDelay(w)
			if w.results == 0 {
				limit = max(limit, usual)
			}
			return s.overdue(t, limit) && s.suits(t, w) && !t.heldBy(w.source)
		})
		if i >= 0 {
			s.options.Notify(Notice{Kind: Slow, Task: t.String(), Source: slow.source})
			s.owe(s.idle[i])
			s.hand(t, s.idle[i])
		}
	}
}

// overdue reports whether every holder of a task has taken, or is known to take, longer than the limit.
// Each further holder quadruples the limit, since by then it is more likely the task that is slow.
func (s *Session) overdue(t *task, limit time.Duration) bool {
	for range t.holders[1:] {
		limit = min(limit, 24*time.Hour) * slowFactor
	}
	for _, w := range t.holders {
		allowed := limit
		switch {
		case t.Job != nil:
			allowed = max(limit, jobHedgeDelay)
		case w.kind == wire.Person:
			allowed = max(limit, PersonPatience)
		case w.results == 0:
			// Programs that start together on one machine slow each other down.
			allowed = max(limit, firstHedgeDelay, 2*s.slowestStart)
		}
		if max(s.now-w.since, w.knownPace()) <= allowed {
			return false
		}
	}
	return true
}
