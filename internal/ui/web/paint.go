package web

import (
	"context"
	"html/template"
	"time"

	"elicit/coordinator"
	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/ui/html"
)

// The painter waits this long after an event, so that the next question goes out before the picture is drawn.
const paintDelay = 30 * time.Millisecond

// panels are the parts of a session's page that are the same for everyone.
type panels struct{ progress, network, recent template.HTML }

func (p panels) parts() map[string]template.HTML {
	return map[string]template.HTML{"progress": p.progress, "network": p.network, "recent": p.recent}
}

// paint audits the log as it grows, and keeps the panels up to date. It rests between rounds for longer
// than a round takes, so that watching a fast session does not slow it down.
func (r *room) paint(ctx context.Context) {
	checked := audit.New()
	for r.await(ctx, func() bool { return len(r.unpainted) > 0 }) == nil {
		sleep(ctx, paintDelay)
		began := time.Now()
		r.mu.Lock()
		records := r.unpainted
		r.unpainted = nil
		r.mu.Unlock()
		for _, record := range records {
			_ = checked.Add(record) // The audit keeps its failure, and Result reports it.
		}
		drawn, err := r.drawPanels(ctx, checked)
		if err != nil && ctx.Err() == nil {
			r.logger.Error("the page could not be drawn", "session", r.session, "error", err)
		}
		r.change(func() { r.panels = drawn })
		sleep(ctx, min(3*time.Since(began), 3*time.Second))
	}
}

func (r *room) drawPanels(ctx context.Context, checked *audit.Audit) (p panels, err error) {
	if p.network, err = drawNetwork(checked); err != nil {
		return p, err
	}
	recent, err := r.recall(0, recentAnswers)
	if err != nil {
		return p, err
	}
	recent.Live = true
	if p.recent, err = draw("recent", recent); err != nil {
		return p, err
	}
	if ledger := checked.Ledger(); ledger.Start.Problem != nil {
		status, _ := r.coordinator.Status(ctx, r.session) // Without it, there is only no estimate.
		p.progress, err = drawProgress(ledger, status)
	}
	return p, err
}

func drawNetwork(checked *audit.Audit) (template.HTML, error) {
	result, failure := checked.Result()
	panel := map[string]any{"Failure": failure, "Downloads": downloadsOf(checked.Ledger().Start)}
	if failure == nil {
		network, err := html.Show(result)
		if err != nil {
			return "", err
		}
		panel["Network"] = network
	}
	return draw("learned", panel)
}

func drawProgress(ledger *events.Ledger, status coordinator.Status) (template.HTML, error) {
	answered := 0
	for _, entry := range ledger.Entries() {
		if entry.Purpose != events.Example && entry.Verdict() != "" {
			answered++
		}
	}
	remaining := status.Remaining
	done := float64(answered) / float64(answered+max(1, remaining))
	if ledger.End != nil {
		if remaining, done = 0, 1; ledger.End.Status == events.Stopped {
			done = 0
		}
	}
	return draw("progress", map[string]any{"Answered": answered, "Remaining": remaining, "Done": done})
}
