package session

import (
	"context"
	"crypto/rand"
	"path/filepath"
	"strings"
	"unicode"

	"elicit/coordinator"
	"elicit/events"
	"elicit/internal/preference/prefer"
	"elicit/internal/preference/swaps"
	"elicit/internal/session/learners"
	"elicit/internal/table/sheets"
	"elicit/model"
)

// personNoise is how often a person is expected to slip.
const personNoise = 0.02

// A Start is a session that is yet to be stored. The command, the page and the Go API all begin with one.
type Start struct {
	// Started holds the defaults, for the caller to change. Without a name, the session is named after Input.
	events.Started
	Input    string
	Examples []coordinator.Example

	// Insist says that the user chose the algorithm. Otherwise a table gets the one that suits it.
	Insist bool

	data    *swaps.Data
	samples []events.Sampled
}

// New returns a session with the default settings, which no person answers.
func New(subject events.Subject) *Start {
	return &Start{Started: events.Started{Subject: subject, Settings: learners.Defaults(subject)}}
}

// Ask makes it a session of questions about a problem, for people or for programs.
func (s *Start) Ask(problem *model.Problem, people bool) {
	s.Problem = problem.Spec()
	if s.Settings.Algorithm == prefer.Best && s.Settings.Comparisons == 0 {
		s.Settings.Comparisons = prefer.DefaultComparisons
	}
	AnsweredBy(people, s.Subject, &s.Settings)
}

// InferFrom makes it a session that infers rules from solutions. Further calls add the problem's other sizes.
func (s *Start) InferFrom(problem *model.Problem, solutions []coordinator.Example) {
	if s.Settings.Infer {
		s.samples = append(s.samples, events.Sampled{Problem: problem.Spec(), Solutions: solutions})
		return
	}
	s.Problem, s.Examples, s.Settings.Infer = problem.Spec(), solutions, true
}

// LearnFrom makes it a session that learns preferences from data. It refuses data that does not suit the settings.
func (s *Start) LearnFrom(data *swaps.Data) error {
	if s.data = data; !s.Insist {
		s.Settings.Algorithm = prefer.Choose(data, s.Settings)
	}
	return prefer.Suits(data, s.Settings)
}

// Name returns the session's name, and makes one up if it has none yet.
func (s *Start) Name() string {
	if s.Session == "" {
		s.Session = nameAfter(s.Input)
	}
	return s.Session
}

// Submit stores the session, and sets it going.
func (s *Start) Submit(ctx context.Context, c *coordinator.Coordinator) error {
	s.Name()
	submission := coordinator.Submission{Started: s.Started, Examples: s.Examples, Samples: s.samples}
	if s.data != nil {
		submission.Table = s.data.Encode()
	}
	return c.Start(ctx, submission)
}

// nameAfter makes a name that is easy to recognise and to type: roster-k3f7xq.
func nameAfter(input string) string {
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

// Examples takes what a sheet holds as known solutions. Each has its file and line as its source.
func Examples(solutions *sheets.Solutions, problem *model.Problem) (examples []coordinator.Example) {
	for s := range solutions.All {
		examples = append(examples, coordinator.Example{Values: problem.Values(s.Assignment), Source: s.Source})
	}
	return examples
}
