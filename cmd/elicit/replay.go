package main

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"elicit/events"
	"elicit/internal/fault"
	"elicit/internal/session"
	"elicit/internal/ui/report"
	"elicit/internal/ui/summary"
	"elicit/model"
)

type replayFlags struct {
	output outputFlags
	report destination
	until  string
	head   string
}

func newReplayCommand(app *app) *cobra.Command {
	f := replayFlags{report: destination{flag: "report", kind: reportFile}}
	cmd := &cobra.Command{
		Use:   "replay LOG_OR_SESSION",
		Short: "Rebuild the network from the answers, and audit it",
		Long: `Rebuild the network from the answers alone, with no learner and no oracle, and check every recorded conclusion.
It exits as the session did: 4 if the log is unfinished, and 1 if the audit fails. A LOG of - is standard input.`,
		Example: `  elicit replay ward.jsonl --out ward.constraints
  elicit replay ward --until q20
  elicit replay ward.jsonl --head "$(cat ward.head)" --report ward.html`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := cmp.Or(f.output.check(args, f.report), f.output.table.onlyForTest(app)); err != nil {
				return err
			}
			log, err := f.narrow(app.anyLog(cmd.Context(), args[0]))
			if err != nil {
				return err
			}
			return f.replay(app, log)
		},
	}
	flags := cmd.Flags()
	f.output.add(flags)
	f.output.table.add(flags)
	flags.StringVar(&f.report.path, "report", "", "write a self-contained audit report to `FILE`, as HTML")
	flags.StringVar(&f.until, "until", "", "stop after event `N`, or after the answer to a question such as q20")
	flags.StringVar(&f.head, "head", "", "fail unless the last event has this `HASH`")
	return cmd
}

// narrow applies --until, and then --head.
func (f *replayFlags) narrow(log records) (records, error) {
	var question events.QuestionID
	if seq, err := strconv.ParseUint(f.until, 10, 64); err == nil && seq > 0 {
		log = upToEvent(log, seq)
	} else if question.UnmarshalText([]byte(f.until)) == nil {
		log = upToAnswer(log, question)
	} else if f.until != "" {
		return nil, fault.Inputf("--until is %q", f.until).WithHint("give an event's number, from 1, or a question's id such as q20")
	}
	return log, nil
}

func (f *replayFlags) replay(app *app, log records) error {
	var head events.Hash
	pinned := app.origins.Given("head")
	if err := head.UnmarshalText([]byte(f.head)); pinned && err != nil {
		return fault.Inputf("--head: %w", err).WithHint("learn and replay print a log's head")
	}
	var kept []events.Record
	var first, last time.Time
	var headAt uint64
	checked, err := session.Audit(log, func(r events.Record) {
		first, last = cmp.Or(first, r.Time), r.Time
		if r.Hash == head {
			headAt = r.Seq
		}
		if f.report.path != "" {
			kept = append(kept, r)
		}
	})
	if err != nil {
		return err
	}
	result, err := checked.Result()
	if err != nil {
		return err
	}
	if err := f.output.expect(result.Subject); err != nil {
		return err
	}
	if pinned && result.Head != head {
		return wrongHead(result.Head, headAt)
	}
	return cmp.Or(
		f.output.present(app, result, last.Sub(first)),
		f.report.write(func(w io.Writer) error { return report.Write(w, kept) }),
		ending(result.Status))
}

func wrongHead(actual events.Hash, foundAt uint64) error {
	err := fmt.Errorf("the audit fails: the log's head is %s, not the hash that was given", actual)
	if foundAt > 0 {
		return withHint(err, "that hash seals event %d, and the log has grown since; --until %[1]d audits it as it stood", foundAt)
	}
	return withHint(err, "no event has that hash: the log was cut short or rewritten, or it is another session's")
}

func upToEvent(log records, last uint64) records {
	return func(yield func(events.Record, error) bool) {
		for record, err := range log {
			if !yield(record, err) || record.Seq == last {
				return
			}
		}
	}
}

// upToAnswer keeps what was concluded from a question's answer, and stops before the next question or answer.
func upToAnswer(log records, question events.QuestionID) records {
	return func(yield func(events.Record, error) bool) {
		answered := false
		for record, err := range log {
			switch e := record.Event.(type) {
			case events.Asked, events.Withdrawn, events.Resumed:
				if answered {
					return
				}
			case events.Answered:
				if answered {
					return
				}
				answered = e.Question == question
			}
			if !yield(record, err) {
				return
			}
		}
		if !answered {
			yield(events.Record{}, fault.Inputf("the log has no answer to %s", question).WithHint("`elicit log` lists the questions"))
		}
	}
}

func newExplainCommand(app *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "explain LOG_OR_SESSION CLAIM",
		Short: "Show the answers behind a constraint or an arc, or behind its absence",
		Example: `  elicit explain ward 'roster[0][2] != roster[1][0]'
  elicit explain dinners.jsonl 'main -> wine'`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			checked, err := session.Audit(app.anyLog(cmd.Context(), args[0]), nil)
			if err != nil {
				return err
			}
			explanation, err := checked.Explain(args[1])
			if err != nil {
				return err
			}
			if asJSON {
				return app.printJSON(explanation)
			}
			var problem *model.Problem
			if start := checked.Ledger().Start; start.Subject == events.Constraints {
				if problem, err = start.Problem.Compile(); err != nil {
					return err
				}
			}
			return summary.WriteExplanation(app.stdout, explanation, problem, app.style())
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the explanation as one JSON object")
	return cmd
}
