// Package terminal asks a person questions, and draws grids and progress for them.
package terminal

import (
	"strconv"
	"strings"
	"unicode"

	"elicit/internal/lists"
)

// Text makes a user's text safe to print on one line. Characters that would move the cursor, start
// an escape sequence or reorder the line are spelled out, as in a Go string.
func Text(s string) string {
	var safe strings.Builder
	for _, r := range s {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// Paragraph is Text for a message whose line breaks and tabs are meant.
func Paragraph(s string) string {
	return strings.Join(lists.Map(strings.Split(strings.ReplaceAll(s, "\t", "  "), "\n"), Text), "\n")
}
