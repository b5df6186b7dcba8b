package infer

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"elicit/internal/constraint/measures"
	"elicit/model"
)

// A contract is one bound for the rows of a class: for all of them, or a tighter one for some.
type contract struct {
	rows         []row
	common, firm bool
}

type row struct {
	measures.Bound
	surprise float64
}

func (c contract) surprise() (total float64) {
	for _, r := range c.rows {
		total += r.surprise
	}
	return total
}

// bounds conjectures limits on the measures, without those that the others imply.
func (t *table) bounds(ctx context.Context, catalogue *measures.Catalogue, given []model.Constraint) []rule {
	if len(catalogue.Measures) == 0 {
		return nil
	}
	spread := func(assignments []model.Assignment) (all []measures.Cells) {
		for _, a := range assignments {
			all = append(all, catalogue.Cells(a))
		}
		return all
	}
	solutions, draws := spread(t.solutions), spread(t.drawn(mostDraws, func(v model.Var) any {
		if tabled(catalogue, v) {
			return [2]any{t.problem.Variables[v].Array, t.problem.Variables[v].Domain}
		}
		return v
	}))
	var all []contract
	for _, class := range catalogue.Classes {
		if ctx.Err() != nil {
			return nil
		}
		all = append(all, t.contracts(class, solutions, byChance(class, draws), len(catalogue.Classes))...)
	}
	slices.SortStableFunc(all, func(a, b contract) int { return cmp.Compare(a.rank(), b.rank()) })
	return t.withoutImplied(ctx, all, given)
}

// tabled reports whether a variable is a cell of an array that is measured.
func tabled(catalogue *measures.Catalogue, v model.Var) bool {
	return slices.ContainsFunc(catalogue.Holding(v), func(s *measures.Slice) bool { return s.Domain != nil })
}

// contracts finds the limit that all the rows of a class keep, and groups those that keep a tighter one.
func (t *table) contracts(class []*measures.Measure, solutions []measures.Cells, chance histogram, classes int) (found []contract) {
	records, pooled := observe(class, solutions, t.slips)
	if len(pooled.histogram) == 0 {
		return nil
	}
	enough, alone := threshold(classes), threshold(classes*len(class))
	common := pooled.limit(chance, t.slips, []record{pooled}, enough*burden(class[0]))
	if m := class[0]; pooled.histogram[common] == 1 && !personal(m) && !capped(m) && !m.Kind.Bans() {
		common++ // What one row did once is the end of a tail.
	}
	peaks := make([]int, len(class))
	for i, m := range class {
		if peaks[i] = common; len(records[i].histogram) > 0 {
			peaks[i] = records[i].limit(chance, t.slips, records, 2*alone*burden(m))
		}
	}
	byLevel := map[int][]row{}
	for i, own := range ownLimits(class[0], records, peaks, alone) {
		for _, level := range slices.Compact([]int{common, min(common, own)}) {
			if level < class[i].Top {
				byLevel[level] = append(byLevel[level], row{measures.Bound{Measure: class[i], Level: level}, records[i].pressure(level, chance)})
			}
		}
	}
	for _, level := range slices.Backward(slices.Sorted(maps.Keys(byLevel))) {
		c := contract{rows: byLevel[level], common: level == common}
		c.firm = c.surprise() > enough+logChoose(len(class), len(c.rows)) // Picking out the rows that fit is luck too.
		found = append(found, c)
	}
	return found
}

// burden scales the evidence that it takes to call a solution a breach. Measures that rules seldom bound
// follow from those that they do, and so fall off more steeply than chance would have it.
func burden(m *measures.Measure) float64 {
	if personal(m) {
		return 1
	}
	return 3
}

// rank orders contracts so that, of two that say the same, the one that people would state comes first.
func (c contract) rank() (rank int) {
	m := c.rows[0].Measure
	for _, later := range []bool{!c.firm, m.Kind == measures.Place, !personal(m) && m.Kind != measures.Succession, !m.Kind.Bans(), m.Kind != measures.Total} {
		if rank *= 2; later {
			rank++
		}
	}
	return rank
}
