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

// Drawing waits this long after an event, so that the next question goes out before the picture is drawn.
const drawDelay = 30 * time.Millisecond

// panels are the parts of a session's page that are the same for everyone.
type panels struct{ progress, network, recent template.HTML }

func (p panels) parts() map[string]template.HTML {
	return map[string]template.HTML{"progress": p.progress, "network": p.network, "recent": p.recent}
}

// redraw audits the log as it grows, and keeps the panels up to date. It rests between rounds for longer
// than a round takes, so that watching a fast session does not slow it down.
func (l *liveSession) redraw(ctx context.Context) {
	checked := audit.New()
	for l.await(ctx, func() bool { return len(l.undrawn) > 0 }) == nil {
		sleep(ctx, drawDelay)
		began := time.Now()
		l.mu.Lock()
		records := l.undrawn
		l.undrawn = nil
		l.mu.Unlock()
		for _, record := range records {
			_ = checked.Add(record) // The audit keeps its failure, and Result reports it.
		}
		drawn, err := l.drawPanels(ctx, checked)
		if err != nil && ctx.Err() == nil {
			l.logger.Error("the page could not be drawn", "session", l.session, "error", err)
		}
		l.change(func() { l.panels = drawn })
		sleep(ctx, min(3*time.Since(began), 3*time.Second))
	}
}

func (l *liveSession) drawPanels(ctx context.Context, checked *audit.Audit) (p panels, err error) {
	if p.network, err = drawNetwork(checked); err != nil {
		return p, err
	}
	recent, err := l.recall(0, recentAnswers)
	if err != nil {
		return p, err
	}
	recent.Live = true
	if p.recent, err = draw("recent", recent); err != nil {
		return p, err
	}
	if ledger := checked.Ledger(); ledger.Start.Problem != nil {
		status, _ := l.coordinator.Status(ctx, l.session) // Without it, there is only no estimate.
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
