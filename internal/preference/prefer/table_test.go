package prefer_test

import (
	"errors"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"elicit/events"
	"elicit/internal/fault"
	"elicit/internal/preference/prefer"
	"elicit/internal/preference/swaps"
	"elicit/internal/testkit/families"
	"elicit/model"
)

func sample(net *model.CPNet, size int, noise float64, seed uint64) *swaps.Data {
	return must(swaps.Sample(net, size, noise, seed))
}

func rated(file []byte) *swaps.Data {
	return must(swaps.ParseTable("t.csv", file, swaps.Options{Score: "overall"}))
}

// bruteForce tries every graph and, in each context, every order of up to three values.
func bruteForce(attributes model.Attributes, pairs []swaps.Pair, most int, cycles bool) (agreeing, arcs int) {
	n := len(attributes)
	best := make([][]int, n)
	for child := range n {
		for set := range events.ParentSet(1 << n) {
			votes := map[model.Context][]int{}
			for _, p := range pairs {
				if swapped, _ := model.Swapped(p.Better, p.Worse); swapped == child {
					context := attributes.Context(slices.Collect(set.All), p.Better)
					if votes[context] == nil {
						votes[context] = make([]int, 6)
					}
					for i, order := range []model.Order{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
						if order.Prefers(p.Better[child], p.Worse[child]) {
							votes[context][i]++
						}
					}
				}
			}
			best[child] = append(best[child], 0)
			for _, counts := range votes {
				best[child][set] += slices.Max(counts)
			}
		}
	}
graphs:
	for graph := range uint(1) << (n * n) {
		parents, total := make([]events.ParentSet, n), 0
		for child := range n {
			if parents[child] = events.ParentSet(graph>>(child*n)) & (1<<n - 1); parents[child].Has(child) || parents[child].Len() > most {
				continue graphs
			}
			total += best[child][parents[child]]
		}
		if total > agreeing || total == agreeing && bits.OnesCount(graph) < arcs {
			if _, cycle := swaps.Unruled(attributes, parents).Sorted(); cycle == nil || cycles {
				agreeing, arcs = total, bits.OnesCount(graph)
			}
		}
	}
	return agreeing, arcs
}

func TestBestFitMatchesBruteForceOverAllNets(t *testing.T) {
	for seed := range uint64(90) {
		random := rand.New(rand.NewPCG(seed, 0))
		n := 2 + int(seed%3)
		attributes := families.CPNet(n, 0, 3, seed).Attributes
		for i := range attributes {
			attributes[i].Values = attributes[i].Values[:2+random.IntN(2)]
		}
		pairs := make([]swaps.Pair, 5+random.IntN(60))
		for i := range pairs {
			for _, a := range attributes {
				pairs[i].Better = append(pairs[i].Better, random.IntN(len(a.Values)))
			}
			child := random.IntN(n)
			pairs[i].Worse = slices.Clone(pairs[i].Better)
			pairs[i].Worse[child] = (pairs[i].Better[child] + 1) % len(attributes[child].Values)
		}
		settings := events.Settings{BestFit: true, MaxParents: new(random.IntN(n + 1)), AllowCycles: seed%5 == 0}
		got := fromTable(t, swaps.FromPairs(attributes, slices.Values(pairs)), settings).finish()
		if agreeing, arcs := bruteForce(attributes, pairs, *settings.MaxParents, settings.AllowCycles); !got.Exact || got.Agreeing != int64(agreeing) || got.Arcs != arcs {
			t.Fatalf("seed %d: want %d swaps with %d arcs, exactly; got\n%s", seed, agreeing, arcs, words(got))
		}
	}
}

func TestSearchRecoversANetFromNoisySwaps(t *testing.T) {
	for _, target := range []*model.CPNet{families.CPNet(8, 3, 2, 1), families.CPNet(5, 2, 3, 2), families.CPNet(3, 1, 8, 3)} {
		got := fromTable(t, sample(target, 8000, 0.1, 1), events.Settings{}).finish()
		wantSameNet(t, got, target)
		if held := got.HeldOut().Share(); held < 0.87 || held > 0.92 || !got.BeatsChance() {
			t.Errorf("at a noise of 0.1, got\n%s", words(got))
		}
	}
}

// parity makes the first attribute's preference depend on the others only all together.
func parity(attributes, parents int) *model.CPNet {
	net := families.CPNet(attributes, 0, 2, 1)
	net.Tables[0].Parents = slices.Collect(events.Others(parents+1, 0).All)
	for context := range uint(1) << parents {
		odd := bits.OnesCount(context) % 2
		net.Tables[0].Rules[model.Context(context)] = model.Order{odd, 1 - odd}
	}
	return net
}

func TestSearchFindsParentsThatMatterOnlyTogether(t *testing.T) {
	target := parity(8, 4)
	wantSameNet(t, fromTable(t, sample(target, 3000, 0.1, 1), events.Settings{}).finish(), target)
}

func TestSearchGrowsSetsPastThoseThatItTriesInFull(t *testing.T) {
	target, deep := families.CPNet(24, 0, 2, 1), families.CPNet(6, 5, 2, 1)
	child := slices.IndexFunc(deep.Tables, func(table model.CPTable) bool { return len(table.Parents) == 5 })
	target.Tables[child] = deep.Tables[child]
	got := fromTable(t, sample(target, 7000, 0, 1), events.Settings{}).finish()
	if wantSameNet(t, got, target); got.Exact || got.UpTo >= 5 {
		t.Errorf("it tried every set of %d, and so did not need to grow any", got.UpTo)
	}
}

func TestASmallTableThatFitsExactlyKeepsItsArc(t *testing.T) {
	const table = "a,b,c,overall\n0,0,0,1\n0,1,0,0\n1,0,0,2\n1,1,0,3\n0,0,1,5\n0,1,1,4\n1,0,1,6\n1,1,1,7\n"
	if got := fromTable(t, rated([]byte(table)), events.Settings{}).finish(); got.Arcs != 1 || got.Agreement != 1 {
		t.Errorf("got\n%s", words(got))
	}
}

func TestCoinFlipsYieldNoArcAndAreCalledChance(t *testing.T) {
	target := families.CPNet(6, 2, 2, 1)
	for seed := range uint64(20) {
		got := fromTable(t, sample(target, 1000, 0.5, seed), events.Settings{}).finish()
		if got.Arcs > 0 || !strings.Contains(words(got), "no better than chance") {
			t.Fatalf("seed %d:\n%s", seed, words(got))
		}
	}
	if got := fromTable(t, sample(target, 300, 0.5, 1), events.Settings{BestFit: true}).finish(); got.Agreement < 0.65 || got.BeatsChance() {
		t.Errorf("a best fit to noise gave\n%s", words(got))
	}
}

func TestDuplicateRowsDoNotPassForIndependentSwaps(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	file := []byte("a,b,c,overall\n")
	for range 2000 {
		file = append(file, '0'+byte(random.IntN(2)), ',', '0'+byte(random.IntN(2)), ',', '0'+byte(random.IntN(3)), ',', '1'+byte(random.IntN(5)), '\n')
	}
	if got := fromTable(t, rated(file), events.Settings{}).finish(); got.Swaps < 400_000 || got.Arcs > 0 || got.BeatsChance() {
		t.Errorf("random ratings gave\n%s", words(got))
	}
	got := fromTable(t, rated(families.Ratings(2000, 4, 1)), events.Settings{}).finish()
	if want := []events.Arc{{Parent: "a1", Child: "a2"}, {Parent: "a3", Child: "a4"}}; !slices.Equal(swaps.Arcs(got.Net), want) || !got.BeatsChance() {
		t.Errorf("a hidden taste gave\n%s", words(got))
	}
}

func TestBestFitOverManyAttributesSaysThatItIsNotExact(t *testing.T) {
	data := sample(families.CPNet(23, 0, 2, 1), 500, 0.5, 1)
	got := fromTable(t, data, events.Settings{BestFit: true, MaxParents: new(1)}).finish()
	if none := fromTable(t, data, events.Settings{MaxParents: new(0)}).finish(); got.Exact || got.Agreement < none.Agreement+0.08 || !strings.Contains(words(got), "over orders") {
		t.Errorf("against %v with no arcs, got\n%s", none.Agreement, words(got))
	}
}

func TestNeitherWorkersNorCrashesChangeTheResult(t *testing.T) {
	data := rated(families.RandomRatings(100, 7, 1))
	for _, settings := range []events.Settings{{BestFit: true}, {Algorithm: prefer.Labernia, Seed: 3}} {
		alone := fromTable(t, data, settings)
		want := words(alone.finish())
		crowd := fromTable(t, data, settings)
		for crowd.workers = 5; crowd.step(); {
			crowd.replay(append(slices.Clone(crowd.log), events.Resumed{}))
		}
		if got := words(crowd.result()); got != want || len(all[events.Scored](crowd.log)) != len(all[events.Scored](alone.log)) {
			t.Errorf("%+v: got\n%s\nwant, from as many jobs,\n%s", settings, got, want)
		}
	}
}

func all[E events.Event](log []events.Event) (found []E) {
	for _, event := range log {
		if e, ok := event.(E); ok {
			found = append(found, e)
		}
	}
	return found
}

func TestLaberniaLearnsThePapersExample(t *testing.T) {
	data := must(swaps.ParseTable("t.csv", []byte(`better.occupancy,better.kitchen,worse.occupancy,worse.kitchen
2,big,3,big
2,small,2,big
3,big,3,small
`), swaps.Options{}))
	for seed := range uint64(10) {
		net := fromTable(t, data, events.Settings{Algorithm: prefer.Labernia, Seed: seed}).finish().Net
		want := []string{"occupancy: 2 over 3", "if occupancy = 2, kitchen: small over big", "if occupancy = 3, kitchen: big over small"}
		if got := []string{net.Rule(0, 0), net.Rule(1, 0), net.Rule(1, 1)}; !slices.Equal(got, want) {
			t.Fatalf("seed %d: got %q", seed, got)
		}
	}
}

func TestLaberniaPicksTheParentThatFewestSwapsViolate(t *testing.T) {
	target := families.CPNet(7, 1, 2, 1)
	s := fromTable(t, sample(target, 500, 0, 1), events.Settings{Algorithm: prefer.Labernia})
	wantSameNet(t, s.finish(), target)
	if jobs := all[events.ScoringRequested](s.log); jobs[0].Call != jobs[1].Call || jobs[0].Among&jobs[1].Among != 0 {
		t.Errorf("the candidates of a call were not shared out: %+v", jobs)
	}
}

func TestLaberniaFitsNearlyEverySwapOnlyIfCyclesAreAllowed(t *testing.T) {
	data := rated(families.RandomRatings(120, 7, 1))
	relaxed := fromTable(t, data, events.Settings{Algorithm: prefer.Labernia, AllowCycles: true}).finish()
	if relaxed.Agreement < 0.98 || !strings.Contains(words(relaxed), "has a cycle") {
		t.Errorf("got\n%s", words(relaxed))
	}
	// The audit has checked acyclicity and the bound.
	if bounded := fromTable(t, data, events.Settings{Algorithm: prefer.Labernia, MaxParents: new(2)}).finish(); bounded.Agreement > 0.8 || bounded.Arcs < 8 {
		t.Errorf("got\n%s", words(bounded))
	}
}

func TestAMalformedResultIsRefusedAndTheJobStaysOpen(t *testing.T) {
	target := families.CPNet(4, 1, 2, 1)
	for name, spoil := range map[string]func(*events.Scored){
		"another job":     func(r *events.Scored) { r.Job = 99 },
		"a missing fold":  func(r *events.Scored) { r.Shortlists = r.Shortlists[1:] },
		"no sets":         func(r *events.Scored) { r.Shortlists[0] = events.Shortlist{} },
		"a missing score": func(r *events.Scored) { r.Shortlists[0].Scores = nil },
		"its own parent": func(r *events.Scored) {
			r.Shortlists[0] = events.Shortlist{Sets: []events.ParentSet{1, 0}, Scores: []int64{1, 0}}
		},
	} {
		s := fromTable(t, sample(target, 300, 0, 1), events.Settings{})
		if err := s.learner.Advance(t.Context(), 1, s.emit); err != nil {
			t.Fatal(err)
		}
		result := must(s.data.Score(s.jobs[0]))
		if spoil(&result); s.learner.Apply(result) == nil {
			t.Errorf("%s was accepted", name)
		}
		wantSameNet(t, s.finish(), target)
	}
}

func TestAWorkerRefusesAJobThatDoesNotFitItsTable(t *testing.T) {
	data := must(prefer.Load(sample(families.CPNet(3, 1, 3, 1), 50, 0, 1).Encode()))
	for _, job := range []events.Scoring{
		{Step: events.SearchSets, Attribute: 3}, {Step: events.SearchSets, Among: 1}, {Step: events.SearchSets, Among: 8},
		{Step: events.SearchParent, Among: 2}, {Step: "guess"},
	} {
		if result, err := data.Score(events.ScoringRequested{Scoring: job}); err == nil {
			t.Errorf("%+v gave %+v", job, result)
		}
	}
}

func TestBadSettingsAreInputErrors(t *testing.T) {
	problem := func(net *model.CPNet) *model.ProblemSpec {
		return must(model.ParseProblem("p.yaml", families.ProblemOf(net))).Spec()
	}
	small := problem(families.CPNet(3, 0, 2, 1))
	for want, err := range map[string]error{
		"not an algorithm":   prefer.Validate(events.Started{Settings: events.Settings{Algorithm: "guided"}}),
		"-1 parents":         prefer.Validate(events.Started{Settings: events.Settings{Algorithm: prefer.Search, MaxParents: new(-1)}}),
		"best fit":           prefer.Validate(events.Started{Settings: events.Settings{Algorithm: prefer.Labernia, BestFit: true}}),
		"cannot ask":         prefer.Validate(events.Started{Settings: events.Settings{Algorithm: prefer.Labernia}, Problem: small}),
		"noise of 0.5":       prefer.Validate(events.Started{Settings: events.Settings{Algorithm: prefer.Search, Noise: 0.5}, Problem: small}),
		"at most 32":         prefer.Validate(events.Started{Settings: events.Settings{Algorithm: prefer.Search}, Problem: problem(families.CPNet(2, 0, 33, 1))}),
		"too many questions": prefer.Validate(events.Started{Settings: events.Settings{Algorithm: prefer.Search, MaxParents: new(9)}, Problem: problem(families.CPNet(40, 0, 2, 1))}),
		"two-valued":         prefer.Suits(sample(families.CPNet(2, 0, 3, 1), 9, 0, 1), events.Settings{Algorithm: prefer.Labernia}),
	} {
		if input, ok := errors.AsType[*fault.Input](err); !ok || !strings.Contains(input.Msg, want) || input.Hint == "" {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
