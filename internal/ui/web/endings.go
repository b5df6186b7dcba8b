package web

import (
	"elicit/coordinator"
	"elicit/events"
	"elicit/internal/preference/prefer"
	"elicit/internal/session"
)

// An ending says why a session has ended, and offers the way on.
type ending struct {
	Title, Why string
	// Step names the change of settings that the button makes, and is empty if it makes none.
	Step, Button string
}

const (
	misfit = "Retract an answer that was a mistake, and the questions go on."
	// askSkipped is the step that retracts each "cannot tell".
	askSkipped = "skipped"
)

var endings = map[events.Cause]ending{
	events.OutsideLanguage: {"There seems to be a rule of another kind.",
		"None of the kinds that were looked for explains these answers. Look for every kind, or retract one that was a mistake.", "widen", "Look for every kind of rule"},
	events.KnownBroken: {Title: "An accepted example breaks a rule that was given at the start.", Why: misfit},
	events.RuleDenied:  {Title: "A rule was denied that the other answers bear out.", Why: misfit},
	events.NoSolution:  {Title: "Nothing could keep all of these rules.", Why: misfit},
	events.PartialRejected: {"Every part-filled example was rejected.",
		"If only whole ones can be judged, carry on with those.", "whole", "Ask only about whole examples"},
	events.TooFewParents: {"No simple preferences explain these answers.",
		"They may depend on more than was allowed for, or some may be slips.", "parents", "Allow for more, and carry on"},
	events.Cyclic: {"These preferences depend on each other in a circle.",
		"That can be kept, but there may then be no single best choice.", "cycles", "Allow the circle"},
	events.CannotTell:  {"Nobody could tell about what is left.", "Someone who knows can answer those questions.", askSkipped, "Ask them again"},
	events.Inseparable: {"Whole examples cannot tell the last rules apart.", "Part-filled ones can.", "parts", "Ask about parts too"},
	events.Disagreed:   {Title: "A disagreement is still open.", Why: "One ruling settles it.", Button: "Ask for a ruling again"},
}

// Ending words the screen's End.
func (s screen) Ending() ending {
	end := s.End
	switch {
	case end.Status == events.Converged && s.FromTable:
		return ending{Title: "This is what the table shows."}
	case end.Status == events.Converged:
		return ending{Title: "Nothing is left to ask."}
	case end.Status == events.Conjectured:
		return ending{"These rules come from past solutions alone.", "Some may be only habits, and others may be missing.", "confirm", "Go through them"}
	case endings[end.Cause] != ending{}:
		return endings[end.Cause]
	case end.Status == events.Collapsed:
		return ending{Title: "No rules fit all these answers.", Why: misfit}
	}
	return ending{Title: "This session has stopped.", Why: sentence(end.Reason) + " Every answer is kept.", Button: "Carry on"}
}

// resume carries a session on, with the step that its ending offered.
func (v *request) resume() error {
	var skipped []events.QuestionID
	v.mu.Lock()
	for _, entry := range v.ledger.Entries() {
		if v.Get("step") == askSkipped && entry.Verdict() == events.Skip {
			skipped = append(skipped, entry.ID)
		}
	}
	v.mu.Unlock()
	if skipped != nil && v.name == "" {
		return errNotJoined
	}
	return v.resumeWithout(skipped...)
}

// resumeWithout first retracts the answers to some questions.
func (v *request) resumeWithout(questions ...events.QuestionID) error {
	for _, id := range questions {
		if err := v.coordinator.Retract(v.r.Context(), v.session, events.Withdrawn{Question: id, By: v.name}); err != nil {
			return err
		}
	}
	v.mu.Lock()
	change := resumption(v.Get("step"), &v.ledger)
	v.mu.Unlock()
	err := v.coordinator.Resume(v.r.Context(), v.session, change)
	if err == nil && v.started().Table != "" {
		err = v.score(v.session)
	}
	if err != nil {
		return err
	}
	return v.redirect(v.path)
}

// resumption makes the change of settings that a step names.
func resumption(step string, ledger *events.Ledger) coordinator.Resumption {
	s := ledger.Start.Settings
	switch step {
	case "widen":
		s.Widen = true
	case "whole", "parts":
		s.CompleteOnly, s.Rules = step == "whole", s.Person && step == "parts"
	case "parents":
		if s.MaxParents != nil {
			s.MaxParents = new(*s.MaxParents + 1)
		} else { // Every net was tried, so some answers are slips.
			s.Noise += (0.5 - s.Noise) / 5
		}
	case "confirm":
		session.AnsweredBy(true, ledger.Start.Subject, &s)
	case "cycles":
		s.AllowCycles = true
	case "compare":
		s.Comparisons += prefer.DefaultComparisons
	case "check":
		s.Probes = events.PersonProbes
		for _, entry := range ledger.Entries() {
			if entry.Purpose == events.Probe && entry.Repeats == 0 && entry.Verdict() != "" {
				s.Probes++
			}
		}
	default:
		return coordinator.Resumption{}
	}
	return coordinator.Resumption{Settings: &s}
}
