package swaps

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"elicit/internal/fault"
	"elicit/internal/table"
)

// Headings that give a column's role away, with their spaces and punctuation removed.
var (
	choiceHeading = regexp.MustCompile(`^(is)?(choice|chosen|chose|selected|selection|preferred|picked|pick|bought|purchased)(option|alt)?$`)
	rankHeading   = role(`rank(ing)?`)
	ratingHeading = role(`\w*(rating|score)|overall|stars|liking|satisfaction|grade`)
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
	if column == noColumn {
		return column, nil
	}
	*option, r.taken[column] = r.Header[column], true
	levels, _, err := r.Levels(column)
	if err == nil && len(levels) == 1 && isMissing(levels[0]) {
		err = r.headerFault("%q is empty in every row", *option).WithHint("fill it in, or leave it out with --ignore %q", *option)
	}
	return column, err
}

func (r *reader) leaveOut(column int, why string) {
	r.taken[column], r.LeftOut = true, append(r.LeftOut, LeftOut{r.Header[column], why})
}

// distinct returns a column's values, and each row's. A column that cannot be read counts as blank, and its fault is noted.
func (r *reader) distinct(column int) ([]table.Level, []int32) {
	levels, byRow, err := r.Levels(column)
	if err == nil {
		return levels, byRow
	}
	if r.learning && !r.taken[column] {
		r.unreadable = cmp.Or(r.unreadable, err)
	}
	return []table.Level{table.LevelOf("")}, make([]int32, r.Len())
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

// unnamed refuses a table in which nothing says what was preferred, and names the flags that it looks to need.
func (r *reader) unnamed() *fault.Input {
	var hints []string
	suggest := func(hint string, fits func(column int) bool) {
		if column := r.first(fits); column != noColumn {
			hints = append(hints, fmt.Sprintf(hint, r.Header[column]))
		}
	}
	suggest("if %[1]q rates the rows, add --score %[1]q", func(column int) bool { return r.named(column, ratingHeading) })
	suggest("if %[1]q says what was chosen, add --choice %[1]q", r.holdsChoices)
	suggest("if %[1]q ranks the rows, add --rank %[1]q", r.holdsRanks)
	return r.headerFault("no rating column is named, and none was found for choices, ranks or pairs").WithHint("%s", cmp.Or(strings.Join(hints, "; "),
		"if a row is one outcome, name the column that rates it with --score; if one column says what was chosen, name it with --choice; "+
			"pairs have the columns better.NAME and worse.NAME"))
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
	marks := make([]int32, len(levels))
	for i, level := range levels {
		switch strings.ToLower(level.Text) {
		case "1", "true", "yes", "y", "t", "x", "✓", "chosen":
			marks[i] = 1
		case "", "0", "false", "no", "n", "f", "-":
		default:
			if labelled := r.first(func(c int) bool { return c != column && r.labelsOptions(c, levels) }); labelled != noColumn {
				return r.marksByLabel(labelled, levels, byRow), nil
			}
			return nil, r.Fault(level.Row, "%q under %q does not say whether the row was chosen", level.Text, r.Header[column]).
				WithHint("write 1 in the chosen row and 0 in the others")
		}
	}
	for row, level := range byRow {
		byRow[row] = marks[level]
	}
	return byRow, nil
}

// labelsOptions reports whether these choices, "none" aside, are the values of a column. Numbers could mean
// anything, so their column must be headed as that of the options, and each of them be chosen.
func (r *reader) labelsOptions(column int, choices []table.Level) bool {
	names := slices.ContainsFunc(choices, func(l table.Level) bool { return isName(l) && l.Text != "" && !isNone(l, 0) })
	if !names && !r.named(column, optionHeading) {
		return false
	}
	options, _ := r.distinct(column)
	lacks := func(levels []table.Level) func(table.Level) bool {
		return func(l table.Level) bool {
			return l.Text != "" && !isNone(l, len(options)) && !slices.ContainsFunc(levels, func(m table.Level) bool { return strings.EqualFold(l.Text, m.Text) })
		}
	}
	return len(options) > 1 && len(options) <= MaxValues && !slices.ContainsFunc(choices, lacks(options)) && (names || !slices.ContainsFunc(options, lacks(choices)))
}

// marksByLabel reads a column that gives the chosen option's label, in all the rows of a task or in its first.
func (r *reader) marksByLabel(labelled int, levels []table.Level, byRow []int32) []int32 {
	options, places := r.distinct(labelled)
	marks, chosen := make([]int32, len(places)), ""
	for row, place := range places {
		if given := levels[byRow[row]].Text; given != "" && given != "0" || place == 0 {
			chosen = given
		}
		if strings.EqualFold(chosen, options[place].Text) {
			marks[row] = 1
		}
	}
	return marks
}

var noneWords = []string{"none", "0", "-", "neither", "no", "nothing", "no choice", "none of these", "opt out", "opt-out", "optout"}

// isNone reports whether a choice among so many options says "none of these", in words or as one number more.
func isNone(choice table.Level, options int) bool {
	return slices.Contains(noneWords, strings.ToLower(choice.Text)) || choice.Number == float64(options+1)
}
