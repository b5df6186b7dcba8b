package summary

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"elicit/internal/audit"
	"elicit/internal/lists"
	"elicit/internal/ui/words"
	"elicit/model"
)

// A Finding is an inferred rule in words, with its evidence.
type Finding struct {
	Text     string         `json:"text"`
	Standing audit.Standing `json:"standing"`
	// It held in Held of so many Solutions, and BrokenBy names the others.
	Held      int      `json:"held"`
	Solutions int      `json:"solutions"`
	BrokenBy  []string `json:"broken_by,omitempty"`
	// Surprise is that of its weakest part, in powers of ten.
	Surprise    float64  `json:"surprise"`
	Constraints []string `json:"constraints"`
	// Model is its line in a model, where it was inferred for every size. Text is for the session's own.
	Model string `json:"model,omitempty"`
}

// Findings words a result's conjectures. Those with the same evidence may share a sentence.
func Findings(r *audit.ConstraintResult) (findings []Finding) {
	evidence := func(c audit.Conjecture) string {
		return fmt.Sprintf("%q %q %d %q", c.Standing, c.Model, c.Solutions, c.BrokenBy)
	}
	for _, alike := range lists.Group(r.Conjectures, evidence) {
		first, surprises := alike[0], map[string]float64{}
		var constraints []model.Constraint
		for _, c := range alike {
			constraints = append(constraints, c.Constraints...)
			for _, constraint := range c.Constraints {
				surprises[r.Problem.Format(constraint)] = c.Surprise
			}
		}
		for _, rule := range sentences(r.Problem, constraints, first.Model) {
			texts := lists.Map(rule.Constraints, r.Problem.Format)
			weakest := slices.Min(lists.Map(texts, func(text string) float64 { return surprises[text] }))
			findings = append(findings, Finding{
				Text: rule.Text, Standing: first.Standing, Held: first.Solutions - len(first.BrokenBy), Solutions: first.Solutions, BrokenBy: first.BrokenBy,
				Surprise: math.Round(10*weakest/math.Ln10) / 10, Constraints: texts, Model: first.Model,
			})
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return slices.Index(audit.Standings, a.Standing) - slices.Index(audit.Standings, b.Standing)
	})
	return findings
}

// sentences words constraints. Those of one line of a model stay one rule, and the line itself stands in for words that run long.
func sentences(p *model.Problem, constraints []model.Constraint, line string) []words.Rule {
	const longest = 160
	rules := words.Network(p, constraints)
	if line != "" && (len(rules) > 1 || len(rules) == 1 && len(rules[0].Text) > longest) {
		return []words.Rule{{Text: line, Constraints: constraints}}
	}
	return rules
}

// Evidence says how often the rule held, and how surprising that is.
func (f Finding) Evidence() string {
	luck := fmt.Sprintf("1 in 10^%.0f", math.Floor(f.Surprise))
	if f.Surprise < 4 {
		luck = fmt.Sprintf("1 in %.0f", math.Pow(10, f.Surprise))
	}
	if f.Surprise < math.Log10(2) {
		luck = "likely"
	}
	evidence := fmt.Sprintf("held in %d of %d; by luck, %s", f.Held, f.Solutions, luck)
	if f.BrokenBy != nil {
		evidence += "; broken by " + words.List(f.BrokenBy)
	}
	return evidence
}

var standingHeadings = map[audit.Standing]string{
	audit.Firm:     "Firm rules, which are too regular for luck:",
	audit.Breached: "Rules that a few solutions break:",
	audit.Habit:    "Habits, which may be luck. They are in the network, so that it allows nothing unlike what was seen:",
}

func (s Summary) writeConjectures(out page) {
	findings := Findings(s.Constraints)
	for _, alike := range lists.Group(findings, func(f Finding) audit.Standing { return f.Standing }) {
		lines := lists.Map(alike, func(f Finding) string { return fmt.Sprintf("%s (%s)", s.sentence(f), f.Evidence()) })
		out.section(standingHeadings[alike[0].Standing], lines, mostListed)
	}
	if findings == nil {
		out.line("No firm rule: nothing tells these solutions from random ones. More of them may.")
	}
}

// sentence gives a model's line too where its constants follow the size.
func (s Summary) sentence(f Finding) string {
	if f.Text == f.Model {
		return f.Model
	}
	text := strings.Join(s.Style.Parsed(s.Constraints.Problem, f.Constraints), "; ")
	if strings.Contains(f.Model, "size(") {
		return text + "; at any size, " + f.Model
	}
	return text
}
