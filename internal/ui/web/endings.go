package web

import (
	"html/template"

	"elicit/coordinator"
	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/preference/prefer"
	"elicit/internal/session"
	"elicit/internal/ui/html"
	"elicit/internal/ui/words"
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

func endingOf(end *events.Ended) ending {
	switch {
	case end == nil || end.Status == events.Converged:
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
	step := v.r.PostFormValue("step")
	var skipped []events.QuestionID
	v.mu.Lock()
	change := resumption(step, &v.ledger)
	for _, entry := range v.ledger.Entries() {
		if step == askSkipped && entry.Verdict() == events.Skip {
			skipped = append(skipped, entry.ID)
		}
	}
	v.mu.Unlock()
	for _, id := range skipped {
		if err := v.withdraw(id); err != nil {
			return err
		}
	}
	if err := v.coordinator.Resume(v.r.Context(), v.session, change); err != nil {
		return err
	}
	if v.start().Table != "" {
		if err := v.score(v.session); err != nil {
			return err
		}
	}
	return v.back()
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

// drawNext offers what only the audit can tell of an ending: the answers to reconsider, or what the rules are good for.
func drawNext(result *audit.Result) (template.HTML, error) {
	if !result.Finished {
		return "", nil
	}
	next := map[string]any{"Converged": result.Status == events.Converged}
	if result.Status == events.Converged && result.Settings.Algorithm == events.FindBest {
		next["More"] = "compare"
	}
	if c := result.Constraints; c != nil {
		suspects, err := html.Testimonies(c.Problem, c.Conflict)
		if err != nil {
			return "", err
		}
		next["Suspects"], next["Whole"] = history{Answers: suspects, Live: true}, words.Whole(c.Problem)
		if c.Coverage != nil && !c.Coverage.Full() {
			next["More"] = "check"
		}
	}
	return draw("next", next)
}
