package events

// Exhausted concludes that the answers settle every complete assignment. The candidates that were still open
// then hold of every solution, though complete questions cannot tell which are rules and which merely follow.
type Exhausted struct {
	Constraints []string `json:"constraints"`
}

func (Exhausted) Kind() string { return "constraint.exhausted" }

// OnlyComplete is the Reason that goes with PartialRejected.
const OnlyComplete = "the oracle rejected every partial assignment, so it may need --complete-only"
