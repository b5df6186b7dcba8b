package model

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"elicit/internal/fault"
	"elicit/internal/text"
)

// quotes pairs the marks that open a named value with those that close it.
var quotes = map[rune]string{'"': `"`, '\'': "'", '“': "”", '‘': "’", '„': "“"}

// A scanner stands at one token of a line. Any sign is a token, and it is for the parser to refuse it. A copy looks ahead.
type scanner struct {
	source   string
	from, to int
}

func scan(source string) scanner {
	s := scanner{source: source}
	s.next()
	return s
}

// token is "" at the end of the line, where at most a semicolon and a comment are left.
func (s *scanner) token() string { return s.source[s.from:s.to] }

// next returns the token, and moves on.
func (s *scanner) next() string {
	token, rest := s.token(), trimLeft(s.source[s.to:])
	s.from = len(s.source) - len(rest)
	if after := trimLeft(strings.TrimPrefix(rest, ";")); after == "" || after[0] == '#' {
		s.to = s.from
	} else {
		s.to = s.from + tokenLength(rest)
	}
	return token
}

// ahead returns the token that is so many further on.
func (s scanner) ahead(tokens int) string {
	for range tokens {
		s.next()
	}
	return s.token()
}

// skipTo moves to the first token from a place on.
func (s *scanner) skipTo(place int) {
	s.from, s.to = place, place
	s.next()
}

// variable takes a name with its subscripts as they are typed, since a label may have any sign in it. A function's name is left.
func (s *scanner) variable() (name string, ok bool) {
	token, start, end := s.token(), s.to, s.to
	if !isName(token) || strings.HasPrefix(trimLeft(s.source[end:]), "(") {
		return "", false
	}
	for strings.HasPrefix(trimLeft(s.source[end:]), "[") && strings.Contains(s.source[end:], "]") {
		end += strings.IndexByte(s.source[end:], ']') + 1
	}
	if name = s.source[s.from:end]; token[0] == '`' {
		name = strings.Trim(token, "`") + s.source[start:end]
	}
	s.skipTo(end)
	return name, true
}

func trimLeft(s string) string {
	for s != "" && s[0] == ' ' {
		s = s[1:]
	}
	if s != "" && s[0] > ' ' && s[0] < utf8.RuneSelf {
		return s
	}
	return strings.TrimLeftFunc(s, unicode.IsSpace)
}

func tokenLength(s string) int {
	first, width := utf8.DecodeRuneInString(s)
	switch s[:min(2, len(s))] {
	case "==", "!=", "<=", ">=", "&&", "||", "..":
		return 2
	}
	switch {
	case startsName(first) || unicode.IsDigit(first):
		return wordLength(s)
	case first == '"' || first == '`':
		if token, err := strconv.QuotedPrefix(s); err == nil {
			return len(token)
		}
	case first < utf8.RuneSelf && first != '\'':
		return width
	}
	if end := strings.Index(s[width:], quotes[first]); end >= 0 && quotes[first] != "" {
		return width + end + len(quotes[first])
	}
	return width
}

// wordLength measures a name, which may be such as O'Neil, or a number, which may have a point.
func wordLength(s string) int {
	length := nameLength(s)
	mark, width := utf8.DecodeRuneInString(s[length:])
	rest := s[length+width:]
	if number := isDigits(s[:1]); number && mark == '.' && !strings.HasPrefix(rest, ".") || !number && (mark == '\'' || mark == '’') && nameLength(rest) > 0 {
		return length + width + nameLength(rest)
	}
	return length
}

// isName reports whether a token is a name, bare or in backquotes.
func isName(token string) bool {
	first, _ := utf8.DecodeRuneInString(token)
	return startsName(first) || first == '`' && len(token) > 1
}

// unquote returns what a token holds between quotation marks, if it has them.
func unquote(token string) (string, bool) {
	first, width := utf8.DecodeRuneInString(token)
	if quotes[first] == "" || len(token) == width {
		return token, false
	}
	if content, err := strconv.Unquote(token); err == nil && first == '"' {
		return content, true
	}
	return strings.TrimSuffix(token[width:], quotes[first]), true
}

func startsName(r rune) bool { return r == '_' || unicode.IsLetter(r) }

// nameLength measures the letters, marks and digits at the start of s.
func nameLength(s string) int {
	for i, r := range s {
		if !startsName(r) && !unicode.IsDigit(r) && (r < utf8.RuneSelf || !unicode.IsMark(r)) {
			return i
		}
	}
	return len(s)
}

// Spell writes the name of a variable, an array or a weight as an expression needs it.
func Spell(name string) string {
	if first, _ := utf8.DecodeRuneInString(name); startsName(first) && nameLength(name) == len(name) {
		return name
	}
	return "`" + name + "`"
}

func isDigits(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return r < '0' || r > '9' })
}

func isInteger(s string) bool {
	return isDigits(s) || s != "" && (s[0] == '-' || s[0] == '+') && isDigits(s[1:])
}

// parseInteger reads what isInteger accepts, in base ten whatever zeros lead it.
func parseInteger(s string) (int, error) {
	n, err := strconv.Atoi(s)
	if err != nil {
		return 0, tooLarge(s)
	}
	return n, checkInteger(n)
}

func checkInteger(n int) error {
	if n < -MaxValue || n > MaxValue {
		return tooLarge(strconv.Itoa(n))
	}
	return nil
}

func tooLarge(number string) error {
	return fault.Inputf("the number %s is beyond the limit of ±10^15", text.Clip(number)).WithHint("count in coarser units")
}
