package oracle

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"elicit/events"
)

// MaxReply is the most bytes in one line from a Command oracle.
const MaxReply = 64 << 10

// Command returns an oracle that is a long-running program, which reads a question and writes an
// answer, each as one line of JSON. After a fault the next question starts it again.
func Command(line string, options Options) Oracle {
	return &command{line: line, options: options}
}

type command struct {
	line    string
	options Options

	process *process // Nil while none runs.
	stdin   io.WriteCloser
	stdout  *os.File
	replies *bufio.Scanner
}

func (*command) Kind() Kind { return Program }

func (c *command) Ask(ctx context.Context, q events.Question) (Answer, error) {
	if err := c.Start(); err != nil {
		return Answer{}, err
	}
	ctx, cancel := c.options.limit(ctx)
	defer cancel()
	stdin, stdout := c.stdin, c.stdout
	disarm := context.AfterFunc(ctx, func() { _, _ = stdin.Close(), stdout.Close() })

	verdict, err := c.exchange(q)
	if disarm() && err == nil {
		return Answer{Verdict: verdict}, nil
	}
	defer c.Close()
	return Answer{}, c.diagnose(ctx, q, err)
}

// Start implements Starter.
func (c *command) Start() error {
	if c.process != nil {
		return nil
	}
	// Unlike StdoutPipe, a pipe of our own stays open for a last answer after the program exits.
	stdout, childsEnd, err := os.Pipe()
	if err != nil {
		return err
	}
	defer childsEnd.Close()
	p := newProcess(c.line)
	p.cmd.Stdout = childsEnd
	if c.stdin, err = p.cmd.StdinPipe(); err == nil {
		err = p.start()
	}
	if err != nil {
		return errors.Join(err, stdout.Close())
	}
	c.process, c.stdout, c.replies = p, stdout, bufio.NewScanner(stdout)
	c.replies.Buffer(nil, MaxReply)
	return nil
}

// errSilent is the end of a program's output.
var errSilent = errors.New("closed its output")

func (c *command) exchange(q events.Question) (events.Verdict, error) {
	request, err := json.Marshal(q)
	if err != nil {
		return "", err
	}
	// If the write fails the program has gone, and what it printed before that says more.
	_, _ = c.stdin.Write(append(request, '\n'))
	for c.replies.Scan() {
		if line := bytes.TrimSpace(c.replies.Bytes()); len(line) > 0 {
			return parseReply(line, q)
		}
	}
	if errors.Is(c.replies.Err(), bufio.ErrTooLong) {
		return "", fmt.Errorf("wrote a line of more than %d bytes", MaxReply)
	}
	return "", errSilent
}

func parseReply(line []byte, q events.Question) (events.Verdict, error) {
	var reply struct {
		ID     string         `json:"id"`
		Answer events.Verdict `json:"answer"`
	}
	switch {
	case json.Unmarshal(line, &reply) != nil:
		return "", fmt.Errorf("wrote %.200q, which is not an answer", line)
	case reply.ID != q.ID.String():
		return "", fmt.Errorf("wrote %.200q, which does not have that id", line)
	case !q.Form.Allows(reply.Answer):
		return "", fmt.Errorf("wrote %.200q, which does not answer a question of kind %q", line, q.Form)
	}
	return reply.Answer, nil
}

// diagnose ends the program, and explains why it gave no answer.
func (c *command) diagnose(ctx context.Context, q events.Question, err error) error {
	p := c.process
	if ctx.Err() != nil {
		p.kill()
		return p.interrupted(ctx, &Fault{Question: q,
			Hint: "flush the output after each answer; if it needs longer, raise --oracle-timeout"})
	}
	fault := &Fault{Question: q, Msg: err.Error()}
	if !errors.Is(err, errSilent) {
		example := events.Yes
		if q.Form == events.Comparison {
			example = events.First
		}
		fault.Hint = fmt.Sprintf(`answer with one line such as {"id":%q,"answer":%q}, and print all else to standard error`, q.ID, example)
		p.kill()
	} else if p.stop() {
		fault.Msg, fault.Exited = p.ending()+" without answering", true
	}
	fault.Stderr = p.stderr.String()
	return fault
}

// Close ends the program's input, and then the program if that does not.
func (c *command) Close() error {
	if c.process == nil {
		return nil
	}
	_ = c.stdin.Close() // Either pipe may be closed already.
	c.process.stop()
	_ = c.stdout.Close()
	c.process = nil
	return nil
}
