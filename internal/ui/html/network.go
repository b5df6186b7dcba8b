package html

import (
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/ui/summary"
	"elicit/internal/ui/svg"
	"elicit/internal/ui/words"
	"elicit/model"
)

const (
	mostRules = 300
	// A picture of more nodes keeps its size, and scrolls.
	mostShrunk = 100
)

// A Network is a result, ready for the template of that name.
type Network struct {
	Title   string
	Picture template.HTML
	Large   bool
	// Rules are in words. More counts those that are left out.
	Rules []Rule
	More  int
	// Findings come first, Notes last, and Figures are for those who ask.
	Findings, Notes, Figures []string
	Rulings                  []string
}

// A Rule is one line of a network, and for a preference how well it is supported.
type Rule struct{ Text, Support string }

// Draw writes a result's picture as SVG.
func Draw(w io.Writer, result *audit.Result) error {
	if c := result.Constraints; c != nil {
		return svg.Constraints(w, c.Problem, shown(result))
	}
	return svg.CPNet(w, result.Preferences.Net)
}

// Inline sets a picture of package svg in a page. That package escapes all text, and fails only if its writer does.
func Inline(draw func(io.Writer) error) template.HTML {
	var drawn strings.Builder
	_ = draw(&drawn)
	return template.HTML(drawn.String())
}

// shown is the constraints to show: while a session goes on, the provisional ones too.
func shown(result *audit.Result) []model.Constraint {
	if result.Finished {
		return result.Constraints.Network
	}
	return result.Constraints.All()
}

// Show lays a result out for a person.
func Show(result *audit.Result) (n Network) {
	n.Rulings = summary.Rulings(result)
	if result.Constraints != nil {
		n.constraints(result)
	} else {
		n.preferences(result.Preferences)
	}
	if len(n.Rules) > mostRules {
		n.Rules, n.More = n.Rules[:mostRules], len(n.Rules)-mostRules
	}
	if result.Constraints == nil || n.Rules != nil && drawable(result.Constraints.Problem, shown(result)) {
		n.Picture = Inline(func(w io.Writer) error { return Draw(w, result) })
	}
	return n
}

// drawable reports whether a picture adds to the words. One of a ward's counts and runs is only a tangle.
func drawable(problem *model.Problem, network []model.Constraint) bool {
	const widest = 4
	_, hasBlank := problem.Blank(0)
	return !hasBlank && !slices.ContainsFunc(network, func(c model.Constraint) bool {
		return len(c.Scope) > widest && c.Relation.Expr().Op != model.OpAllDifferent
	})
}

func (n *Network) constraints(result *audit.Result) {
	c := result.Constraints
	list := func(constraints, implied []model.Constraint, support string) {
		for _, sentence := range words.Style(words.Sentences).Learned(c.Problem, constraints, implied) {
			n.Rules = append(n.Rules, Rule{sentence, support})
		}
	}
	if result.Status != events.Conjectured {
		list(shown(result), c.Implied(), "")
	}
	for _, finding := range summary.Findings(c) {
		n.Rules = append(n.Rules, Rule{finding.Text, string(finding.Standing) + ": " + finding.Evidence()})
	}
	n.Title, n.Large = words.Count(len(n.Rules), "rule"), len(c.Problem.Variables) > mostShrunk
	if result.Finished {
		list(c.Provisional, nil, "not certain")
	}
	list(c.Unknown, nil, "unknown: nobody could tell")
	if result.Status != events.Converged {
		if n.Title += " so far"; n.Rules == nil {
			n.Title = "No rules yet"
		}
		return
	}
	n.Notes = []string{"These agree with every answer. A rule that no question touched on may still be missing, and what follows from the others is left out."}
	if c.Probes > 0 {
		n.Notes = append(n.Notes, fmt.Sprintf("Of %s to check them, %d had the answer that they predict.", words.Count(c.Probes, "question"), c.ProbesPassed))
	}
}

func (n *Network) preferences(p *audit.PreferenceResult) {
	n.Large, n.Figures = len(p.Net.Attributes) > mostShrunk/4, p.Notes()
	if p.Best != nil {
		n.Findings, n.Figures = n.Figures, nil
	} else if held := p.HeldOut(); held.Total() > 0 {
		n.Findings = append(p.StrengthNotes(), fmt.Sprintf("Of choices that it had not seen, it predicts %.0f%%, where guessing gets %.0f%%.", 100*held.Share(), 100*p.Chance()))
	}
	for attribute, table := range p.Tables {
		for _, rule := range table.Rules {
			n.Rules = append(n.Rules, Rule{p.Net.Rule(attribute, rule.Context), table.Evidence(rule)})
		}
	}
	n.Title = words.Count(len(n.Rules), "preference")
	for _, table := range p.Tables {
		if table.Unknown > 0 {
			n.Rules = append(n.Rules, Rule{Support: fmt.Sprintf("%s: unknown in %s", model.Printable(table.Attribute.Name), words.Count(int(table.Unknown), "case"))})
		}
	}
}
