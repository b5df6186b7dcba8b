package terminal

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"elicit/events"
	"elicit/internal/text"
)

// amend asks for a limit's number, and who is exempt. It returns nil if neither changes.
func (p *Person) amend(ctx context.Context, limit events.Limit) (_ *events.Amendment, err error) {
	var a events.Amendment
	if limit.Number != nil {
		err = p.fill(ctx, fmt.Sprintf("How many %s? Enter keeps %d.", limit.Unit, *limit.Number), func(line string) bool {
			n, err := strconv.Atoi(line)
			if err == nil && n != *limit.Number {
				a.Number = &n
			}
			return err == nil
		})
	}
	if err == nil && len(limit.Rows) > 1 {
		rows := text.NewIndex(limit.Rows)
		err = p.fill(ctx, "Which are exempt, of "+strings.Join(limit.Rows, ", ")+"? Put commas between them. Enter is none.", func(line string) bool {
			var named []int
			for name := range strings.SplitSeq(line, ",") {
				i, ok := rows.Find(name)
				if named = append(named, i); !ok {
					return false
				}
			}
			a.Exempt = slices.DeleteFunc(slices.Clone(limit.Rows), func(row string) bool { i, _ := rows.Find(row); return !slices.Contains(named, i) })
			return true
		})
	}
	if a.Number == nil && a.Exempt == nil {
		return nil, err
	}
	return &a, err
}

// fill asks until a line is empty, or is taken.
func (p *Person) fill(ctx context.Context, prompt string, take func(string) bool) error {
	for {
		fmt.Fprintf(p.out, "%s> ", wrap(Text(prompt), Width(p.out)))
		line, err := p.keyboard.line(ctx)
		if err != nil || line == "" || take(line) {
			return err
		}
		fmt.Fprintf(p.out, "“%s” does not answer that.\n", Text(line))
	}
}
