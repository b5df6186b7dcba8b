package swaps

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	"elicit/internal/fault"
	"elicit/model"
)

// Sample draws random swaps that a net has a rule for, and reverses the share of them given by noise.
func Sample(net *model.CPNet, size int, noise float64, seed uint64) (*Data, error) {
	if err := Rankable(net.Attributes); err != nil {
		return nil, err
	}
	if size < 1 || size > MaxRows {
		return nil, fault.Inputf("cannot draw %d swaps", size).WithHint("ask for 1 to %d", MaxRows)
	}
	// Drawing a rule first gives the same spread as drawing outcomes until one has a rule, and always ends.
	known, chances, total := make([][]model.Context, len(net.Tables)), make([]float64, len(net.Tables)), 0.0
	for attribute, table := range net.Tables {
		contexts, _ := net.Attributes.Contexts(table.Parents)
		known[attribute] = table.Known()
		total += float64(len(table.Rules)) / float64(contexts)
		chances[attribute] = total
	}
	if total == 0 {
		return nil, fault.Inputf("the net has no rule to draw swaps from").WithHint("give it a <PREFERENCE-STATEMENT>")
	}
	draw := func(better, worse []uint16, random *rand.Rand) {
		attribute, _ := slices.BinarySearch(chances, total*(1-random.Float64()))
		table, context := net.Tables[attribute], known[attribute][random.IntN(len(known[attribute]))]
		drawOutcome(better, net.Attributes, random)
		for i, value := range net.Attributes.ContextValues(table.Parents, context) {
			better[table.Parents[i]] = uint16(value)
		}
		copy(worse, better)
		order := table.Rules[context]
		i := random.IntN(len(order))
		j := (i + 1 + random.IntN(len(order)-1)) % len(order)
		if (i > j) != (random.Float64() < noise) {
			i, j = j, i
		}
		better[attribute], worse[attribute] = uint16(order[i]), uint16(order[j])
	}
	n := len(net.Tables)
	d := &Data{Attributes: net.Attributes, cells: make([]uint16, 2*n*size), lines: count(size + 1)[1:]}
	// Each block has a random source of its own, so the sample does not depend on the number of cores.
	const blockRows = 1 << 14
	blocks := slices.Collect(slices.Chunk(d.cells, 2*n*blockRows))
	Parallel(len(blocks), func(block int) struct{} {
		random := rand.New(rand.NewPCG(seed, 0x5a3b1e+uint64(block)))
		for pair := range slices.Chunk(blocks[block], 2*n) {
			draw(pair[:n], pair[n:], random)
		}
		return struct{}{}
	})
	d.indexPairs()
	return d, nil
}

// drawOutcome reads the values off a random fraction, digit by digit, since a draw for each would take most of Sample's time.
// It uses at most half of a fraction's bits before a digit, so that the bias is negligible.
func drawOutcome(outcome []uint16, attributes model.Attributes, random *rand.Rand) {
	var fraction, digit uint64
	used := 64
	for i := range outcome {
		if used > 32 {
			fraction, used = random.Uint64(), 0
		}
		values := uint64(len(attributes[i].Values))
		digit, fraction = bits.Mul64(fraction, values)
		outcome[i], used = uint16(digit), used+bits.Len64(values-1)
	}
}
