package lift

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"elicit/internal/axes"
	"elicit/model"
)

// An axis is a dimension of one array, or of several that give it the same name.
type axis struct {
	model.Axis
	name string // As rules write it.
	// class is shared by the axes along which one index may run, as in start[i] < end[i].
	class    string
	size     int
	letters  string // To name its loops by.
	weekdays []time.Weekday
	dated    bool
	timed    bool // It runs through time.
	numbered bool // It has no labels, or they count something, as "week 3" does and a staff number does not.
}

func axesOf(p *model.Problem) map[*model.Array][]*axis {
	all, byName := map[*model.Array][]*axis{}, map[string]*axis{}
	for _, a := range p.Arrays {
		for d := range a.Axes {
			name := p.AxisName(a, d)
			if slices.Contains(all[a], byName[name]) { // As in a table of distances, from town to town.
				name = model.Spell(a.Name) + "." + strconv.Itoa(d+1)
			}
			if byName[name] == nil {
				byName[name] = newAxis(a, d, name)
			}
			all[a] = append(all[a], byName[name])
		}
	}
	return all
}

func newAxis(a *model.Array, d int, name string) *axis {
	declared := a.Axes[d]
	x := &axis{Axis: declared, name: name, class: name, size: a.Shape[d], weekdays: declared.Weekdays(), dated: declared.Dates() != nil}
	x.timed = x.weekdays != nil || axes.OfTime(x.Name)
	x.numbered = x.Labels == nil || !axes.OfPeople(x.Name) &&
		!slices.ContainsFunc(x.Labels, func(label string) bool { return !strings.ContainsAny(label, "0123456789") })
	if x.letters = strings.ToLower(x.Name); x.letters >= "a" && x.letters < "{" {
		x.letters = x.letters[:1]
	} else {
		x.letters = "ijklmnpqrst"[d:]
	}
	if declared.Name == "" && declared.Labels == nil {
		x.class = fmt.Sprint(d, x.size)
	}
	return x
}

// named reports whether the indices are things with names, such as people, and not a sequence.
func (x *axis) named() bool { return !x.numbered && !x.timed }

// sameSize is the requirement of a rule that depends on the axis's length.
func (x *axis) sameSize() string { return fmt.Sprintf("size(%s) == %d", x.name, x.size) }

var (
	// A word may stand bare unless it could pass for a loop's name or a keyword.
	bareWord = regexp.MustCompile(`^([\pL_][\pL\d_]*|\d{4}-\d\d-\d\d)$`)
	reserved = regexp.MustCompile(`^([a-z]\d*|for|in|only|except|where)$`)
)

func word(s string) string {
	if bareWord.MatchString(s) && !reserved.MatchString(s) {
		return s
	}
	return strconv.Quote(s)
}

// label writes one index, and reports whether that means the same on another size.
func (x *axis) label(i int) (text string, portable bool) {
	switch {
	case x.Labels == nil:
		return strconv.Itoa(i), false
	case x.weekdays != nil && !x.dated:
		return strconv.Quote(x.Labels[i]), false // Bare, it would stand for every such weekday.
	}
	return word(x.Labels[i]), x.dated || !x.numbered
}

// A selection is some of the numbers below a size. The free ones may count as chosen or not, since no constraint has them.
type selection struct {
	size   int
	chosen []int
	free   func(i int) bool
}

func (s selection) others() (others []int) {
	for i := range s.size {
		if _, ok := slices.BinarySearch(s.chosen, i); !ok && !s.free(i) {
			others = append(others, i)
		}
	}
	return others
}

// A majority is how many times the chosen must outnumber the others to be written with "except", which takes in newcomers too.
type majority int

const (
	anyShare  majority = 0
	most      majority = 1
	nearlyAll majority = 3
)

// filter writes what follows the name of an axis or a domain: nothing, or a list.
func (s selection) filter(needed majority, spell func(int) string) string {
	keyword, listed := " only ", s.chosen
	if others := s.others(); others == nil {
		return ""
	} else if int(needed)*len(others) < len(listed) {
		keyword, listed = " except ", others
	}
	words := make([]string, len(listed))
	for k, i := range listed {
		words[k] = spell(i)
	}
	return keyword + strings.Join(words, ", ")
}

// byWeekday writes a selection of whole weekdays. One date is taken for that date, and not for its weekday.
func (x *axis) byWeekday(s selection) (filter string, ok bool) {
	if x.weekdays == nil {
		return "", false
	}
	fromMonday := func(i int) int { return (int(x.weekdays[i]) + 6) % 7 }
	var chosen, others [7]int
	for _, i := range s.chosen {
		chosen[fromMonday(i)]++
	}
	for _, i := range s.others() {
		others[fromMonday(i)]++
	}
	days := selection{size: 7, free: func(day int) bool { return others[day] == 0 }}
	for day, n := range chosen {
		if n > 0 && others[day] > 0 {
			return "", false
		}
		if n > 0 {
			days.chosen = append(days.chosen, day)
		}
	}
	return days.filter(most, func(day int) string { return time.Weekday((day + 1) % 7).String()[:3] }), !x.dated || len(s.chosen) > 1
}

// filter writes a selection of indices, and reports whether that means the same on another size.
func (x *axis) filter(s selection, needed majority) (text string, portable bool) {
	portable = true
	text = s.filter(needed, func(i int) string {
		label, ok := x.label(i)
		portable = portable && ok
		return label
	})
	return text, portable
}

// A namer hands out the names of a rule's loops.
type namer struct {
	problem *model.Problem
	used    []string
}

// name returns the first free one of the letters, or else the first with a number.
func (n *namer) name(letters string) string {
	for i := 0; ; i++ {
		name := letters[:1] + strconv.Itoa(i-len(letters)+2)
		if i < len(letters) {
			name = letters[i : i+1]
		}
		if _, taken := n.problem.Lookup(name); !taken && !slices.Contains(n.used, name) {
			n.used = append(n.used, name)
			return name
		}
	}
}
