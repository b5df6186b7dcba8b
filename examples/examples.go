// Package examples holds the small problems and tables that the binary carries. All their data is made up.
package examples

import (
	"embed"

	"elicit/events"
	"elicit/internal/fault"
	"elicit/model"
)

// Files holds every file that an Example names.
//
//go:embed *.yaml *.target *.csv *.xml *.sh
var Files embed.FS

// An Example is something to learn. Its fields name files in Files, where it has them.
type Example struct {
	Name    string
	Summary string
	Subject events.Subject
	// Input is a problem, or a table that is rated in its Score column.
	Input string
	Score string
	// Target answers the questions in a simulation.
	Target string
	// Solutions is a table of known solutions.
	Solutions string
	// FromSolutions says that the command starts from them too, as the page always does.
	FromSolutions bool
}

// All lists the examples.
func All() []Example {
	return []Example{
		{
			Name: "roster", Summary: "Five crews cover three shifts a day for a week", Subject: events.Constraints,
			Input: "roster.yaml", Target: "roster.target", Solutions: "roster-past.csv",
		},
		{
			Name: "ward", Summary: "Eight nurses' fortnight, with contracts, from past rosters", Subject: events.Constraints,
			Input: "ward.yaml", Target: "ward.target", Solutions: "ward-past.csv", FromSolutions: true,
		},
		{
			Name: "puzzle", Summary: "A four-by-four number puzzle with hidden clues", Subject: events.Constraints,
			Input: "puzzle.yaml", Target: "puzzle.target",
		},
		{
			Name: "bike", Summary: "Which options of a bicycle go together", Subject: events.Constraints,
			Input: "bike.yaml", Target: "bike.target",
		},
		{
			Name: "customer", Summary: "Which bicycle a customer likes best, by comparisons", Subject: events.Preferences,
			Input: "bike.yaml", Target: "customer.xml",
		},
		{
			Name: "dinners", Summary: "What makes a good dinner, from a table of ratings", Subject: events.Preferences,
			Input: "dinners.csv", Score: "rating",
		},
	}
}

// Names lists the examples of one subject.
func Names(subject events.Subject) []string {
	var names []string
	for _, example := range All() {
		if example.Subject == subject {
			names = append(names, example.Name)
		}
	}
	return names
}

// Find returns the subject's example of that name.
func Find(subject events.Subject, name string) (Example, error) {
	for _, example := range All() {
		if example.Subject == subject && example.Name == name {
			return example, nil
		}
	}
	return Example{}, fault.Inputf("there is no example of %s named %q", subject, name).
		WithHint("`elicit examples` lists them").Suggesting(name, Names(subject))
}

// Problem reads the input of an example that is not a table.
func (e Example) Problem() (*model.Problem, error) {
	text, err := Files.ReadFile(e.Input)
	if err != nil {
		return nil, err
	}
	return model.ParseProblem(e.Input, text)
}
