package model

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"elicit/internal/fault"
	"elicit/internal/text"
)

// ruleToken matches a name, one in backquotes, a quoted value, a date, a number, an operator, a comment or any other sign.
var ruleToken = regexp.MustCompile(`[\pL_](?:[\pL\pM\p{Nd}_]|['’]\pL)*|` + "`[^`]*`" + `|"(?:[^"\\]|\\.)*"|'[^']*'|“[^”]*”|‘[^’]*’|„[^“]*“|` +
	`\d{4}-\d\d-\d\d|\d+(?:\.\d+)?|\.\.|[=!<>]=|&&|\|\||;?\s*#.*|;\s*$|[^\s\pZ]`)

// A tokenStream reads a rule's tokens. It keeps the first fault, and is at its end from then on.
type tokenStream struct {
	source string
	spans  [][]int
	at     int
	err    error
}

func newTokenStream(source string) tokenStream {
	s := tokenStream{source: source, spans: ruleToken.FindAllStringIndex(source, MaxTokens+1)}
	if len(s.spans) > MaxTokens {
		s.check(fault.Inputf("the rule is longer than the limit of %d names, numbers and operators", MaxTokens).WithHint("split it into several rules"))
	}
	if last := len(s.spans) - 1; last >= 0 && (&scanner{rest: s.peek(last)}).atEnd() {
		s.source, s.spans = source[:s.spans[last][0]], s.spans[:last]
	}
	return s
}

func (s *tokenStream) check(err error) {
	if s.err == nil {
		s.err = err
	}
}

// peek returns the token that is so many ahead, or "" past the end.
func (s *tokenStream) peek(ahead int) string {
	if i := s.at + ahead; s.err == nil && i < len(s.spans) {
		return s.source[s.spans[i][0]:s.spans[i][1]]
	}
	return ""
}

func (s *tokenStream) next() string {
	token := s.peek(0)
	s.at++
	return token
}

// accept takes the next token if it is the given one.
func (s *tokenStream) accept(token string) bool {
	found := s.peek(0) == token
	s.at += bit(found)
	return found
}

func (s *tokenStream) expect(token string) {
	if !s.accept(token) {
		s.unexpected(strconv.Quote(token))
	}
}

func (s *tokenStream) unexpected(wanted string) {
	found := "the end of the line"
	if s.peek(0) != "" {
		found = strconv.Quote(text.Clip(s.peek(0)))
	}
	err := fault.Inputf("the rule has %s where it needs %s", found, wanted).
		WithHint(`a rule reads like this: for n in nurse except K: count(roster[n][d] == "N" for d in day) <= 4`)
	s.check(hintAtOperator(err, s.peek(0)))
}

// seek returns how far ahead a token is, outside any brackets that open on the way. It is -1 if a bracket closes first.
func (s *tokenStream) seek(token string) int {
	for ahead, depth := 0, 0; s.peek(ahead) != "" && depth >= 0; ahead++ {
		switch t := s.peek(ahead); {
		case t == token && depth == 0:
			return ahead
		case t == "(" || t == "[":
			depth++
		case t == ")" || t == "]":
			depth--
		}
	}
	return -1
}

// name takes a name, bare or in backquotes.
func (s *tokenStream) name(what string) string {
	token := s.peek(0)
	if first, _ := utf8.DecodeRuneInString(token); !startsName(first) && (first != '`' || len(token) == 1) {
		s.unexpected(what)
	}
	return strings.Trim(s.next(), "`")
}

// unquote returns what a token holds between quotation marks, if it has them.
func unquote(token string) (string, bool) {
	first, width := utf8.DecodeRuneInString(token)
	if quotes[first] == "" || len(token) == width {
		return token, false
	}
	if content, err := strconv.Unquote(token); err == nil {
		return content, true
	}
	return strings.TrimSuffix(token[width:], quotes[first]), true
}
