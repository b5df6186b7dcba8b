package prefer_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/preference/prefer"
	"elicit/internal/preference/swaps"
	"elicit/internal/testkit/families"
	"elicit/model"
)

func surveyed(t *testing.T, file []byte, options swaps.Options) *session {
	t.Helper()
	data := must(swaps.ParseTable("t.csv", file, options))
	return fromTable(t, data, events.Settings{Algorithm: prefer.Choose(data, events.Settings{})})
}

func tested(t *testing.T, r *audit.PreferenceResult, file []byte) float64 {
	t.Helper()
	path := filepath.Join(t.TempDir(), "test.csv")
	must(0, os.WriteFile(path, file, 0o600))
	return must(r.Test(must(r.ReadTest(path, swaps.Options{})))).Share()
}

func TestChoicesGiveRulesAndTradeOffs(t *testing.T) {
	train, test, ceiling := families.Cameras(300, 10, 0, 1).Tables()
	r := surveyed(t, train, swaps.Options{}).finish()
	text := words(r)
	var worth float64
	_, amount, _ := strings.Cut(text, "zoom is worth ")
	_, _ = fmt.Sscanf(amount, "%g in price", &worth)
	if !strings.Contains(text, "p over q over r") || !strings.Contains(text, "lower is better") || r.Arcs != 0 || math.Abs(worth-90) > 12 {
		t.Errorf("got\n%s", text)
	}
	if got := tested(t, r, test); got < ceiling-0.02 || math.Abs(got-r.HeldOut().Share()) > 0.04 || math.Abs(r.Chance()-1.0/3) > 1e-9 {
		t.Errorf("it predicts %v, states %v, and the truth predicts %v", got, r.HeldOut().Share(), ceiling)
	}
}

func TestEachPersonBorrowsStrength(t *testing.T) {
	train, test, ceiling := families.Cameras(140, 10, 1.5, 1).Tables()
	s := surveyed(t, train, swaps.Options{Person: "id"})
	s.workers = 3
	r, pooled := s.finish(), surveyed(t, train, swaps.Options{}).finish()
	if own, all := tested(t, r, test), tested(t, pooled, test); own < all+0.1 || own < ceiling-0.13 || r.People() != 140 {
		t.Errorf("people's own models predict %v, one for all %v, and the truth %v", own, all, ceiling)
	}
	if strangers := strings.Replace(string(test), "id,", "stranger,", 1); tested(t, r, []byte(renumber(strangers))) != tested(t, pooled, test) {
		t.Error("strangers are not predicted by the pooled model")
	}
	if _, err := r.For("999"); err == nil || words(must(r.For("1"))) == words(must(r.For("2"))) {
		t.Errorf("people do not differ, or a stranger gave %v", err)
	}
	crashed := surveyed(t, train, swaps.Options{Person: "id"})
	for range 7 {
		crashed.step()
	}
	if crashed.replay(append(slices.Clone(crashed.log), events.Resumed{})); words(crashed.finish()) != words(r) {
		t.Error("a crash changed the result")
	}
	foldOfTheWhole := func(log []events.Event) []events.Event {
		fit := all[events.Weighed](log)[0].Fit
		fit.Without = 2
		return slices.Insert(slices.Clone(log), len(log)-2, events.Event(events.Scored{Fit: &fit}))
	}
	lastFit := func(e *events.Scored) { e.People[0].Weights[1] += 0.01 }
	for want, tamper := range map[string]func([]events.Event) []events.Event{
		"other strengths fit":       alter(func(e *events.Weighed) { e.Weights[1] += 0.1 }),
		"a weight for each feature": alter(func(e *events.Weighed) { e.Scale = 1e-3 }),
		"cannot have the term":      alter(func(e *events.Weighed) { e.Terms = []events.Term{{Child: 9, Parent: -1, Bent: 9}} }),
		"without fold 2: other":     foldOfTheWhole,
		"not positive definite":     alter(func(e *events.Weighed) { e.Population.Covariance[0] = -1 }),
		"that their choices give":   alter(lastFit),
		"their choices give":        drop[events.Scored](),
		"no strengths":              drop[events.Weighed](),
	} {
		if _, err := audited(tamper(s.log)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := audited(alter(func(e *events.Weighed) { e.Weights[1] += 1e-9 })(s.log)); err != nil {
		t.Errorf("rounding failed the audit: %v", err)
	}
	for length := 1; length < len(s.log); length++ {
		if words(must(must(audited(s.log[:length])).Result()).Preferences) == "" {
			t.Errorf("there is no result after %d events", length)
		}
	}
}

func TestTheAuditRefusesAnArcThatTheChoicesDoNotSupport(t *testing.T) {
	train, _, _ := families.Cameras(60, 10, 0, 1).Tables()
	s := surveyed(t, train, swaps.Options{})
	s.finish()
	job := all[events.ScoringRequested](s.log)[0]
	job.Grow, job.Fit = false, &events.Fit{Pairs: job.Fit.Pairs, Terms: []events.Term{{Child: 1, Parent: 0, Bent: -1}}}
	forge := alter(func(e *events.Weighed) { e.Fit = *must(s.data.Score(job)).Fit })
	if _, err := audited(forge(s.log)); err == nil || !strings.Contains(err.Error(), `does not support an arc or a curve of "zoom"`) {
		t.Errorf("got %v", err)
	}
}

// renumber joins the first two columns, so that tasks are told apart with no person.
func renumber(file string) string {
	lines := strings.Split(file, "\n")
	for i := range lines {
		lines[i] = strings.Replace(lines[i], ",", "x", 1)
	}
	return strings.Replace(strings.Join(lines, "\n"), "strangerxtask", "task", 1)
}

// rooms draws pairs of rooms, of which the one with the higher utility is the better, but for noise.
func rooms(pairs int, seed uint64, utility func(use string, heat float64) float64) []byte {
	random, file := rand.New(rand.NewPCG(seed, 0)), []byte("better.use,better.heat,worse.use,worse.heat\n")
	for range pairs {
		var sides []string
		var felt []float64
		for range 2 {
			use, heat := []string{"sleep", "work"}[random.IntN(2)], math.Round(10000+20000*random.Float64())/1000
			sides, felt = append(sides, fmt.Sprint(use, ",", heat)), append(felt, utility(use, heat)-math.Log(random.ExpFloat64()))
		}
		if felt[0] < felt[1] {
			slices.Reverse(sides)
		}
		file = fmt.Appendf(file, "%s,%s\n", sides[0], sides[1])
	}
	return file
}

func TestANumberHasABestRangeThatDependsOnAParent(t *testing.T) {
	comfort := func(use string, heat float64) float64 {
		return -math.Abs(heat - map[string]float64{"sleep": 15, "work": 22.5}[use])
	}
	r := surveyed(t, rooms(1500, 1, comfort), swaps.Options{}).finish()
	for context, want := range []float64{15, 22.5} {
		numbers, _ := r.Net.Attributes[1].Numbers()
		if order := r.Net.Tables[1].Rules[model.Context(context)]; order == nil || math.Abs(numbers[order[0]]-want) > 1.5 || !strings.Contains(words(r), "best ") {
			t.Fatalf("got\n%s", words(r))
		}
	}
	if got := tested(t, r, rooms(500, 2, comfort)); got < 0.86 {
		t.Errorf("on values never seen, it predicts %v", got)
	}
}

func TestNumbersThatAreCodesKeepTheirOwnStrengths(t *testing.T) {
	brand := model.Attribute{Name: "brand"}
	for code := range 16 {
		brand.Values = append(brand.Values, fmt.Sprint(code+1))
	}
	attributes := model.Attributes{brand}
	mean := families.NewTaste(attributes, nil, 1, rand.New(rand.NewPCG(1, 0)))
	train, test, ceiling := families.Survey{Attributes: attributes, Mean: mean, People: 150, Tasks: 6, Options: 3, Seed: 1}.Tables()
	if r := surveyed(t, train, swaps.Options{}).finish(); len(r.Net.Attributes[0].Values) != 16 || tested(t, r, test) < ceiling-0.03 {
		t.Errorf("it predicts %v, the truth %v, and it says\n%s", tested(t, r, test), ceiling, words(r))
	}
}

func TestNoiseEarnsNoArcAndNoStrengths(t *testing.T) {
	arcs, weighed := 0, 0
	for seed := range uint64(10) {
		survey := families.Cameras(40, 5, 0, seed)
		survey.Mean = nil
		train, _, _ := survey.Tables()
		r := surveyed(t, train, swaps.Options{}).finish()
		if arcs += r.Arcs; r.Net.Strengths != nil {
			weighed++
		}
	}
	if arcs > 0 || weighed > 1 {
		t.Errorf("there were %d arcs, and strengths %d times", arcs, weighed)
	}
}

func TestCustomersAreShownTheirBestQuickly(t *testing.T) {
	problem, attributes, feasible := families.Van(1)
	found := 0
	for seed := range uint64(10) {
		random := rand.New(rand.NewPCG(seed, 0))
		taste := families.NewTaste(attributes, nil, 1, random)
		s := open(t, events.Started{Settings: events.Settings{Algorithm: prefer.Best, Comparisons: 25, Seed: seed}, Problem: problem.Spec()})
		s.target, s.oracle = model.NewCPNet(attributes), func(_ events.QuestionID, first, second model.Outcome) events.Verdict {
			return map[bool]events.Verdict{true: events.First, false: events.Second}[taste.Of(first) > taste.Of(second) != (random.Float64() < 0.05)]
		}
		best, better := taste.Of(s.finish().Best), 0
		for _, o := range feasible {
			if taste.Of(o) > best {
				better++
			}
		}
		if 100*better < len(feasible) && s.ledger.Questions() == 25 {
			found++
		}
		forbidden := alter(func(e *events.Asked) {
			for i, a := range attributes {
				e.First[i].Value.Name = a.Values[len(a.Values)-1]
			}
		})
		if _, err := audited(forbidden(s.log)); err == nil || !strings.Contains(err.Error(), "forbid") {
			t.Errorf("an outcome over the budget gave %v", err)
		}
	}
	if found < 8 {
		t.Errorf("%d of 10 ended in their best hundredth", found)
	}
}
