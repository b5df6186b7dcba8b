package families

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"elicit/model"
)

// CPNet returns a random acyclic net over x1, x2, …, with values from 1. Each attribute has so many
// parents, or all that come before it in a hidden order, and its preference depends on every one.
// swaps.Sample draws swaps from it, with noise if wanted.
func CPNet(attributes, parents, values int, seed uint64) *model.CPNet {
	random := rand.New(rand.NewPCG(seed, 0xc9))
	named := make(model.Attributes, attributes)
	for i := range named {
		named[i].Name = "x" + strconv.Itoa(i+1)
		for value := range values {
			named[i].Values = append(named[i].Values, strconv.Itoa(value+1))
		}
	}
	net, order := model.NewCPNet(named), random.Perm(attributes)
	for place, attribute := range order {
		table := &net.Tables[attribute]
		for _, earlier := range random.Perm(place)[:min(place, parents)] {
			table.Parents = append(table.Parents, order[earlier])
		}
		slices.Sort(table.Parents)
		contexts, _ := named.Contexts(table.Parents)
		for len(table.Rules) == 0 || !needsEveryParent(*table, model.Context(values)) {
			for context := range contexts {
				table.Rules[context] = random.Perm(values)
			}
		}
	}
	return net
}

func needsEveryParent(table model.CPTable, values model.Context) bool {
	for place := model.Context(1); place < model.Context(len(table.Rules)); place *= values {
		needed := false
		for context, order := range table.Rules {
			needed = needed || !slices.Equal(order, table.Rules[context-context/place%values*place])
		}
		if !needed {
			return false
		}
	}
	return true
}

// ProblemOf returns a problem file with a net's attributes as its variables, for learning it by asking.
func ProblemOf(net *model.CPNet) []byte {
	var file bytes.Buffer
	file.WriteString("variables:\n")
	for _, a := range net.Attributes {
		fmt.Fprintf(&file, "  - {name: %s, domain: [%s]}\n", a.Name, strings.Join(a.Values, ", "))
	}
	return file.Bytes()
}

// RandomRatings returns, as CSV, one of the random tables of Labernia et al.: distinct objects with
// two-valued attributes a1, a2, …, drawn as swaps, each with a uniform rating from 1 to 5 in the
// column "overall". There are at most 2^attributes objects.
func RandomRatings(objects, attributes int, seed uint64) []byte {
	random := rand.New(rand.NewPCG(seed, 0x7ab1e))
	table, seen := ratedHeader(attributes), map[uint64]bool{}
	for objects = min(objects, 1<<attributes); len(seen) < objects; {
		first := random.Uint64N(1 << attributes)
		for _, object := range [2]uint64{first, first ^ 1<<random.IntN(attributes)} {
			if !seen[object] && len(seen) < objects {
				seen[object] = true
				for i := range attributes {
					table = append(table, '0'+byte(object>>i&1), ',')
				}
				table = append(table, '1'+byte(random.IntN(5)), '\n')
			}
		}
	}
	return table
}

// Ratings returns, as CSV, rows of two-valued attributes a1, a2, … rated in the column "overall" by
// a hidden taste, with noise. An odd-numbered attribute earns three points by being 1. An even-numbered
// one earns a point by matching the one before it, which is thus its only parent.
func Ratings(rows, attributes int, seed uint64) []byte {
	random := rand.New(rand.NewPCG(seed, 0x7a57e))
	table := ratedHeader(attributes)
	for range rows {
		object, rating := random.Uint64(), uint64(random.IntN(5))
		for i := range attributes {
			value := object >> i & 1
			if table = append(table, '0'+byte(value), ','); i%2 == 0 {
				rating += 3 * value
			} else if value == object>>(i-1)&1 {
				rating++
			}
		}
		table = append(strconv.AppendUint(table, rating, 10), '\n')
	}
	return table
}

func ratedHeader(attributes int) []byte {
	var header []byte
	for i := range attributes {
		header = fmt.Appendf(header, "a%d,", i+1)
	}
	return append(header, "overall\n"...)
}
