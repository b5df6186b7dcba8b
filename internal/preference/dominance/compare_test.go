package dominance

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"elicit/internal/fault"
	"elicit/model"
)

const plenty = 1 << 30

func checkFlips(t *testing.T, n *Net, from, to model.Outcome, flips []Flip) {
	t.Helper()
	for _, flip := range flips {
		next := slices.Clone(from)
		next[flip.Attribute] = flip.To
		if from[flip.Attribute] != flip.From || !n.Prefers(next, from) ||
			flip.Context != n.Attributes.Context(n.Tables[flip.Attribute].Parents, from) {
			t.Fatalf("%+v does not improve %v", flip, from)
		}
		from = next
	}
	if !slices.Equal(from, to) {
		t.Fatalf("the flips end at %v, not %v", from, to)
	}
}

func TestCompareMatchesBruteForce(t *testing.T) {
	verdicts := map[Verdict]int{}
	for seed := range uint64(120) {
		random := rand.New(rand.NewPCG(seed, 1))
		n := randomNet(t, random, 1+int(seed%5), 2+int(seed%2), 3, float64(seed%3)/10)
		b := newBruteForce(n.CPNet)
		for range 100 {
			i, j := random.IntN(len(b.outcomes)), random.IntN(len(b.outcomes))
			first, second := b.outcomes[i], b.outcomes[j]
			got, err := n.Compare(t.Context(), first, second, plenty)
			want := Incomparable
			switch {
			case i == j:
				want = Same
			case b.above[j][i]:
				want = Better
				checkFlips(t, n, second, first, got.Flips)
			case b.above[i][j]:
				want = Worse
				checkFlips(t, n, first, second, got.Flips)
			}
			if err != nil || got.Verdict != want {
				t.Fatalf("seed %d: %v against %v is %s (%v), want %s", seed, first, second, got.Verdict, err, want)
			}
			verdicts[want]++
		}
	}
	if len(verdicts) != 4 {
		t.Errorf("only these verdicts were tested: %v", verdicts)
	}
}

// Small nets are settled by the first search, so the others are checked here.
func TestEverySearchAgreesWithBruteForce(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 8))
		n := randomNet(t, random, 4, 3, 3, float64(seed%3)/10)
		b, p := newBruteForce(n.CPNet), n.newProver(t.Context(), plenty)
		for range 100 {
			i, j := random.IntN(len(b.outcomes)), random.IntN(len(b.outcomes))
			from, to, reachable := b.outcomes[i], b.outcomes[j], i == j || b.above[i][j]
			flips, found := p.newClimb(n.reversed(), n.order, to, from).run(plenty)
			if (found == proved) != reachable {
				t.Fatalf("seed %d: the way down from %v to %v is wrong", seed, to, from)
			}
			if !reachable {
				continue
			}
			checkFlips(t, n, from, to, undo(flips))
			if _, found := p.newClimb(n, n.ancestry(random.IntN(4)), from, to).run(plenty); found != proved {
				t.Fatalf("seed %d: a part of the net refutes the way from %v to %v", seed, from, to)
			}
		}
	}
}

// improved follows up to so many random improving flips.
func improved(random *rand.Rand, n *Net, from model.Outcome, tries int) model.Outcome {
	o := slices.Clone(from)
	for range tries {
		a := random.IntN(len(o))
		if values := n.Preference(a, o).Above(o[a]); len(values) > 0 {
			o[a] = values[random.IntN(len(values))]
		}
	}
	return o
}

func TestCompareFindsLongProofsInLargeNets(t *testing.T) {
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 2))
		n := randomNet(t, random, 30, 2, 4, 0)
		worse := randomOutcome(random, n)
		best := improved(random, n, worse, 100)
		got, err := n.Compare(t.Context(), best, worse, plenty)
		if err != nil || got.Verdict != Better {
			t.Fatalf("seed %d: %s (%v), want better", seed, got.Verdict, err)
		}
		checkFlips(t, n, worse, best, got.Flips)
	}
}

func TestASmallBudgetIsNeverWrong(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 3))
	n := randomNet(t, random, 12, 2, 4, 0)
	allowed := map[Verdict][]Verdict{
		Better:       {Better, NotWorse, Undecided},
		Worse:        {Worse, NotBetter, Undecided},
		Incomparable: {Incomparable, NotWorse, NotBetter, Undecided},
		Same:         {Same},
	}
	undecided := 0
	for range 300 {
		first, second := randomOutcome(random, n), randomOutcome(random, n)
		exact, _ := n.Compare(t.Context(), first, second, plenty)
		hurried, _ := n.Compare(t.Context(), first, second, 100)
		if !slices.Contains(allowed[exact.Verdict], hurried.Verdict) {
			t.Fatalf("%v against %v is %s, but %s on a small budget", first, second, exact.Verdict, hurried.Verdict)
		}
		if hurried.Verdict != exact.Verdict {
			undecided++
		}
	}
	if undecided == 0 {
		t.Error("the budget never ran out")
	}
}

func dinner() *model.CPNet {
	net := model.NewCPNet(model.Attributes{{Name: "dish", Values: []string{"fish", "meat"}}, {Name: "wine", Values: []string{"red", "white"}}})
	net.Tables[0].Rules[0] = model.Order{0, 1}
	net.Tables[1].Parents = []int{0}
	net.Tables[1].Rules[1] = model.Order{0, 1}
	return net
}

func TestAMissingRuleAllowsNoFlipAndIsNamed(t *testing.T) {
	n, _ := New(dinner())
	got, err := n.Compare(t.Context(), model.Outcome{0, 0}, model.Outcome{0, 1}, plenty)
	if want := []Gap{{Attribute: 1, Context: 0}}; err != nil || got.Verdict != Incomparable || !slices.Equal(got.Gaps, want) {
		t.Errorf("got %+v (%v), want incomparable for lack of %v", got, err, want)
	}
}

func TestCompareStopsWhenCancelled(t *testing.T) {
	n, _ := New(dinner())
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := n.Compare(ctx, model.Outcome{0, 0}, model.Outcome{1, 1}, plenty); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestACyclicNetIsRefused(t *testing.T) {
	net := dinner()
	net.Tables[0].Parents = []int{1}
	_, err := New(net)
	if _, ok := errors.AsType[*fault.Input](err); !ok || !strings.Contains(err.Error(), "cycle") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkCompare(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 4))
	n := randomNet(b, random, 30, 2, 4, 0)
	for b.Loop() {
		worse := randomOutcome(random, n)
		if _, err := n.Compare(b.Context(), improved(random, n, worse, 100), worse, plenty); err != nil {
			b.Fatal(err)
		}
	}
}
