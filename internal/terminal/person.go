package terminal

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"elicit/events"
	"elicit/internal/oracle"
	"elicit/model"
)

// A Person is an oracle who answers at a terminal, or through a pipe.
type Person struct {
	problem  *model.Problem
	keyboard *keyboard
	out      *os.File
	status   func() string
}

// NewPerson asks on out, under a line of status, and reads from in.
func NewPerson(problem *model.Problem, in, out *os.File, status func() string) *Person {
	return &Person{problem: problem, keyboard: newKeyboard(in), out: out, status: status}
}

// Kind implements oracle.Oracle.
func (*Person) Kind() oracle.Kind { return oracle.Person }

// Ask implements oracle.Oracle. The end of the input is a wish to stop, and never an answer.
func (p *Person) Ask(ctx context.Context, q events.Question) (oracle.Answer, error) {
	text, err := view{p.problem, Width(p.out)}.question(q)
	if err != nil {
		return oracle.Answer{}, err
	}
	fmt.Fprintf(p.out, "\n── %s\n%s\n", Join(q.ID.String(), p.status()), text)
	for {
		chosen, err := p.choose(ctx, menuFor(q))
		switch {
		case errors.Is(err, io.EOF):
			return oracle.Answer{}, oracle.ErrQuit
		case err != nil:
			return oracle.Answer{}, err
		case !chosen.lists:
			return chosen.answer, chosen.instead
		}
		fmt.Fprintf(p.out, "\n%s\n", Indent(lines(q.Constraints)))
	}
}

func (p *Person) choose(ctx context.Context, m menu) (choice, error) {
	for {
		fmt.Fprintf(p.out, "%s\n> ", m)
		word, echoed, err := p.read(ctx, m)
		chosen, understood := m.find(word)
		if !echoed {
			fmt.Fprintln(p.out, chosen.meaning)
		}
		if understood || err != nil {
			return chosen, err
		}
		if word != "" {
			fmt.Fprintf(p.out, "“%s” is not one of the choices.\n", Text(word))
		}
	}
}

func (p *Person) read(ctx context.Context, m menu) (word string, echoed bool, err error) {
	if p.keyboard.terminal && m.byKey() {
		word, err = p.keyboard.key(ctx, func(key string) bool {
			_, offered := m.find(key)
			return offered
		})
		return word, false, err
	}
	word, err = p.keyboard.line(ctx)
	return word, p.keyboard.terminal && err == nil, err
}
