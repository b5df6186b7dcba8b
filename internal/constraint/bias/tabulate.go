package bias

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"elicit/internal/fault"
	"elicit/model"
)

const (
	// maxGrid is the most tuples that a table lists; its cells then fit a uint16.
	maxGrid = 1 << 16
	// gridBudget bounds the evaluations spent on grids, so that many different domains do not delay the first question.
	gridBudget = 20_000_000
	// sampleSize is the number of random tuples behind the cells of a table that has no grid.
	sampleSize = 256
)

// tabulate gives each scope the table of its domains.
func (b *Bias) tabulate() error {
	b.tableOf = make([]int32, b.Scopes())
	byDomains := map[[MaxArity]*model.Domain]*Table{}
	budget := gridBudget
	for arity := 1; arity <= MaxArity; arity++ {
		forms, first := spellings(b.Problem.Language, arity)
		var table *Table
		for s := b.first[arity]; s < b.first[arity+1]; s++ {
			var domains [MaxArity]*model.Domain
			for i, v := range b.Vars(s) {
				domains[i] = b.Problem.Variables[v].Domain
			}
			if table == nil || !slices.Equal(table.Domains, domains[:arity]) {
				table = byDomains[domains]
			}
			if table == nil {
				table = &Table{ID: len(b.tables), Domains: slices.Clone(domains[:arity]), problem: b.Problem, vars: b.Vars(s)}
				if err := table.fill(forms, first, &budget); err != nil {
					return err
				}
				byDomains[domains], b.tables = table, append(b.tables, table)
				b.wide = b.wide || len(table.Forms) > 64
			}
			b.tableOf[s] = int32(table.ID)
		}
	}
	return nil
}

// fill finds the table's distinct candidates and its cells.
func (t *Table) fill(forms []Form, first map[Form]Form, budget *int) error {
	forms = slices.DeleteFunc(slices.Clone(forms), func(f Form) bool { return !t.suits(f) })
	size, sizes := 1.0, make([]int, len(t.Domains))
	for i, d := range t.Domains {
		size, sizes[i] = size*float64(d.Len()), d.Len()
	}
	t.Grid = NewGrid(sizes, maxGrid)
	t.exact = size <= sampleSize || size <= maxGrid && int(size)*len(forms) <= *budget
	var tuples []Tuple
	if t.exact {
		*budget -= int(size) * len(forms)
		tuples = slices.Collect(t.Every())
	} else {
		tuples = t.sample()
	}
	drawn := len(tuples)

	t.indexOf = map[Form]int{}
	var breaches []string // For each candidate, a byte for each tuple drawn.
	for _, form := range forms {
		breach := t.breaches(form, tuples[:drawn])
		index, evidence := t.match(form, breach, breaches)
		tuples = append(tuples, evidence...)
		if index == len(t.Forms) {
			if index == MaxPerScope {
				return fault.Inputf("the language gives more than %d different candidates on %s", MaxPerScope, t.problem.Format(form.on(t.vars))).
					WithHint("use fewer relations of %d variables", len(t.Domains))
			}
			t.Forms, breaches, t.All = append(t.Forms, form), append(breaches, breach), t.All.Or(Bit(index))
		}
		t.indexOf[form] = index
	}
	for form, same := range first {
		if index, suits := t.indexOf[same]; suits {
			t.indexOf[form] = index
		}
	}
	t.classify(tuples, breaches, drawn)
	return nil
}

// match returns a form's index: that of a candidate with the same meaning, -1 if it forbids nothing,
// or else the next one. Where a sample cannot tell, it searches, and returns the tuples that it found.
func (t *Table) match(form Form, breach string, breaches []string) (index int, found []Tuple) {
	if !slices.Contains([]byte(breach), 1) {
		if t.exact {
			return -1, nil
		}
		tuple, breakable := t.search(nil, []Form{form})
		if !breakable {
			return -1, nil
		}
		found = append(found, tuple)
	}
	for i, other := range breaches {
		if other != breach {
			continue
		}
		if t.exact {
			return i, nil
		}
		tuple, differ := t.separate(form, t.Forms[i])
		if !differ {
			return i, nil
		}
		found = append(found, tuple)
	}
	if !t.exact && !slices.Contains([]byte(breach), 0) {
		if tuple, satisfiable := t.search([]Form{form}, nil); satisfiable {
			found = append(found, tuple)
		}
	}
	return len(t.Forms), found
}

func (t *Table) breaches(form Form, tuples []Tuple) string {
	broken := make([]byte, len(tuples))
	var values [MaxArity]model.Value
	for k, tuple := range tuples {
		for i, d := range t.Domains {
			values[i] = d.At(tuple[i])
		}
		if !form.holds(values[:len(t.Domains)]) {
			broken[k] = 1
		}
	}
	return string(broken)
}

// classify sorts tuples into cells, and ranks the candidates. Those past the drawn ones have no breaches yet.
func (t *Table) classify(tuples []Tuple, breaches []string, drawn int) {
	for k, tuple := range tuples {
		var violated Mask
		if k >= drawn {
			violated = t.evaluate(tuple[:len(t.Domains)], t.All)
		}
		for i, breach := range breaches {
			if k < drawn && breach[k] == 1 {
				violated = violated.Or(Bit(i))
			}
		}
		t.Add(tuple, violated)
	}
	forbidden := t.Forbidden(len(t.Forms))
	t.StrongestFirst = slices.Collect(t.All.Members())
	slices.SortStableFunc(t.StrongestFirst, func(i, j int) int { return cmp.Compare(forbidden[j], forbidden[i]) })
}

// sample draws tuples. In every other one the positions lie close together, since relations such as
// a != b are broken only there.
func (t *Table) sample() []Tuple {
	rng := rand.New(rand.NewPCG(1, 1))
	tuples := make([]Tuple, sampleSize)
	for k := range tuples {
		for i, d := range t.Domains {
			tuples[k][i] = rng.IntN(d.Len())
			if k%2 == 1 && i > 0 {
				tuples[k][i] = min(max(tuples[k][0]+rng.IntN(7)-3, 0), d.Len()-1)
			}
		}
	}
	return tuples
}
