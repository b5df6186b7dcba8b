package elicit

import (
	"io"

	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/session"
	"elicit/model"
)

// How a session can end.
const (
	// Converged means that the network has the oracle's solutions, provided that the oracle's rules are in the language.
	Converged = events.Converged
	// Collapsed means that no network in the language fits the answers, or that the network has no solution.
	Collapsed = events.Collapsed
	// Conjectured means that the network was inferred from solutions alone.
	Conjectured = events.Conjectured
	// Stopped means that the session is unfinished.
	Stopped = events.Stopped
)

// A Result is a network that was rebuilt from a session's answers, and checked against them.
type Result struct {
	Session string
	Status  events.Status
	// Cause says why the session collapsed or stopped, and Reason puts that into words.
	Cause     events.Cause
	Reason    string
	Questions int
	// Head is the hash of the log's last event. Kept elsewhere, it shows that a log is whole.
	Head string

	// Constraints are the lines of a constraint file. A session that learned preferences has a Net instead.
	// Unless the session has converged they are those that are certain, and the others are Provisional.
	Constraints, Provisional []string
	Net                      *model.CPNet
}

// Replay audits an exported log, and returns its network. It runs no learner and asks no oracle.
// The error names the first event that is altered, missing or unsupported.
func Replay(log io.Reader) (*Result, error) {
	checked, err := session.Audit(events.Read(log), nil)
	if err != nil {
		return nil, err
	}
	audited, err := checked.Result()
	if err != nil {
		return nil, err
	}
	return newResult(audited), nil
}

func newResult(audited *audit.Result) *Result {
	r := &Result{Session: audited.Session, Status: audited.Status, Cause: audited.Cause, Reason: audited.Reason, Questions: audited.Questions, Head: audited.Head.String()}
	if learned := audited.Constraints; learned != nil {
		for _, c := range learned.Network {
			r.Constraints = append(r.Constraints, learned.Problem.Format(c))
		}
		for _, c := range learned.Provisional {
			r.Provisional = append(r.Provisional, learned.Problem.Format(c))
		}
	}
	if audited.Preferences != nil {
		r.Net = audited.Preferences.Net
	}
	return r
}
