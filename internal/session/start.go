package session

import (
	"crypto/rand"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"elicit/coordinator"
	"elicit/events"
	"elicit/internal/table"
	"elicit/model"
)

// personNoise is how often a person is expected to slip.
const personNoise = 0.02

// NewName names a session after its input file, so that it is easy to recognise and to type: roster-k3f7xq.
func NewName(input string) string {
	const longestStem = 40
	stem := strings.TrimSuffix(filepath.Base(input), filepath.Ext(input))
	words := strings.FieldsFunc(stem, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	prefix := []rune(strings.Join(append(words, ""), "-"))
	return strings.ToLower(string(prefix[:min(len(prefix), longestStem)]) + rand.Text()[:6])
}

// AnsweredBy sets the defaults for who answers from now on: people, or programs.
// It never lowers the noise, since earlier slips remain.
func AnsweredBy(people bool, subject events.Subject, s *events.Settings) {
	if people == s.Person {
		return
	}
	s.Person, s.Rules = people, people && subject == events.Constraints && !s.CompleteOnly
	if people {
		s.Noise = max(s.Noise, personNoise)
	}
}

// Examples reads a table's rows as known solutions. Each has its file and line as its source.
func Examples(solutions *table.Table, problem *model.Problem) ([]coordinator.Example, error) {
	rows, err := table.Assignments(solutions, problem)
	examples := make([]coordinator.Example, len(rows))
	for i, row := range rows {
		source := fmt.Sprintf("%s:%d", filepath.Base(solutions.File), row.Line)
		examples[i] = coordinator.Example{Values: problem.Values(row.Assignment), Source: source}
	}
	return examples, err
}
