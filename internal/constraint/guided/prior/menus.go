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

// A Menu says, for each candidate of a scope, which form's odds it takes.
type Menu struct {
	all bias.Mask
	ids []int
}

// Menus holds the menus of a table. A language may list one relation with many numbers, and the number
// that a pair takes may be its distance. So where the number in a candidate is the distance, the
// candidate takes the odds of "that relation, with the distance".
type Menus struct {
	shape      *shape.Shape
	usual      *Menu
	byDistance map[int]*Menu
}

// A formKey names a form across tables.
type formKey struct {
	text      string
	positions [bias.MaxArity]uint8
}

// For returns the menu of a scope.
func (m *Menus) For(vars []model.Var) *Menu {
	if len(m.byDistance) > 0 {
		if menu := m.byDistance[m.shape.Distance(vars[0], vars[1])]; menu != nil {
			return menu
		}
	}
	return m.usual
}

var numberPattern = regexp.MustCompile(`\d+`)

// Menus introduces a table. Tightness is the share of tuples that each candidate forbids: at first the
// loose candidates are the likelier, since a network of tight ones would have no solution.
func (f *Forms) Menus(table *bias.Table, tightness []float64) *Menus {
	const loosest, leastVariants = 1.1, 4
	total := 0.0
	for _, share := range tightness {
		total += loosest - share
	}
	m := &Menus{shape: f.shape, usual: &Menu{all: table.All}, byDistance: map[int]*Menu{}}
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
			m.byDistance[distance] = &Menu{all: table.All, ids: slices.Clone(m.usual.ids)}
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
