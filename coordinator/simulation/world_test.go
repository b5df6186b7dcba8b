package simulation

import (
	"container/heap"
	"math/rand/v2"
	"testing"
	"time"

	"elicit/coordinator/core"
	"elicit/events"
	"elicit/internal/constraint/acquire"
	"elicit/internal/oracle"
	"elicit/internal/preference/prefer"
	"elicit/internal/session/learning"
	"elicit/internal/wire"
)

const tick = 100 * time.Millisecond

// Weather is how badly the network and the disk behave.
type weather struct {
	drop, repeat float64
	// latency and sync are the longest that a message and an append take.
	latency, sync time.Duration
}

// A world is one session's log, coordinators, workers and network.
type world struct {
	testing.TB
	weather
	rng *rand.Rand
	// A session has an oracle, or a table to score.
	truth oracle.Oracle
	table *prefer.Data

	now    time.Duration
	agenda agenda
	booked int

	log []events.Event
	// ledger is the fold of the log.
	ledger events.Ledger
	// coordinators all hear the workers. Only the last can write: the others are deposed and do not know it yet.
	coordinators []*coordinator
	workers      map[string]*worker

	asked    int
	acked    []events.Answered
	failures int // How many more tasks may fail.
}

func newWorld(tb testing.TB, seed uint64, truth oracle.Oracle, start events.Started) *world {
	w := &world{TB: tb, rng: rand.New(rand.NewPCG(seed, 1)), truth: truth, workers: map[string]*worker{}}
	w.store([]events.Event{start})
	return w
}

func (w *world) must(err error) {
	if err != nil {
		w.Helper()
		w.Fatalf("at %s: %v", w.now, err)
	}
}

func (w *world) store(batch []events.Event) {
	for _, event := range batch {
		w.must(w.ledger.Apply(event))
	}
	w.log = append(w.log, batch...)
}

func (w *world) upTo(d time.Duration) time.Duration { return time.Duration(w.rng.Int64N(int64(d) + 1)) }
func (w *world) chance(p float64) bool              { return w.rng.Float64() < p }

func (w *world) after(d time.Duration, do func()) {
	w.booked++
	heap.Push(&w.agenda, appointment{w.now + d, w.booked, do})
}

// every repeats do for as long as it returns true.
func (w *world) every(d time.Duration, do func() bool) {
	w.after(d, func() {
		if do() {
			w.every(d, do)
		}
	})
}

// transmit delivers a message no times, once or more, and in any order with others.
func (w *world) transmit(deliver func()) {
	for sending := !w.chance(w.drop); sending; sending = w.chance(w.repeat) {
		w.after(w.upTo(w.latency), deliver)
	}
}

// run returns when the log has its ending.
func (w *world) run(limit time.Duration) {
	for w.ledger.End == nil {
		next := heap.Pop(&w.agenda).(appointment)
		if w.now = next.at; w.now > limit {
			w.Fatalf("no ending after %s, with %v open", limit, w.ledger.Open())
		}
		next.do()
	}
}

type appointment struct {
	at    time.Duration
	order int
	do    func()
}

type agenda []appointment

func (a agenda) Len() int      { return len(a) }
func (a agenda) Swap(i, j int) { a[i], a[j] = a[j], a[i] }
func (a *agenda) Push(x any)   { *a = append(*a, x.(appointment)) }

func (a agenda) Less(i, j int) bool {
	return a[i].at < a[j].at || a[i].at == a[j].at && a[i].order < a[j].order
}

func (a *agenda) Pop() any {
	last := (*a)[len(*a)-1]
	*a = (*a)[:len(*a)-1]
	return last
}

// A coordinator stands in for the loop around a core.
type coordinator struct {
	*world
	session            *core.Session
	appending, stepDue bool
	dead               bool
}

// newLearner has a clock that stands still, so that no cutoff depends on the machine.
func newLearner(ledger *events.Ledger) (learning.Learner, error) {
	if ledger.Start.Subject == events.Preferences {
		return prefer.New(ledger)
	}
	return acquire.New(ledger, acquire.Options{})
}

// takeOver starts a coordinator that knows only the log.
func (w *world) takeOver() *coordinator {
	c := &coordinator{world: w, session: core.New(core.Options{
		NewLearner: newLearner, Validate: acquire.Validate, MaxTask: 1 << 20, Notify: func(core.Notice) {},
	})}
	for _, event := range w.log {
		w.must(c.session.Replay(event))
	}
	w.coordinators = append(w.coordinators, c)
	w.every(tick, func() bool {
		c.handle(func() { c.session.Tick(tick); c.flush() })
		return !c.dead
	})
	return c
}

// handle gathers what arrives at one moment into one step.
func (c *coordinator) handle(input func()) {
	if c.dead {
		return
	}
	if input(); !c.stepDue {
		c.stepDue = true
		c.after(0, c.step)
	}
}

func (c *coordinator) step() {
	if c.stepDue = false; c.dead {
		return
	}
	c.must(c.session.Step(c.Context()))
	for _, letter := range c.session.Letters() {
		c.transmit(func() { c.workers[letter.Inbox].hear(letter.Reply) })
	}
	if c.session.Urgent() {
		c.flush()
	}
}

// flush appends. A batch lands some time before its writer hears so, and a crash may fall on either side.
func (c *coordinator) flush() {
	if c.appending {
		return
	}
	batch := c.session.Unsaved()
	if c.appending = len(batch) > 0; !c.appending {
		return
	}
	c.after(c.upTo(c.sync/2), func() {
		if fenced := c != c.coordinators[len(c.coordinators)-1]; fenced {
			c.dead = true
			return
		}
		c.store(batch)
		c.after(c.upTo(c.sync/2), func() {
			c.handle(func() { c.appending = false; c.session.Saved(len(batch)) })
		})
	})
}

func (w *world) broadcast(inbox string, request wire.Request) {
	for _, c := range w.coordinators {
		if !c.dead {
			w.transmit(func() { c.handle(func() { c.session.Handle(inbox, request) }) })
		}
	}
}
