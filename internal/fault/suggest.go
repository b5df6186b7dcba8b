package fault

import (
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// longestTypo keeps the search cheap: nobody mistyped a longer word.
const longestTypo = 200

// Suggest returns the spelling nearest to word, the first of equals, or "" if none is near.
func Suggest(word string, among []string) string {
	length := utf8.RuneCountInString(word)
	if length > longestTypo {
		return ""
	}
	word = strings.ToLower(word)
	// Two edits undo a swap of letters; a word that would need rewriting whole is no typo.
	best, nearest := "", min(max(2, length/3), length/2)+1
	for _, candidate := range among {
		if gap := utf8.RuneCountInString(candidate) - length; max(gap, -gap) >= nearest {
			continue
		}
		if d := levenshtein.ComputeDistance(word, strings.ToLower(candidate)); d < nearest {
			best, nearest = candidate, d
		}
	}
	return best
}
