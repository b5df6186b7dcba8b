package swaps

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"elicit/events"
	"elicit/internal/testkit/families"
	"elicit/model"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// randomRated returns a table with many duplicates, and its rows with the rating last.
func randomRated(random *rand.Rand) (*Data, [][]int) {
	sizes := make([]int, 1+random.IntN(4))
	var file strings.Builder
	for i := range sizes {
		sizes[i] = 2 + random.IntN(4)
		fmt.Fprintf(&file, "a%d,", i)
	}
	file.WriteString("score\n")
	rows := make([][]int, 60+random.IntN(60))
	for i := range rows {
		for _, size := range slices.Concat(sizes, []int{4}) {
			rows[i] = append(rows[i], random.IntN(size))
		}
		fmt.Fprintln(&file, strings.ReplaceAll(strings.Trim(fmt.Sprint(rows[i]), "[]"), " ", ","))
	}
	return must(ParseTable("t.csv", []byte(file.String()), Options{Score: "score"})), rows
}

func TestRatedSwapsMatchEveryPairOfRows(t *testing.T) {
	for seed := range uint64(100) {
		d, rows := randomRated(rand.New(rand.NewPCG(seed, 0)))
		n := len(d.Attributes)
		want, got, inSwaps := map[string]int64{}, map[string]int64{}, map[int]bool{}
		for i, better := range rows {
			for j, worse := range rows {
				if _, swap := model.Swapped(better[:n], worse[:n]); swap && better[n] > worse[n] {
					want[fmt.Sprint(better[:n], worse[:n])]++
					inSwaps[i], inSwaps[j] = true, true
				}
			}
		}
		for attribute := range n {
			for _, s := range d.Swaps(attribute, Whole) {
				a, b := d.unpack(s.At), d.unpack(s.At)
				a[attribute], b[attribute] = int(s.A), int(s.B)
				got[fmt.Sprint(a, b)] += s.Wins
				got[fmt.Sprint(b, a)] += s.Losses
			}
		}
		maps.DeleteFunc(got, func(_ string, count int64) bool { return count == 0 })
		if c := d.Census(); !maps.Equal(got, want) || c.InSwaps != len(inSwaps) || c.Idle != len(rows)-len(inSwaps) {
			t.Fatalf("seed %d: got %v and %+v, want %v in %d rows", seed, got, c, want, len(inSwaps))
		}
	}
}

func TestHeldOutSwapsShareNoRowWithTheRest(t *testing.T) {
	// Ten rows of each of two outcomes: a fold holds out two of each, and leaves eight.
	file := "a,score\n" + strings.Repeat("x,1\ny,2\n", 10)
	d := must(ParseTable("t.csv", []byte(file), Options{Score: "score"}))
	for fold := 1; fold <= Folds; fold++ {
		training, held := d.Swaps(0, Without(fold)), d.Swaps(0, Only(fold))
		if training[0].Losses != 8*8 || held[0].Losses != 2*2 {
			t.Errorf("fold %d has %+v to learn from and %+v held out", fold, training, held)
		}
	}
}

func permutations(values model.Order, visit func(model.Order)) {
	var permute func(from int)
	permute = func(from int) {
		if from == len(values) {
			visit(values)
		}
		for i := from; i < len(values); i++ {
			values[from], values[i] = values[i], values[from]
			permute(from + 1)
			values[from], values[i] = values[i], values[from]
		}
	}
	permute(0)
}

func TestRankMatchesEveryOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var ranker Ranker
	for range 300 {
		values := model.Order(random.Perm(2 + random.IntN(5)))
		var duels []Duel
		for b := range uint16(len(values)) {
			for a := range b {
				duels = append(duels, Duel{random.Int64N(4), random.Int64N(4), a, b})
			}
		}
		agreeing := func(order model.Order) (total int64) {
			for _, duel := range duels {
				with, _ := duel.judged(order)
				total += with
			}
			return total
		}
		var best int64
		permutations(values, func(order model.Order) { best = max(best, agreeing(order)) })
		if order, got := ranker.Rank(duels, values, ExactValues); got != best || agreeing(order) != best {
			t.Fatalf("%v: %v is said to agree with %d, and the best does with %d", duels, order, got, best)
		}
		if order, got := ranker.Rank(duels, values, 0); got != agreeing(order) || len(order) != len(values) {
			t.Fatalf("%v: local search says %d of %v, which has %d", duels, got, order, agreeing(order))
		}
	}
}

func outcomes(attributes model.Attributes) (all []model.Outcome) {
	every := slices.Collect(events.ParentSet(1<<len(attributes) - 1).All)
	count, _ := attributes.Contexts(every)
	for i := range count {
		all = append(all, attributes.ContextValues(every, i))
	}
	return all
}

func TestRankingRaisesEveryImprovingFlipWhateverTheData(t *testing.T) {
	for seed := range uint64(12) {
		random, net := rand.New(rand.NewPCG(seed, 0)), families.CPNet(4, 2, 2+int(seed%2), seed)
		delete(net.Tables[seed%4].Rules, 0)
		all := outcomes(net.Attributes)
		d := FromPairs(net.Attributes, func(yield func(Pair) bool) {
			for range 60 {
				yield(Pair{Better: all[random.IntN(len(all))], Worse: all[random.IntN(len(all))]})
			}
		})
		ranking := d.Ranking(net, Whole)
		for _, a := range all {
			for _, b := range all {
				if net.Prefers(a, b) && ranking.Compare(a, b) <= 0 {
					t.Fatalf("seed %d: the net prefers %v to %v, and the ranking does not", seed, a, b)
				}
			}
		}
	}
}

func TestWidePairsAloneGiveRulesAndWeighAttributes(t *testing.T) {
	// Price outweighs colour, and no pair is a swap.
	file := "better.price,better.colour,worse.price,worse.colour\n" + strings.Repeat("low,red,high,blue\n", 20) +
		strings.Repeat("low,blue,high,red\n", 15) + strings.Repeat("high,red,low,blue\n", 5)
	d := must(ParseTable("t.csv", []byte(file), Options{}))
	net := d.Fit(make([]events.ParentSet, 2), Whole)
	if price, colour := net.Rule(0, 0), net.Rule(1, 0); price != "price: low over high" || colour != "colour: red over blue" {
		t.Errorf("got %q and %q", price, colour)
	}
	if got := d.JudgeWide(d.ByRanking(net, Whole), Whole); got.Right != 35 || got.Wrong != 5 {
		t.Errorf("got %+v", got)
	}
	if rules := d.Recount(net)[1].Rules; rules[0].Support != (events.Support{WideFor: 25, WideAgainst: 15}) {
		t.Errorf("got %+v", rules)
	}
}

func TestSampleHasItsNoiseAndOnlyRuledSwaps(t *testing.T) {
	net := families.CPNet(5, 2, 3, 1)
	delete(net.Tables[0].Rules, 0)
	got := must(Sample(net, 10_000, 0.2, 1)).Judge(ByRules(net), Whole)
	if got.Total() != 10_000 || got.Unknown != 0 || got.Wrong < 1850 || got.Wrong > 2150 {
		t.Errorf("got %+v", got)
	}
	if _, err := Sample(model.NewCPNet(net.Attributes), 10, 0, 1); err == nil {
		t.Error("swaps were drawn from a net with no rule")
	}
}

func storedExamples() []*Data {
	rated, _ := randomRated(rand.New(rand.NewPCG(3, 0)))
	return []*Data{rated, must(Sample(families.CPNet(4, 1, 3, 1), 20, 0.1, 1)), must(ParseTable("t.csv", []byte(optionRows), Options{Person: "id"}))}
}

func TestStoredDataComesBackWhole(t *testing.T) {
	for _, d := range storedExamples() {
		stored := d.Encode()
		d.Reading.Columns = nil
		if back, err := decode(stored); err != nil || !reflect.DeepEqual(back, d) {
			t.Errorf("got %+v, %v", back, err)
		}
		if _, err := decode(stored[:len(stored)-1]); err == nil {
			t.Error("a cut table was read")
		}
		if _, err := decode(bytes.Replace(stored, []byte(`"format":2`), []byte(`"format":3`), 1)); err == nil || !strings.Contains(err.Error(), "format 3") {
			t.Errorf("a newer format gave %v", err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, d := range storedExamples() {
		f.Add(d.Encode())
	}
	f.Fuzz(func(t *testing.T, stored []byte) {
		d, err := decode(stored)
		if err != nil {
			return
		}
		if back, err := decode(d.Encode()); err != nil || back.Census() != d.Census() {
			t.Fatalf("it did not survive a second storing: %v", err)
		}
	})
}

func TestATableOfSeveralBlocksIsStoredWhole(t *testing.T) {
	d, err := Sample(families.CPNet(5, 2, 5, 1), 40_001, 0.1, 1)
	if err != nil {
		t.Fatal(err)
	}
	if back, err := decode(d.Encode()); err != nil || !slices.Equal(back.cells, d.cells) || !slices.Equal(back.lines, d.lines) {
		t.Errorf("it came back otherwise: %v", err)
	}
}
