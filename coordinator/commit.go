package coordinator

import (
	"context"
	"time"

	"elicit/events"
)

type appendResult struct {
	count int
	err   error
}

// beginAppend sends the unsaved events on their way. Those recorded meanwhile make up the next
// batch, so the more workers there are, the more answers share one sync.
func (h *host) beginAppend() {
	batch := h.core.Unsaved()
	if len(batch) == 0 {
		return
	}
	appended := make(chan appendResult, 1)
	h.appended = appended
	go func() {
		began := time.Now()
		// Nothing cancels an append: the journal bounds its wait, and answers must not be left in doubt.
		_, err := h.writer.Append(context.Background(), batch...)
		h.countAppend(batch, time.Since(began), err)
		appended <- appendResult{len(batch), err}
	}()
}

func (h *host) endAppend(result appendResult) error {
	h.appended = nil
	if result.err == nil {
		h.core.Saved(result.count)
	}
	return result.err
}

// save returns once every recorded event is durable.
func (h *host) save() error {
	for {
		if h.appended == nil {
			h.beginAppend()
		}
		if h.appended == nil {
			return nil
		}
		if err := h.endAppend(<-h.appended); err != nil {
			return err
		}
	}
}

func (h *host) countAppend(batch []events.Event, took time.Duration, err error) {
	m := h.options.Metrics
	if err != nil {
		m.LogErrors.Inc()
		return
	}
	m.LogLatency.Observe(took.Seconds())
	m.LogEvents.Add(float64(len(batch)))
	var example events.QuestionID
	for _, event := range batch {
		switch e := event.(type) {
		case events.Asked:
			if e.Purpose == events.Example {
				example = e.ID
			} else {
				m.Questions.WithLabelValues(string(e.Form)).Inc()
			}
		case events.Answered:
			if e.Question != example {
				m.Answers.WithLabelValues(string(e.Verdict)).Inc()
			}
		case events.Scored:
			m.ScoringJobs.Inc()
		}
	}
}
