package prior

import (
	"math"
	"regexp"
	"slices"
	"strconv"

	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/guided/shape"
	"elicit/model"
)

// A FormIndex says, for each candidate of a scope, which form's odds it takes.
type FormIndex struct {
	all bias.Mask
	ids []int
}

// FormIndexes holds the indexes of a table. A language may list one relation with many numbers, and the number
// that a pair takes may be its distance. So where the number in a candidate is the distance, the
// candidate takes the odds of "that relation, with the distance".
type FormIndexes struct {
	shape      *shape.Shape
	usual      *FormIndex
	byDistance map[int]*FormIndex
}

// A formKey names a form across tables.
type formKey struct {
	text      string
	positions [bias.MaxArity]uint8
}

// For returns the index of a scope.
func (m *FormIndexes) For(vars []model.Var) *FormIndex {
	if len(m.byDistance) > 0 {
		if index := m.byDistance[m.shape.Distance(vars[0], vars[1])]; index != nil {
			return index
		}
	}
	return m.usual
}

var numberPattern = regexp.MustCompile(`\d+`)

// FormIndexes introduces a table. Tightness is the share of tuples that each candidate forbids: at first the
// loose candidates are the likelier, since a network of tight ones would have no solution.
func (f *Forms) FormIndexes(table *bias.Table, tightness []float64) *FormIndexes {
	const loosest, leastVariants = 1.1, 4
	total := 0.0
	for _, share := range tightness {
		total += loosest - share
	}
	m := &FormIndexes{shape: f.shape, usual: &FormIndex{all: table.All}, byDistance: map[int]*FormIndex{}}
	patterns, variants := make([]formKey, len(table.Forms)), map[formKey]int{}
	for i, form := range table.Forms {
		m.usual.ids = append(m.usual.ids, f.id(formKey{form.Relation.String(), form.Positions}, (loosest-tightness[i])/total))
		patterns[i] = formKey{numberPattern.ReplaceAllString(form.Relation.String(), "#"), form.Positions}
		variants[patterns[i]]++
	}
	for i, form := range table.Forms {
		distance, err := strconv.Atoi(numberPattern.FindString(form.Relation.String()))
		if err != nil || len(table.Domains) != 2 || variants[patterns[i]] < leastVariants {
			continue
		}
		if m.byDistance[distance] == nil {
			m.byDistance[distance] = &FormIndex{all: table.All, ids: slices.Clone(m.usual.ids)}
		}
		m.byDistance[distance].ids[i] = f.id(patterns[i], (loosest-tightness[i])/total)
	}
	return m
}

// id numbers a form. A new one is expected to be the rule on some share of the linked scopes.
func (f *Forms) id(key formKey, share float64) int {
	// The first odds weigh less than one scope, and few scopes are expected to carry a second rule.
	const weight, secondRule = 1.7, 0.3
	if _, known := f.ids[key]; !known {
		f.ids[key] = len(f.overall)
		pro := weight * math.Sqrt(share)
		f.overall = append(f.overall, odds{pro: pro, con: pro / (secondRule * share)})
	}
	return f.ids[key]
}
