package dominance

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"elicit/model"
)

// A Verdict says how the first of two outcomes stands to the second.
type Verdict string

// The verdicts. The last three mean that the budget ran out.
const (
	Better       Verdict = "better"
	Worse        Verdict = "worse"
	Same         Verdict = "same"
	Incomparable Verdict = "incomparable"
	NotWorse     Verdict = "better-or-incomparable"
	NotBetter    Verdict = "worse-or-incomparable"
	Undecided    Verdict = "undecided"
)

// A Flip changes one attribute to a better value. Context names the rule that says so.
type Flip struct {
	Attribute int
	Context   model.Context
	From, To  int
}

// A Comparison is a verdict and its grounds.
type Comparison struct {
	Verdict Verdict
	// Flips lead from the worse outcome to the better, where one dominates.
	Flips []Flip
	// Gaps are the missing rules that the search met, where neither was shown to dominate.
	Gaps []Gap
}

// Decided reports whether the search finished within its budget.
func (c Comparison) Decided() bool {
	return !slices.Contains([]Verdict{NotWorse, NotBetter, Undecided}, c.Verdict)
}

// Compare decides dominance exactly, unless that takes more than budget steps. A step looks at one
// attribute of one outcome, so a budget bounds time and memory whatever the size of the net.
func (n *Net) Compare(ctx context.Context, first, second model.Outcome, budget int) (Comparison, error) {
	if slices.Equal(first, second) {
		return Comparison{Verdict: Same}, nil
	}
	p := n.newProver(ctx, budget)
	// Ranks refute one direction at once, so the other has the whole budget.
	flips, up := p.prove(second, first)
	if up == proved {
		return Comparison{Verdict: Better, Flips: flips}, nil
	}
	flips, down := p.prove(first, second)
	if down == proved {
		return Comparison{Verdict: Worse, Flips: flips}, nil
	}
	verdict := map[[2]finding]Verdict{
		{refuted, refuted}: Incomparable, {open, refuted}: NotWorse, {refuted, open}: NotBetter, {open, open}: Undecided,
	}[[2]finding{up, down}]
	for attribute := range first {
		if first[attribute] != second[attribute] {
			p.noteGap(attribute, first)
			p.noteGap(attribute, second)
		}
	}
	gaps := slices.SortedFunc(maps.Keys(p.gaps), func(a, b Gap) int {
		return cmp.Or(cmp.Compare(a.Attribute, b.Attribute), cmp.Compare(a.Context, b.Context))
	})
	return Comparison{Verdict: verdict, Gaps: gaps}, ctx.Err()
}

// A finding is the result of looking for improving flips.
type finding int

const (
	refuted finding = iota
	proved
	open
)

// A turn is how many outcomes one search expands before another may.
const turn = 200

// A prover runs searches that share one budget.
type prover struct {
	*Net
	ctx    context.Context
	budget int
	gaps   map[Gap]bool
}

func (n *Net) newProver(ctx context.Context, budget int) *prover {
	return &prover{Net: n, ctx: ctx, budget: budget, gaps: map[Gap]bool{}}
}

func (p *prover) spent() bool { return p.budget <= 0 || p.ctx.Err() != nil }

func (p *prover) noteGap(attribute int, o model.Outcome) {
	if gap, missing := p.gap(attribute, o); missing {
		p.gaps[gap] = true
	}
}

// prove looks for improving flips from one outcome to another. Where a short search does not settle it,
// several take turns. One works down from the other end, which is seldom hard when the way up is. The others
// keep to one attribute's ancestors, and can only refute: flips in the whole net are also flips among those.
func (p *prover) prove(from, to model.Outcome) ([]Flip, finding) {
	up := p.newClimb(p.Net, p.order, from, to)
	if flips, found := up.run(turn); found != open {
		return flips, found
	}
	down := p.newClimb(p.reversed(), p.order, to, from)
	var parts []*climb
	for _, attribute := range p.order {
		if part := p.ancestry(attribute); from[attribute] != to[attribute] && len(part) < len(p.order) {
			parts = append(parts, p.newClimb(p.Net, part, from, to))
		}
	}
	for !p.spent() {
		if flips, found := down.run(turn); found != open {
			return undo(flips), found
		}
		if len(parts) > 0 {
			part := parts[0]
			switch _, found := part.run(turn); found {
			case refuted:
				return nil, refuted
			case open:
				parts = append(parts, part)
			}
			parts = parts[1:]
		}
		if flips, found := up.run(turn); found != open {
			return flips, found
		}
	}
	return nil, open
}

// undo returns the flips that lead back.
func undo(flips []Flip) []Flip {
	slices.Reverse(flips)
	for i, flip := range flips {
		flips[i].From, flips[i].To = flip.To, flip.From
	}
	return flips
}
