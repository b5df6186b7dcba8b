package events

// Forbidden concludes that a clause holds which is no candidate. It is proved where each of its breaches had a no
// on its own variables, and is otherwise a conjecture. It lapses with a yes that breaks it, and that gives a value to
// every variable of its first no: a rule may have more variables than the values that decide it.
type Forbidden struct {
	Constraint string `json:"constraint"`
	// Because lists noes that break it.
	Because []QuestionID `json:"because"`
}

// Superseded drops forbidden clauses that the others imply.
type Superseded struct {
	Constraints []string `json:"constraints"`
}

func (Forbidden) Kind() string  { return "nogood.learned" }
func (Superseded) Kind() string { return "nogood.superseded" }
