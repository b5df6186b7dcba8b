package terminal

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"elicit/events"
	"elicit/internal/lists"
	"elicit/internal/oracle"
	"elicit/internal/ui/view"
	"elicit/internal/ui/words"
	"elicit/model"
)

// A Person is an oracle who answers at a terminal, or through a pipe.
type Person struct {
	problem  *model.Problem
	keyboard *keyboard
	out      *os.File
	status   func() string

	// given lists the questions answered here, as they were shown, so that a repeat can say that it is one.
	given []string
}

// NewPerson asks on out, under a line of status, and reads from in.
func NewPerson(problem *model.Problem, in, out *os.File, status func() string) *Person {
	return &Person{problem: problem, keyboard: newKeyboard(in), out: out, status: status}
}

// Kind implements oracle.Oracle.
func (*Person) Kind() oracle.Kind { return oracle.Person }

// Ask implements oracle.Oracle. The end of the input is a wish to stop, and never an answer.
func (p *Person) Ask(ctx context.Context, q events.Question) (oracle.Answer, error) {
	shown := view.Ask(p.problem, q)
	m, text := menuFor(shown, len(q.Constraints) > 0), drawing{Width(p.out), true}.question(shown)
	if m == nil {
		return oracle.Answer{}, fmt.Errorf("%s is a %q question, which this release cannot show", q.ID, q.Form)
	}
	repeat := ""
	if slices.Contains(p.given, text) {
		repeat = "asked again, to be sure"
	}
	fmt.Fprintf(p.out, "\n── %s\n%s\n", Join(q.ID.String(), repeat, p.status()), text)
	for {
		chosen, err := p.choose(ctx, m)
		if err == nil && chosen.amends {
			chosen.answer.Amendment, err = p.amend(ctx, *q.Limit)
		}
		switch {
		case errors.Is(err, io.EOF):
			return oracle.Answer{}, oracle.ErrQuit
		case err != nil:
			return oracle.Answer{}, err
		case !chosen.formulas:
			p.remember(text, chosen)
			return chosen.answer, chosen.instead
		}
		formulas := lists.Map(words.Style(words.Formulas).Parsed(p.problem, q.Constraints), Text)
		fmt.Fprintf(p.out, "\n%s\n\n", Indent(strings.Join(formulas, "\n")))
	}
}

func (p *Person) remember(question string, chosen choice) {
	if chosen.instead == nil {
		p.given = append(p.given, question)
	} else if errors.Is(chosen.instead, oracle.ErrUndo) {
		p.given = p.given[:max(len(p.given)-1, 0)]
	}
}

func (p *Person) choose(ctx context.Context, m menu) (choice, error) {
	for {
		fmt.Fprint(p.out, wrap(m.String(), Width(p.out)))
		if err := p.keyboard.discard(ctx); err != nil {
			return choice{}, err
		}
		fmt.Fprint(p.out, "> ")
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
