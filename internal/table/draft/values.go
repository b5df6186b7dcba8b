package draft

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"elicit/internal/table"
	"elicit/internal/text"
)

// A tally counts the cells of one or more columns by value, whatever their letter case.
type tally struct {
	levels []table.Level
	uses   map[string]int
}

func newTally(levels []table.Level) *tally {
	t := &tally{uses: map[string]int{}}
	for _, level := range levels {
		key := text.Fold(level.Text)
		if key != "" && t.uses[key] == 0 {
			t.levels = append(t.levels, level)
		}
		t.uses[key] += level.Uses
	}
	return t
}

func (t *tally) of(name string) int { return t.uses[text.Fold(name)] }

// values returns the distinct values: names in alphabetical order, then numbers in theirs.
// The notes tell of cells that are not taken as they are written, or that look mistyped. place says where a level is.
func (t *tally) values(place func(table.Level) string) (values []table.Level, notes []string) {
	numeric := slices.ContainsFunc(t.levels, isNumber) &&
		!slices.ContainsFunc(t.levels, func(l table.Level) bool { return !isInteger(l) && !table.Missing(l.Text) })
	for _, level := range t.levels {
		bare := table.Meant(level.Text)
		switch {
		case numeric && !isNumber(level):
			notes = append(notes, fmt.Sprintf("%q %s is read as a missing number.", level.Text, place(level)))
		case bare != level.Text && t.of(bare) > 0:
			notes = append(notes, fmt.Sprintf("%q %s is read as %q.", level.Text, place(level), bare))
		default:
			values = append(values, level)
			if meant := t.likelyMeant(level); meant != "" {
				notes = append(notes, fmt.Sprintf("%q %s counts as a value of its own: mend the cell if it means %q.", level.Text, place(level), meant))
			}
		}
	}
	slices.SortFunc(values, func(x, y table.Level) int {
		return cmp.Or(cmp.Compare(x.Number, y.Number), cmp.Compare(x.Text, y.Text))
	})
	return values, notes
}

// likelyMeant returns a far commoner name that a rare one differs from by punctuation, one letter or two swapped.
func (t *tally) likelyMeant(rare table.Level) string {
	const commoner, shortest, mostNames = 3, 4, 1000
	if isNumber(rare) || len(t.levels) > mostNames {
		return ""
	}
	x, uses := text.Fold(rare.Text), t.of(rare.Text)
	for _, common := range t.levels {
		if t.of(common.Text) < commoner*uses {
			continue
		}
		y := text.Fold(common.Text)
		if strings.Join(table.Words(x), "") == strings.Join(table.Words(y), "") {
			return common.Text
		}
		// Names that differ in a digit, as sizes and models do, are meant to.
		if utf8.RuneCountInString(y) >= shortest && !strings.ContainsAny(y, "0123456789") {
			if edits := levenshtein.ComputeDistance(x, y); edits == 1 || edits == 2 && slices.Equal(letters(x), letters(y)) {
				return common.Text
			}
		}
	}
	return ""
}

func letters(s string) []rune { return slices.Sorted(slices.Values([]rune(s))) }
