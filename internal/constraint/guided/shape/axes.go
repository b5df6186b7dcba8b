package shape

import (
	"slices"
	"strconv"
	"strings"

	"elicit/internal/axes"
	"elicit/internal/text"
	"elicit/model"
)

// maxAxes is how many axes of the names are used. Views multiply with each.
const maxAxes = 5

// An axis gives each variable a place, counted from zero.
type axis struct {
	place  []int32
	length int
}

// maxDigits is where a long number, such as a date, is cut into several.
const maxDigits = 6

// parts sorts the words of a name into numbers and the rest.
func parts(name string) (words, numbers []string) {
	for _, word := range text.Words(name) {
		if word[0] < '0' || word[0] > '9' {
			words = append(words, strings.ToLower(word))
			continue
		}
		for digits := range slices.Chunk([]byte(word), maxDigits) {
			numbers = append(numbers, string(digits))
		}
	}
	return words, numbers
}

// namedAxes reads places from names. The k-th words of all the names make an axis, and so do the k-th
// numbers, so that shift[3][1], shift_3_1 and thursdayLate all have two.
func namedAxes(variables []model.Variable) []axis {
	words, numbers := make([][]string, len(variables)), make([][]string, len(variables))
	for i, v := range variables {
		words[i], numbers[i] = parts(v.Name)
	}
	var axes []axis
	for k := range maxAxes {
		// Words that hardly repeat group nothing.
		if a := wordAxis(words, k); a.length > 1 && 2*a.length <= len(variables) {
			axes = append(axes, a)
		}
	}
	for k := range maxAxes {
		if a := numberAxis(numbers, k); a.length > 1 {
			axes = append(axes, a)
		}
	}
	return axes[:min(len(axes), maxAxes)]
}

// wordAxis places words in the order of their first use.
func wordAxis(names [][]string, k int) axis {
	words, places := axes.FromNames(names, k)
	a := axis{length: len(words.Labels)}
	for _, place := range places {
		a.place = append(a.place, int32(place))
	}
	return a
}

// numberAxis keeps the distances between numbers. A name without a k-th number counts as the least.
func numberAxis(names [][]string, k int) axis {
	numbers := map[int]int{}
	least := 1 << 30
	for i, digits := range names {
		if k < len(digits) {
			numbers[i], _ = strconv.Atoi(digits[k]) // Digits of another script count as zero.
			least = min(least, numbers[i])
		}
	}
	a := axis{place: make([]int32, len(names))}
	for i, number := range numbers {
		a.place[i] = int32(number - least)
	}
	a.length = int(slices.Max(a.place)) + 1
	return a
}

// orderAxis is the order of declaration.
func orderAxis(variables int) axis {
	a := axis{place: make([]int32, variables), length: variables}
	for i := range a.place {
		a.place[i] = int32(i)
	}
	return a
}

// folded reads the order of declaration as rows of some width.
func folded(variables, width int) []axis {
	rows := axis{place: make([]int32, variables), length: variables / width}
	columns := axis{place: make([]int32, variables), length: width}
	for i := range variables {
		rows.place[i], columns.place[i] = int32(i/width), int32(i%width)
	}
	return []axis{rows, columns}
}

// steps finds, along each axis, each variable's neighbours.
func steps(axes []axis) []Step {
	type point [maxAxes]int32
	points := make([]point, len(axes[0].place))
	at := map[point]model.Var{}
	for v := range points {
		for k, a := range axes {
			points[v][k] = a.place[v]
		}
		at[points[v]] = model.Var(v)
	}
	all := make([]Step, len(axes))
	for k := range all {
		all[k] = make(Step, len(points))
		for v := range points {
			for side, by := range []int32{-1, 1} {
				moved := points[v]
				moved[k] += by
				neighbour, found := at[moved]
				if !found {
					neighbour = None
				}
				all[k][v][side] = neighbour
			}
		}
	}
	return all
}
