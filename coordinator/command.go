package coordinator

import (
	"errors"

	json "github.com/goccy/go-json"

	"elicit/coordinator/core"
	"elicit/events"
	"elicit/internal/fault"
)

// A command is a client's change to a session. One of its fields is set.
type command struct {
	Resume  *Resumption       `json:"resume,omitempty"`
	Answer  *events.Answered  `json:"answer,omitempty"`
	Retract *events.Withdrawn `json:"retract,omitempty"`
	Undo    *string           `json:"undo,omitempty"`
	Stop    *string           `json:"stop,omitempty"`
}

// apply is the same for a live session and for one that was loaded for the purpose.
func (c command) apply(s *core.Session) (undone events.QuestionID, err error) {
	switch {
	case c.Resume != nil:
		return 0, s.Resume(*c.Resume)
	case c.Answer != nil:
		return 0, s.Answer(*c.Answer)
	case c.Retract != nil:
		return 0, s.Retract(*c.Retract)
	case c.Undo != nil:
		return s.Undo(*c.Undo)
	case c.Stop != nil:
		s.Stop(*c.Stop)
		return 0, nil
	}
	return 0, errors.New("the coordinator does not know this command")
}

// errDormant reports that no process coordinates a session.
var errDormant = errors.New("the session has no coordinator")

// An outcome carries a result to another process, with the types of the errors that callers tell apart.
type outcome struct {
	Undone        events.QuestionID            `json:"undone,omitempty"`
	Dormant       bool                         `json:"dormant,omitempty"`
	NothingToUndo bool                         `json:"nothing_to_undo,omitempty"`
	Unknown       *events.UnknownQuestionError `json:"unknown,omitempty"`
	Input         bool                         `json:"input,omitempty"`
	Error         string                       `json:"error,omitempty"`
	Hint          string                       `json:"hint,omitempty"`
}

func outcomeOf(undone events.QuestionID, err error) outcome {
	if err == nil {
		return outcome{Undone: undone}
	}
	o := outcome{Error: err.Error(), Dormant: errors.Is(err, errDormant), NothingToUndo: errors.Is(err, ErrNothingToUndo)}
	o.Unknown, _ = errors.AsType[*events.UnknownQuestionError](err)
	if input, ok := errors.AsType[*fault.Input](err); ok {
		o.Input, o.Hint = true, input.Hint
	}
	return o
}

func (o outcome) err() error {
	switch {
	case o.Error == "":
		return nil
	case o.Dormant:
		return errDormant
	case o.NothingToUndo:
		return ErrNothingToUndo
	case o.Unknown != nil:
		return o.Unknown
	case o.Input:
		return &fault.Input{Msg: o.Error, Hint: o.Hint}
	}
	return errors.New(o.Error)
}

// An order is a command on its way to a host's loop.
type order struct {
	command
	outcome chan<- outcome
}

// command passes a client's command to the loop, and waits until its events are durable.
func (h *host) command(data []byte) outcome {
	var c command
	if err := json.Unmarshal(data, &c); err != nil {
		return outcomeOf(0, err)
	}
	if c.Stop != nil {
		// A stop does not wait for the learner to finish thinking.
		h.interrupt(stopError(*c.Stop))
		<-h.done
		if h.status.Load().End != nil {
			return outcome{}
		}
	}
	result := make(chan outcome, 1)
	select {
	case h.orders <- order{c, result}:
		return <-result
	case <-h.done:
		return outcomeOf(0, errDormant)
	}
}

func (h *host) obey(o order) error {
	undone, refusal := o.apply(h.core)
	err := h.save()
	o.outcome <- outcomeOf(undone, errors.Join(refusal, err))
	if err == nil && h.core.Broken() {
		return errReleased // The next worker or follower has it loaded afresh.
	}
	return err
}
