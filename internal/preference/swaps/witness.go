package swaps

import (
	"slices"
	"sort"

	"elicit/model"
)

// A Witness is one comparison, with the lines or questions that its two outcomes came from.
type Witness struct {
	Better, Worse         model.Outcome
	BetterLine, WorseLine int
}

// Witnesses returns up to so many comparisons for each rule of an attribute, and as
// many against. Swaps come first. Of a rated table's swaps between two outcomes it gives one each way.
func (d *Data) Witnesses(attribute int, table model.CPTable, most int) (with, against map[model.Context][]Witness) {
	with, against = map[model.Context][]Witness{}, map[model.Context][]Witness{}
	for _, s := range slices.Concat(d.swaps[attribute], d.wideSwaps(attribute, table.Parents, Whole)) {
		context := d.Context(table.Parents, s.At)
		add := func(count int64, better, worse uint16) {
			side := with
			if order := table.Rules[context]; order.Prefers(int(worse), int(better)) {
				side = against
			} else if !order.Prefers(int(better), int(worse)) {
				return
			}
			if count > 0 && len(side[context]) < most {
				side[context] = append(side[context], d.witness(attribute, s.At, better, worse))
			}
		}
		add(s.Wins, s.A, s.B)
		add(s.Losses, s.B, s.A)
	}
	return with, against
}

func (d *Data) witness(attribute int, at int32, better, worse uint16) Witness {
	if !d.Rated {
		line := int(d.lines[at/2])
		return Witness{d.unpack(at), d.unpack(at + 1), line, line}
	}
	// The rows of an outcome start where the comparison with it reaches 0, and end where it reaches 1.
	firstRow := func(value uint16, comparison int) int32 {
		outcome := slices.Clone(d.Outcome(at))
		outcome[attribute] = value
		return int32(sort.Search(d.Rows(), func(row int) bool { return slices.Compare(d.Outcome(int32(row)), outcome) >= comparison }))
	}
	highest, lowest := firstRow(better, 1)-1, firstRow(worse, 0)
	return Witness{d.unpack(highest), d.unpack(lowest), int(d.lines[highest]), int(d.lines[lowest])}
}
