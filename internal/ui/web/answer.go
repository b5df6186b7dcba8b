package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"time"

	"elicit/events"
	"elicit/internal/fault"
	"elicit/internal/wire"
)

// The cookie only saves retyping a name. It opens nothing.
const nameCookie, nameLifetime = "elicit_name", 90 * 24 * time.Hour

func nameOf(r *http.Request) string {
	if cookie, err := r.Cookie(nameCookie); err == nil {
		if name, err := url.QueryUnescape(cookie.Value); err == nil && wire.CheckSource(name) == nil {
			return name
		}
	}
	return ""
}

func (v *request) remember(name string, lifetime time.Duration) error {
	http.SetCookie(v.w, &http.Cookie{
		Name: nameCookie, Value: url.QueryEscape(name), Path: v.path, MaxAge: int(lifetime.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: v.r.TLS != nil,
	})
	return v.redirect(v.path)
}

func (v *request) join() error {
	name := v.text("name")
	if err := wire.CheckSource(name); err != nil {
		return fault.Inputf("%v", err)
	}
	open := func(t tab, _ int) bool { return t == tab{v.path, name} }
	answering := func(r *respondent, users int) bool { return r.name == name && users > 0 }
	if name != v.name && (v.respondents.has(answering) || v.tabs.has(open)) {
		return &refusal{http.StatusConflict, fmt.Sprintf("Someone is answering as %s just now.", name), "Choose another name, or close that page first."}
	}
	return v.remember(name, nameLifetime)
}

func (v *request) leave() error {
	v.respondents.drop(v.name)
	v.tabs.evict(func(_ string, t *pooled[tab]) bool { return t.runner == tab{v.path, v.name} })
	return v.remember("", -time.Second)
}

var errNotJoined = &refusal{http.StatusForbidden, "You have not joined this session.", "Give your name first, so that the record says who made the change."}

// joined serves only a visitor who has given their name.
func joined(serve handler) handler {
	return inSession(func(v *request) error {
		if v.name == "" {
			return errNotJoined
		}
		return serve(v)
	})
}

func (f form) question(field string, id *events.QuestionID) error {
	if err := id.UnmarshalText([]byte(f.Get(field))); err != nil {
		return fault.Inputf("%v", err)
	}
	return nil
}

func (v *request) answer() error {
	a := events.Answered{Source: v.name, Verdict: events.Verdict(v.Get("verdict"))}
	err := v.question("question", &a.Question)
	if v.Has("mistaken") {
		a.Verdict, err = events.No, cmp.Or(err, v.question("mistaken", &a.Mistaken))
	} else if err == nil && a.Verdict == events.Yes {
		a.Amendment, err = v.amendment()
	}
	if err == nil {
		err = v.record(v.r.Context(), a)
	}
	if err != nil {
		return err
	}
	return v.redirect(v.path)
}

// amendment reads how a yes changes a limit. The form always has the number, changed or not.
func (f form) amendment() (*events.Amendment, error) {
	a := events.Amendment{Exempt: f.Values["exempt"]}
	if number := f.Get("number"); number != f.Get("suggested") {
		n, err := strconv.Atoi(number)
		if a.Number = &n; err != nil {
			return nil, fault.Inputf("a limit needs a whole number").WithHint("give one, or say that there is no such limit")
		}
	}
	if a.Number == nil && a.Exempt == nil {
		return nil, nil
	}
	return &a, nil
}

// record returns once the log has an answer. It is safe to repeat, also on a server that has just started.
func (l *liveSession) record(ctx context.Context, answer events.Answered) error {
	err := l.coordinator.Answer(ctx, l.session, answer)
	if _, refused := errors.AsType[*fault.Input](err); refused {
		return err
	}
	if _, unknown := errors.AsType[*events.UnknownQuestionError](err); unknown {
		return &refusal{Status: http.StatusConflict, Message: "Your answer was not recorded: the session has no such question."}
	}
	same := false
	if err == nil {
		err = l.awaitFor(ctx, recordTimeout, func() bool {
			entry := l.ledger.Entry(answer.Question)
			same = entry != nil && slices.ContainsFunc(entry.Answers, func(a events.Answered) bool { return reflect.DeepEqual(a, answer) })
			return entry != nil && entry.AnsweredBy(answer.Source)
		})
	}
	switch {
	case err != nil:
		l.logger.Warn("an answer must be sent again", "session", l.session, "error", err)
		return &refusal{http.StatusServiceUnavailable, "The answer is not recorded yet.", "Send it again."}
	case !same:
		return &refusal{http.StatusConflict, fmt.Sprintf("You have already answered %s.", answer.Question), "Undo or retract that answer to change it."}
	}
	return nil
}

func (v *request) undo() error {
	if _, err := v.coordinator.Undo(v.r.Context(), v.session, v.name); err != nil {
		return err
	}
	return v.resumeWithout()
}

func (v *request) retract() error {
	var id events.QuestionID
	if err := v.question("question", &id); err != nil {
		return err
	}
	return v.resumeWithout(id)
}
