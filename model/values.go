package model

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A Literal is a value as people, oracles and the log write it: an integer or a name.
type Literal struct {
	Name   string // Empty for an integer.
	Number int
}

func (l Literal) String() string {
	if l.Name != "" {
		return l.Name
	}
	return strconv.Itoa(l.Number)
}

// Quoted is the value as an expression writes it.
func (l Literal) Quoted() string {
	if l.Name != "" {
		return strconv.Quote(l.Name)
	}
	return l.String()
}

// MarshalJSON writes a number or a string.
func (l Literal) MarshalJSON() ([]byte, error) { return l.appendJSON(nil), nil }

// UnmarshalJSON reads an integer, or a string that is not empty.
func (l *Literal) UnmarshalJSON(data []byte) error {
	*l = Literal{}
	if json.Unmarshal(data, &l.Name) == nil && l.Name != "" {
		return nil
	}
	var err error
	if l.Number, err = strconv.Atoi(string(data)); err != nil {
		return fmt.Errorf("a value is an integer or a name, not %.40s", data)
	}
	return nil
}

func (l Literal) appendJSON(b []byte) []byte {
	if l.Name != "" {
		return appendJSONString(b, l.Name)
	}
	return strconv.AppendInt(b, int64(l.Number), 10)
}

// A NamedValue gives a value to the variable of that name.
type NamedValue struct {
	Variable string
	Value    Literal
}

// Values is an assignment that can be read without its problem.
// In JSON it is one object, whose members keep their order.
type Values []NamedValue

// AppendJSON appends the object to b.
func (vs Values) AppendJSON(b []byte) []byte {
	b = append(b, '{')
	for i, nv := range vs {
		if i > 0 {
			b = append(b, ',')
		}
		b = nv.Value.appendJSON(append(appendJSONString(b, nv.Variable), ':'))
	}
	return append(b, '}')
}

// MarshalJSON writes the object.
func (vs Values) MarshalJSON() ([]byte, error) {
	return vs.AppendJSON(make([]byte, 0, 2+24*len(vs))), nil
}

// UnmarshalJSON reads an object whose members are integers and names.
func (vs *Values) UnmarshalJSON(data []byte) error {
	if values, ok := parsePlainValues(string(data)); ok {
		*vs = values
		return nil
	}
	if !json.Valid(data) {
		return errors.New("the values are not JSON")
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	opening, err := decoder.Token()
	if err != nil || opening == nil {
		return err
	}
	if opening != json.Delim('{') {
		return errors.New("the values are not a JSON object")
	}
	values := Values{}
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return err
		}
		nv := NamedValue{Variable: fmt.Sprint(key)}
		if err := decoder.Decode(&nv.Value); err != nil {
			return err
		}
		values = append(values, nv)
	}
	*vs = values
	return nil
}

// parsePlainValues reads an object with no spaces or escapes. Most of a log is such objects,
// and encoding/json takes ten times as long over them.
func parsePlainValues(s string) (Values, bool) {
	if !strings.HasPrefix(s, "{") || !utf8.ValidString(s) {
		return nil, false
	}
	values := make(Values, 0, strings.Count(s, ":"))
	for {
		var nv NamedValue
		nv.Variable, s = cutPlainString(s[1:])
		if !strings.HasPrefix(s, ":") {
			return nil, false
		}
		if strings.HasPrefix(s, `:"`) {
			nv.Value.Name, s = cutPlainString(s[1:])
		} else {
			nv.Value.Number, s = cutPlainInteger(s[1:])
		}
		values = append(values, nv)
		if !strings.HasPrefix(s, ",") {
			return values, s == "}"
		}
	}
}

// cutPlainString takes a quoted string that is not empty off s. It leaves no rest if there is none.
func cutPlainString(s string) (content, rest string) {
	for i := 1; i < len(s) && s[i] >= ' ' && s[i] != '\\'; i++ {
		if s[i] != '"' {
			continue
		}
		if s[0] == '"' && i > 1 {
			return s[1:i], s[i+1:]
		}
		break
	}
	return "", ""
}

// cutPlainInteger is cutPlainString for an integer too short to overflow.
func cutPlainInteger(s string) (n int, rest string) {
	digits, negative := strings.CutPrefix(s, "-")
	i := 0
	for ; i < len(digits) && digits[i]-'0' <= 9; i++ {
		n = n*10 + int(digits[i]-'0')
	}
	if i == 0 || i > 18 || i > 1 && digits[0] == '0' {
		return 0, ""
	}
	if negative {
		n = -n
	}
	return n, digits[i:]
}

func appendJSONString(b []byte, s string) []byte {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c == '"' || c == '\\' || c >= utf8.RuneSelf {
			quoted, _ := json.Marshal(s) // A string always encodes.
			return append(b, quoted...)
		}
	}
	return append(append(append(b, '"'), s...), '"')
}
