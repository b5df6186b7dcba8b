package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"elicit/events"
	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

// maxSuggestions is how many relations are offered for one surprise.
const maxSuggestions = 4

// A Suggestion is a relation to add to the language, and the constraint that it would give.
type Suggestion struct {
	Relation   string `json:"relation"`
	Constraint string `json:"constraint"`
}

// suggest returns relations that reject a no and accept every yes. Those that reject the most
// other noes on the same variables come first, then the plainest.
func suggest(space *versionspace.Space, no model.Assignment) []Suggestion {
	if len(no) > bias.MaxArity {
		return nil
	}
	problem, vars := space.Problem(), no.Vars()
	var yeses, noes []model.Assignment
	for _, q := range space.Questions() {
		switch part := q.Values.On(vars); {
		case len(part) < len(vars):
		case q.Verdict == events.Yes:
			yeses = append(yeses, part)
		case q.Verdict == events.No && len(q.Values) == len(vars):
			noes = append(noes, part)
		}
	}
	type ranked struct {
		Suggestion
		explains int
	}
	var fitting []ranked
	for _, text := range guesses(problem, no, yeses) {
		relation, err := problem.ParseRelation(text)
		if err != nil {
			continue
		}
		c := model.Constraint{Relation: relation, Scope: slotOrder(text, vars)}
		if _, inLanguage := space.Bias.Find(c); inLanguage || !c.Rejects(no) || slices.ContainsFunc(yeses, c.Rejects) {
			continue
		}
		unexplained := slices.DeleteFunc(slices.Clone(noes), c.Rejects)
		fitting = append(fitting, ranked{Suggestion{relation.String(), problem.Format(c)}, len(noes) - len(unexplained)})
	}
	slices.SortStableFunc(fitting, func(a, b ranked) int { return cmp.Compare(b.explains, a.explains) })
	var suggestions []Suggestion
	for _, r := range fitting {
		if len(suggestions) < maxSuggestions && !slices.Contains(suggestions, r.Suggestion) {
			suggestions = append(suggestions, r.Suggestion)
		}
	}
	return suggestions
}

// slotOrder lists the variables in the order in which a guess first mentions their letters.
func slotOrder(text string, vars []model.Var) []model.Var {
	var scope []model.Var
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || r == '(' || r == ')' }) {
		if i := slices.Index(slots, word); i >= 0 && i < len(vars) && !slices.Contains(scope, vars[i]) {
			scope = append(scope, vars[i])
		}
	}
	return scope
}

var slots = []string{"a", "b", "c", "d"}

// Fixed forms by arity, and quantities to bound.
var (
	plainForms = [...][]string{
		2: {"a != b", "a == b", "a < b", "b < a", "a <= b", "b <= a"},
		3: {"a + b == c", "a + c == b", "b + c == a", "a + b != c", "a + c != b", "b + c != a", "a + b <= c", "a + c <= b", "b + c <= a", "a != b || b != c"},
		4: {"abs(a - b) != abs(c - d)", "abs(a - c) != abs(b - d)", "abs(a - d) != abs(b - c)", "a + b != c + d", "a + c != b + d", "a + d != b + c"},
	}
	quantities = [...][]quantity{
		1: {{"a", sum}},
		2: {
			{"abs(a - b)", func(t model.Assignment) int { return max(t[0].Value-t[1].Value, t[1].Value-t[0].Value) }},
			{"a + b", sum},
			{"a - b", func(t model.Assignment) int { return t[0].Value - t[1].Value }},
		},
		3: {{"a + b + c", sum}},
		4: {{"a + b + c + d", sum}},
	}
)

type quantity struct {
	text string
	of   func(model.Assignment) int
}

func sum(t model.Assignment) (total int) {
	for _, b := range t {
		total += b.Value
	}
	return total
}

// guesses lists relations that might reject a no, plainest first. The last forbids just its values.
func guesses(problem *model.Problem, no model.Assignment, yeses []model.Assignment) []string {
	texts := slices.Clone(plainForms[len(no)])
	named := slices.ContainsFunc(no, func(b model.Binding) bool { return problem.Variables[b.Var].Domain.Named() })
	if named {
		texts = slices.DeleteFunc(texts, func(text string) bool { return strings.ContainsAny(text, "+-<") })
	}
	for _, q := range quantities[len(no)] {
		if !named {
			texts = append(texts, q.bounds(no, yeses)...)
		}
	}
	differs := make([]string, len(no))
	for i, b := range no {
		value := problem.Literal(b.Var, b.Value)
		if differs[i] = slots[i] + " != " + value.String(); value.Name != "" {
			differs[i] = slots[i] + " != " + strconv.Quote(value.Name)
		}
	}
	return append(texts, strings.Join(differs, " || "))
}

// bounds lists limits on a quantity: those nearest to the no, and those nearest to the yeses.
func (q quantity) bounds(no model.Assignment, yeses []model.Assignment) []string {
	rejected := q.of(no)
	texts := []string{fmt.Sprintf("%s > %d", q.text, rejected), fmt.Sprintf("%s <= %d", q.text, rejected-1)}
	if len(yeses) > 0 {
		byQuantity := func(a, b model.Assignment) int { return cmp.Compare(q.of(a), q.of(b)) }
		least, most := q.of(slices.MinFunc(yeses, byQuantity)), q.of(slices.MaxFunc(yeses, byQuantity))
		texts = append(texts, fmt.Sprintf("%s > %d", q.text, least-1), fmt.Sprintf("%s <= %d", q.text, most))
	}
	return append(texts, fmt.Sprintf("%s != %d", q.text, rejected))
}
