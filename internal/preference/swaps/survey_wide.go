package swaps

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"elicit/internal/table"
	"elicit/internal/text"
	"elicit/model"
)

// A wideLayout is a table with a task in each row: each attribute has a column for each option.
type wideLayout struct {
	labels     []string
	attributes []source
}

var availableHeading = role(`av|avail|available|availability|offered`)

// findOptions reads the headings as attributes and the labels that a column of choices holds. It is nil if they are not.
func (r *reader) findOptions(choice int) *wideLayout {
	levels, _ := r.distinct(choice)
	if len(levels) > MaxAttributes {
		return nil
	}
	var labels []string
	for _, level := range levels {
		labels = append(labels, level.Text, lastWord(level.Text)) // "Option B" may stand for B.
	}
	w := r.matchLabels(choice, labels)
	// An option that nobody chose has columns too: one with a place for its label, or several.
	others := map[string]int{}
	for column, heading := range r.Header {
		for _, s := range w.attributes {
			if label, ok := cutLabel(heading, s.name); ok && !w.has(column) {
				if others[label]++; anonymous(label) || others[label] > 1 {
					labels = append(labels, label)
				}
			}
		}
	}
	w = r.matchLabels(choice, labels)
	shared := false
	for i, s := range w.attributes {
		shared = shared || len(slices.DeleteFunc(slices.Clone(s.columns), func(c int) bool { return c == noColumn })) > 1
		w.attributes[i].columns = slices.Concat(s.columns, slices.Repeat([]int{noColumn}, len(w.labels)-len(s.columns)))
	}
	if !shared {
		return nil
	}
	return w
}

// matchLabels gives each heading the longest label that it bears.
func (r *reader) matchLabels(choice int, labels []string) *wideLayout {
	slices.SortStableFunc(labels, func(a, b string) int { return len(b) - len(a) })
	w := &wideLayout{}
	for column, heading := range r.Header {
		for _, label := range labels {
			if stem, ok := cutLabel(heading, label); ok && column != choice && !r.taken[column] {
				w.add(stem, label, column)
				break
			}
		}
	}
	return w
}

func lastWord(s string) string {
	words := append([]string{s}, table.Words(s)...)
	return words[len(words)-1]
}

var separators = regexp.MustCompile(`^[\s._:()\[\]-]+|[\s._:()\[\]-]+$`)

// cutLabel takes an option's label off the end of a heading, or off its start: price_A, priceA, price (A), price1 or A_price.
func cutLabel(heading, label string) (stem string, ok bool) {
	runes, size := []rune(strings.TrimRight(heading, ")]")), len([]rune(label))
	at := len(runes) - size
	if size == 0 || at < 1 {
		return "", false
	}
	apart := func(a, b rune) bool {
		return !unicode.IsLetter(a) || !unicode.IsLetter(b) || unicode.IsLower(a) && unicode.IsUpper(b)
	}
	switch {
	case strings.EqualFold(string(runes[at:]), label) && apart(runes[at-1], runes[at]):
		stem = string(runes[:at])
	case strings.EqualFold(string(runes[:size]), label) && (!unicode.IsDigit(runes[size-1]) || !unicode.IsDigit(runes[size])) && apart(runes[size-1], runes[size]):
		stem = string([]rune(heading)[size:])
	}
	if stem = separators.ReplaceAllString(stem, ""); strings.Count(stem, "(") > strings.Count(stem, ")") {
		stem += ")" // As in "price (EUR) A".
	}
	return stem, stem != ""
}

func (w *wideLayout) find(stem string) int {
	return slices.IndexFunc(w.attributes, func(s source) bool { return table.Key(s.name) == table.Key(stem) })
}

func (w *wideLayout) has(column int) bool {
	return slices.ContainsFunc(w.attributes, func(s source) bool { return slices.Contains(s.columns, column) })
}

func (w *wideLayout) side(label string) int {
	return slices.IndexFunc(w.labels, func(l string) bool { return text.Fold(l) == text.Fold(label) })
}

func (w *wideLayout) add(stem, label string, column int) {
	if w.side(label) < 0 {
		w.labels = append(w.labels, label)
	}
	if w.find(stem) < 0 {
		w.attributes = append(w.attributes, source{name: stem})
	}
	s, side := &w.attributes[w.find(stem)], w.side(label)
	for len(s.columns) <= side {
		s.columns = append(s.columns, noColumn)
	}
	s.columns[side] = column
}

// layOutTaskRows makes an option of each label that a row has cells for, and one more if "none" is ever the choice.
func (r *reader) layOutTaskRows(choice int, w *wideLayout) error {
	r.Layout, r.labels = TaskRows, w.labels
	r.nameOptions = slices.ContainsFunc(w.labels, func(label string) bool { return !anonymous(label) })
	available := slices.Repeat([]int{noColumn}, len(w.labels))
	for _, s := range w.attributes {
		if availableHeading.MatchString(table.Key(s.name)) {
			available = s.columns
		} else if !slices.ContainsFunc(r.Ignore, func(name string) bool { return table.Key(name) == table.Key(s.name) }) {
			r.attributes = append(r.attributes, s)
		}
	}
	r.asker()
	for column := range r.Header {
		if !r.taken[column] && !w.has(column) {
			r.leaveOut(column, "describes no option")
		}
	}
	chosen, err := r.chosenSides(choice, w)
	if err != nil {
		return err
	}
	for row, pick := range chosen {
		if pick == len(w.labels) {
			r.incomplete++
			continue
		}
		for side := noSide; side < len(w.labels); side++ {
			o := option{row: row, side: side, task: int32(row), label: int32(max(side, 0))}
			if side == pick {
				o.rating = 1
			}
			if side == pick || side == noSide && r.Declined || side != noSide && r.offered(row, side, available[side]) {
				r.options = append(r.options, o)
			}
		}
	}
	return nil
}

func (r *reader) offered(row, side, available int) bool {
	if available != noColumn {
		return !slices.Contains([]string{"", "0", "no", "false"}, strings.ToLower(r.Cell(row, available)))
	}
	return slices.ContainsFunc(r.attributes, func(s source) bool {
		return s.columns[side] != noColumn && !isMissing(table.Level{Text: r.Cell(row, s.columns[side])})
	})
}

// chosenSides returns each row's choice: a side, noSide for "none", or the number of sides for no answer.
func (r *reader) chosenSides(choice int, w *wideLayout) ([]int, error) {
	levels, byRow, err := r.Levels(choice)
	if err != nil {
		return nil, err
	}
	sides := make([]int, len(levels))
	for i, level := range levels {
		sides[i] = cmp.Or(w.side(level.Text)+1, w.side(lastWord(level.Text))+1) - 1
		switch {
		case isMissing(level):
			sides[i] = len(w.labels)
		case sides[i] != noSide:
		case slices.Contains(noneWords, strings.ToLower(level.Text)) || level.Number == float64(len(w.labels)+1):
			r.Declined = true
		default:
			return nil, r.Fault(level.Row, "the choice %q is none of the options %s", text.Clip(level.Text), text.Clip(strings.Join(w.labels, ", "))).
				WithHint(`mend the cell; write "none" where no option was chosen`)
		}
	}
	chosen := make([]int, len(byRow))
	for row, level := range byRow {
		chosen[row] = sides[level]
	}
	return chosen, nil
}

// withLabels adds the options' names, such as bus and train, as one more attribute.
func (r *reader) withLabels(attributes model.Attributes, cells []int32) (model.Attributes, []int32) {
	var wider []int32
	for i, o := range r.options {
		wider = append(append(wider, cells[i*len(attributes):(i+1)*len(attributes)]...), int32(o.side))
	}
	return append(attributes, model.Attribute{Name: r.Choice, Values: r.labels}), wider
}
