package rules

import (
	"math"

	"elicit/events"
	"elicit/internal/constraint/bias"
	"elicit/model"
)

const (
	// maxSurvivors is how many of a relation's surviving candidates are tried as instances of a pattern.
	maxSurvivors = 200
	// natsPerInstance is how unlikely a pattern's survival must be to count as one learned constraint.
	natsPerInstance = 10
)

// readExamples looks for patterns in past solutions. They refute most of a relation's candidates at random,
// so a pattern that they leave whole is hardly chance, and can be asked before any member is learned.
func (f *Finder) readExamples() {
	questions := f.space.Questions()
	if len(questions) == 0 || questions[0].Asked.Purpose != events.Example {
		return
	}
	type census struct {
		total     int
		survivors []bias.Candidate
	}
	byRelation := map[*model.Relation]*census{}
	for _, r := range f.space.Problem().Language {
		byRelation[r] = &census{}
	}
	for scope := range bias.Scope(f.space.Bias.Scopes()) {
		for i, form := range f.space.Bias.Table(scope).Forms {
			c := byRelation[form.Relation]
			if c.total++; f.space.Live(scope).Has(i) {
				c.survivors = append(c.survivors, bias.Candidate{Scope: scope, Index: i})
			}
		}
	}
	for _, r := range f.space.Problem().Language {
		c := byRelation[r]
		if len(c.survivors) == 0 || 2*len(c.survivors) > c.total {
			continue
		}
		f.surprisal[r] = math.Log(float64(c.total) / float64(len(c.survivors)))
		for i := 0; i < len(c.survivors); i += 1 + len(c.survivors)/maxSurvivors {
			f.consider(c.survivors[i])
		}
	}
}
