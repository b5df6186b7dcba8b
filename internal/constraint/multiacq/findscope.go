package multiacq

import (
	"slices"

	"elicit/events"
	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/strategy"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

// oneScope is QuAcq's findScope. Each advance runs the recursion from the top, with the answers so far,
// as far as the first that is missing.
type oneScope struct {
	space   *versionspace.Space
	example model.Assignment
	step    strategy.Step

	noes     []bool // The recursion's answers, in order.
	replayed int
	missing  model.Assignment
}

func (f *oneScope) advance(ask strategy.Asker) ([]bias.Scope, bool) {
	f.replayed, f.missing = 0, nil
	var found model.Assignment
	if f.rejected(f.example) && f.missing == nil {
		found = f.findScope(nil, f.example, false)
	}
	if f.missing != nil {
		ask.Ask(f.missing, f.step)
		return nil, false
	}
	found.Sort()
	if scope, ok := f.space.Bias.Scope(found.Vars()...); ok {
		return []bias.Scope{scope}, true
	}
	return nil, true
}

// findScope returns the part of y that a minimal scope in r and y needs.
func (f *oneScope) findScope(r, y model.Assignment, askR bool) model.Assignment {
	if askR && f.rejected(r) {
		return nil
	}
	if len(y) == 1 {
		return slices.Clone(y)
	}
	y1, y2 := y[:(len(y)+1)/2], y[(len(y)+1)/2:]
	s1 := f.findScope(slices.Concat(r, y1), y2, true)
	s2 := f.findScope(slices.Concat(r, s1), y1, len(s1) > 0)
	return slices.Concat(s1, s2)
}

// rejected is the papers' ASK. From a missing answer on it says no, which unwinds the recursion.
// A skip is no rejection, so the search looks elsewhere.
func (f *oneScope) rejected(part model.Assignment) bool {
	if f.missing != nil {
		return true
	}
	if f.replayed == len(f.noes) {
		part = slices.Clone(part)
		part.Sort()
		verdict := f.space.Settled(part)
		if verdict == "" {
			f.missing = part
			return true
		}
		f.noes = append(f.noes, verdict == events.No)
	}
	f.replayed++
	return f.noes[f.replayed-1]
}
