package journal

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"elicit/internal/fault"
)

// MaxName is the most bytes in a session's name.
const MaxName = 200

// CheckName refuses, with a *fault.Input, what cannot name a session.
func CheckName(name string) error {
	switch {
	case strings.TrimSpace(name) == "":
		return fault.Inputf("a session needs a name")
	case len(name) > MaxName:
		return fault.Inputf("a session's name has %d bytes, and the limit is %d", len(name), MaxName)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return fault.Inputf("the session name %q has characters that cannot be printed", name)
	}
	return nil
}

// Token writes a name as one token of a subject or key, in which no character has a meaning.
// Different names have different tokens.
func Token(name string) string {
	var token strings.Builder
	for _, b := range []byte(name) {
		if b == '-' || b == '_' || '0' <= b && b <= '9' || 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' {
			token.WriteByte(b)
		} else {
			fmt.Fprintf(&token, "=%02X", b)
		}
	}
	return token.String()
}

func subjectOf(session string) string { return subjectPrefix + Token(session) }
