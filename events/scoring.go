package events

// A JobID names one scoring job of a session. They count from 1.
type JobID int

// ScoringRequested asks a worker to score candidate parents against the session's table.
type ScoringRequested struct {
	Job JobID `json:"job"`
}

// Scored is a worker's result for a job. A job has one.
type Scored struct {
	Job    JobID  `json:"job"`
	Source string `json:"source"`
}

func (ScoringRequested) Kind() string { return "scoring.requested" }
func (Scored) Kind() string           { return "scoring.done" }
