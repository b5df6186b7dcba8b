package ask

import (
	"math/bits"

	"elicit/events"
	"elicit/internal/preference/swaps"
	"elicit/model"
)

// An answer is a duel that was won, lost or, with neither, skipped.
type answer struct {
	swaps.Duel
	outcome model.Outcome
}

func (a answer) sameValues(d swaps.Duel) bool { return d.A == a.A && d.B == a.B }

// An answerIndex holds the answers about one attribute, so that those in any context are counted 64 at a time.
type answerIndex struct {
	list, skipped []answer
	// stated counts the answers that are not skips.
	stated int

	// offsets has the place of each attribute's first value among all the values.
	offsets []int
	// pairs are in the order first asked about.
	pairs   []*pairIndex
	byValue [MaxValues][MaxValues]*pairIndex
	buffer  []swaps.Duel
}

// A pairIndex holds the answers that compare two values, of which a is the lower.
type pairIndex struct {
	a, b    uint16
	offsets []int
	blocks  []block
	count   int
}

// A block has a bit for each of 64 answers.
type block struct {
	wins, losses, skips uint64
	// having has the answers whose outcome has each value of each attribute.
	having []uint64
}

// A tally counts how often the lower of two values won, lost and was skipped.
type tally struct{ wins, losses, skips int }

func newAnswerIndex(attributes model.Attributes) *answerIndex {
	x := &answerIndex{offsets: []int{0}}
	for i, a := range attributes {
		x.offsets = append(x.offsets, x.offsets[i]+len(a.Values))
	}
	return x
}

func (x *answerIndex) add(a answer) {
	p := x.byValue[a.A][a.B]
	if p == nil {
		p = &pairIndex{a: a.A, b: a.B, offsets: x.offsets}
		x.byValue[a.A][a.B], x.pairs = p, append(x.pairs, p)
	}
	if p.count%64 == 0 {
		p.blocks = append(p.blocks, block{having: make([]uint64, x.offsets[len(x.offsets)-1])})
	}
	b, bit := &p.blocks[p.count/64], uint64(1)<<(p.count%64)
	for attribute, value := range a.outcome {
		b.having[x.offsets[attribute]+value] |= bit
	}
	switch {
	case a.Wins > 0:
		b.wins |= bit
	case a.Losses > 0:
		b.losses |= bit
	default:
		b.skips, x.skipped = b.skips|bit, append(x.skipped, a)
	}
	p.count, x.list = p.count+1, append(x.list, a)
	x.stated = len(x.list) - len(x.skipped)
}

// about returns the answers that compare two values. It is nil if there are none.
func (x *answerIndex) about(a, b int) *pairIndex { return x.byValue[min(a, b)][max(a, b)] }

// tally counts the answers in an outcome's context under these parents.
func (p *pairIndex) tally(parents events.ParentSet, outcome model.Outcome) (t tally) {
	if p == nil {
		return t
	}
	for i := range p.blocks {
		b := &p.blocks[i]
		within := ^uint64(0)
		for rest := uint64(parents); rest != 0 && within != 0; rest &= rest - 1 {
			parent := bits.TrailingZeros64(rest)
			within &= b.having[p.offsets[parent]+outcome[parent]]
		}
		if within != 0 {
			t = tally{t.wins + bits.OnesCount64(within&b.wins), t.losses + bits.OnesCount64(within&b.losses), t.skips + bits.OnesCount64(within&b.skips)}
		}
	}
	return t
}

// duels sums up the answers in an outcome's context, skips aside. They are valid until the next call.
func (x *answerIndex) duels(parents events.ParentSet, outcome model.Outcome) []swaps.Duel {
	x.buffer = x.buffer[:0]
	for _, p := range x.pairs {
		if t := p.tally(parents, outcome); t.wins+t.losses > 0 {
			x.buffer = append(x.buffer, swaps.Duel{Wins: int64(t.wins), Losses: int64(t.losses), A: p.a, B: p.b})
		}
	}
	return x.buffer
}
