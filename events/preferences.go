package events

import "elicit/model"

// Structured concludes which arcs a CP-net has. It replaces all earlier conclusions about the net.
type Structured struct {
	Arcs []Arc `json:"arcs"`
	// Exact says that no net within the parent bound scores better.
	Exact bool `json:"exact,omitempty"`
	// UpTo is how many parents an attribute could have, and every such net still be considered.
	// It is 0 where the search was greedy, or went over orders of the attributes.
	UpTo int `json:"up_to,omitempty"`
}

// An Arc says that the preference over the child depends on the parent.
type Arc struct {
	Parent string `json:"parent"`
	Child  string `json:"child"`
}

// Ruled concludes rules for an attribute, given the latest arcs. A long table takes several events.
type Ruled struct {
	Attribute string       `json:"attribute"`
	Rules     []StatedRule `json:"rules"`
}

// A StatedRule ranks an attribute's values in one context.
type StatedRule struct {
	Context model.Context `json:"context"`
	Order   model.Order   `json:"order"`
	Support
}

// Support counts the comparisons that bear on a rule.
type Support struct {
	// For and Against count swaps.
	For     int64 `json:"for"`
	Against int64 `json:"against"`
	// WideFor and WideAgainst count pairs that differ in other attributes too, but not in the rule's parents.
	WideFor     int64 `json:"wide_for,omitempty"`
	WideAgainst int64 `json:"wide_against,omitempty"`
}

// CrossValidated records how nets learned from part of a table judged the rest of it.
type CrossValidated struct {
	// The table was dealt into Folds, of which Tested were held out in turn.
	Folds  int      `json:"folds"`
	Tested int      `json:"tested"`
	Swaps  Accuracy `json:"swaps"`
	// Wide covers the pairs that differ in several attributes.
	Wide Accuracy `json:"wide"`
	// Parents has, for each tested fold, those that each attribute was given without it. Format 1 has none.
	Parents [][]ParentSet `json:"parents,omitempty"`
}

// ParentBound is the most parents that an attribute may have, where it could otherwise have so many.
func (s Settings) ParentBound(most int) int {
	if s.MaxParents == nil {
		return most
	}
	return min(most, *s.MaxParents)
}

// Accuracy counts the comparisons that a net orders rightly, wrongly and not at all.
type Accuracy struct {
	Right   int64 `json:"right"`
	Wrong   int64 `json:"wrong"`
	Unknown int64 `json:"unknown"`
	// Lead is right less wrong, and Weight their sum, both in independent comparisons:
	// the swaps of a rated table share rows.
	Lead   float64 `json:"lead"`
	Weight float64 `json:"weight"`
}

// Total counts the comparisons.
func (a Accuracy) Total() int64 { return a.Right + a.Wrong + a.Unknown }

// Share is the part of the comparisons that are ordered rightly, from 0 to 1.
func (a Accuracy) Share() float64 { return float64(a.Right) / float64(max(1, a.Total())) }

// Plus counts both sets of comparisons together.
func (a Accuracy) Plus(b Accuracy) Accuracy {
	return Accuracy{a.Right + b.Right, a.Wrong + b.Wrong, a.Unknown + b.Unknown, a.Lead + b.Lead, a.Weight + b.Weight}
}

func (Structured) Kind() string     { return "net.structured" }
func (Ruled) Kind() string          { return "net.ruled" }
func (CrossValidated) Kind() string { return "net.cross-validated" }
