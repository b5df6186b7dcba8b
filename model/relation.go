package model

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"elicit/internal/fault"
	"elicit/internal/text"
)

// A Relation is a condition on slots a, b, c and so on, which are numbered in order of first appearance.
// Within a problem, relations with the same text are one *Relation.
type Relation struct {
	shortcut
	expr   *Expr
	layout layout
	text   string
	needs  []need   // By slot.
	alike  [][2]int // Slots that are compared directly, so that both hold integers or both names.
}

// A need is what a relation asks of the variable in one slot.
type need struct {
	integer bool
	names   []*Expr // The named values that it is compared with.
}

// Arity is the number of slots.
func (r *Relation) Arity() int { return len(r.needs) }

// String is the canonical text, over a, b, c and d.
func (r *Relation) String() string { return r.text }

// Text is the canonical text, over the given names for the slots.
func (r *Relation) Text(name func(slot int) string) string { return r.layout.fill(name) }

// Expr is the relation's tree.
func (r *Relation) Expr() *Expr { return r.expr }

// Holds reports whether a value for each slot satisfies the relation. It allocates only for a wide alldifferent.
func (r *Relation) Holds(args []Value) bool {
	switch r.form {
	case slotToSlot:
		return r.accepts&order(args[0], args[1]) != 0
	case slotToConstant:
		return r.accepts&order(args[0], r.constant) != 0
	case distanceToNumber:
		return r.accepts&order(abs(args[0]-args[1]), r.constant) != 0
	}
	result, ok := r.expr.Eval(args)
	return ok && result == 1
}

// Over says how the relation stands on all the tuples within an interval for each slot.
// It is sound, is exact where each interval is one value, and allocates no more than Holds.
func (r *Relation) Over(box []Interval) Truth {
	var result Interval
	fails := neverFails
	switch r.form {
	case slotToSlot:
		result = box[0].compared(r.accepts, box[1])
	case slotToConstant:
		result = box[0].compared(r.accepts, Interval{r.constant, r.constant})
	case distanceToNumber:
		result = box[0].minus(box[1]).abs().compared(r.accepts, Interval{r.constant, r.constant})
	default:
		result, fails = r.expr.bounds(box)
	}
	switch {
	case fails == alwaysFails || result == onlyFalse:
		return Never
	case fails == neverFails && result == onlyTrue:
		return Always
	}
	return Sometimes
}

// Suits reports whether the relation makes a candidate on variables with these domains, one for each slot.
// Arithmetic and order need integers, a name needs a variable that has it, and named variables that are compared share a value.
func (r *Relation) Suits(domains []*Domain) bool {
	if len(domains) != r.Arity() {
		return false
	}
	for slot, n := range r.needs {
		if n.integer && domains[slot].Named() || n.lackedBy(domains[slot]) != nil {
			return false
		}
	}
	for _, pair := range r.alike {
		x, y := domains[pair[0]], domains[pair[1]]
		if x.Named() != y.Named() || x.Named() && !x.meets(y) {
			return false
		}
	}
	return true
}

// lackedBy returns a needed name that the domain does not have, or nil.
func (n need) lackedBy(d *Domain) *Expr {
	for _, name := range n.names {
		if !d.Named() || !d.Has(name.Value) {
			return name
		}
	}
	return nil
}

func (r *Relation) checkOverflow(magnitude func(slot int) int) error {
	if r.form != anyForm || r.expr.peak(magnitude) <= MaxIntermediate {
		return nil
	}
	return fault.Inputf("the arithmetic in %s could pass the limit of 10^18", text.Clip(r.text)).
		WithHint("narrow the domains, or multiply less")
}

// ParseRelation reads an expression over a, b, c and d, as a problem's language has them.
func (p *Problem) ParseRelation(source string) (*Relation, error) {
	if inner, quoted := curlyQuoted(source); quoted {
		return nil, fault.Inputf("%s is in curly quotes, which YAML takes as part of the text", text.Clip(source)).
			WithHint("type straight ones: %q", text.Clip(inner))
	}
	var slots []string
	r, err := p.parse(source, func(name string) (int, error) {
		slot := strings.ToLower(name)
		if len(slot) != 1 || slot < "a" || slot > "d" {
			err := fault.Inputf("%q is not one of a, b, c and d", text.Clip(name))
			if slices.Contains(p.values, name) {
				return 0, err.WithHint("a named value goes in quotes: %q", name)
			}
			return 0, err.WithHint("a relation is written over a, b, c and d, as in a != b; constraints on particular variables go under known")
		}
		return place(&slots, slot), nil
	})
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(r.needs, func(n need) bool { return n.integer && n.names != nil }) {
		return nil, fault.Inputf("%s uses one variable both as a number and as a name", text.Clip(r.text)).
			WithHint("a variable holds either integers or named values")
	}
	return r, nil
}

// curlyQuoted finds a whole expression between a word processor's quotation marks.
func curlyQuoted(source string) (inner string, quoted bool) {
	open, width := utf8.DecodeRuneInString(source)
	closing, isQuote := quotes[open]
	if !isQuote || open < utf8.RuneSelf {
		return "", false
	}
	inner, rest, closed := strings.Cut(source[width:], closing)
	return inner, closed && rest == ""
}

// place returns the index of item in the list, to which it is added if it is new.
func place[T comparable](list *[]T, item T) int {
	if i := slices.Index(*list, item); i >= 0 {
		return i
	}
	*list = append(*list, item)
	return len(*list) - 1
}

// A relationPool interns a problem's relations, and spares parsing a second expression of the same form.
type relationPool struct {
	mu     sync.RWMutex
	byForm map[string]*Relation
	byText map[string]*Relation
}

func (pool *relationPool) find(form []byte) *Relation {
	pool.mu.RLock()
	defer pool.mu.RUnlock()
	return pool.byForm[string(form)]
}

// add returns the one relation with the text of r. The form is empty for one that was not parsed.
func (pool *relationPool) add(form string, r *Relation) *Relation {
	pool.mu.Lock()
	defer pool.mu.Unlock()
	if pool.byForm == nil {
		pool.byForm, pool.byText = map[string]*Relation{}, map[string]*Relation{}
	}
	if pool.byText[r.text] == nil {
		pool.byText[r.text] = r
	}
	if form != "" {
		pool.byForm[form] = pool.byText[r.text]
	}
	return pool.byText[r.text]
}
