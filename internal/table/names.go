package table

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"elicit/internal/text"
)

// Key is the same for headings with the same words and numbers, whatever their case and punctuation:
// "Lug boot" and "lug_boot", or "x[1][2]" and "X1.2".
func Key(name string) string {
	words := Words(text.Fold(name))
	if len(words) == 0 {
		return name
	}
	return strings.Join(words, " ")
}

var word = regexp.MustCompile(`[\pL\pM]+|\p{Nd}+`)

// Words splits a heading into its runs of letters and its runs of digits.
func Words(name string) []string { return word.FindAllString(name, -1) }

// Listed quotes the first few distinct names for a message.
func Listed(names []string) string {
	const most = 8
	var shown []string
	for _, name := range names {
		if quoted := strconv.Quote(text.Clip(name)); len(shown) <= most && !slices.Contains(shown, quoted) {
			shown = append(shown, quoted)
		}
	}
	if len(shown) > most {
		shown[most] = "…"
	}
	return strings.Join(shown, ", ")
}
