package versionspace

import "elicit/events"

// Probes lists the answered or skipped questions of the closing check on the current language.
//
// A learner's last questions are often fresh solutions of the finished network, asked to refute the last
// candidates. Such a question tests the network just as a random solution would, so it takes the
// place of one. The extremes and the exceptions, which are over half of the check, are always asked.
func (s *Space) Probes() (probes, standingIn []*Question) {
	limit, _ := s.ledger.Start.Settings.ProbeLimit()
	standIns := limit * 9 / 20
	for _, q := range s.questions {
		switch {
		case q.ID() < s.widenedAt:
		case q.Asked.Purpose == events.Probe && (q.Verdict != "" || q.Skips > 0):
			probes = append(probes, q)
		case q.Asked.Purpose == "" && q.Verdict == events.Yes && q.ID() >= s.learnedAt && s.Complete(q) && len(standingIn) < standIns:
			standingIn = append(standingIn, q)
		}
	}
	return probes, standingIn
}

// Shows reports whether a yes shows that its pairs of values are allowed. Without a language only a complete one does,
// since a rule on many variables may forbid a pair and yet wait for the others.
func (s *Space) Shows(yes *Question) bool { return !s.Unbounded() || s.Complete(yes) }
