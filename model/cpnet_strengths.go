package model

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"elicit/internal/fault"
)

// mostAdmitted bounds the contexts of a rule's table that Admit goes through.
const mostAdmitted = 1 << 20

// Strengths are one attribute's part in the utility of an outcome. A lead of 1 in utility is odds of e to 1 on being preferred.
type Strengths struct {
	// Parents are in ascending order. They need not be those of the attribute's rules.
	Parents []int
	// Utilities has a row for each context, with a number for each value.
	Utilities [][]float64
}

// Utility sums an outcome's strengths, which the net must have.
func (n *CPNet) Utility(o Outcome) (utility float64) {
	for attribute, s := range n.Strengths {
		utility += s.Utilities[n.Attributes.Context(s.Parents, o)][o[attribute]]
	}
	return utility
}

// Effects returns what each value of each attribute adds to the utility, on average over all outcomes. An attribute's worst value adds 0.
func (n *CPNet) Effects() [][]float64 {
	effects := make([][]float64, len(n.Strengths))
	for attribute := range effects {
		effects[attribute] = make([]float64, len(n.Attributes[attribute].Values))
	}
	for attribute, s := range n.Strengths {
		cells := float64(len(s.Utilities) * len(effects[attribute]))
		for context, row := range s.Utilities {
			values := n.Attributes.ContextValues(s.Parents, Context(context))
			for value, utility := range row {
				effects[attribute][value] += utility / float64(len(s.Utilities))
				for i, parent := range s.Parents {
					effects[parent][values[i]] += utility * float64(len(effects[parent])) / cells
				}
			}
		}
	}
	for _, row := range effects {
		floats.AddConst(-slices.Min(row), row)
	}
	return effects
}

// Importance returns each attribute's share in the utility that lies between the worst values and the best.
// It is taken context by context, since a preference that turns round with a parent matters, and adds nothing on average.
func (n *CPNet) Importance() []float64 {
	shares := make([]float64, len(n.Strengths))
	for attribute, effects := range n.Effects() {
		rows := n.Strengths[attribute].Utilities
		for _, row := range rows {
			floats.AddScaled(effects, -1/float64(len(rows)), row)
		}
		for _, row := range rows {
			within := floats.AddTo(make([]float64, len(row)), effects, row)
			shares[attribute] += (slices.Max(within) - slices.Min(within)) / float64(len(rows))
		}
	}
	floats.Scale(1/max(floats.Sum(shares), 1e-9), shares)
	return shares
}

// ByImportance lists the attributes, the one that matters most first.
func (n *CPNet) ByImportance() []int {
	shares, order := n.Importance(), make([]int, len(n.Strengths))
	floats.Scale(-1, shares)
	floats.ArgsortStable(shares, order)
	return order
}

// Admit gives a numeric attribute one more value, if the net has strengths. Utilities run straight between the
// neighbouring values, and on beyond the last; so wherever a rule orders those two, it orders the new one too.
func (n *CPNet) Admit(attribute int, value string) {
	old := *n
	a := old.Attributes[attribute]
	place, added := a.Locator()(value), len(a.Values)
	if n.Strengths == nil || place.From == place.To || added >= MaxAttributeValues {
		return
	}
	n.Attributes, n.Tables, n.Strengths = slices.Clone(n.Attributes), slices.Clone(n.Tables), slices.Clone(n.Strengths)
	n.Attributes[attribute].Values = append(slices.Clone(a.Values), value)
	// neighbours returns the old contexts that a new one lies between.
	neighbours := func(parents []int, o Outcome) (from, to Context) {
		below, above := slices.Clone(o), slices.Clone(o)
		if o[attribute] == added {
			below[attribute], above[attribute] = place.From, place.To
		}
		return old.Attributes.Context(parents, below), old.Attributes.Context(parents, above)
	}
	between := func(from, to float64) float64 { return from + place.Share*(to-from) }
	for child, s := range old.Strengths {
		n.Strengths[child].Utilities = nil
		for _, o := range n.Attributes.EachContext(s.Parents) {
			from, to := neighbours(s.Parents, o)
			var row []float64
			for value := range s.Utilities[from] {
				row = append(row, between(s.Utilities[from][value], s.Utilities[to][value]))
			}
			if child == attribute {
				row = append(row, between(row[place.From], row[place.To]))
			}
			n.Strengths[child].Utilities = append(n.Strengths[child].Utilities, row)
		}
	}
	for child, table := range old.Tables {
		if child != attribute && !slices.Contains(table.Parents, attribute) {
			continue
		}
		n.Tables[child] = CPTable{Parents: table.Parents, Rules: map[Context]Order{}}
		for context, o := range n.Attributes.EachContext(table.Parents) {
			if context == mostAdmitted {
				break
			}
			from, to := neighbours(table.Parents, o)
			if p := table.Preference(from); p.Order != nil && slices.Equal(p.pairs(), table.Preference(to).pairs()) {
				if child == attribute {
					p = p.with(added, place)
				}
				n.Tables[child].Set(context, p)
			}
		}
	}
}

// with orders one more value, by its place among two others.
func (p Preference) with(value int, place Place) Preference {
	chain := []int{place.From, value, place.To}
	if place.Share < 0 {
		chain = []int{value, place.From, place.To}
	} else if place.Share > 1 {
		chain = []int{place.From, place.To, value}
	}
	if p.Prefers(place.To, place.From) {
		slices.Reverse(chain)
	} else if !p.Prefers(place.From, place.To) {
		return p
	}
	wider, _ := preferenceOf(append(p.pairs(), [2]int{chain[0], chain[1]}, [2]int{chain[1], chain[2]})) // They follow the order, so make no circle.
	return wider
}

// strengthsElement is how an attribute's declaration in XML holds its strengths. Other programs pass over it.
type strengthsElement struct {
	Parents   []string `xml:"PARENT"`
	Utilities []string `xml:"UTILITIES"`
}

func (s Strengths) writeXML(out io.Writer, escaped Attributes) {
	fmt.Fprint(out, " <STRENGTHS>\n")
	for _, parent := range s.Parents {
		fmt.Fprintf(out, "  <PARENT>%s</PARENT>\n", escaped[parent].Name)
	}
	for _, row := range s.Utilities {
		fmt.Fprintf(out, "  <UTILITIES>%s</UTILITIES>\n", strings.Trim(fmt.Sprintf("%.4f", row), "[]"))
	}
	fmt.Fprint(out, " </STRENGTHS>\n")
}

func (as Attributes) parseStrengths(attribute int, e *strengthsElement) (Strengths, *fault.Input) {
	wrong := fault.Inputf("the strengths of %q are missing or malformed", as[attribute].Name).
		WithHint("every attribute has <STRENGTHS> or none has: its <PARENT>s in the order declared, and for each of their contexts <UTILITIES>, a number for each value")
	if e == nil {
		return Strengths{}, wrong
	}
	var s Strengths
	for _, name := range e.Parents {
		parent := as.Index(strings.TrimSpace(name))
		if parent < 0 || parent == attribute || len(s.Parents) > 0 && parent <= s.Parents[len(s.Parents)-1] {
			return s, wrong
		}
		s.Parents = append(s.Parents, parent)
	}
	for _, text := range e.Utilities {
		var row []float64
		for field := range strings.FieldsSeq(text) {
			utility, err := strconv.ParseFloat(field, 64)
			if row = append(row, utility); err != nil || !(math.Abs(utility) < 1e9) {
				return s, wrong
			}
		}
		if s.Utilities = append(s.Utilities, row); len(row) != len(as[attribute].Values) {
			return s, wrong
		}
	}
	if contexts, ok := as.Contexts(s.Parents); !ok || contexts != Context(len(s.Utilities)) {
		return s, wrong
	}
	return s, nil
}
