package web

import (
	"context"
	"html/template"
	"time"

	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/ui/html"
)

// Drawing waits this long after an event, so that the next question goes out before the picture is drawn.
const drawDelay = 30 * time.Millisecond

// panels are the parts of a session's page that are the same for everyone.
type panels struct{ progress, next, network, recent template.HTML }

func (p panels) parts() map[string]template.HTML {
	return map[string]template.HTML{"progress": p.progress, "next": p.next, "network": p.network, "recent": p.recent}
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
		result, failure := checked.Result()
		drawn, err := l.drawPanels(checked.Ledger(), result, failure)
		if err != nil && ctx.Err() == nil {
			l.logger.Error("the page could not be drawn", "session", l.session, "error", err)
		}
		l.change(func() { l.panels, l.result, l.audited = drawn, result, records[len(records)-1].Seq })
		sleep(ctx, min(3*time.Since(began), 3*time.Second))
	}
}

func (l *liveSession) drawPanels(ledger *events.Ledger, result *audit.Result, failure error) (p panels, err error) {
	learned := map[string]any{"Failure": failure, "Downloads": downloadsOf(ledger.Start)}
	if failure == nil {
		if learned["Network"], err = html.Show(result); err != nil {
			return p, err
		}
		if p.next, err = drawNext(result); err != nil {
			return p, err
		}
	}
	if p.network, err = draw("learned", learned); err != nil {
		return p, err
	}
	recent, err := l.recall(0, recentAnswers)
	if err != nil {
		return p, err
	}
	recent.Live = true
	if p.recent, err = draw("recent", recent); err != nil || ledger.Start.Problem == nil {
		return p, err
	}
	p.progress, err = drawProgress(ledger)
	return p, err
}

// drawProgress gives no estimate of what is left: until the rules are known, none is to be trusted.
func drawProgress(ledger *events.Ledger) (template.HTML, error) {
	answered, checking := 0, false
	for _, entry := range ledger.Entries() {
		if entry.Purpose != events.Example && entry.Verdict() != "" {
			answered++
		}
		checking = entry.Purpose == events.Probe || checking && entry.Purpose == events.Check
	}
	return draw("progress", map[string]any{"Answered": answered, "Checking": checking && ledger.End == nil})
}
