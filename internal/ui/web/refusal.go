package web

import (
	"errors"
	"net/http"
	"regexp"
	"strings"

	"elicit/coordinator"
	"elicit/events"
	"elicit/events/journal"
	"elicit/internal/fault"
	"elicit/internal/ui/words"
)

// A refusal is an error in words for the page.
type refusal struct {
	Status        int
	Message, Hint string
}

func (r *refusal) Error() string { return r.Message }

// explain words an error. It logs those that are not the visitor's doing, without the address, which holds a token.
func (s *Server) explain(err error) *refusal {
	if refused, ok := errors.AsType[*refusal](err); ok {
		return refused
	}
	if input, ok := errors.AsType[*fault.Input](err); ok {
		return &refusal{http.StatusBadRequest, sentence(inControls(err.Error())), onPage(input.Hint)}
	}
	if _, ok := errors.AsType[*journal.ExistsError](err); ok {
		return &refusal{http.StatusConflict, sentence(err.Error()), "Choose another name, or leave it blank."}
	}
	if _, ok := errors.AsType[*events.UnknownQuestionError](err); ok || errors.Is(err, coordinator.ErrNothingToUndo) {
		return &refusal{Status: http.StatusConflict, Message: sentence(err.Error())}
	}
	s.logger.Error("a request to the page failed", "error", err)
	return &refusal{http.StatusInternalServerError, "Something went wrong on the server.", "Try again: every recorded answer is kept. The server's log says what it was."}
}

// controls names the form's control for each flag that a message from the shared readers may mention.
var controls = map[string]string{
	"score": "Rating", "order": "Rating labels", "ignore": "Leave out", "keep": "Keep", "choice": "Choice", "task": "Task", "person": "Person", "rank": "Rank",
	"layout": "Layout", "period": "Days in a roster", "start": "First day", "dates": "Dates", "skip": "Leave out",
}

var (
	flagName = regexp.MustCompile(`--([a-z][a-z-]*)( "[^"]*"| \d[\d-]*)?`)
	// A way out that needs a terminal or a problem file, with the words that lead up to it.
	notOnPage = regexp.MustCompile(`(^|; |, or |, and |\. If [^,]*, )[^;,]*(--[a-z]|` + "`elicit" + `|the domain|problem's (domain|labels))[^;,]*`)
)

// inControls names controls in place of flags.
func inControls(message string) string {
	return flagName.ReplaceAllStringFunc(message, func(flag string) string {
		switch parts := flagName.FindStringSubmatch(flag); {
		case controls[parts[1]] == "":
			return flag
		case parts[2] == "":
			return "“" + controls[parts[1]] + "”"
		default:
			return parts[2][1:] + " under “" + controls[parts[1]] + "”"
		}
	})
}

// onPage rewords a hint or a note for someone who has only the page.
func onPage(advice string) string {
	advice = notOnPage.ReplaceAllString(inControls(strings.ReplaceAll(advice, "add them as weights", "give them below")), "")
	return sentence(strings.TrimPrefix(strings.TrimLeft(advice, ";, "), "or "))
}

// sentence gives a message its full stop, and a capital unless it starts with a name such as q1 or ward.csv.
func sentence(s string) string {
	if first, _, _ := strings.Cut(s, " "); !strings.ContainsAny(first, ".:_0123456789") {
		s = words.Capital(s)
	}
	if s != "" && !strings.ContainsAny(s[len(s)-1:], ".?") {
		s += "."
	}
	return s
}
