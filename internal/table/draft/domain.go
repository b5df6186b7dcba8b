package draft

import (
	"regexp"
	"slices"

	"elicit/internal/table"
	"elicit/internal/text"
	"elicit/model"
)

// strayName finds a value that keeps what look like numbers from being read as such: n/a, 2.5 among integers, or $12.
func strayName(values []table.Level) (table.Level, bool) {
	for _, fits := range []func(table.Level) bool{isInteger, isNumber} {
		if others := slices.DeleteFunc(slices.Clone(values), fits); len(others) > 0 && 2*len(others) <= len(values) {
			return others[0], true
		}
	}
	return values[0], !slices.ContainsFunc(values, func(l table.Level) bool { return !quantity.MatchString(l.Text) })
}

var quantity = regexp.MustCompile(`^(-?\p{Sc} ?[-\d.,]+|[-\d.,]+( ?[\p{Sc}%]| \pL{1,3}))$`)

// domainOf fills the gaps between integers, unless they are so wide or so even that only those seen seem to be meant.
func domainOf(values []table.Level) model.DomainSpec {
	const sparse = 10 // Values in the range for each one seen.
	numbers, step := make([]int, len(values)), 0
	for i, v := range values {
		if !isInteger(v) {
			return namesOf(values)
		}
		numbers[i] = int(v.Number)
		step = gcd(step, numbers[i]-numbers[0])
	}
	lo, hi := numbers[0], numbers[len(numbers)-1]
	if hi-lo >= min(sparse*len(numbers), model.MaxDomainSize) || step > 1 && len(numbers) > 3 {
		return model.Numbers(numbers...)
	}
	return model.Range(lo, hi)
}

func namesOf(values []table.Level, first ...string) model.DomainSpec {
	for _, v := range values {
		first = append(first, v.Text)
	}
	return model.Names(first...)
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

func isNamed(d model.DomainSpec) bool { return d.List != nil && d.List[0].Name != "" }

// alike reports whether columns seem to draw on one stock of values: most share one with another, or all hold numbers.
func alike(columns []*column) bool {
	owners, numeric := map[string]int{}, true
	for _, level := range levelsOf(columns) {
		if level.Text != "" {
			owners[text.Fold(level.Text)]++
			numeric = numeric && isNumber(level)
		}
	}
	loners := 0
	for _, c := range columns {
		if !slices.ContainsFunc(c.levels, func(l table.Level) bool { return owners[text.Fold(l.Text)] > 1 }) {
			loners++
		}
	}
	return numeric || 2*loners < len(columns)
}

// opposites are the two values of an option.
var opposites = [][2]string{{"0", "1"}, {"no", "yes"}, {"false", "true"}, {"without", "with"}, {"off", "on"}, {"No", "Yes"}, {"False", "True"}, {"FALSE", "TRUE"}}

func isSwitch(values []table.Level) bool {
	values = withOpposite(values)
	return len(values) == 2 && (slices.Contains(opposites, [2]string{values[0].Text, values[1].Text}) || slices.Contains(opposites, [2]string{values[1].Text, values[0].Text}))
}

// isTicked reports whether columns have only a mark for an option that is chosen, and nothing for one that is not.
func isTicked(values []table.Level, columns []*column) bool {
	return len(values) == 1 && table.IsMark(values[0].Text) && slices.ContainsFunc(levelsOf(columns), func(l table.Level) bool { return l.Text == "" })
}

// withOpposite adds the other value of an option that was always on, or always off. That may be a rule, or chance.
func withOpposite(values []table.Level) []table.Level {
	for _, pair := range opposites {
		if len(values) == 1 && slices.Contains(pair[:], values[0].Text) {
			return []table.Level{table.LevelOf(pair[0]), table.LevelOf(pair[1])}
		}
	}
	return values
}
