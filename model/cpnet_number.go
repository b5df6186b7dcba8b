package model

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/currency"

	"elicit/internal/text"
)

// quantity matches a number with its currency or its unit, as in $1,200, EUR 20 or 16 GB.
var quantity = regexp.MustCompile(`^(?:([A-Z]{0,2}\p{Sc})|([A-Z]{3}))? ?(-?(?:\d{1,3}(?:,\d{3})+|\d*)(?:\.\d+)?(?:e[-+]?\d+)?) ?([^\d]*)$`)

// ParseQuantity reads a number with its currency or its unit, if it has one.
func ParseQuantity(value string) (number float64, unit string, ok bool) {
	match := quantity.FindStringSubmatch(value)
	if match == nil {
		return 0, "", false
	}
	number, err := strconv.ParseFloat(strings.ReplaceAll(match[3], ",", ""), 64)
	if code := match[2]; code != "" && err == nil {
		_, err = currency.ParseISO(code) // SKU 20 is a name.
	}
	if err != nil {
		return 0, "", false
	}
	return number, match[1] + match[2] + match[4], true
}

// sameUnit allows for a plural, as in 1 day and 2 days.
func sameUnit(a, b string) bool { return a == b || min(a, b)+"s" == max(a, b) }

// Numbers returns the values as numbers, and their unit. It is nil unless they are different numbers of one unit, and two or more.
// "Free" is 0.
func (a Attribute) Numbers() (numbers []float64, unit string) {
	met := false
	for _, value := range a.Values {
		number, own, ok := ParseQuantity(value)
		if !ok && !strings.EqualFold(value, "free") || ok && met && !sameUnit(own, unit) {
			return nil, ""
		}
		numbers, unit, met = append(numbers, number), max(own, unit), met || ok
	}
	if len(slices.Compact(slices.Sorted(slices.Values(numbers)))) < max(2, len(numbers)) {
		return nil, ""
	}
	return numbers, unit
}

// A Place is a value of an attribute, or a number that lies a share of the way from one value to another.
// Beyond the attribute's range, the share is under 0 or over 1.
type Place struct {
	From, To int
	Share    float64
}

// Nowhere is the place of what is no value of an attribute.
var Nowhere = Place{From: Unset, To: Unset}

// Nearest is the nearer of the two values.
func (p Place) Nearest() int {
	if p.Share > 0.5 {
		return p.To
	}
	return p.From
}

// Locator returns a function that finds the place of a value, or of any number if the attribute's values are numbers.
func (a Attribute) Locator() func(value string) Place {
	index := text.NewIndex(a.Values)
	numbers, unit := a.Numbers()
	ascending := make([]int, len(numbers))
	for i := range ascending {
		ascending[i] = i
	}
	slices.SortFunc(ascending, func(i, j int) int { return cmp.Compare(numbers[i], numbers[j]) })
	return func(value string) Place {
		if i, found := index.Find(value); found {
			return Place{From: i, To: i}
		}
		number, own, ok := ParseQuantity(value)
		if numbers == nil || !ok || !sameUnit(own, unit) {
			return Nowhere
		}
		above, _ := slices.BinarySearchFunc(ascending, number, func(i int, number float64) int { return cmp.Compare(numbers[i], number) })
		above = min(max(above, 1), len(ascending)-1)
		from, to := ascending[above-1], ascending[above]
		return Place{from, to, (number - numbers[from]) / (numbers[to] - numbers[from])}
	}
}
