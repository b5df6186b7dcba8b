package model

import (
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Limits on a CP-net.
const (
	MaxAttributes      = 1000
	MaxAttributeValues = 10_000
	// MaxContexts bounds the combinations of one attribute's parents' values, so that each has a number.
	MaxContexts = 1 << 53
)

// An Attribute is a variable of a CP-net. Elsewhere an attribute is its position in the net,
// and a value its position in Values.
type Attribute struct {
	Name   string   `json:"name"`
	Values []string `json:"values"`
}

// Attributes describe the outcomes that a net or a table is about.
type Attributes []Attribute

// An Outcome has one value for each attribute.
type Outcome []int

// A Context numbers a combination of the parents' values, the last parent varying fastest.
type Context int64

// An Order ranks values, best first. Nothing is known of a value that it leaves out.
type Order []int

// Prefers reports whether the order ranks a above b.
func (o Order) Prefers(a, b int) bool {
	i := slices.Index(o, a)
	return i >= 0 && slices.Contains(o[i+1:], b)
}

// A CPTable holds the conditional preferences over one attribute.
type CPTable struct {
	// Parents are in ascending order.
	Parents []int
	// Rules has no entry for a context in which the preference is unknown.
	Rules map[Context]Order
	// Partial has the links of each rule whose order is in part a guess. See Preference.
	Partial map[Context][]Link
}

// Known lists the contexts that have a rule, in ascending order.
func (t CPTable) Known() []Context { return slices.Sorted(maps.Keys(t.Rules)) }

// A CPNet is a conditional preference network. It may lack rules, and may have cycles.
type CPNet struct {
	Attributes Attributes
	// Tables has one table for each attribute.
	Tables []CPTable
	// Strengths is nil, or has each attribute's. They order all outcomes, where the rules order only some.
	Strengths []Strengths
}

// NewCPNet returns a net with no arcs and no rules.
func NewCPNet(attributes Attributes) *CPNet {
	net := &CPNet{Attributes: attributes, Tables: make([]CPTable, len(attributes))}
	for i := range net.Tables {
		net.Tables[i].Rules = map[Context]Order{}
	}
	return net
}

// Order is the ranking of an attribute's values in the outcome's context, or nil where there is no rule.
// It reads only the outcome's values for the attribute's parents. Part of it may be a guess: see Preference.
func (n *CPNet) Order(attribute int, o Outcome) Order {
	table := &n.Tables[attribute]
	return table.Rules[n.Attributes.Context(table.Parents, o)]
}

// Prefers reports whether the two outcomes are a swap, and a rule establishes that the first is better.
func (n *CPNet) Prefers(first, second Outcome) bool {
	attribute, ok := Swapped(first, second)
	return ok && n.Preference(attribute, first).Prefers(first[attribute], second[attribute])
}

// Swapped returns the attribute in which two outcomes differ, if they differ in exactly one.
func Swapped(a, b Outcome) (attribute int, ok bool) {
	for i := range a {
		if a[i] != b[i] {
			return i, slices.Equal(a[i+1:], b[i+1:])
		}
	}
	return 0, false
}

// Arcs counts the arcs.
func (n *CPNet) Arcs() int {
	arcs := 0
	for _, table := range n.Tables {
		arcs += len(table.Parents)
	}
	return arcs
}

// Sorted lists the attributes, parents before their children. If the net has a cycle it returns
// that instead: attributes that are each a parent of the next, and the last of the first.
func (n *CPNet) Sorted() (order, cycle []int) {
	placed := make([]bool, len(n.Tables))
	var path []int
	var visit func(attribute int) bool
	visit = func(attribute int) bool {
		if placed[attribute] {
			return true
		}
		if i := slices.Index(path, attribute); i >= 0 {
			cycle = path[i:]
			slices.Reverse(cycle)
			return false
		}
		path = append(path, attribute)
		for _, parent := range n.Tables[attribute].Parents {
			if !visit(parent) {
				return false
			}
		}
		path = path[:len(path)-1]
		placed[attribute] = true
		order = append(order, attribute)
		return true
	}
	for attribute := range n.Tables {
		if !visit(attribute) {
			return nil, cycle
		}
	}
	return order, nil
}

// Names lists the attributes' names.
func (as Attributes) Names() []string {
	names := make([]string, len(as))
	for i, a := range as {
		names[i] = a.Name
	}
	return names
}

// Index finds an attribute by name, or returns -1.
func (as Attributes) Index(name string) int {
	return slices.IndexFunc(as, func(a Attribute) bool { return a.Name == name })
}

// Contexts counts the combinations of the parents' values, unless there are over MaxContexts.
func (as Attributes) Contexts(parents []int) (count Context, ok bool) {
	count = 1
	for _, parent := range parents {
		size := Context(len(as[parent].Values))
		if count > MaxContexts/size {
			return 0, false
		}
		count *= size
	}
	return count, true
}

// Context numbers the outcome's values for the parents.
func (as Attributes) Context(parents []int, o Outcome) Context {
	var context Context
	for _, parent := range parents {
		context = context*Context(len(as[parent].Values)) + Context(o[parent])
	}
	return context
}

// EachContext yields every context of the parents, with an outcome that has it and is valid until the next.
func (as Attributes) EachContext(parents []int) iter.Seq2[Context, Outcome] {
	return func(yield func(Context, Outcome) bool) {
		o := make(Outcome, len(as))
		for context, more := Context(0), true; more && yield(context, o); context++ {
			more = false
			for _, parent := range slices.Backward(parents) {
				if o[parent] = (o[parent] + 1) % len(as[parent].Values); o[parent] > 0 {
					more = true
					break
				}
			}
		}
	}
}

// ContextValues returns the value that a context gives to each of the parents.
func (as Attributes) ContextValues(parents []int, context Context) []int {
	values := make([]int, len(parents))
	for i, parent := range slices.Backward(parents) {
		size := Context(len(as[parent].Values))
		values[i], context = int(context%size), context/size
	}
	return values
}

// Values names an outcome's values, as an oracle sees them: those that spell an integer are integers.
func (as Attributes) Values(o Outcome) Values {
	values := make(Values, len(as))
	for i, a := range as {
		text := a.Values[o[i]]
		values[i] = NamedValue{Variable: a.Name, Value: Literal{Name: text}}
		if n, err := strconv.Atoi(text); err == nil && strconv.Itoa(n) == text {
			values[i].Value = Literal{Number: n}
		}
	}
	return values
}

// Condition words a context, as in "size = big and fuel = petrol". With no parents it is empty.
func (as Attributes) Condition(parents []int, context Context) string {
	terms := make([]string, len(parents))
	for i, value := range as.ContextValues(parents, context) {
		terms[i] = Printable(as[parents[i]].Name) + " = " + Printable(as[parents[i]].Values[value])
	}
	return strings.Join(terms, " and ")
}

// Word words an outcome, as in "size = big, fuel = petrol".
func (as Attributes) Word(o Outcome) string {
	terms := make([]string, len(o))
	for i, a := range as {
		terms[i] = Printable(a.Name) + " = " + Printable(a.Values[o[i]])
	}
	return strings.Join(terms, ", ")
}

// Ranking words an order, as in "red over white over green", or "unknown".
func (a Attribute) Ranking(order Order) string {
	if len(order) == 0 {
		return "unknown"
	}
	names := make([]string, len(order))
	for i, value := range order {
		names[i] = Printable(a.Values[value])
	}
	return strings.Join(names, " over ")
}

// Rule words one row of a table, as in "if dish = fish, wine: white over red".
func (n *CPNet) Rule(attribute int, context Context) string {
	a, table := n.Attributes[attribute], n.Tables[attribute]
	rule := Printable(a.Name) + ": " + a.Known(table.Preference(context))
	if len(table.Parents) == 0 {
		return rule
	}
	return "if " + n.Attributes.Condition(table.Parents, context) + ", " + rule
}

// Printable quotes text that a terminal would not show as it stands.
func Printable(text string) string {
	if text == "" || strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsGraphic(r) }) {
		return strconv.QuoteToGraphic(text)
	}
	return text
}
