// Package words puts rules in plain English, in the user's own labels.
//
// It reads what a constraint means from its flat expression, so a rule reads the same whoever learned or wrote it.
// Each reader in turn takes the constraints that it has words for: those of a roster, then those on options,
// and last any expression at all, of which one that repeats along an array is said once.
package words

import (
	"fmt"
	"slices"
	"strings"

	"elicit/internal/lists"
	"elicit/model"
)

// A Rule is a sentence, with no full stop, and the constraints that it stands for.
type Rule struct {
	Text        string
	Constraints []model.Constraint
}

func (r Rule) String() string { return r.Text }

// Network words constraints in as few sentences as it can. Each constraint is in at least one.
func Network(p *model.Problem, constraints []model.Constraint) []Rule {
	return network(p, rostersOf(p), constraints)
}

func network(p *model.Problem, rosters []*roster, constraints []model.Constraint) (rules []Rule) {
	for _, r := range rosters {
		var claims []claim
		claims, constraints = r.read(constraints)
		for _, s := range r.gather(claims) {
			rules = append(rules, s.rule())
		}
	}
	chosen, constraints := optionRules(p, constraints)
	return slices.Concat(rules, chosen, expressionRules(p, constraints))
}

// Sentences is the text of each of a network's rules.
func Sentences(p *model.Problem, constraints []model.Constraint) []string {
	return lists.Map(Network(p, constraints), Rule.String)
}

// Constraint words one constraint, and names the place that it is about.
func Constraint(p *model.Problem, c model.Constraint) string { return Singly(p)(c) }

// Singly is Constraint for many constraints of one problem.
func Singly(p *model.Problem) func(model.Constraint) string {
	rosters := rostersOf(p)
	return func(c model.Constraint) string {
		return strings.Join(lists.Map(network(p, rosters, []model.Constraint{c}), Rule.String), ". ")
	}
}

// Formulas is what Sentences gives way to, for those who ask for the formula.
func Formulas(p *model.Problem, constraints []model.Constraint) []string {
	return lists.Map(constraints, p.FormatLabelled)
}

// A Style words a network, a line at a time: Sentences or Formulas.
type Style func(*model.Problem, []model.Constraint) []string

// Learned words a result, which leaves out what is implied. That is said too where it makes the words shorter,
// as it does where a nurse who cannot break a rule would otherwise pass for an exception to it.
func (style Style) Learned(p *model.Problem, network, implied []model.Constraint) []string {
	lines := style(p, network)
	if implied != nil {
		if fuller := style(p, slices.Concat(network, implied)); len(strings.Join(fuller, "")) < len(strings.Join(lines, "")) {
			return fuller
		}
	}
	return lines
}

// Parsed words constraints that a log or a question holds as text. If any cannot be read, all stay as they are.
func (style Style) Parsed(p *model.Problem, texts []string) []string {
	constraints, err := p.ParseEach(texts)
	if err != nil {
		return texts
	}
	return style(p, constraints)
}

// Question asks whether all the constraints hold. It spells out only the first few of many sentences.
func Question(p *model.Problem, constraints []model.Constraint) string {
	const most = 3
	sentences := Sentences(p, constraints)
	if len(sentences) > most+1 {
		sentences = append(sentences[:most], fmt.Sprintf("And %d more like these", len(sentences)-most))
	}
	return strings.Join(sentences, ". ") + ". Is that a rule?"
}

// A Sighting is a limit as something that past solutions have kept to.
type Sighting struct {
	// Seen is a sentence, such as "No nurse worked more than 5 days in a row", and Unit what its number counts.
	Seen, Unit string
}

// Limit words the constraints of one limit as an observation.
func Limit(p *model.Problem, constraints []model.Constraint) Sighting {
	for _, r := range rostersOf(p) {
		claims, rest := r.read(constraints)
		if gathered := r.gather(claims); len(rest) == 0 && len(gathered) == 1 {
			return gathered[0].sighting(r)
		}
	}
	return Sighting{Seen: "This has held so far: " + strings.Join(Sentences(p, constraints), ". ")}
}

// Whole is what to call a value for every variable.
func Whole(p *model.Problem) string {
	if slices.ContainsFunc(rostersOf(p), func(r *roster) bool { return r.shiftNoun != "" }) {
		return "roster"
	}
	return "solution"
}
