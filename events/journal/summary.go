package journal

import (
	"time"

	"elicit/events"
)

// A Summary is what can be said of a session without reading its log.
type Summary struct {
	Session   string         `json:"session"`
	Subject   events.Subject `json:"subject"`
	Algorithm string         `json:"algorithm"`
	// Status is empty while the session is unfinished.
	Status events.Status `json:"status,omitempty"`
	// Questions counts those put to an oracle. Answers also counts examples.
	Questions int         `json:"questions"`
	Answers   int         `json:"answers"`
	Events    uint64      `json:"events"`
	Head      events.Hash `json:"head"`
	Started   time.Time   `json:"started"`
	Updated   time.Time   `json:"updated"`
}

// exists is false for a session that was deleted, or whose first append never finished.
func (s *Summary) exists() bool { return s.Events > 0 }

func (s *Summary) chain() events.Chain { return events.Chain{Seq: s.Events, Head: s.Head} }

func (s *Summary) add(r events.Record) {
	s.Events, s.Head, s.Updated, s.Status = r.Seq, r.Hash, r.Time, ""
	switch e := r.Event.(type) {
	case events.Started:
		s.Subject, s.Algorithm, s.Started = e.Subject, e.Settings.Algorithm, r.Time
	case events.Asked:
		if e.Purpose != events.Example {
			s.Questions++
		}
	case events.Answered:
		s.Answers++
	case events.Ended:
		s.Status = e.Status
	}
}
