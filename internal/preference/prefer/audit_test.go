package prefer_test

import (
	"errors"
	"fmt"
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

func dinners(t *testing.T) *session {
	t.Helper()
	file := "better.dish,better.wine,worse.dish,worse.wine\n" +
		strings.Repeat("fish,white,fish,red\n", 20) + "fish,red,fish,white\n" + // Lines 2 to 22.
		strings.Repeat("meat,red,meat,white\n", 20) + "meat,red,meat,rosé\n" +
		strings.Repeat("fish,red,meat,red\n", 3) + "fish,red,soup,white\n" + "fish,,meat,red\n"
	return fromTable(t, must(swaps.ParseTable("t.csv", []byte(file), swaps.Options{})), events.Settings{MaxParents: new(1)})
}

func TestTheNetInWordsSaysWhatIsNotKnown(t *testing.T) {
	const want = `dish
  fish over soup over meat  (3 for, 0 against; in wider pairs 1 for, 0 against; soup over meat is a guess)

wine depends on dish
  if dish = fish: white over red  (20 for, 1 against; rosé unknown)
  if dish = meat: red over rosé over white  (21 for, 0 against; rosé over white is a guess)
  if dish = soup: unknown

Arcs: 1.
Agreement: 0.9778 (44 of 45 swaps).
Agreement on wider pairs: 1.0000 (1 of 1), by a ranking that is consistent with the net.
Cross-validated accuracy: 0.8913 (41 of 46) in 5 folds, 0.8889 on swaps and 1.0000 on wider pairs; chance is 0.5000.
Search: exact; no acyclic net with up to 1 parent each scores better, allowing for overfitting.
Rows used: 45 differing in one attribute, 1 differing in several. Not used: 1 with a missing cell.
The learner's own, and not audited: that no other set of arcs does better.
`
	if got := words(dinners(t).finish()); got != want {
		t.Errorf("got\n%s", got)
	}
}

// edit replaces the last event of a kind.
func edit[E events.Event](change func(e E) []events.Event) func([]events.Event) []events.Event {
	return func(log []events.Event) []events.Event {
		for i, event := range slices.Backward(log) {
			if _, ok := event.(E); ok {
				own := must(events.Unmarshal(event.Kind(), must(events.Marshal(event)))).(E)
				return slices.Concat(log[:i], change(own), log[i+1:])
			}
		}
		return log
	}
}

func alter[E events.Event](change func(e *E)) func([]events.Event) []events.Event {
	return edit(func(e E) []events.Event { change(&e); return []events.Event{e} })
}

func drop[E events.Event]() func([]events.Event) []events.Event {
	return edit(func(E) []events.Event { return nil })
}

func TestTheAuditFailsOnTampering(t *testing.T) {
	table, asked := dinners(t), byAsking(t, families.CPNet(3, 1, 2, 1), events.Settings{})
	table.finish()
	asked.finish()
	for _, c := range []struct {
		s      *session
		tamper func([]events.Event) []events.Event
		want   string
	}{
		{table, alter(func(e *events.DataStored) { e.Bytes[len(e.Bytes)-9] ^= 1 }), "content hash"},
		{table, drop[events.DataStored](), "whole of its table"},
		{table, alter(func(e *events.Ruled) { e.Rules[0].For++ }), "a recount gives 20 for"},
		{table, alter(func(e *events.Ruled) { slices.Reverse(e.Rules[0].Order) }), "a recount gives 1 for"},
		{table, alter(func(e *events.Ruled) {
			slices.Reverse(e.Rules[0].Order)
			e.Rules[0].Support = events.Support{For: 1, Against: 20}
		}), "others would agree with 41"},
		{table, alter(func(e *events.Ruled) { e.Rules = e.Rules[1:] }), "leave 21 of its swaps unordered"},
		{table, alter(func(e *events.Ruled) {
			e.Rules = append(e.Rules, events.StatedRule{Context: 2, Order: model.Order{0, 1}})
		}), "0 for, 0 against"},
		{table, alter(func(e *events.Ruled) { e.Rules[1].Context = 3 }), "out of range"},
		{table, alter(func(e *events.Ruled) { e.Rules[0].Order[0] = 7 }), "distinct values"},
		{table, alter(func(e *events.Structured) { e.Arcs = append(e.Arcs, events.Arc{Parent: "wine", Child: "dish"}) }), "cycle"},
		{table, alter(func(e *events.Structured) { e.Arcs[0].Parent = "bread" }), "does not join"},
		{table, alter(func(e *events.Started) { e.Settings.MaxParents = new(0) }), "the bound is 0"},
		{table, alter(func(e *events.CrossValidated) { e.Swaps.Right++ }), "a recount gives 0.8913"},
		{table, alter(func(e *events.CrossValidated) { e.Swaps.Right, e.Parents = 51, nil }), "more comparisons than"},
		{table, alter(func(e *events.CrossValidated) { e.Parents[0][0] = 1 << 9 }), "for each fold"},
		{table, alter(func(e *events.CrossValidated) { e.Parents[0][1] = 0 }), "a recount gives"},
		{table, drop[events.Structured](), "no unfinished net"},
		{asked, alter(func(e *events.Answered) {
			e.Verdict = map[events.Verdict]events.Verdict{events.First: events.Second, events.Second: events.First}[e.Verdict]
		}), "a recount gives"},
		{asked, alter(func(e *events.Asked) { e.Second = e.First }), "differ in one attribute"},
		{asked, edit(func(e events.Ended) []events.Event { return []events.Event{events.Withdrawn{Question: 1}, e} }), "a recount gives"},
	} {
		if _, err := audited(c.tamper(c.s.log)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestEveryPrefixOfALogHasAResult(t *testing.T) {
	for _, s := range []*session{dinners(t), byAsking(t, families.CPNet(3, 1, 2, 1), events.Settings{})} {
		s.finish()
		for length := 1; length < len(s.log); length++ {
			if result := must(must(audited(s.log[:length])).Result()); result.Finished || result.Preferences.Exact || words(result.Preferences) == "" {
				t.Fatalf("after %d events, got %+v", length, result)
			}
		}
	}
}

func TestExplainCitesTheComparisons(t *testing.T) {
	table, ratings := dinners(t), fromTable(t, rated([]byte("a,b,overall\nx,p,3\ny,p,1\nx,p,1\ny,p,2\nx,p,4\n")), events.Settings{})
	asked := byAsking(t, parity(2, 1), events.Settings{})
	for _, c := range []struct {
		s           *session
		claim, want string
	}{
		{table, "dish -> wine", "41 of the 42 swaps of wine agree with the net; without it, at most 22 could."},
		{table, "wine→dish", "is not an arc. 3 of the 3 swaps of dish agree with the net, and no more could with it."},
		{table, "wine if dish = fish", "against  line 22: wine = red over wine = white, with dish = fish"},
		{table, "if dish = meat, wine: red over white", "for      line 23: wine = red over wine = white, with dish = meat"},
		{table, "wine | dish=soup", "so it is unknown"},
		{table, "dish", "for      line 44: dish = fish over dish = meat, with wine = red"},
		{ratings, "a", "(4 for, 1 against)\n  for      lines 6 and 3: a = x over a = y, with b = p\n  against  lines 5 and 4: a = y over a = x"},
		{asked, "x1 if x2 = 2", "if x2 = 2, x1: 2 over 1  (1 for, 0 against)\n  for      q"},
	} {
		c.s.finish()
		e, err := must(audited(c.s.log)).Explain(c.claim)
		if err != nil {
			t.Fatalf("%s: %v", c.claim, err)
		}
		if got := e.Summary + "\n" + strings.Join(e.Details, "\n"); !strings.Contains(got, c.want) || (c.s == asked) != (len(e.Answers) == 1) {
			t.Errorf("%s: got %d answers and\n%s", c.claim, len(e.Answers), got)
		}
	}
	for _, claim := range []string{"", "wien", "dish -> dish", "wine if dish = veal", "bread -> wine"} {
		if _, err := must(audited(table.log)).Explain(claim); !errors.As(err, new(*fault.Input)) {
			t.Errorf("%q gave %v", claim, err)
		}
	}
}

// restate ends a log, less its own conclusions, with a net whose counts are all true.
func restate(s *session, log []events.Event, structure events.Structured, change func(*model.CPNet)) []events.Event {
	log = slices.DeleteFunc(slices.Clone(log), func(e events.Event) bool {
		return strings.HasPrefix(e.Kind(), "net.") || e.Kind() == events.Ended{}.Kind()
	})
	var data *swaps.Data
	var stored swaps.Stored
	if ledger := must(audited(log)).Ledger(); s.data == nil {
		interview := must(swaps.NewInterview(ledger.Start))
		for _, entry := range ledger.Entries() {
			must(0, interview.Add(entry.Question))
		}
		data = interview.Standing(ledger)
	} else {
		must(0, stored.Add(ledger.Start.Table, all[events.DataStored](log)[0]))
		data = stored.Data
	}
	parents := make([]events.ParentSet, len(data.Attributes))
	for _, arc := range structure.Arcs {
		parents[data.Attributes.Index(arc.Child)] |= events.SetOf(data.Attributes.Index(arc.Parent))
	}
	net := data.Fit(parents, swaps.Whole)
	change(net)
	log = append(log, structure)
	data.State(net, func(e events.Event) { log = append(log, e) })
	return append(log, events.Ended{Status: events.Converged})
}

func lastStructure(s *session) events.Structured {
	structures := all[events.Structured](s.log)
	return structures[len(structures)-1]
}

func TestTheAuditRefusesReversedRulesWhateverTheAlgorithm(t *testing.T) {
	reverse := func(net *model.CPNet) {
		for _, table := range net.Tables {
			for _, order := range table.Rules {
				slices.Reverse(order)
			}
		}
	}
	sample := func(values int) *swaps.Data { return must(swaps.Sample(families.CPNet(3, 1, values, 1), 2000, 0.1, 1)) }
	wide := must(swaps.ParseTable("t.csv", []byte("better.a,better.b,worse.a,worse.b\nx,p,y,q\nx,q,y,p\nx,p,y,q\n"), swaps.Options{}))
	for name, s := range map[string]*session{
		"search":      fromTable(t, sample(2), events.Settings{}),
		"labernia":    fromTable(t, sample(2), events.Settings{Algorithm: "labernia"}),
		"many values": fromTable(t, sample(swaps.ExactValues+1), events.Settings{MaxParents: new(0)}),
		"wide pairs":  fromTable(t, wide, events.Settings{}),
		"asking":      byAsking(t, families.CPNet(3, 1, 2, 1), events.Settings{Noise: 0.02}),
	} {
		s.finish()
		if _, err := audited(restate(s, s.log, lastStructure(s), reverse)); err == nil || !strings.Contains(err.Error(), "the rule") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestTheAuditRefusesAnArcTooManyOrTooFew(t *testing.T) {
	data := sample(parity(3, 1), 600, 0.05, 1)
	for _, c := range []struct {
		settings events.Settings
		arcs     []events.Arc
		want     string
	}{
		{events.Settings{}, nil, `the arc "x2" -> "x1"`},
		{events.Settings{BestFit: true}, nil, `the arc "x2" -> "x1"`},
		{events.Settings{}, []events.Arc{{Parent: "x2", Child: "x1"}, {Parent: "x3", Child: "x1"}}, "no swap needs"},
		{events.Settings{Algorithm: "labernia"}, nil, "that the seed gives"},
	} {
		s := fromTable(t, data, c.settings)
		s.finish()
		structure := lastStructure(s)
		structure.Arcs = c.arcs
		forged := restate(s, s.log, structure, func(*model.CPNet) {})
		forged = slices.Insert(forged, len(forged)-1, events.Event(all[events.CrossValidated](s.log)[0]))
		if _, err := audited(forged); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v, want %q", c.settings, err, c.want)
		}
	}
}

func TestAnInterviewThatIsCutShortHasNotConverged(t *testing.T) {
	for _, settings := range []events.Settings{{MaxParents: new(2)}, {}, {Noise: 0.02}} {
		s := byAsking(t, families.CPNet(4, 2, 3, 1), settings)
		s.finish()
		for _, share := range []int{0, 1, 5, 7} {
			cut := slices.IndexFunc(s.log, func(e events.Event) bool {
				asked, ok := e.(events.Asked)
				return ok && int(asked.ID) > s.ledger.Questions()*share/10
			})
			if _, err := audited(restate(s, s.log[:cut], lastStructure(s), func(*model.CPNet) {})); err == nil || !strings.Contains(err.Error(), "has not converged") {
				t.Errorf("%+v, cut at %d tenths: got %v", settings, share, err)
			}
		}
		modest := events.Structured{Arcs: lastStructure(s).Arcs, UpTo: 1}
		if _, err := audited(restate(s, s.log, modest, func(*model.CPNet) {})); err == nil || !strings.Contains(err.Error(), "where it takes 2") {
			t.Errorf("%+v: got %v", settings, err)
		}
	}
}

func TestEveryHonestInterviewPassesTheAudit(t *testing.T) {
	for seed := range uint64(60) {
		random, noise := rand.New(rand.NewPCG(seed, 2)), 0.05*float64(seed%3)
		s := byAsking(t, families.CPNet(3, int(seed%2), 2+random.IntN(3), seed), events.Settings{Seed: seed, Noise: noise})
		honest, skips := s.lies(func(events.QuestionID) bool { return random.Float64() < noise }).oracle, 0.1*float64(random.IntN(4))
		s.oracle = func(id events.QuestionID, first, second model.Outcome) events.Verdict {
			if random.Float64() < skips {
				return events.Skip
			}
			return honest(id, first, second)
		}
		s.finish()
	}
}

func TestEveryHonestTablePassesTheAudit(t *testing.T) {
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 3))
		target := families.CPNet(2+random.IntN(3), 2, 2+random.IntN(3), seed)
		file := []byte(strings.Join(target.Attributes.Names(), ",") + ",overall\n")
		// The first values are the commonest, so that some outcomes have many rows and others few.
		for range 30 + random.IntN(300) {
			o, rating := make(model.Outcome, len(target.Attributes)), random.IntN(1+int(seed%5))
			for i, a := range target.Attributes {
				o[i] = random.IntN(1 + random.IntN(len(a.Values)))
				file = fmt.Appendf(file, "%d,", o[i])
			}
			for i := range o {
				rating -= slices.Index(target.Order(i, o), o[i])
			}
			file = fmt.Appendln(file, rating)
		}
		data := rated(file)
		settings := []events.Settings{{}, {BestFit: true}, {AllowCycles: true}, {MaxParents: new(1)}, {Algorithm: prefer.Utility}, {}}[seed%6]
		if prefer.Suits(data, settings) == nil {
			fromTable(t, data, settings).finish()
		}
	}
}
