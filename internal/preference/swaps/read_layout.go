package swaps

import (
	"math"
	"slices"

	"elicit/internal/fault"
	"elicit/internal/table"
	"elicit/internal/text"
	"elicit/model"
)

// layOut decides what each column is.
func (r *reader) layOut() (err error) {
	named := slices.DeleteFunc([]string{r.Score, r.Rank, r.Choice}, func(name string) bool { return name == "" })
	switch {
	case r.Len() > MaxRows:
		return r.headerFault("the table has over %d rows", MaxRows).WithHint("learn from a sample of them")
	case r.Cut != nil && math.IsNaN(*r.Cut):
		return fault.Inputf("the cut is not a number").WithHint("give --cut a number, such as 2")
	case len(named) > 1:
		return fault.Inputf("%q and %q cannot both say what was preferred", named[0], named[1]).WithHint("give one of --score, --rank and --choice")
	case r.Order != nil && r.Score == "":
		return fault.Inputf("--order ranks the labels of a rating column, and none is named").WithHint("name it with --score")
	}
	paired := len(named) == 0 && slices.ContainsFunc(r.Header, pairHeading.MatchString)
	if err := r.markColumns(); err != nil {
		return err
	}
	if r.person, err = r.take(&r.Person, noColumn); err != nil {
		return err
	}
	if paired {
		return r.layOutPairs()
	}
	choice := noColumn
	if len(named) == 0 {
		choice = r.first(func(column int) bool { return r.named(column, choiceHeading) })
	} else if column, err := r.Column(r.Score); err == nil && r.learning && r.named(column, choiceHeading) && r.taskColumn(column) != noColumn {
		choice, r.Score = column, "" // Marks of choice are no ratings.
	}
	if choice, err = r.take(&r.Choice, choice); err != nil {
		return err
	} else if choice == noColumn {
		return r.layOutRated()
	}
	r.survey = true
	return r.layOutChoices(choice)
}

// markColumns notes the columns to ignore and to keep. Pairs and tasks may also ignore an attribute by its own name.
func (r *reader) markColumns() error {
	r.taken = map[int]bool{}
	for i, name := range slices.Concat(r.Ignore, r.Keep) {
		column, err := r.Column(name)
		isStem := func(heading string) bool {
			return r.Score == "" && slices.Contains(table.Words(text.Fold(heading)), lastWord(text.Fold(name)))
		}
		switch {
		case err == nil && i < len(r.Ignore):
			r.taken[column] = true
		case err == nil:
			r.kept[column] = true
		case !slices.ContainsFunc(r.Header, isStem):
			return err
		}
	}
	return nil
}

func (r *reader) layOutRated() (err error) {
	if r.Layout = RatedRows; r.Score != "" {
		r.rating, err = r.take(&r.Score, noColumn)
	} else if r.rating, err = r.take(&r.Rank, r.first(func(column int) bool { return r.named(column, rankHeading) })); err == nil && r.rating == noColumn {
		return r.layOutRankings()
	}
	if err != nil {
		return err
	}
	task := noColumn
	if r.learning {
		if r.person, err = r.take(&r.Person, r.personColumn()); err != nil {
			return err
		}
		task = r.first(func(column int) bool { return r.named(column, taskHeading) && r.Rank != "" })
	}
	if task, err = r.take(&r.Task, task); err != nil {
		return err
	}
	manyValues := func(column int) bool {
		levels, _ := r.distinct(column)
		return !r.taken[column] && len(levels) > MaxValues
	}
	if err := r.leaveOutBookkeeping(); err != nil {
		return err
	}
	r.survey = r.survey || r.Person+r.Task+r.Rank != "" || r.learning && r.Cut == nil && r.first(manyValues) != noColumn
	return r.layOutGraded(task)
}

// layOutPairs leaves out the columns that are neither better nor worse, since they describe no outcome.
func (r *reader) layOutPairs() error {
	r.Layout, r.survey = PairRows, r.person != noColumn
	for row := range int32(r.Len()) {
		r.options = append(r.options, option{row: row, task: row, rating: 1}, option{row: row, side: 1, task: row})
	}
	w := &wideLayout{labels: []string{"better", "worse"}}
	for column, heading := range r.Header {
		if match := pairHeading.FindStringSubmatch(heading); match != nil && !w.add(match[2], match[1], column) {
			return r.headerFault("the column %q is too like another", heading).WithHint("rename one of them")
		}
	}
	r.attributes = slices.DeleteFunc(w.attributes, r.ignores)
	for _, s := range r.attributes {
		if slices.Contains(s.columns, noColumn) {
			return r.headerFault("the column %q has no partner", r.Header[slices.Max(s.columns)]).
				WithHint("each attribute has two columns, better.%[1]s and worse.%[1]s", model.Printable(s.name))
		}
	}
	return nil
}

// layOutRankings reads a ranking in each row: a column for each alternative, which holds its place. It refuses any other table.
func (r *reader) layOutRankings() error {
	last, places := float64(len(r.Header)), make([][]int32, r.Len())
	for column, name := range r.Header {
		levels, byRow := r.distinct(column)
		if r.taken[column] || r.named(column, personHeading) || r.named(column, memberHeading) {
			continue
		}
		if slices.ContainsFunc(levels, func(l table.Level) bool { return !isMissing(l) && !(l.Number >= 1 && l.Number <= last) }) {
			r.LeftOut = append(r.LeftOut, LeftOut{name, "holds no places"})
			continue
		}
		for row, level := range byRow {
			if place := levels[level].Number; place >= 1 {
				places[row] = append(places[row], int32(place))
				r.options = append(r.options, option{row: int32(row), side: int32(len(r.labels)), task: int32(row), rating: int32(last - place)})
			}
		}
		r.labels = append(r.labels, name)
	}
	if len(r.labels) < 3 || slices.ContainsFunc(places, func(given []int32) bool {
		return !slices.Equal(slices.Sorted(slices.Values(given)), count(len(given) + 1)[1:])
	}) {
		return r.unnamed()
	}
	r.Layout, r.survey, r.attributes = RankingRows, true, []source{{name: "alternative"}}
	return nil
}

// ignores reports whether the options leave an attribute out, by its own name or by one of its columns.
func (r *reader) ignores(s source) bool {
	return slices.ContainsFunc(r.Ignore, func(name string) bool { return table.Key(name) == table.Key(s.name) }) ||
		slices.ContainsFunc(s.columns, func(column int) bool { return r.taken[column] })
}
