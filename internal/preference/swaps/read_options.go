package swaps

import (
	"slices"
	"strings"
	"unicode/utf8"

	"elicit/internal/table"
)

// layOutChoices reads a column of choices, in a table with a row an option or else a row a task.
func (r *reader) layOutChoices(choice int) error {
	recognised := noColumn
	if r.Task == "" {
		recognised = r.taskColumn(choice)
	}
	chosen, unmarked := r.marks(choice)
	if wide := r.findOptions(choice); wide != nil && recognised == noColumn && (r.Task == "" || unmarked != nil) {
		return r.layOutTaskRows(choice, wide)
	}
	task, err := r.take(&r.Task, recognised)
	switch {
	case err != nil:
		return err
	case task == noColumn:
		return r.headerFault("%q says what was chosen, and nothing says from what", r.Header[choice]).
			WithHint("if a row is an option, name the column of its task with --task; if a row is a task, end each heading in its option's label, " +
				"as in price_bus, and write the chosen label, not a code for it")
	case unmarked != nil:
		return unmarked
	}
	r.Layout = OptionRows
	tasks, count := r.groups(r.asker(), task)
	tasks, count = restarted(tasks, count, chosen)
	choices, lastRows := make([]int32, count), make([]int32, count)
	for row, task := range tasks {
		if choices[task], lastRows[task] = choices[task]+chosen[row], int32(row); choices[task] > 1 {
			return r.Fault(row, "this task has two chosen rows").
				WithHint("if they are two people's, name the people's column with --person; if several can be chosen, use --score %q", r.Choice)
		}
		r.options = append(r.options, option{row: int32(row), task: task, rating: chosen[row]})
	}
	if r.Declined = r.Declined || slices.Contains(choices, 0); r.Declined {
		for task, row := range lastRows {
			r.options = append(r.options, option{row: row, side: noSide, task: int32(task), rating: 1 - choices[task]})
		}
	}
	if err := r.leaveOutBookkeeping(); err != nil {
		return err
	}
	r.takeAttributes(tasks)
	return nil
}

// tally counts each task's chosen rows.
func tally(tasks []int32, count int, chosen []int32) []int32 {
	choices := make([]int32, count)
	for row, task := range tasks {
		choices[task] += chosen[row]
	}
	return choices
}

// restarted makes a task of each run of rows, if some number has several chosen ones: each person's tasks may be numbered afresh.
func restarted(tasks []int32, count int, chosen []int32) (byRow []int32, runs int) {
	if slices.Max(tally(tasks, count, chosen)) <= 1 {
		return tasks, count
	}
	for row, task := range tasks {
		if row == 0 || task != tasks[row-1] {
			runs++
		}
		byRow = append(byRow, int32(runs-1))
	}
	return byRow, runs
}

// asker is the column that says whose task a row is in, whether or not each person gets a model.
func (r *reader) asker() int {
	if r.person != noColumn {
		return r.person
	}
	column := r.personColumn()
	if column != noColumn {
		r.leaveOut(column, "may say who chose; as the person's column, it gives each a model of their own")
	}
	return column
}

// layOutGraded makes an option of each rated or ranked row. They are compared within a person or a task, if there are any.
func (r *reader) layOutGraded(task int) error {
	ratings, err := r.ratings()
	if err != nil {
		return err
	}
	tasks, _ := r.groups(r.person, task)
	highest := slices.Max(ratings)
	for row, rating := range ratings {
		if rating == missing {
			r.incomplete++
			continue
		} else if r.Rank != "" {
			rating = highest - rating
		}
		r.options = append(r.options, option{row: int32(row), task: tasks[row], rating: rating})
	}
	r.takeAttributes(tasks)
	return nil
}

// takeAttributes takes the columns that are left. In a survey they must tell the options of some task apart.
func (r *reader) takeAttributes(tasks []int32) {
	for column, name := range r.Header {
		if r.survey && r.free(column) {
			switch levels, byRow := r.distinct(column); {
			case r.learning && !variesWithin(tasks, byRow):
				r.leaveOut(column, "is the same for all the options that are compared")
			case r.named(column, optionHeading) && !slices.ContainsFunc(levels, func(l table.Level) bool { return !anonymous(l.Text) }):
				r.leaveOut(column, "numbers the options")
				r.label(levels, byRow)
			}
		}
		if !r.taken[column] {
			r.attributes = append(r.attributes, source{name, []int{column}})
		}
	}
}

func variesWithin(tasks, values []int32) bool {
	first := map[int32]int32{}
	for row, task := range tasks {
		if value, seen := first[task]; seen && value != values[row] {
			return true
		}
		first[task] = values[row]
	}
	return false
}

// anonymous reports whether an option's label is only its place, such as 2, B or left, and not a name such as "bus".
func anonymous(label string) bool {
	return utf8.RuneCountInString(label) == 1 || strings.Trim(label, "0123456789") == "" ||
		slices.Contains(noneWords, strings.ToLower(label)) || slices.Contains([]string{"left", "right", "first", "second", "third"}, strings.ToLower(label))
}

// label keeps each option's place, since people may favour one. A place that always wins shows only how the file was sorted.
func (r *reader) label(levels []table.Level, byRow []int32) {
	winners := map[int32]bool{}
	for _, o := range r.options {
		if o.side != noSide && o.rating > 0 {
			winners[byRow[o.row]] = true
		}
	}
	if r.Layout != OptionRows || r.learning && (len(winners) < 2 || len(levels) > ExactValues) {
		return
	}
	for _, level := range levels {
		r.labels = append(r.labels, level.Text)
	}
	for i, o := range r.options {
		r.options[i].label = byRow[o.row]
	}
}

// blankNone empties the cells of a "none of these" that is written as zeros or as "none": one such option, in nearly every task.
func (r *reader) blankNone(d *Data) {
	var found [][]uint16
	for i, o := range r.options {
		outcome, empty := d.Outcome(int32(i)), o.side != noSide
		for attribute, value := range outcome {
			empty = empty && (value == absent || slices.Contains(noneWords, strings.ToLower(d.Attributes[attribute].Values[value])))
		}
		if empty {
			found = append(found, outcome)
		}
	}
	if n, tasks := len(d.Attributes), d.Tasks(); n > 1 && 10*len(found) >= 9*tasks && len(found) <= tasks {
		for _, outcome := range found {
			copy(outcome, slices.Repeat([]uint16{absent}, n))
		}
	}
}
