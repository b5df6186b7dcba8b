package events

import (
	"errors"
	"fmt"
	"slices"
)

// Bounded concludes that every solution keeps a bound on a measure, such as `count of "N" in roster[3][*] <= 4`.
type Bounded struct {
	Bound string `json:"bound"`
	// Because lists the noes, or the yes to a rule, that force it. With none it follows from By alone,
	// and a result leaves it out, even if it was learned before.
	Because []QuestionID `json:"because,omitempty"`
	// By lists the bounds and the flat constraints, all concluded earlier or known, that the proof uses.
	By []string `json:"by,omitempty"`
}

// Widened records that measures are looked for in every array from here on, and not only in those that look like plans,
// and relations among quantities too.
type Widened struct{}

func (Bounded) Kind() string { return "measure.bounded" }
func (Widened) Kind() string { return "measures.widened" }

// A Limit makes a rule question one for people, who may amend the rule as they accept it. Their no means "no limit".
type Limit struct {
	// Number is the limit that a plain yes accepts. It is nil where the rule has none, as in a ban.
	Number *int `json:"number,omitempty"`
	// Unit is what the number counts, and Lower says that it is a least number.
	Unit  string `json:"unit,omitempty"`
	Lower bool   `json:"lower,omitempty"`
	// Rows names those whom the rule is about, one for each of the question's bounds.
	Rows []string `json:"rows,omitempty"`
}

// An Amendment is how a person changed a rule in accepting it.
type Amendment struct {
	Number *int     `json:"number,omitempty"`
	Exempt []string `json:"exempt,omitempty"`
}

// Check returns an error unless the amendment, which may be nil, can go with a verdict on a question.
func (a *Amendment) Check(q Question, v Verdict) error {
	switch {
	case a == nil:
		return nil
	case q.Limit == nil || v != Yes:
		return errors.New("only a yes to a limit takes a number or exemptions")
	case a.Number != nil && q.Limit.Number == nil:
		return fmt.Errorf("the rule of %s has no number", q.ID)
	}
	for _, row := range a.Exempt {
		if !slices.Contains(q.Limit.Rows, row) {
			return fmt.Errorf("%s is not about %.40q", q.ID, row)
		}
	}
	return nil
}

// OtherRelations is the step that asks a person whether any two variables are related in a way not yet learned.
// Its Denies are constraints.
const OtherRelations = "otherRelations"
