package induce

import (
	"cmp"
	"slices"
	"strings"

	"elicit/model"
)

// A quantity is an expression within loops, in the syntax of a model. The rules are what it always, or never, comes to.
type quantity struct {
	loop, body string
	kind       kind
	depth      int
	view       *view
	// along lists the axes with whose size its value may grow.
	along []axis
}

type kind int

const (
	equalCells    kind = iota // A condition: two cells are equal.
	distinctCells             // A condition: all-different on cells.
	distinctTerms             // A condition: all-different on terms.
	condition                 // Any other.
	step                      // The difference between a cell and the next.
	lone                      // A number from one cell.
	local                     // Any other number from a few cells.
	tally                     // A count.
	total                     // A sum.
)

func (q quantity) rule(body string) string {
	if q.loop == "" {
		return body
	}
	return "for " + q.loop + ": " + body
}

// quantitiesOf lists every term on every site of each view, and of each two views, the simplest first.
func quantitiesOf(views []view) (all []quantity) {
	slices.SortStableFunc(views, func(a, b view) int { return len(a.axes) - len(b.axes) })
	for n, v := range views {
		if v.array == nil {
			continue
		}
		sites := append(v.sites(), v.among(views[:n])...)
		all = append(all, v.lexical()...)
		for m, other := range views {
			if m < n || other.array == nil && m > n {
				for _, s := range v.beside(other) {
					s.fixed = other.along
					sites = append(sites, s)
				}
			}
			all = append(all, v.pointers(other)...)
		}
		for _, s := range sites {
			for _, t := range terms[len(s.cells)] {
				all = append(all, v.quantities(s, t)...)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b quantity) int {
		return cmp.Or(a.depth-b.depth, bit(a.depth > simple)*(len(a.body)-len(b.body)))
	})
	seen := map[string]bool{}
	return slices.DeleteFunc(all, func(q quantity) bool {
		repeated := seen[q.rule(q.body)]
		seen[q.rule(q.body)] = true
		return repeated
	})
}

// quantities puts a term on a site, in each of its uses.
func (v view) quantities(s site, t term) (found []quantity) {
	arithmetic, truth := strings.ContainsAny(t.text, "+-*%<>"), strings.ContainsAny(t.text, "=<>")
	switch {
	case v.depth+s.depth+min(t.alone, t.distinct, t.summed) >= unused, v.named() && arithmetic:
		return nil
	case s.index == "" && strings.Contains(t.text, "$i"), v.domain == nil && strings.Contains(t.text, "$m"):
		return nil
	case t.text == "$a == $v" && v.like(v) && v.domain.Len() == 2: // The sum says the same.
		return nil
	}
	values := "values(" + model.Spell(v.array.Name) + ")"
	names := []string{"$i", s.index, "$n", s.line.size(), "$m", "size(" + values + ")"}
	for n, cell := range s.cells {
		names = append(names, []string{"$a", "$b", "$c", "$d"}[n], cell)
	}
	fill := strings.NewReplacer(names...).Replace
	add := func(k kind, depth int, loop, body string, along ...axis) {
		if depth += v.depth + s.depth; depth < unused {
			found = append(found, quantity{loop, fill(body), k, depth, &v, slices.Concat(v.along, s.fixed, along)})
		}
	}
	if s.inner != "" && t.text == "$a == $v" && v.domain != nil && v.domain.Len() <= largeDomain {
		add(tally, t.summed, join("v in "+values, s.outer), "count($a == v for "+s.inner+")", s.along...)
	}
	distinct := distinctTerms
	if t.text == "$a" && v.domain != nil {
		distinct = distinctCells
	}
	for _, text := range v.withValues(t.text) {
		switch {
		case s.inner == "" && (truth || !v.named()):
			add(s.kindOf(t), t.alone, s.outer, text)
		case s.inner == "":
		case truth:
			add(tally, t.summed, s.outer, "count("+text+" for "+s.inner+")", s.along...)
		default:
			add(distinct, t.distinct, s.outer, "alldifferent("+text+" for "+s.inner+")")
			if !v.named() {
				add(total, t.summed, s.outer, "sum("+text+" for "+s.inner+")", s.along...)
			}
		}
	}
	return found
}

// kindOf is the kind of a term that is alone on the site.
func (s site) kindOf(t term) kind {
	switch {
	case strings.HasPrefix(t.text, "$a == "):
		return equalCells
	case strings.ContainsAny(t.text, "=<>"):
		return condition
	case len(s.cells) == 1:
		return lone
	case s.step && t.text == "$b - $a":
		return step
	}
	return local
}

// withValues writes a term out for each combination of the values that it names.
func (v view) withValues(text string) []string {
	texts := []string{text}
	for _, name := range []string{"$u", "$v", "$w"} {
		if !strings.Contains(text, name) {
			continue
		}
		var longer []string
		for _, text := range texts {
			for _, value := range v.fewValues() {
				longer = append(longer, strings.ReplaceAll(text, name, value))
			}
		}
		texts = longer
	}
	if len(texts) > mostPatterns {
		return nil
	}
	return texts
}

// pointers lists the conditions that the values of one array are places along a line, at which another, or it itself, points back.
func (v view) pointers(other view) (found []quantity) {
	if !v.like(other) {
		return nil
	}
	for d, i := range v.index() {
		body := v.at(v.index()...) + " != " + model.Shifted("t", v.domain.Min()) + " || " + other.with(d, "t") + " == " + model.Shifted(i, other.domain.Min())
		found = append(found, quantity{loop: v.all() + ", t in " + v.axes[d].name, body: body, kind: condition, depth: compound, view: &v})
	}
	return found
}

// lexical lists the conditions that the rows, or the columns, of a grid are in the order of a dictionary, or its reverse.
func (v view) lexical() (found []quantity) {
	for d := 0; d < 2 && len(v.axes) == 2 && v.like(v); d++ {
		next, along := replaced(v.index(), d, v.index()[d]+" + 1"), v.index()[1-d]
		decided := "any(" + v.with(1-d, "t") + " != " + v.at(replaced(next, 1-d, "t")...) + " for t in 0.." + along + " - 1)"
		for _, order := range []string{" <= ", " >= "} {
			body := decided + " || " + v.at(v.index()...) + order + v.at(next...)
			found = append(found, quantity{loop: v.all(), body: body, kind: condition, view: &v})
		}
	}
	return found
}
