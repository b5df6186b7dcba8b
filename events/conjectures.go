package events

import "elicit/model"

// Sampled holds solutions of the session's problem at another size, from which rules are inferred too.
type Sampled struct {
	Problem   *model.ProblemSpec `json:"problem"`
	Solutions []Solution         `json:"solutions"`
}

// A Solution is a known solution, and where it came from, such as "rosters.csv:4".
type Solution struct {
	Values model.Values `json:"values"`
	Source string       `json:"source"`
}

// Inferred lists the rules that the examples and the samples suggest. No answer forces them.
type Inferred struct {
	Rules []Conjecture `json:"rules"`
	// Breaches lists the examples that break any of them, in order.
	Breaches []QuestionID `json:"breaches,omitempty"`
}

// A Conjecture is one rule: flat constraints on the session's problem, or the line of a model for every size.
type Conjecture struct {
	Constraints []string `json:"constraints,omitempty"`
	Model       string   `json:"model,omitempty"`
	// Surprise estimates minus the natural logarithm of the chance that luck makes it hold as well as it does.
	Surprise float64 `json:"surprise"`
	// Habit says that luck may be all there is to it.
	Habit bool `json:"habit,omitempty"`
}

func (Sampled) Kind() string  { return "solutions.sampled" }
func (Inferred) Kind() string { return "network.inferred" }
