package model

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"elicit/internal/fault"
	"elicit/internal/text"
)

// A scanner rewrites an expression into its form: Go source in which variables are v0, v1 and so on.
// That leaves the grammar to go/parser, without Go's keywords, octal numbers, comments, <- and --.
type scanner struct {
	rest   string
	depth  int
	tokens int
	chains [MaxNesting + 1]uint16 // The tokens at each depth, since its parenthesis or last comma.
}

var operators = []string{"==", "!=", "<=", ">=", "&&", "||", "<", ">", "+", "-", "*", "/", "%", "!", "(", ")", ","}

// quotes pairs the marks that open a named value with those that close it.
var quotes = map[rune]string{'"': `"`, '\'': "'", '“': "”", '‘': "’", '„': "“"}

// appendForm appends the form of source. slot numbers the variables.
func appendForm(form []byte, source string, slot func(name string) (int, error)) ([]byte, error) {
	s := scanner{rest: source}
	for !s.atEnd() {
		if err := s.count(); err != nil {
			return nil, err
		}
		token, variable, err := s.next()
		if err != nil {
			return nil, err
		}
		if variable {
			i, err := slot(token)
			if err != nil {
				return nil, hintAtOperator(err, token)
			}
			form = strconv.AppendInt(append(form, 'v'), int64(i), 10)
		} else {
			form = append(form, token...)
		}
		form = append(form, ' ')
	}
	if s.depth > 0 {
		return nil, fault.Inputf("a parenthesis is not closed in %q", text.Clip(source)).
			WithHint("add the missing ); in a YAML list, put an expression with commas in quotes")
	}
	return form, nil
}

// count charges the next token to the limits.
func (s *scanner) count() error {
	s.tokens++
	s.chains[s.depth]++
	switch {
	case s.chains[s.depth] > MaxTokens:
		return fault.Inputf("the expression is longer than the limit of %d names, numbers and operators in a row", MaxTokens).
			WithHint("split it into several constraints, or write a long total with sum")
	case s.tokens > MaxAllTokens:
		return fault.Inputf("the expression is longer than the limit of %d names, numbers and operators in all", MaxAllTokens).
			WithHint("split it into several constraints")
	}
	return nil
}

// atEnd skips spaces, and reports whether at most a semicolon and a comment are left.
func (s *scanner) atEnd() bool {
	s.rest = trimLeft(s.rest)
	rest := s.rest
	if strings.HasPrefix(rest, ";") {
		rest = trimLeft(rest[1:])
	}
	return rest == "" || rest[0] == '#'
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

// next returns a variable's name, or another token as Go writes it.
func (s *scanner) next() (token string, variable bool, err error) {
	first, size := utf8.DecodeRuneInString(s.rest)
	switch {
	case first == '`' || startsName(first):
		return s.name()
	case first >= '0' && first <= '9':
		token, err = s.number()
	case strings.ContainsRune("=!<>&|+-*/%(),", first):
		token, err = s.operator()
	case quotes[first] != "":
		token, err = s.quoted(size, quotes[first])
	default:
		err = stray(string(first))
	}
	return token, false, err
}

func (s *scanner) take(n int) string {
	token := s.rest[:n]
	s.rest = s.rest[n:]
	return token
}

func (s *scanner) operator() (string, error) {
	for _, op := range operators {
		if s.rest[0] != op[0] || !strings.HasPrefix(s.rest, op) {
			continue
		}
		s.depth += bit(op == "(") - bit(op == ")")
		switch {
		case s.depth > MaxNesting:
			return "", fault.Inputf("the expression nests deeper than the limit of %d", MaxNesting).WithHint("use fewer parentheses within parentheses")
		case s.depth < 0:
			return "", fault.Inputf("a parenthesis closes that was never opened").WithHint("take out the extra )")
		case op == "(" || op == ",":
			s.chains[s.depth] = 0
		}
		return s.take(len(op)), nil
	}
	return "", stray(s.rest[:1])
}

// name reads a function's name, or a variable's with its subscripts.
func (s *scanner) name() (token string, variable bool, err error) {
	start, quoted := s.rest, s.rest[0] == '`'
	if quoted {
		var closed bool
		if token, s.rest, closed = strings.Cut(s.rest[1:], "`"); !closed {
			return "", false, unclosed("a backquote", "`")
		}
	} else {
		token = s.take(nameLength(s.rest))
	}
	if !quoted && strings.HasPrefix(trimLeft(s.rest), "(") {
		token, err = function(token)
		return token, false, err
	}
	subscripts := s.rest
	for strings.HasPrefix(trimLeft(s.rest), "[") {
		end := strings.IndexByte(s.rest, ']')
		if end < 0 {
			return "", false, unclosed("a bracket", "]")
		}
		s.take(end + 1)
	}
	if quoted {
		return token + subscripts[:len(subscripts)-len(s.rest)], true, nil
	}
	return start[:len(start)-len(s.rest)], true, nil
}

func function(name string) (string, error) {
	if lower := strings.ToLower(name); functions[lower] != OpSlot {
		return lower, nil
	}
	err := fault.Inputf("there is no function %q", text.Clip(name)).WithHint("the functions are abs, min, max, count, sum and alldifferent")
	return "", hintAtOperator(err, name)
}

// number reads a decimal integer, or a number with a point, which can only be a named value.
func (s *scanner) number() (string, error) {
	length := nameLength(s.rest)
	if strings.HasPrefix(s.rest[length:], ".") {
		return strconv.Quote(s.take(length + 1 + nameLength(s.rest[length+1:]))), nil
	}
	token := s.take(length)
	if !isDigits(token) {
		return "", fault.Inputf("%q is not a number", text.Clip(token)).
			WithHint("multiply with *; put a named value in quotes, and a variable's name that starts with a digit in backquotes")
	}
	n, err := parseInteger(token)
	return strconv.Itoa(n), err
}

func (s *scanner) quoted(opening int, closing string) (string, error) {
	if token, err := strconv.QuotedPrefix(s.rest); err == nil && closing == `"` {
		return s.take(len(token)), nil
	}
	name, rest, closed := strings.Cut(s.rest[opening:], closing)
	if !closed {
		return "", unclosed("a quotation mark", closing)
	}
	s.rest = rest
	return strconv.Quote(name), nil
}

func unclosed(what, closing string) error {
	return fault.Inputf("%s is not closed", what).WithHint("add the missing %s", closing)
}

// meant gives the operator that people mean by a sign or word from elsewhere.
var meant = map[string]string{
	"=": "==, <= or >=", "&": "&&", "|": "|| (or abs for a distance)", "≠": "!=", "≤": "<=", "≥": ">=", "−": "-", "–": "-", "×": "*",
	"and": "&&", "or": "||", "not": "!", "mod": "%", "div": "/",
}

func stray(sign string) error {
	err := fault.Inputf("%q cannot stand here in an expression", sign).
		WithHint("the operators are + - * / %% == != < <= > >= && || !; a name with other signs in it goes in backquotes")
	return hintAtOperator(err, sign)
}

func hintAtOperator(err error, token string) error {
	if op, ok := meant[strings.ToLower(token)]; ok {
		return fault.Inputf("%w", err).WithHint("write %s", op)
	}
	return err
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
