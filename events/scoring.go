package events

import "math/bits"

// A ParentSet has one bit for each attribute of a table, the first attribute lowest.
type ParentSet uint64

// SetOf returns the set of these attributes.
func SetOf(attributes ...int) ParentSet {
	var set ParentSet
	for _, attribute := range attributes {
		set |= 1 << attribute
	}
	return set
}

// Others is the set of all of n attributes but one.
func Others(n, attribute int) ParentSet { return (1<<n - 1) &^ SetOf(attribute) }

// Len counts the attributes in the set.
func (s ParentSet) Len() int { return bits.OnesCount64(uint64(s)) }

// Has reports whether the attribute is in the set.
func (s ParentSet) Has(attribute int) bool { return s>>attribute&1 != 0 }

// Within reports whether every attribute of s is in other.
func (s ParentSet) Within(other ParentSet) bool { return s&^other == 0 }

// All yields the attributes in ascending order.
func (s ParentSet) All(yield func(attribute int) bool) {
	for s != 0 && yield(bits.TrailingZeros64(uint64(s))) {
		s &= s - 1
	}
}

// A JobID names one scoring job of a session. They count from 1.
type JobID int

// ScoringStep is the part of an algorithm that a job serves.
type ScoringStep string

// The steps.
const (
	// SearchParent counts how each single candidate splits an attribute's swaps.
	SearchParent ScoringStep = "searchParent"
	// SearchSets scores sets of candidates.
	SearchSets ScoringStep = "searchSets"
	// FitFold fits utilities to a table, or to all of it but one fold.
	FitFold ScoringStep = "fitFold"
	// FitPeople fits some people's own weights.
	FitPeople ScoringStep = "fitPeople"
)

// Scoring says what to score. Equal values have equal results.
type Scoring struct {
	Step ScoringStep `json:"step"`
	// Attribute is the child, and Among its candidate parents.
	Attribute int       `json:"attribute"`
	Among     ParentSet `json:"among"`

	// Most bounds the size of a set.
	Most    int  `json:"most,omitempty"`
	BestFit bool `json:"best_fit,omitempty"`
	// Thorough spends more on trying every set.
	Thorough bool `json:"thorough,omitempty"`
	// Grow extends the best sets past the size up to which all were tried, or looks for more terms of a fit.
	Grow bool `json:"grow,omitempty"`
	// Folds has a bit for each fold of cross-validation to score. Fold 0 is the whole table.
	Folds uint8 `json:"folds,omitempty"`

	// The people to fit are so many, from the first.
	First  int `json:"first,omitempty"`
	People int `json:"people,omitempty"`
}

// ScoringRequested asks a worker to score candidate parents against the session's table.
type ScoringRequested struct {
	Job JobID `json:"job"`
	// Call numbers the call of the step that the job is part of.
	Call int `json:"call"`
	Scoring
	// Fit has the terms that FitFold starts from, or the model whose people FitPeople fits.
	Fit *Fit `json:"fit,omitempty"`
}

// Scored is a worker's result for a job. A job has one.
type Scored struct {
	Job    JobID  `json:"job"`
	Source string `json:"source"`
	// Splits answers SearchParent, with one for each candidate, in order.
	Splits []Split `json:"splits,omitempty"`
	// Shortlists answers SearchSets, with one for each fold, in order.
	Shortlists []Shortlist `json:"shortlists,omitempty"`
	// Fit answers FitFold.
	Fit *Fit `json:"fit,omitempty"`
	// People answers FitPeople.
	People []PersonFit `json:"people,omitempty"`
}

// A Split counts a two-valued attribute's swaps, by a candidate's value and then by the value preferred.
type Split [2][2]int64

// A Shortlist holds the parent sets worth choosing from, best first. The empty set is the last.
type Shortlist struct {
	Sets   []ParentSet `json:"sets"`
	Scores []int64     `json:"scores"`
	// UpTo is the size up to which every set was tried.
	UpTo int `json:"up_to"`
	// Exact says that no larger set could matter.
	Exact bool `json:"exact,omitempty"`
	// Trimmed says that sets were left out that score no more than the last before the empty one.
	Trimmed bool `json:"trimmed,omitempty"`
}

func (ScoringRequested) Kind() string { return "scoring.requested" }
func (Scored) Kind() string           { return "scoring.done" }
