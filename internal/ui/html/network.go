package html

import (
	"fmt"
	"html/template"
	"strings"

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
	Notes []string
	// Conflict and Surprises say why a session collapsed.
	Conflict  []Said
	Surprises []Surprise
}

// A Rule is one line of a network, and for a preference how well it is supported.
type Rule struct{ Text, Support string }

// A Surprise is a rejected assignment that the language cannot explain, and relations that would.
type Surprise struct {
	Values      string
	Suggestions []audit.Suggestion
}

// Draw writes a result's picture as SVG.
func Draw(result *audit.Result) (string, error) {
	var drawn strings.Builder
	var err error
	if c := result.Constraints; c != nil {
		err = svg.Constraints(&drawn, c.Problem, shown(result))
	} else {
		err = svg.CPNet(&drawn, result.Preferences.Net)
	}
	return drawn.String(), err
}

// shown is the constraints to show: while a session goes on, the provisional ones too.
func shown(result *audit.Result) []model.Constraint {
	if result.Finished {
		return result.Constraints.Network
	}
	return result.Constraints.All()
}

// Show lays a result out for a person.
func Show(result *audit.Result) (Network, error) {
	svg, err := Draw(result)
	if err != nil {
		return Network{}, err
	}
	n := Network{Picture: template.HTML(svg)} // Package picture escapes all text.
	if result.Constraints != nil {
		err = n.constraints(result)
	} else {
		n.preferences(result.Preferences)
	}
	if len(n.Rules) > mostRules {
		n.Rules, n.More = n.Rules[:mostRules], len(n.Rules)-mostRules
	}
	return n, err
}

func (n *Network) constraints(result *audit.Result) (err error) {
	c := result.Constraints
	n.Large, n.Notes = len(c.Problem.Variables) > mostShrunk, summary.Assurances(result)
	for _, line := range words.Sentences(c.Problem, shown(result)) {
		n.Rules = append(n.Rules, Rule{Text: line})
	}
	n.Title = words.Count(len(n.Rules), "rule")
	for _, unknown := range words.Sentences(c.Problem, c.Unknown) {
		n.Rules = append(n.Rules, Rule{unknown, "unknown: nobody could tell"})
	}
	if !result.Finished {
		return nil // What does not fit is still being asked about.
	}
	for _, surprise := range c.Surprises {
		n.Surprises = append(n.Surprises, Surprise{join(labelled(c.Problem, surprise.Values)), surprise.Suggestions})
	}
	n.Conflict, err = Testimonies(c.Problem, c.Conflict)
	return err
}

func (n *Network) preferences(p *audit.PreferenceResult) {
	n.Large, n.Notes = len(p.Net.Attributes) > mostShrunk/4, p.Notes()
	for attribute, table := range p.Tables {
		for _, rule := range table.Rules {
			n.Rules = append(n.Rules, Rule{p.Net.Rule(attribute, rule.Context), table.Evidence(rule)})
		}
	}
	n.Title = words.Count(len(n.Rules), "preference")
	for _, table := range p.Tables {
		if table.Unknown > 0 {
			n.Rules = append(n.Rules, Rule{Support: fmt.Sprintf("%s: unknown in %s", model.Printable(table.Attribute.Name), words.Count(int(table.Unknown), "context"))})
		}
	}
}
