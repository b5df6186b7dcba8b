package swaps

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"elicit/internal/table"
	"elicit/internal/text"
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
		labels = append(labels, level.Text, lastWord(level.Text), letter(level)) // "Option B" or 2 may stand for B.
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
	if !slices.ContainsFunc(w.attributes, func(s source) bool { return !s.lone() }) {
		return nil
	}
	return w
}

// lone reports whether only one option has a column for the attribute.
func (s source) lone() bool {
	return len(slices.DeleteFunc(slices.Clone(s.columns), func(c int) bool { return c == noColumn })) == 1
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

// letter is A for 1, B for 2 and so on. For any other value it is empty.
func letter(level table.Level) string {
	if n := int(level.Number); float64(n) == level.Number && n >= 1 && n <= 26 {
		return string(rune('A' + n - 1))
	}
	return ""
}

var (
	separators = regexp.MustCompile(`^[\s._:()\[\]-]+|[\s._:()\[\]-]+$`)
	optionWord = regexp.MustCompile(`(?i)^(?:alternative|alt|option|concept|profile)[\s._-]?((?:\d+|[a-z])[\s._:-])`)
)

// cutLabel takes an option's label off the end of a heading, or off its start: price_A, priceA, price (A), price1, A_price or alt1.price.
func cutLabel(heading, label string) (stem string, ok bool) {
	heading = optionWord.ReplaceAllString(heading, "$1")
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

func (w *wideLayout) has(column int) bool {
	return slices.ContainsFunc(w.attributes, func(s source) bool { return slices.Contains(s.columns, column) })
}

func (w *wideLayout) side(label string) int {
	return slices.IndexFunc(w.labels, func(l string) bool { return text.Fold(l) == text.Fold(label) })
}

// add gives an attribute its column on one side, and reports whether it had none there.
func (w *wideLayout) add(stem, label string, column int) bool {
	if w.side(label) < 0 {
		w.labels = append(w.labels, label)
		for i := range w.attributes {
			w.attributes[i].columns = append(w.attributes[i].columns, noColumn)
		}
	}
	i := slices.IndexFunc(w.attributes, func(s source) bool { return table.Key(s.name) == table.Key(stem) })
	if i < 0 {
		i, w.attributes = len(w.attributes), append(w.attributes, source{stem, slices.Repeat([]int{noColumn}, len(w.labels))})
	}
	columns, side := w.attributes[i].columns, w.side(label)
	was := columns[side]
	columns[side] = column
	return was == noColumn
}

// layOutTaskRows makes an option of each label that a row has cells for, and one more if "none" is ever the choice.
func (r *reader) layOutTaskRows(choice int, w *wideLayout) error {
	r.Layout, r.labels = TaskRows, w.labels
	available := slices.Repeat([]int{noColumn}, len(w.labels))
	named := slices.ContainsFunc(w.labels, func(label string) bool { return !anonymous(label) })
	for _, s := range w.attributes {
		switch column := slices.Max(s.columns); {
		case availableHeading.MatchString(table.Key(s.name)):
			available = s.columns
		case r.ignores(s):
		case s.lone() && !named && r.learning && r.free(column): // As in "household2", whose 2 is no option.
			r.leaveOut(column, "has no counterpart in the other options")
		default:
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
			o := option{row: int32(row), side: int32(side), task: int32(row), label: int32(max(side, 0))}
			if side == pick {
				o.rating = 1
			}
			if side == pick || side == noSide && r.Declined || side != noSide && r.offered(row, side, available[side]) {
				r.options = append(r.options, o)
			}
		}
	}
	if named {
		r.attributes = append(r.attributes, source{name: r.Choice})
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
		sides[i] = cmp.Or(w.side(level.Text)+1, w.side(lastWord(level.Text))+1, w.side(letter(level))+1) - 1
		switch {
		case isMissing(level):
			sides[i] = len(w.labels)
		case sides[i] != noSide:
		case isNone(level, len(w.labels)):
			r.Declined = true
		default:
			return nil, r.Fault(level.Row, "the choice %q is none of the options %s", text.Clip(level.Text), text.Clip(strings.Join(w.labels, ", "))).
				WithHint(`mend the cell; write "none" where no option was chosen`)
		}
	}
	// Choices of 0, 1 and 2 among the options 1, 2 and 3 would otherwise pass for choices of none, 1 and 2.
	for i, level := range levels {
		if sides[i] == noSide && !isName(level) && r.learning && (!slices.Contains(sides, 0) || !slices.Contains(sides, len(w.labels)-1)) {
			return nil, r.Fault(level.Row, "the choice %s may mean none, or the choices may be numbered otherwise than the options %s", level.Text, text.Clip(strings.Join(w.labels, ", "))).
				WithHint(`write each choice as its option's label, and "none" where no option was chosen`)
		}
	}
	chosen := make([]int, len(byRow))
	for row, level := range byRow {
		chosen[row] = sides[level]
	}
	return chosen, nil
}
