package model

import (
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"elicit/internal/fault"
	"elicit/internal/text"
)

// A document reads YAML nodes of expected kinds. It keeps the first fault, so that its callers need check only once.
type document struct {
	file  string
	lines []string
	runes map[int][]rune // By line, as needed: one line may hold every expression.
	root  *yaml.Node
	err   error
}

func parseDocument(file, content string) (*document, error) {
	if countItems(content) > MaxProblemItems {
		return nil, fault.Inputf("the file has more than the limit of %d keys, list items and lines", MaxProblemItems).At(file, 0).
			WithHint("write ranges such as 1..100, and let variables with one domain form an array")
	}
	content = joinSurrogates(content)
	d := &document{file: file, lines: strings.Split(content, "\n"), runes: map[int][]rune{}}
	decoder := yaml.NewDecoder(strings.NewReader(content))
	for {
		var node yaml.Node
		err := decoder.Decode(&node)
		switch {
		case errors.Is(err, io.EOF):
			return d, nil
		case err != nil:
			return nil, d.syntaxFault(err)
		case len(node.Content) == 0 || isBlank(node.Content[0]):
			continue
		case d.root != nil:
			return nil, fault.Inputf("a second YAML document starts here").At(file, node.Line).WithHint("keep one problem in a file")
		}
		d.root = node.Content[0]
		if budget := MaxProblemBytes; !fits(d.root, &budget, 0) {
			return nil, fault.Inputf("with its aliases written out, the file passes the limit of %d MiB or nests too deep", MaxProblemBytes>>20).
				At(file, 0).WithHint("repeat less by aliases; variables with one domain can form an array")
		}
	}
}

// countItems estimates a document's nodes by the signs that start them, since the library takes hundreds of bytes for each.
func countItems(content string) (items int) {
	last := ','
	for _, r := range content {
		switch r {
		case ' ', '\t':
			continue
		case ',', ':':
			items++
		case '\n':
			items += bit(last != ',' && last != '\n')
		case '[', '{', '-', '?':
			// After anything else, these are a subscript or a minus sign.
			items += bit(strings.ContainsRune("[{-?", last))
		}
		last = r
	}
	return items
}

var surrogatePair = regexp.MustCompile(`\\\\|(\\u[dD][89a-fA-F][[:xdigit:]]{2}){2}`)

// joinSurrogates spells out the one escape of JSON that the YAML library refuses, as in "\ud83d\ude00".
func joinSurrogates(content string) string {
	if !strings.Contains(content, `\u`) || !json.Valid([]byte(content)) {
		return content
	}
	return surrogatePair.ReplaceAllStringFunc(content, func(escape string) string {
		var character string
		if escape == `\\` || json.Unmarshal([]byte(`"`+escape+`"`), &character) != nil {
			return escape
		}
		return character
	})
}

// fits charges the budget for a node with its aliases written out, and stops as soon as it is spent.
func fits(node *yaml.Node, budget *int, depth int) bool {
	if *budget -= 1 + len(node.Value); *budget < 0 || depth > MaxNesting {
		return false
	}
	if node.Alias != nil {
		return fits(node.Alias, budget, depth+1)
	}
	return !slices.ContainsFunc(node.Content, func(child *yaml.Node) bool { return !fits(child, budget, depth+1) })
}

func (d *document) syntaxFault(err error) error {
	message, line := err.Error(), 0
	if syntax, ok := errors.AsType[*yaml.LoadError](err); ok {
		message, line = text.Clip(syntax.Message), syntax.Mark.Line
		// The parser notices an unclosed bracket or quote only on the next line, or at the end of the file.
		opened := syntax.ContextMark.Line
		if opened > 0 && !strings.Contains(syntax.ContextMsg, "block") && (line == opened+1 || line >= len(d.lines)) {
			line = opened
		}
	}
	return fault.Inputf("this is not valid YAML: %s", message).At(d.file, line).WithHint("%s", d.syntaxHint(line))
}

// syntaxHint looks on a line and the one before it for the usual causes, most of which are hard to see.
func (d *document) syntaxHint(line int) string {
	line = min(line, len(d.lines))
	near := "\n" + strings.Join(d.lines[max(0, line-2):line], "\n")
	switch {
	case strings.Contains(near, "\n\t"):
		return "indent with spaces, not tabs"
	case strings.Contains(near, "\u00a0"):
		return "there is a no-break space here; type a plain one"
	case strings.Contains(near, "\n```"):
		return "delete the lines of ``` around the file"
	}
	return "check that brackets and quotes close, that expressions are in quotes, that indents are even, and that a title or a comment starts with #"
}

func (d *document) check(node *yaml.Node, err error) {
	if d.err == nil {
		d.err = fault.Locate(err, d.file, node.Line)
	}
}

func (d *document) fail(node *yaml.Node, hint, format string, args ...any) {
	d.check(node, fault.Inputf(format, args...).WithHint("%s", hint))
}

func isBlank(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.Value == "" }

func resolved(node *yaml.Node) *yaml.Node {
	if node.Alias != nil {
		return node.Alias
	}
	return node
}

// An entry is a key of a mapping with its value.
type entry struct {
	name       string
	key, value *yaml.Node
}

// entries lists a mapping's own keys, and then those that it takes from others by <<: and does not have itself.
func (d *document) entries(node *yaml.Node, what, hint string) (entries []entry) {
	if node == nil {
		return nil
	}
	if node.Kind != yaml.MappingNode {
		d.fail(node, hint, "this is not %s", what)
		return nil
	}
	var merged []*yaml.Node
	seen := map[string]bool{}
	for pair := range slices.Chunk(node.Content, 2) {
		switch key, value := pair[0], resolved(pair[1]); {
		case key.Tag == "!!merge" && value.Kind == yaml.SequenceNode:
			merged = append(merged, d.list(value, "<<")...)
		case key.Tag == "!!merge":
			merged = append(merged, value)
		default:
			name := d.scalar(key, "a key")
			if seen[name] {
				d.repeated(key, name)
			}
			seen[name], entries = true, append(entries, entry{name, key, value})
		}
	}
	for _, other := range merged {
		for _, e := range d.entries(other, what, hint) {
			if !seen[e.name] {
				seen[e.name], entries = true, append(entries, e)
			}
		}
	}
	return entries
}

func (d *document) repeated(key *yaml.Node, name string) {
	d.fail(key, "keep one, with everything under it", "the key %q appears twice", name)
}

// mapping returns the values under the given keys, which may be in any letter case. A blank value counts as none.
func (d *document) mapping(node *yaml.Node, what string, keys ...string) map[string]*yaml.Node {
	hint := what + " has the keys " + strings.Join(keys, ", ") + ", each followed by a colon and a space"
	fields := make(map[string]*yaml.Node, len(keys))
	for _, e := range d.entries(node, what, hint) {
		key, value := strings.ToLower(e.name), e.value
		if _, repeated := fields[key]; repeated {
			d.repeated(e.key, key)
		}
		if !slices.Contains(keys, key) {
			d.check(e.key, fault.Inputf("%s has no key %q", what, text.Clip(e.name)).WithHint("%s", hint).Suggesting(key, keys))
			return nil
		}
		if value.Tag == "!!null" && key != "name" && key != "blank" || isBlank(value) {
			value = nil
		}
		fields[key] = value
	}
	return fields
}

func (d *document) list(node *yaml.Node, what string) []*yaml.Node {
	if node == nil {
		return nil
	}
	if node.Kind != yaml.SequenceNode {
		d.fail(node, "write [first, second], or each item on a line of its own after a dash and a space", "%s must be a list", what)
		return nil
	}
	items := make([]*yaml.Node, len(node.Content))
	for i, item := range node.Content {
		items[i] = resolved(item)
	}
	return items
}

// scalar returns a node's text as it was typed, without stray spaces.
func (d *document) scalar(node *yaml.Node, what string) string {
	if node == nil {
		return ""
	}
	if node.Kind != yaml.ScalarNode || node.Style&yaml.TaggedStyle != 0 {
		d.fail(node, "put it in quotes", "%s must be plain text", what)
	}
	return strings.TrimSpace(node.Value)
}

// expression is scalar for an expression, whose leading "! " YAML would drop as a tag, turning its meaning round.
func (d *document) expression(node *yaml.Node) string {
	if node.Style == 0 && node.Line <= len(d.lines) && strings.HasPrefix(node.Value, "(") {
		if d.runes[node.Line] == nil {
			d.runes[node.Line] = []rune(d.lines[node.Line-1])
		}
		if line := d.runes[node.Line]; node.Column <= len(line) && line[node.Column-1] == '!' {
			d.fail(node, "put it in quotes", "YAML takes the ! that starts this expression for a tag")
		}
	}
	return d.scalar(node, "an expression")
}
