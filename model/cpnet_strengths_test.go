package model_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"elicit/model"
)

func fares() *model.CPNet {
	net := model.NewCPNet(model.Attributes{{Name: "fare", Values: []string{"$10", "$1,010", "$20"}}, {Name: "seat", Values: []string{"aisle", "window"}}})
	net.Tables[0].Rules[0] = model.Order{0, 2, 1}
	net.Tables[1] = model.CPTable{Parents: []int{0}, Rules: map[model.Context]model.Order{0: {0, 1}, 1: {1, 0}, 2: {0, 1}}}
	net.Strengths = []model.Strengths{
		{Utilities: [][]float64{{0, -50, -1}}},
		{Parents: []int{0}, Utilities: [][]float64{{0.25, 0}, {0, 0.25}, {0.5, 0}}},
	}
	return net
}

func throughXML(t *testing.T, net *model.CPNet, change *strings.Replacer) (*model.CPNet, error) {
	t.Helper()
	var file bytes.Buffer
	if err := net.WriteXML(&file); err != nil {
		t.Fatal(err)
	}
	return model.ParseCPNet("net.xml", []byte(change.Replace(file.String())))
}

func TestStrengthsSurviveXML(t *testing.T) {
	if back, err := throughXML(t, fares(), strings.NewReplacer()); err != nil || !reflect.DeepEqual(back, fares()) {
		t.Errorf("got %+v, %v", back, err)
	}
	for _, change := range [][]string{{"-50.0000", "NaN"}, {" -50.0000", ""}, {"<PARENT>fare", "<PARENT>seat"}, {"<PARENT>fare</PARENT>", ""}} {
		if _, err := throughXML(t, fares(), strings.NewReplacer(change...)); err == nil || !strings.Contains(err.Error(), "malformed") {
			t.Errorf("%q gave %v", change, err)
		}
	}
}

func TestAPreferenceThatTurnsRoundMatters(t *testing.T) {
	net := fares()
	net.Strengths[0].Utilities = [][]float64{{0, 0, 1}}
	net.Strengths[1].Utilities = [][]float64{{3, -3}, {-3, 3}, {0, 0}}
	if got := net.Importance(); math.Abs(got[1]-0.8) > 1e-9 || net.ByImportance()[0] != 1 {
		t.Errorf("got %v", got)
	}
}

func TestANumberNeverSeenTakesItsPlace(t *testing.T) {
	net := fares()
	for _, fare := range []string{"$15", "$5", "$500", "cheap", "$20"} {
		net.Admit(0, fare)
	}
	if got := net.Rule(0, 0); got != "fare: $5 over $10 over $15 over $20 over $500 over $1,010" {
		t.Errorf("got %s", got)
	}
	if got := net.Utility(model.Outcome{3, 0}); math.Abs(got+0.125) > 1e-9 || net.Tables[1].Rules[3] == nil || net.Tables[1].Rules[5] != nil {
		t.Errorf("got the utility %v, and the rules %v", got, net.Tables[1].Rules)
	}
}

func TestAPartialRuleClaimsJustWhatFollows(t *testing.T) {
	const values = 6
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		order, above := random.Perm(values), [values][values]bool{}
		var compared [][2]int
		for range 1 + random.IntN(8) {
			i := random.IntN(values - 1)
			a, b := order[i], order[i+1+random.IntN(values-1-i)]
			compared, above[a][b] = append(compared, [2]int{b, a}), true
		}
		for i := range values * values * values {
			via, a, b := i/values/values, i/values%values, i%values
			above[a][b] = above[a][b] || above[a][via] && above[via][b]
		}
		net := model.NewCPNet(model.Attributes{{Name: "x", Values: strings.Split("abcdef", "")}})
		net.Tables[0].Set(0, model.NewPreference(order, compared))
		back, err := throughXML(t, net, strings.NewReplacer())
		for i := range values * values {
			a, b := i/values, i%values
			if err != nil || back.Prefers(model.Outcome{a}, model.Outcome{b}) != above[a][b] || net.Tables[0].Preference(0).Reversed().Prefers(b, a) != above[a][b] {
				t.Fatalf("seed %d: %d against %d: %v", seed, a, b, err)
			}
		}
	}
}
