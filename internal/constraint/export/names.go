package export

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"elicit/model"
)

// A lexicon says which identifiers a language keeps for itself, and how it writes an array's cell.
type lexicon struct {
	reserved string   // Words, with spaces between them.
	prefixes []string // No identifier may start with one.
	between  string   // What stands between two indices within brackets.
}

// A declaration is a scalar or an array, under its identifier.
type declaration struct {
	id, name string
	shape    []int // Nil for a scalar.
	domain   *model.Domain
}

// names are a problem's identifiers in one language.
type names struct {
	declarations []declaration
	variables    []string // By Var.
	values       []string // By code.
}

func (n *names) variable(v model.Var) string { return n.variables[v] }
func (n *names) value(v model.Value) string  { return n.values[v] }

// local returns an identifier for a loop's name that hides no other.
func (n *names) local(name string) string {
	for slices.Contains(n.values, name) || slices.ContainsFunc(n.declarations, func(d declaration) bool { return d.id == name }) {
		name += "_"
	}
	return name
}

func newNames(p *model.Problem, lex lexicon) *names {
	n := &names{}
	var wanted []string
	for _, spec := range p.Spec().Variables {
		wanted = append(wanted, spec.Name)
	}
	ids := lex.identifiers(append(wanted, p.ValueNames()...))
	n.values = ids[len(wanted):]
	for i, name := range wanted {
		rest := p.Variables[len(n.variables):]
		d := declaration{id: ids[i], name: name, domain: rest[0].Domain}
		if array := rest[0].Array; array == nil {
			n.variables = append(n.variables, d.id)
		} else {
			for _, cell := range rest[:array.Len()] {
				n.variables = append(n.variables, d.id+"["+numbers(cell.Index, lex.between)+"]")
			}
			d.shape = array.Shape
		}
		n.declarations = append(n.declarations, d)
	}
	return n
}

// identifiers gives each name an identifier of its own. Those that are fit to be one keep their spelling.
func (lex lexicon) identifiers(wanted []string) []string {
	taken := map[string]bool{}
	for word := range strings.FieldsSeq(lex.reserved) {
		taken[word] = true
	}
	ids := make([]string, len(wanted))
	for i, name := range wanted {
		if lex.stem(name) == name && !taken[name] {
			ids[i], taken[name] = name, true
		}
	}
	suffixes := map[string]int{}
	for i, name := range wanted {
		if ids[i] != "" {
			continue
		}
		stem := lex.stem(name)
		for ids[i] = stem; taken[ids[i]]; ids[i] = stem + "_" + strconv.Itoa(suffixes[stem]) {
			suffixes[stem]++
		}
		taken[ids[i]] = true
	}
	return ids
}

var unportable = regexp.MustCompile(`[^A-Za-z0-9_]+`)

// stem reduces a name to what every language takes: an ASCII letter, then letters, digits and underscores.
func (lex lexicon) stem(name string) string {
	unaccented := strings.Map(func(r rune) rune {
		if unicode.IsMark(r) {
			return -1
		}
		return r
	}, norm.NFD.String(name))
	stem := unportable.ReplaceAllString(unaccented, "_")
	kept := func(prefix string) bool { return strings.HasPrefix(stem, prefix) }
	if stem == "" || !unicode.IsLetter(rune(stem[0])) || slices.ContainsFunc(lex.prefixes, kept) {
		return strings.TrimRight("v_"+strings.TrimLeft(stem, "_"), "_")
	}
	return stem
}

// renamed is a comment's worth on a name that had to change, or "".
func renamed(comment, id, name string) string {
	if id == name {
		return ""
	}
	return "  " + comment + " " + strconv.Quote(name)
}
