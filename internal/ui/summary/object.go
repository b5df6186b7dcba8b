package summary

import (
	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/constraint/coverage"
	"elicit/internal/lists"
	"elicit/model"
)

// An Object is a summary as JSON. It has the members of one subject.
type Object struct {
	Session   string         `json:"session"`
	Subject   events.Subject `json:"subject"`
	Algorithm string         `json:"algorithm"`
	Status    events.Status  `json:"status"`
	Cause     events.Cause   `json:"cause,omitempty"`
	Reason    string         `json:"reason,omitempty"`
	Questions int            `json:"questions"`
	Seconds   float64        `json:"seconds"`
	Rulings   []audit.Ruling `json:"rulings,omitempty"`
	*constraintMembers
	*preferenceMembers
	Events uint64      `json:"events"`
	Head   events.Hash `json:"head"`
}

type constraintMembers struct {
	Constraints  int                  `json:"constraints"`
	Rules        []Finding            `json:"rules,omitempty"`
	Proviso      string               `json:"proviso,omitempty"`
	Probes       int                  `json:"probes"`
	ProbesPassed int                  `json:"probes_passed"`
	Coverage     *coverage.Report     `json:"coverage,omitempty"`
	Provisional  []string             `json:"provisional,omitempty"`
	Presumed     []presumption        `json:"presumed,omitempty"`
	Search       events.SearchOutcome `json:"search,omitempty"`
	Open         int                  `json:"open,omitempty"`
	Unknown      []string             `json:"unknown,omitempty"`
	Surprises    []audit.Surprise     `json:"surprises,omitempty"`
	Conflict     []events.Testimony   `json:"conflict,omitempty"`
}

type presumption struct {
	Constraint string       `json:"constraint"`
	RefutedBy  model.Values `json:"refuted_by"`
}

type preferenceMembers struct {
	Swaps          int64        `json:"swaps"`
	Arcs           int          `json:"arcs"`
	Agreement      float64      `json:"agreement"`
	TestAgreement  *float64     `json:"test_agreement,omitempty"`
	CrossValidated *float64     `json:"cross_validated,omitempty"`
	Chance         float64      `json:"chance,omitempty"`
	People         int          `json:"people,omitempty"`
	Best           model.Values `json:"best,omitempty"`
	Exact          bool         `json:"exact"`
	Notes          []string     `json:"notes"`
}

// Object returns the summary for a program to read.
func (s Summary) Object() Object {
	o := Object{
		Session: s.Session, Subject: s.Subject, Algorithm: s.Settings.Algorithm, Status: s.Status, Cause: s.Cause, Reason: s.Reason,
		Questions: s.Questions, Seconds: float64(s.Took.Milliseconds()) / 1000, Rulings: s.Rulings, Events: s.Events, Head: s.Head,
	}
	if s.Preferences != nil {
		o.preferenceMembers = s.preferenceMembers()
	} else {
		o.constraintMembers = s.constraintMembers()
	}
	return o
}

func (s Summary) constraintMembers() *constraintMembers {
	c := s.Constraints
	m := &constraintMembers{
		Constraints: len(c.Network), Probes: c.Probes, ProbesPassed: c.ProbesPassed,
		Search: c.Search, Open: c.Open, Unknown: lists.Map(c.Unknown, c.Problem.Format), Conflict: c.Conflict,
		Surprises: c.Surprises, Rules: Findings(c), Coverage: c.Coverage, Provisional: lists.Map(c.Provisional, c.Problem.Format),
	}
	if c.Proved {
		m.Proviso = proviso
	} else if s.Status == events.Converged {
		m.Proviso = "it agrees with every answer, " + unproved
	}
	for _, p := range c.Presumed {
		m.Presumed = append(m.Presumed, presumption{c.Problem.Format(p.Constraint), c.Problem.Values(p.Breach)})
	}
	return m
}

func (s Summary) preferenceMembers() *preferenceMembers {
	p := s.Preferences
	m := &preferenceMembers{Swaps: p.Swaps, Arcs: p.Arcs, Agreement: p.Agreement, Exact: p.Exact, Notes: p.Notes()}
	if s.Test != nil {
		m.TestAgreement = new(s.Test.Share())
	}
	if p.CrossValidated != nil || p.HeldOut().Total() > 0 {
		m.CrossValidated, m.Chance = new(p.HeldOut().Share()), p.Chance()
	}
	if m.People = p.People(); p.Best != nil {
		m.Best = p.Net.Attributes.Values(p.Best)
	}
	return m
}
