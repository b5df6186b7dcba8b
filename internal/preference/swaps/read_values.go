package swaps

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"elicit/internal/fault"
	"elicit/internal/table"
	"elicit/internal/text"
	"elicit/model"
)

// missing stands for a cell that has no value.
const missing = -1

func isMissing(level table.Level) bool {
	return slices.Contains([]string{"", "?", "NA", "N/A", "NAN", "NULL"}, strings.ToUpper(level.Text))
}

func isName(level table.Level) bool { return math.IsNaN(level.Number) }

// values returns an attribute's values, numbers first and each sort ascending, and for each of
// its columns the value in each row.
func (r *reader) values(s source) (values []string, sides [][]int32, err error) {
	if s.columns == nil {
		for side := range int32(len(r.labels)) {
			sides = append(sides, slices.Repeat([]int32{side}, r.Len()))
		}
		return r.labels, sides, nil
	}
	levels, sides := make([][]table.Level, len(s.columns)), make([][]int32, len(s.columns))
	for side, column := range s.columns {
		if column == noColumn {
			levels[side], sides[side] = []table.Level{{}}, make([]int32, r.Len())
			continue
		}
		if levels[side], sides[side], err = r.Quantities(column); err != nil {
			return nil, nil, err
		}
		if err := cmp.Or(r.checkNumbers(column, levels[side]), r.cut(s.name, levels[side])); err != nil {
			return nil, nil, err
		}
	}
	tidy(levels)
	distinct := distinctLevels(levels)
	if len(distinct) > MaxValues && slices.ContainsFunc(distinct, isName) {
		return nil, nil, tooManyValues(s.name).At(r.File, r.HeaderLine)
	}
	for digits := 6; len(distinct) > model.MaxAttributeValues; digits-- {
		round(levels, digits)
		distinct = distinctLevels(levels)
	}
	slices.SortFunc(distinct, func(a, b table.Level) int {
		if isName(a) != isName(b) {
			return cmp.Compare(b.Number, a.Number) // NaN is the least.
		}
		return cmp.Or(cmp.Compare(a.Number, b.Number), cmp.Compare(text.Fold(a.Text), text.Fold(b.Text)))
	})
	for _, level := range distinct {
		values = append(values, level.Text)
	}
	index := text.NewIndex(values)
	for side, byRow := range sides {
		recode(byRow, levels[side], func(level table.Level) int {
			value, _ := index.Find(level.Text)
			return value
		})
	}
	return values, sides, r.checkUseful(s, distinct, sides[0])
}

// tidy merges "large." into a "large" that is there too. It takes the currency off "$20" beside plain numbers, or among many amounts.
func tidy(levels [][]table.Level) {
	all := distinctLevels(levels)
	names := map[string]table.Level{}
	for _, level := range all {
		names[text.Fold(level.Text)] = level
	}
	plain := len(all) > ExactValues || slices.ContainsFunc(all, func(level table.Level) bool { return !isName(level) })
	currency := ""
	for _, side := range levels {
		for i, level := range side {
			if !isName(level) || isMissing(level) {
				continue
			}
			if twin, ok := names[text.Fold(table.Unpunctuated(level.Text))]; ok && level.Text != table.Unpunctuated(level.Text) {
				side[i].Text, side[i].Number = twin.Text, twin.Number
			} else if number, unit, ok := model.ParseQuantity(level.Text); ok && plain && isCurrency(unit) && unit == cmp.Or(currency, unit) {
				side[i].Text, side[i].Number, currency = strconv.FormatFloat(number, 'f', -1, 64), number, unit
			}
		}
	}
}

var isCurrency = regexp.MustCompile(`^\p{Sc}$`).MatchString

func distinctLevels(levels [][]table.Level) []table.Level {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Concat(levels...), func(level table.Level) bool {
		key := text.Fold(level.Text)
		repeated := seen[key]
		seen[key] = true
		return repeated || isMissing(level)
	})
}

// round keeps so many significant digits of each number.
func round(levels [][]table.Level, digits int) {
	for _, side := range levels {
		for i, level := range side {
			if !isMissing(level) {
				side[i].Number, _ = strconv.ParseFloat(strconv.FormatFloat(level.Number, 'g', digits, 64), 64) // It was just formatted.
				side[i].Text = strconv.FormatFloat(side[i].Number, 'f', -1, 64)
			}
		}
	}
}

// recode replaces each row's level by its code, or by missing.
func recode(byRow []int32, levels []table.Level, code func(table.Level) int) {
	codes := make([]int32, len(levels))
	for i, level := range levels {
		if codes[i] = missing; !isMissing(level) {
			codes[i] = int32(code(level))
		}
	}
	for row, level := range byRow {
		byRow[row] = codes[level]
	}
}

// checkNumbers refuses a number that could not be squared, and one lone name in a long column of numbers: it is a typo or a unit, not a value.
func (r *reader) checkNumbers(column int, levels []table.Level) error {
	const longColumn, largest = 20, 1e100
	var name table.Level
	numbers, names := 0, 0
	for _, level := range levels {
		if math.Abs(level.Number) > largest {
			return r.Fault(level.Row, "%s under %q is too large a number", level.Text, r.Header[column]).WithHint("if it stands for a missing value, empty the cell")
		}
		if !isName(level) {
			numbers += level.Uses
		} else if !isMissing(level) {
			name, names = level, names+level.Uses
		}
	}
	if names != 1 || numbers < longColumn {
		return nil
	}
	return r.Fault(name.Row, "%q is the only cell under %q that is not a number", text.Clip(name.Text), r.Header[column]).
		WithHint("write a number there, empty the cell, or delete the row")
}

// cut makes a column of numbers two-valued. It leaves a column of names as it is.
func (r *reader) cut(name string, levels []table.Level) error {
	if r.Cut == nil || !slices.ContainsFunc(levels, func(level table.Level) bool { return !isName(level) }) {
		return nil
	}
	for i, level := range levels {
		switch {
		case isMissing(level):
		case isName(level):
			return r.Fault(level.Row, "%q under %q is not a number, so it cannot be cut", text.Clip(level.Text), name).
				WithHint("write a number there, or drop --cut")
		default:
			levels[i].Number = 0
			if level.Number > *r.Cut {
				levels[i].Number = 1
			}
			levels[i].Text = strconv.Itoa(int(levels[i].Number))
		}
	}
	return nil
}

// fewRows is too few to tell what a column is.
const fewRows = 3

// checkUseful refuses a column that would leave the others with little or nothing to compare.
func (r *reader) checkUseful(s source, values []table.Level, byRow []int32) error {
	name, filled := s.name, len(slices.DeleteFunc(slices.Clone(byRow), func(value int32) bool { return value == missing }))
	var err *fault.Input
	switch {
	case !r.learning || r.Layout == TaskRows || r.kept[s.columns[0]]:
		return nil
	case 2*filled < len(byRow):
		err = r.headerFault("%q is empty in %d of %d rows, and those rows could not be used", name, len(byRow)-filled, len(byRow))
	case r.Layout != PairRows && len(r.attributes) > 1 && len(values) == filled && filled > fewRows && (serial(values) || slices.ContainsFunc(values, isName)):
		err = r.headerFault("%q is different in every row, so there is nothing to compare in the other columns", name)
	default:
		return nil
	}
	return err.WithHint("if it is an id or a comment, leave it out with --ignore %q", name)
}

// ratings returns each row's rating as a rank, the worst lowest.
func (r *reader) ratings() ([]int32, error) {
	levels, byRow, err := r.Levels(r.rating)
	if err != nil {
		return nil, err
	}
	if r.Order != nil {
		return byRow, r.rankLabels(levels, byRow)
	}
	var numbers []float64
	for _, level := range levels {
		if isName(level) && !isMissing(level) {
			return nil, r.Fault(level.Row, "the rating %q is not a number", text.Clip(level.Text)).
				WithHint(`if the ratings are labels, rank them with --order "worst,…,best"`)
		}
		numbers = append(numbers, level.Number)
	}
	slices.Sort(numbers)
	recode(byRow, levels, func(level table.Level) int {
		rank, _ := slices.BinarySearch(numbers, level.Number)
		return rank
	})
	return byRow, nil
}

func (r *reader) rankLabels(levels []table.Level, byRow []int32) error {
	ranks := map[string]int{}
	for rank, label := range r.Order {
		label = table.LevelOf(strings.TrimSpace(label)).Text
		if _, repeated := ranks[text.Fold(label)]; repeated {
			return fault.Inputf("--order has the label %q twice", label).WithHint("list each once, worst first")
		}
		ranks[text.Fold(label)] = rank
	}
	for _, level := range levels {
		if _, ok := ranks[text.Fold(level.Text)]; !ok && !isMissing(level) {
			return r.Fault(level.Row, "the rating %q is not one of the labels in --order", text.Clip(level.Text)).
				WithHint("add it to --order in its place from worst to best, or mend the cell")
		}
	}
	recode(byRow, levels, func(level table.Level) int { return ranks[text.Fold(level.Text)] })
	return nil
}
