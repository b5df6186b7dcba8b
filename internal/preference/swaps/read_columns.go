package swaps

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"elicit/internal/fault"
	"elicit/internal/table"
)

// Headings that give a column's role away, with their spaces and punctuation removed.
var (
	choiceHeading = regexp.MustCompile(`^(is)?(choice|chosen|chose|selected|selection|picked|pick|bought|purchased)(option|alt)?$`)
	rankHeading   = role(`rank(ing)?`)
	taskHeading   = role(`choice|(choice)?(task|set|question|ques|scenario|situation|trial|ch|obs|case|q)`)
	optionHeading = role(`alt|alternative|option|concept|position|profile|card`)
	personHeading = role(`respondent|resp|participant|person|rater|panell?ist|judge|reviewer|voter|sysresp|responseid`)
	// These may also be attributes, as in "subject: history". They name people if their values hold digits.
	memberHeading = role(`id|subject|subj|user|customer|consumer|individual|uuid|caseid`)
	serialHeading = role(`|id|row|index|obs|record|response|unnamed0`)
	dateCell      = regexp.MustCompile(`^\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}\b`)
	dateHeading   = regexp.MustCompile(`(?i)\b(date|timestamp)\b`)
)

func role(names string) *regexp.Regexp {
	return regexp.MustCompile(`^(` + names + `)(id|no|nr|num|number|name)?$`)
}

// noColumn stands for a column that the table does not have.
const noColumn = -1

// named reports whether a column that has no role yet has such a heading.
func (r *reader) named(column int, heading *regexp.Regexp) bool {
	return r.free(column) && heading.MatchString(strings.ReplaceAll(table.Key(r.Header[column]), " ", ""))
}

func (r *reader) free(column int) bool { return !r.taken[column] && !r.kept[column] }

// first returns the first column that passes a test.
func (r *reader) first(test func(column int) bool) int {
	for column := range r.Header {
		if test(column) {
			return column
		}
	}
	return noColumn
}

// take gives a column the role that an option names. If the option is empty, it takes the column that was recognised, if any.
func (r *reader) take(option *string, recognised int) (column int, err error) {
	if column = recognised; *option != "" {
		if column, err = r.Column(*option); err != nil {
			return noColumn, err
		}
	}
	if column != noColumn {
		*option, r.taken[column] = r.Header[column], true
	}
	return column, nil
}

func (r *reader) leaveOut(column int, why string) {
	r.taken[column], r.LeftOut = true, append(r.LeftOut, LeftOut{r.Header[column], why})
}

// distinct returns a column's values, and each row's. A column that cannot be read has none.
func (r *reader) distinct(column int) ([]table.Level, []int32) {
	levels, byRow, _ := r.Levels(column) // The error comes back when the column is used.
	return levels, byRow
}

// personColumn is the column that looks as if it says who answered.
func (r *reader) personColumn() int {
	return r.first(func(column int) bool {
		if !r.named(column, personHeading) && !r.named(column, memberHeading) {
			return false
		}
		levels, _ := r.distinct(column)
		coded := !slices.ContainsFunc(levels, func(l table.Level) bool { return l.Text != "" && !strings.ContainsAny(l.Text, "0123456789") })
		return 2*len(levels) <= r.Len() && (coded || r.named(column, personHeading))
	})
}

// leaveOutBookkeeping leaves out dates and serial numbers. It refuses a column that numbers blocks of rows, since
// that may be a person, a task or an attribute.
func (r *reader) leaveOutBookkeeping() error {
	const fewBlocks = 20
	for column, name := range r.Header {
		if !r.free(column) || !r.learning {
			continue
		}
		levels, byRow := r.distinct(column)
		undated := func(l table.Level) bool { return !isMissing(l) && !dateCell.MatchString(l.Text) }
		switch {
		case len(levels) > 1 && !slices.ContainsFunc(levels, undated), dateHeading.MatchString(table.Key(name)) && len(levels) > ExactValues:
			r.leaveOut(column, "holds dates")
		case 2*len(levels) > r.Len() && r.Len() > fewRows && (r.named(column, serialHeading) || r.named(column, personHeading)):
			r.leaveOut(column, "numbers the rows")
		case r.Person+r.Task == "" && len(levels) >= fewBlocks && len(levels) < r.Len() && slices.IsSorted(byRow) && serial(levels):
			return r.headerFault("%q numbers blocks of rows, and may be no attribute", name).
				WithHint("if it says who answered, add --person %[1]q; if it is the task, --task %[1]q; if it is an attribute, --keep %[1]q", name)
		}
	}
	return nil
}

// serial reports whether the values count up in ones, from a number such as 0, 1 or 101.
func serial(levels []table.Level) bool {
	for i, level := range levels {
		if level.Number != levels[0].Number+float64(i) {
			return false
		}
	}
	return len(levels) > 0 && int(levels[0].Number)%100 <= 1
}

// unnamed refuses a table in which nothing says what was preferred, and names the flag that it looks to need.
func (r *reader) unnamed() *fault.Input {
	err := r.headerFault("the table has no better.NAME and worse.NAME columns, and no rating column is named")
	if choice := r.first(r.holdsChoices); choice != noColumn {
		return err.WithHint("if %[1]q says what was chosen, add --choice %[1]q; for a rated table, name the ratings with --score", r.Header[choice])
	}
	if rank := r.first(r.holdsRanks); rank != noColumn {
		return err.WithHint("if %[1]q ranks the rows, add --rank %[1]q; for a rated table, name the ratings with --score", r.Header[rank])
	}
	rating := r.first(func(column int) bool { return r.named(column, role(`rating|score|overall|stars|liking`)) })
	if rating == noColumn {
		rating = len(r.Header) - 1
	}
	return err.WithHint("for a rated table, name it, as in --score %q; for choices, use --choice", r.Header[rating])
}

// holdsRanks reports whether a column gives each run of so many rows the places from 1 on, and not always in one order.
func (r *reader) holdsRanks(column int) bool {
	levels, byRow := r.distinct(column)
	size, shuffled := len(levels), false
	if size < 3 || slices.ContainsFunc(levels, func(l table.Level) bool { return !(l.Number >= 1 && l.Number <= float64(size)) }) {
		return false
	}
	for run := range slices.Chunk(byRow, size) {
		if shuffled = shuffled || !slices.IsSorted(run); !slices.Equal(slices.Sorted(slices.Values(run)), count(size)) {
			return false
		}
	}
	return shuffled
}

// holdsChoices reports whether a column could be read as saying what was chosen.
func (r *reader) holdsChoices(column int) bool {
	w := r.findOptions(column)
	if w == nil {
		return r.taskColumn(column) != noColumn
	}
	_, err := r.chosenSides(column, w)
	return err == nil
}

// groups numbers the rows' combinations of values in some columns, as they first appear. A blank cell repeats the one above it.
func (r *reader) groups(columns ...int) (byRow []int32, count int) {
	byRow, count = make([]int32, r.Len()), 1
	for _, column := range columns {
		if column == noColumn {
			continue
		}
		levels, codes := r.distinct(column)
		numbers := map[[2]int32]int32{}
		for row := range codes {
			if row > 0 && levels[codes[row]].Text == "" {
				codes[row] = codes[row-1]
			}
			key := [2]int32{byRow[row], codes[row]}
			if _, seen := numbers[key]; !seen {
				numbers[key] = int32(len(numbers))
			}
			byRow[row] = numbers[key]
		}
		count = max(1, len(numbers))
	}
	return byRow, count
}

// taskColumn finds the column that, for each person, groups the rows so that one in each group is chosen.
// If its heading says so, some groups may have none.
func (r *reader) taskColumn(choice int) int {
	chosen, err := r.marks(choice)
	if err != nil {
		return noColumn
	}
	fits := func(column int, declined bool) bool {
		tasks, count := r.groups(cmp.Or(r.person+1, r.personColumn()+1)-1, column)
		if declined {
			tasks, count = restarted(tasks, count, chosen)
		}
		choices := tally(tasks, count, chosen)
		return 2*count <= r.Len() && slices.Max(choices) == 1 && (declined || slices.Min(choices) == 1)
	}
	if column := r.first(func(c int) bool { return c != choice && r.named(c, taskHeading) && fits(c, true) }); column != noColumn {
		return column
	}
	return r.first(func(c int) bool { return c != choice && r.free(c) && fits(c, false) })
}

// marks reads a column that says of each row whether it was chosen, as 1 or 0.
func (r *reader) marks(column int) ([]int32, error) {
	levels, byRow, err := r.Levels(column)
	if err != nil {
		return nil, err
	}
	if marks := r.marksByNumber(column, levels, byRow); marks != nil {
		return marks, nil
	}
	marks := make([]int32, len(levels))
	for i, level := range levels {
		if mark := strings.ToLower(level.Text); slices.Contains([]string{"1", "true", "yes", "y", "t", "x", "✓", "chosen"}, mark) {
			marks[i] = 1
		} else if !slices.Contains([]string{"", "0", "false", "no", "n", "f", "-"}, mark) {
			return nil, r.Fault(level.Row, "%q under %q does not say whether the row was chosen", level.Text, r.Header[column]).
				WithHint("write 1 in the chosen row and 0 in the others")
		}
	}
	for row, level := range byRow {
		byRow[row] = marks[level]
	}
	return byRow, nil
}

// marksByNumber reads a column that gives the chosen option's number, in all the rows of a task or in its first.
// It is nil unless another column numbers the options from 1, and each of those numbers is given.
func (r *reader) marksByNumber(column int, levels []table.Level, byRow []int32) (marks []int32) {
	numbered := r.first(func(c int) bool { return c != column && r.named(c, optionHeading) })
	if numbered == noColumn {
		return nil
	}
	options, places := r.distinct(numbered)
	stray := func(l table.Level) bool {
		return l.Text != "" && !(l.Number >= 0 && l.Number <= float64(len(options)+1))
	}
	if len(options) < 2 || !serial(options) || options[0].Number != 1 || slices.ContainsFunc(levels, stray) || slices.ContainsFunc(options, func(o table.Level) bool {
		return !slices.ContainsFunc(levels, func(l table.Level) bool { return l.Number == o.Number })
	}) {
		return nil
	}
	marks, chosen := make([]int32, len(places)), 0.0
	for row, place := range places {
		if given := levels[byRow[row]].Number; given > 0 || place == 0 {
			chosen = given
		}
		if chosen == options[place].Number {
			marks[row] = 1
		}
	}
	return marks
}
