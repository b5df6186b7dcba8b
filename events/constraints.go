package events

// Learned concludes that the oracle rejects every assignment that breaks a constraint.
type Learned struct {
	Constraint string `json:"constraint"`
	// Because lists the noes, or the yes to a rule, that force it.
	Because []QuestionID `json:"because"`
}

// Implied concludes that candidates follow from other constraints, and so need no question.
// Each premise is known, learned or was itself implied earlier.
type Implied struct {
	Constraints []string `json:"constraints"`
	By          []string `json:"by"`
}

// Undecided gives up on candidates that the oracle could not tell about. Resuming asks again.
type Undecided struct {
	Constraints []string `json:"constraints"`
}

// Searched records the search for a solution of the final network.
type Searched struct {
	Outcome SearchOutcome `json:"outcome"`
}

// SearchOutcome is what a search for a solution found.
type SearchOutcome string

// The outcomes of a search.
const (
	Satisfiable   SearchOutcome = "satisfiable"
	Unsatisfiable SearchOutcome = "unsatisfiable"
	OutOfBudget   SearchOutcome = "out-of-budget"
)

func (Learned) Kind() string   { return "constraint.learned" }
func (Implied) Kind() string   { return "constraint.implied" }
func (Undecided) Kind() string { return "constraint.undecided" }
func (Searched) Kind() string  { return "network.searched" }

// The steps of the closing check. An exception probe breaks one constraint, and expects a no.
// The others are solutions: one with pairs of values that no yes has, an extreme, or a random one.
const (
	PairsProbe     = "pairs"
	ExtremeProbe   = "extreme"
	SolutionProbe  = "solution"
	ExceptionProbe = "exception"
)
