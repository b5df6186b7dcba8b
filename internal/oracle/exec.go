package oracle

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"elicit/events"
	"elicit/model"
)

// Exec returns an oracle that runs a program for each question, with the values as JSON on its
// input. Exit code 0 is yes and Options.NoExit is no. Any other is a fault, since a crash often exits 1.
// For a comparison the two codes mean first and second. Rules are skipped.
func Exec(line string, options Options) Oracle {
	options.NoExit = cmp.Or(options.NoExit, DefaultNoExit)
	return script{line, options}
}

type script struct {
	line    string
	options Options
}

func (script) Kind() Kind { return Program }

func (s script) Ask(ctx context.Context, q events.Question) (Answer, error) {
	switch q.Form {
	case events.Assignment:
		return s.run(ctx, q, q.Values, events.Yes, events.No)
	case events.Comparison:
		return s.run(ctx, q, map[string]model.Values{"first": q.First, "second": q.Second}, events.First, events.Second)
	default:
		return Answer{Verdict: events.Skip}, nil
	}
}

func (s script) run(ctx context.Context, q events.Question, subject any, yes, no events.Verdict) (Answer, error) {
	input, err := json.Marshal(subject)
	if err != nil {
		return Answer{}, err
	}
	p := newProcess(s.line)
	p.cmd.Stdin = bytes.NewReader(append(input, '\n'))
	p.cmd.Stdout = p.cmd.Stderr // Validators complain on either.
	if err := p.start(); err != nil {
		return Answer{}, err
	}

	ctx, cancel := s.options.limit(ctx)
	defer cancel()
	select {
	case <-p.exited:
	case <-ctx.Done():
		p.kill()
		return Answer{}, p.interrupted(ctx, &Fault{Question: q, Hint: "if it needs longer, raise --oracle-timeout"})
	}

	switch p.cmd.ProcessState.ExitCode() {
	case 0:
		return Answer{Verdict: yes}, nil
	case s.options.NoExit:
		return Answer{Verdict: no}, nil
	}
	return Answer{}, &Fault{Question: q, Msg: p.ending(), Exited: true, Stderr: p.stderr.String(),
		Hint: fmt.Sprintf("exit 0 means %s and %d means %s; --no-exit names another code for %[3]s", yes, s.options.NoExit, no)}
}
