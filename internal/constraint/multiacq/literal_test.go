package multiacq_test

import (
	"slices"
	"testing"

	"elicit/events"
	"elicit/internal/constraint/bias"
	"elicit/internal/testkit/acquiretest"
	"elicit/model"
)

// literal is Function 1 as the paper prints it.
type literal struct {
	target, bias []model.Constraint
	minimal      []model.Assignment
	asked        []model.Assignment
}

func rejecting(a model.Assignment) func(model.Constraint) bool {
	return func(c model.Constraint) bool { return c.Rejects(a) }
}

func (l *literal) findAllScopes(y model.Assignment) bool {
	if slices.ContainsFunc(l.minimal, func(m model.Assignment) bool { return slices.Equal(m, y) }) {
		return true
	}
	if !slices.ContainsFunc(l.bias, rejecting(y)) {
		return false
	}
	if !slices.ContainsFunc(l.minimal, func(m model.Assignment) bool { return y.Contains(m) }) {
		if l.asked = append(l.asked, y); !slices.ContainsFunc(l.target, rejecting(y)) {
			l.bias = slices.DeleteFunc(l.bias, rejecting(y))
			return false
		}
	}
	flag := false
	for i := range y {
		flag = l.findAllScopes(slices.Concat(y[:i], y[i+1:])) || flag
	}
	if !flag {
		l.minimal = append(l.minimal, y)
	}
	return true
}

// The pruned search may leave out only noes, those that earlier answers settle.
func TestFindAllScopesAsksThePapersQuestionsInOrder(t *testing.T) {
	compared, spared := 0, 0
	for seed := range uint64(200) {
		p, err := acquiretest.RandomPuzzle(seed)
		if err != nil {
			t.Fatal(err)
		}
		var ours []model.Assignment
		for _, e := range learn(t, p, events.Settings{Algorithm: "multiacq", Seed: seed}, 1).Ledger.Entries() {
			if e.Step == "findAllScopes" && e.Call == 1 {
				a, _ := p.Problem.Assignment(e.Values)
				ours = append(ours, a)
			}
		}
		if len(ours) == 0 || len(p.Problem.Known) > 0 { // The paper has no known constraints.
			continue
		}
		b, err := bias.New(p.Problem)
		if err != nil {
			t.Fatal(err)
		}
		paper := literal{target: p.Target, bias: b.Constraints(bias.Candidates(b.Violations(ours[0], b.Everything())))}
		paper.findAllScopes(ours[0])

		for _, question := range paper.asked {
			switch {
			case len(ours) > 0 && slices.Equal(ours[0], question):
				ours, compared = ours[1:], compared+1
			case slices.ContainsFunc(p.Target, rejecting(question)):
				spared++
			default:
				t.Fatalf("seed %d: the paper asks %v, where we go on with %v", seed, question, ours)
			}
		}
		if len(ours) > 0 {
			t.Fatalf("seed %d: the paper does not ask %v", seed, ours)
		}
	}
	if compared < 300 || spared > compared/3 {
		t.Errorf("%d questions were the same, and %d were left out", compared, spared)
	}
}
