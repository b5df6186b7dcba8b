package events

// CutOff records that a call of findAllScopes took too long to find its next question, and what macq-co did then.
type CutOff struct {
	Call int       `json:"call"`
	Then Heuristic `json:"then"`
}

// A Heuristic is macq-co's response to a cutoff.
type Heuristic string

// The heuristics, in the order that one example meets them.
const (
	// Reverse searches the same example with its variables in reverse order.
	Reverse Heuristic = "reverse"
	// Shuffle gives the example up, and shuffles the variables for the next.
	Shuffle Heuristic = "shuffle"
)

func (CutOff) Kind() string { return "search.cutoff" }
