package draft

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"elicit/internal/axes"
	"elicit/internal/table"
	"elicit/model"
)

// A member is a column that may be a cell of an array, with the parts of its heading.
type member struct {
	*column
	parts     []string
	bracketed bool // As in roster[Mon][0], which leaves no doubt.
}

func split(c *column) member {
	base, rest, opened := strings.Cut(c.heading, "[")
	rest, closed := strings.CutSuffix(rest, "]")
	if base = strings.TrimSpace(base); !opened || !closed || base == "" {
		return member{column: c, parts: table.Words(c.heading)}
	}
	parts := []string{base}
	for part := range strings.FieldsFuncSeq(rest, func(r rune) bool { return strings.ContainsRune("[],", r) }) {
		if part = strings.TrimSpace(part); part != "" {
			parts = append(parts, part)
		}
	}
	return member{c, parts, true}
}

// findArrays groups the columns whose headings fill a grid, such as x1 to x9, or "Mon early" to "Sun late".
// An array whose headings do not name it is named after the table. Groups come in the order of their first columns.
func findArrays(columns []*column, tableName string) (groups []group) {
	members := make([]member, len(columns))
	starts := map[string]int{}
	for i, c := range columns {
		if members[i] = split(c); len(members[i].parts) > 0 {
			starts[members[i].start()]++
		}
	}
	arrayOf := map[*column]*group{}
	// Headings that differ from their first word on go first, or each "Mon …" would be an array to itself.
	for _, family := range []func(member) string{
		func(m member) string {
			if m.bracketed || starts[m.start()] < 2 && !isWeekday(m.parts[0]) {
				return ""
			}
			return strconv.Itoa(len(m.parts))
		},
		member.start,
	} {
		for _, g := range arraysAmong(members, family, arrayOf) {
			g.spec.Name = cmp.Or(g.spec.Name, strings.Join(table.Words(tableName), "_"), "cell")
			for _, c := range g.columns {
				arrayOf[c] = g
			}
		}
	}
	// Among options, a few such as http2 and http3 make no array: a validator knows them by those names.
	const fewestOptions = 4
	if options := len(columns) - len(arrayOf); options >= fewestOptions && options > len(arrayOf) {
		maps.DeleteFunc(arrayOf, func(c *column, _ *group) bool { return !split(c).bracketed })
	}
	for _, c := range columns {
		if g := arrayOf[c]; g == nil {
			groups = append(groups, scalars([]*column{c})...)
		} else if g.columns[0] == c {
			groups = append(groups, *g)
		}
	}
	return groups
}

// start is the same for headings with the same first word and as many words.
func (m member) start() string { return strconv.Itoa(len(m.parts)) + " " + m.parts[0] }

// arraysAmong sorts the members that are in no array yet into families, and returns those that make arrays.
func arraysAmong(members []member, family func(member) string, arrayOf map[*column]*group) (arrays []*group) {
	families := map[string][]member{}
	for _, m := range members {
		if len(m.parts) > 0 && arrayOf[m.column] == nil && family(m) != "" {
			families[family(m)] = append(families[family(m)], m)
		}
	}
	for _, members := range families {
		if g := asArray(members); g != nil {
			arrays = append(arrays, g)
		}
	}
	return arrays
}

// asArray returns the array that headings with equally many parts spell out, or nil.
func asArray(members []member) *group {
	g := &group{}
	var headings [][]string
	for _, m := range members {
		g.columns, headings = append(g.columns, m.column), append(headings, m.parts)
	}
	places := make([][]string, len(members[0].parts))
	for place := range places {
		axis, _ := axes.FromNames(headings, place)
		if places[place] = axis.Labels; allNumerals(axis.Labels) { // Words stay as they come.
			slices.SortFunc(axis.Labels, func(x, y string) int { return cmp.Or(cmp.Compare(len(x), len(y)), cmp.Compare(x, y)) })
		}
	}
	g.spec.Name, g.spec.Axes = readAxes(places, members[0].bracketed)
	cells := 1
	for _, axis := range g.spec.Axes {
		g.spec.Shape = append(g.spec.Shape, len(axis.Labels))
		cells = min(cells*len(axis.Labels), len(members)+1)
	}
	if cells != len(members) || cells < 2 || !members[0].bracketed && !plausible(g) {
		return nil
	}
	for d, axis := range g.spec.Axes {
		// Numerals are distinct and in order, so these count from 0.
		if last := len(axis.Labels) - 1; axis.Name == "" && allNumerals(axis.Labels) && axis.Labels[last] == strconv.Itoa(last) {
			g.spec.Axes[d].Labels = nil
		} else if axis.Name == "" && isWeekday(axis.Labels[0]) {
			g.spec.Axes[d].Name = "day"
		}
	}
	return g
}

// readAxes takes the leading parts that never change for the array's name, and each other place for an axis.
// A fixed word before a number names that axis, as in day1_shift2; the first does so only if a later one does.
func readAxes(places [][]string, bracketed bool) (name string, axes []model.Axis) {
	var base []string
	for len(places) > 0 && len(places[0]) == 1 && (!bracketed || base == nil) {
		base, places = append(base, places[0][0]), places[1:]
	}
	named := false
	for i := 0; i < len(places); i++ {
		axis := model.Axis{Labels: places[i]}
		if !bracketed && len(places[i]) == 1 && i+1 < len(places) && allNumerals(places[i+1]) {
			axis, named = model.Axis{Name: places[i][0], Labels: places[i+1]}, true
			i++
		}
		axes = append(axes, axis)
	}
	if last := len(base) - 1; named && last >= 0 && allNumerals(axes[0].Labels) {
		axes[0].Name, base = base[last], base[:last]
	}
	return strings.Join(base, "_"), axes
}

// plausible keeps "engine size" and "engine type" apart, and x1, x2 from y1, y2.
func plausible(g *group) bool {
	first := g.spec.Axes[0].Labels
	numbered := slices.ContainsFunc(g.spec.Axes, func(axis model.Axis) bool { return allNumerals(axis.Labels) })
	switch {
	case g.spec.Name != "" && allNumerals(first), isWeekday(first[0]) && len(g.spec.Axes) > 1:
		return true
	case allNumerals(first) || isWeekday(first[0]):
		return alike(g.columns)
	case g.spec.Name == "" && numbered:
		return len(first) > 2 && alike(g.columns)
	}
	varying := slices.DeleteFunc(slices.Clone(g.spec.Shape), func(size int) bool { return size == 1 })
	return len(varying) > 1 && alike(g.columns)
}

func allNumerals(parts []string) bool {
	return !slices.ContainsFunc(parts, func(part string) bool { return strings.Trim(part, "0123456789") != "" })
}

func isWeekday(word string) bool { return model.Axis{Labels: []string{word}}.Weekdays() != nil }
