package summary

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"elicit/internal/audit"
	"elicit/internal/ui/lists"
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
	for _, standing := range audit.Standings {
		left := slices.DeleteFunc(slices.Clone(r.Conjectures), func(c audit.Conjecture) bool { return c.Standing != standing })
		for len(left) > 0 {
			first := left[0]
			alike := func(c audit.Conjecture) bool {
				return c.Standing == standing && c.Model == first.Model && c.Solutions == first.Solutions && slices.Equal(c.BrokenBy, first.BrokenBy)
			}
			surprises := surprisesOf(r, alike)
			for _, rule := range sentences(r.Problem, r.Conjectured(alike), first.Model) {
				findings = append(findings, Finding{
					Text: rule.Text, Standing: standing, Held: first.Solutions - len(first.BrokenBy), Solutions: first.Solutions, BrokenBy: first.BrokenBy,
					Surprise: math.Round(10*surprises(rule.Constraints)/math.Ln10) / 10, Constraints: lists.Map(rule.Constraints, r.Problem.Format), Model: first.Model,
				})
			}
			left = slices.DeleteFunc(left, alike)
		}
	}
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

// surprisesOf returns the least surprise among the conjectures that a sentence's constraints come from.
func surprisesOf(r *audit.ConstraintResult, wanted func(audit.Conjecture) bool) func([]model.Constraint) float64 {
	byText, weakest := map[string]float64{}, math.Inf(1)
	for _, c := range r.Conjectures {
		for _, constraint := range c.Constraints {
			if wanted(c) {
				byText[r.Problem.Format(constraint)], weakest = c.Surprise, min(weakest, c.Surprise)
			}
		}
	}
	return func(constraints []model.Constraint) float64 {
		least := math.Inf(1)
		for _, constraint := range constraints {
			surprise, listed := byText[r.Problem.Format(constraint)]
			if !listed { // An all-different stands for its pairs.
				surprise = weakest
			}
			least = min(least, surprise)
		}
		return least
	}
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
	for _, standing := range audit.Standings {
		var lines []string
		for _, f := range findings {
			if f.Standing == standing {
				lines = append(lines, fmt.Sprintf("%s (%s)", s.sentence(f), f.Evidence()))
			}
		}
		if lines != nil {
			out.line("%s", standingHeadings[standing])
			out.list(lines, mostListed)
			out.line("")
		}
	}
	if findings == nil {
		out.line("No firm rule: nothing tells these solutions from random ones. More of them may.")
	}
	s.writeEnding(out, words.Count(len(s.Constraints.Network), "constraint"))
	for _, sentence := range Assurances(s.Result) {
		out.line("%s", sentence)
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
