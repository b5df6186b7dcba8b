package events

// A Term is a part of a utility beyond each attribute's own straight effect: how a number bends, or how one attribute depends on another.
type Term struct {
	Child int `json:"child"`
	// Parent is -1 for the child's own curve.
	Parent int `json:"parent"`
	// Bent is the attribute whose curve the term is about, or -1 if it is about the straight effects.
	// With no parent either, the term gives each of the child's numbers a weight, as if they were names.
	Bent int `json:"bent"`
}

// A Fit is a logit model of a table's choices. The table and the terms say what each weight stands for.
type Fit struct {
	Terms []Term `json:"terms,omitempty"`
	// Without is the fold of cross-validation that was left out, or 0.
	Without int `json:"without,omitempty"`
	// Pairs is about how many pairs were made of ratings or rankings, at most.
	Pairs int `json:"pairs"`
	// Scale is the standard deviation that the prior gives a weight.
	Scale   float64   `json:"scale,omitempty"`
	Weights []float64 `json:"weights,omitempty"`
	// Population is set if each person has weights of their own.
	Population *Population `json:"population,omitempty"`
}

// A Population is the normal distribution of the weights in which people differ.
type Population struct {
	Mean []float64 `json:"mean"`
	// Covariance is a square matrix, row by row.
	Covariance []float64 `json:"covariance"`
}

// A PersonFit has one person's weights. People are numbered from 0, as the table lists them.
type PersonFit struct {
	Person  int       `json:"person"`
	Weights []float64 `json:"weights"`
}

// Weighed concludes the strengths of a table's preferences. Those of each fold, and each person's, are in the results of the jobs.
type Weighed struct{ Fit }

func (Weighed) Kind() string { return "net.weighed" }
