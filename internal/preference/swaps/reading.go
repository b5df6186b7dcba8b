package swaps

import (
	"fmt"
	"strings"

	"elicit/internal/table"
)

// Options say how to read a table. What they leave open is recognised where it can be.
type Options struct {
	// Score names the column that rates each row, and Rank the one that ranks it, 1 first.
	Score string `json:"score,omitempty"`
	Rank  string `json:"rank,omitempty"`
	// Order lists the rating's labels, worst first. Without it, ratings are numbers.
	Order []string `json:"order,omitempty"`
	// Choice names the column that marks the chosen row or, if a row is a task, holds the chosen option's label.
	Choice string `json:"choice,omitempty"`
	// Task names the column whose rows were shown together, and Person the one that says who chose or rated.
	Task   string `json:"task,omitempty"`
	Person string `json:"person,omitempty"`
	// Ignore names the columns to leave out, and Keep those that are attributes whatever they look like.
	Ignore []string `json:"-"`
	Keep   []string `json:"keep,omitempty"`
	// Cut, if set, makes each numeric attribute 1 above it and 0 otherwise.
	Cut *float64 `json:"cut,omitempty"`
}

// A Layout is what a table's rows are.
type Layout string

// The layouts.
const (
	RatedRows   Layout = "rated"
	PairRows    Layout = "pairs"
	OptionRows  Layout = "options"
	TaskRows    Layout = "tasks"
	RankingRows Layout = "rankings"
	PrefLibFile Layout = "preflib"
)

// A Reading is how a table was understood.
type Reading struct {
	Layout Layout `json:"layout"`
	// Options are those given, with the columns that were recognised.
	Options
	LeftOut []LeftOut `json:"left_out,omitempty"`
	// Declined says that some tasks have no chosen row, and so every task has "none" as one more option.
	Declined bool `json:"declined,omitempty"`

	// Columns is the table's header.
	Columns []string `json:"-"`
}

// A LeftOut is a column that was recognised as no attribute.
type LeftOut struct {
	Column string `json:"column"`
	Why    string `json:"why"`
}

// Unread is the reading of a file that ParseTable refuses: the options as they were given, and its columns if it has any.
func Unread(file string, content []byte, options Options) *Reading {
	reading := &Reading{Options: options}
	if t, err := table.Parse(file, content); err == nil {
		reading.Columns = t.Header
	}
	return reading
}

// Plain reports whether the table needed no interpreting: rated rows or pairs, with nothing recognised in them.
func (r Reading) Plain() bool {
	return r.Layout == "" || (r.Layout == RatedRows || r.Layout == PairRows) && r.Task+r.Person+r.Rank == "" && r.LeftOut == nil
}

// String words the reading.
func (r Reading) String() string {
	var parts []string
	tell := func(format, column string) {
		if column != "" {
			parts = append(parts, fmt.Sprintf(format, column))
		}
	}
	switch r.Layout {
	case PairRows:
		parts = append(parts, "a better and a worse outcome in each row")
	case PrefLibFile:
		parts = append(parts, "rankings in PrefLib's format")
	case RankingRows:
		parts = append(parts, "a ranking in each row, with 1 under the best alternative")
	case TaskRows:
		tell("a task in each row, with the chosen option under %q", r.Choice)
	default:
		tell("an option in each row, chosen under %q", r.Choice)
	}
	tell("an option in each row, rated under %q", r.Score)
	tell("an option in each row, ranked under %q", r.Rank)
	tell("the task is under %q", r.Task)
	tell("the person is under %q", r.Person)
	if r.Declined {
		parts = append(parts, `a task with no chosen row is a choice of "none"`)
	}
	sentences := []string{"Read as " + strings.Join(parts, "; ") + "."}
	for _, left := range r.LeftOut {
		sentences = append(sentences, fmt.Sprintf("Left out %q, which %s.", left.Column, left.Why))
	}
	return strings.Join(sentences, " ")
}
