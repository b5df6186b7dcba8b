package induce

import (
	"fmt"
	"slices"

	"elicit/model"
)

const (
	longestLag    = 3 // Along one axis, between two cells that are compared.
	longestWindow = 7
)

// A site is a few cells that move with some loops. A term on them is looked at in each turn of the outer loop:
// by itself, or together with the others of an inner loop.
type site struct {
	outer, inner string
	cells        []string
	// index is a name that says where the cells are, along line.
	index string
	line  axis
	along []axis // The axes that the inner loop runs along.
	fixed []axis // The axes whose size decides which cells go together.
	step  bool   // The second cell is the one after the first.
	depth int
}

func each(loop string, depth int, cells ...string) site {
	return site{outer: loop, cells: cells, depth: depth}
}

func (s site) indexed(v view, d int) site {
	s.index, s.line = v.index()[d], v.axes[d]
	return s
}

// sites lists a view's sites. One that is worked out has only the plainest.
func (v view) sites() (sites []site) {
	here := v.at(v.index()...)
	for dimensions := 1; dimensions < 1<<len(v.axes); dimensions++ {
		outer, _ := v.over(^dimensions)
		inner, along := v.over(dimensions)
		sites = append(sites, site{outer: outer, inner: inner, cells: []string{here}, along: along})
	}
	sites = append(sites, each(v.all(), 0, here))
	for d, x := range v.axes {
		if x.people {
			continue
		}
		next := site{outer: v.all(), cells: []string{here, v.with(d, v.index()[d]+" + 1")}, step: true}
		if sites = append(sites, each(v.all(), 0, here).indexed(v, d), next.indexed(v, d)); v.domain != nil {
			sites = slices.Concat(sites, v.groupsAlong(d), v.tuplesAlong(d))
		}
	}
	if v.domain == nil || slices.ContainsFunc(v.axes, func(x axis) bool { return x.people }) {
		return sites
	}
	if len(v.axes) == 2 {
		sites = slices.Concat(sites, v.diagonals(), v.blocks(), v.inPlane())
	}
	if len(v.axes) == 3 { // The end of one day, and the start of the next.
		sites = append(sites, each(join(v.across(1), "l in "+v.axes[2].name), 0, v.at("i", "last", "k"), v.at("i + 1", "0", "l")))
	}
	return sites
}

// groupsAlong lists the lines along one dimension with their parts, the pairs within a line, and those across two.
func (v view) groupsAlong(d int) (sites []site) {
	x, i, here, lines := v.axes[d], v.index()[d], v.at(v.index()...), v.across(d)
	line, lags := i+" in "+x.name, "t in 1.."+x.size()+" - 1"
	add := func(outer, inner string, depth int, cells ...string) {
		sites = append(sites, site{outer: outer, inner: inner, cells: cells, along: []axis{x}, depth: depth})
	}
	add(lines, line, 0, here)
	sites[0] = sites[0].indexed(v, d)
	add(join(lines, "t in 0..1"), line+" where "+i+" % 2 == t", 0, here)
	add(lines, line+" where "+i+" % 2 == 0", 1, here)
	add(lines, line+" where "+i+" % 2 == 1", 1, here)
	add(lines, join(line, lags), 0, here, v.with(d, i+" + t"))
	add(join(lines, lags), line, 0, here, v.with(d, i+" + t"))
	add(lines, line, 0, here, v.with(d, "("+i+" + 1) % "+x.size()))
	for lag := 1; lag <= longestLag; lag++ {
		add(lines, line, bit(lag > 1), here, v.with(d, model.Shifted(i, lag)))
	}
	add(lines, line+", t in "+x.name+" where "+i+" != t", 1, here, v.with(d, "t"))
	for width := 3; width <= min(longestWindow, slices.Max(x.sizes)-1); width++ {
		sites = append(sites, site{outer: v.all(), inner: fmt.Sprint("t in 0..", width-1), cells: []string{v.with(d, i+" + t")}})
	}
	if lines != "" {
		_, along := v.over(^(1 << d))
		sites = append(sites,
			site{inner: v.all(), cells: []string{here, v.with(d, i+" + 1")}, along: v.axes, depth: 1},
			site{outer: line + ", t in " + x.name + " where " + i + " < t", inner: lines, cells: []string{here, v.with(d, "t")}, along: along})
	}
	return sites
}

// tuplesAlong lists the ends of each line along one dimension, and its pairs and triples of cells.
func (v view) tuplesAlong(d int) (sites []site) {
	x, i, here, all := v.axes[d], v.index()[d], v.at(v.index()...), v.all()
	at := func(index string) string { return v.with(d, index) }
	for _, end := range []string{"0", "last"} {
		if sites = append(sites, each(v.across(d), 0, at(end))); len(v.axes) == 2 {
			next := v.at(replaced(replaced(v.index(), d, end), 1-d, v.index()[1-d]+" + 1")...)
			sites = append(sites, each(v.across(d), 0, at(end)).indexed(v, 1-d), each(v.across(d), 1, at(end), next),
				site{inner: v.across(d), cells: []string{at(end)}, along: v.axes[1-d : 2-d], depth: 1})
		}
	}
	for lag := 2; lag <= longestLag; lag++ {
		sites = append(sites, each(all, 0, here, at(model.Shifted(i, lag))))
	}
	if len(v.axes) == 2 {
		sites = append(sites, each(all, 0, here, at(i+" + 1")).indexed(v, 1-d))
	}
	other, lags := all+", t in "+x.name, all+", t in 1.."+x.size()+" - 1"
	return append(sites,
		each(v.across(d), 0, at("0"), at("last")),
		each(all, 0, here, at("("+i+" + 1) % "+x.size())),
		each(all+" where "+i+" % 2 == 0", 0, here, at(i+" + 1")),
		each(all+" where "+i+" % 2 == 1", 0, here, at(i+" + 1")),
		each(all+" where 2 * "+i+" + 1 < "+x.size(), 0, here, at(x.size()+" - 1 - "+i)),
		each(all, 1, here, at(i+" + "+x.size()+" / 2")).indexed(v, d),
		site{outer: lags, cells: []string{here, at(i + " + t")}, index: "t", line: x},
		each(all, 1, here, at(i+" + 1"), at(i+" + 2")),
		each(lags, 2, here, at(i+" + t"), at(i+" + 2 * t")),
		// Places that add up, counted from 1 or from 0.
		each(other+" where "+i+" <= t", 2, here, at("t"), at(i+" + t + 1")),
		each(other+" where "+i+" < t", 2, here, at("t"), at(i+" + t + 1")),
		each(other+" where 0 < "+i+" && "+i+" < t", 2, here, at("t"), at(i+" + t")),
		each(other+", u in "+x.name+" where "+i+" < t && t < u", 2, here, at("t"), at("u")))
}

// beside lists the pairs of a cell of v and one of another view, which has no more dimensions.
func (v view) beside(other view) (sites []site) {
	here, plain := v.at(v.index()...), v.domain != nil && other.domain != nil
	switch {
	case v.named() != other.named():
		return nil
	case other.domain == nil && v.domain != nil && len(other.axes) < len(v.axes): // A cell says little of a total.
		return nil
	case other.domain == nil && v.domain == nil && other.array != v.array:
		return nil
	}
	for _, index := range v.alignments(other.axes) {
		there, depth := other.at(index...), min(exact, v.depth+other.depth)-v.depth
		sites = append(sites, site{outer: v.all(), cells: []string{there, here}, step: true, depth: depth})
		if !slices.Equal(index, v.index()) || v.depth+other.depth > 1 {
			continue
		}
		for d, i := range index {
			sites = append(sites, each(v.all(), depth, there, here).indexed(v, d),
				site{outer: v.all(), cells: []string{here, other.with(d, i+" + 1")}, step: true, depth: depth},
				site{outer: v.all(), cells: []string{there, v.with(d, i+" + 1")}, step: true, depth: depth})
		}
		if plain && len(index) > 0 {
			for d, i := range index { // As a stock follows from the last one, and what is added.
				next := i + " + 1"
				sites = append(sites, each(v.all(), 1, here, there, v.with(d, next)), each(v.all(), 1, here, other.with(d, next), v.with(d, next)),
					each(v.all(), 1, there, here, other.with(d, next)), each(v.all(), 1, there, v.with(d, next), other.with(d, next)))
			}
			sites = append(sites, site{inner: v.all(), cells: []string{there, here}, along: v.axes})
		}
	}
	if plain && len(other.axes) > 0 { // Any cell of one, and any of the other.
		names, loop := []string{"r", "s", "t"}[:len(other.axes)], v.all()
		for d, x := range other.axes {
			loop = join(loop, names[d]+" in "+x.name)
		}
		sites = append(sites, each(loop, exact, other.at(names...), here))
	}
	return sites
}

// among lists the like cells of v and each two other arrays of its shape.
func (v view) among(others []view) (sites []site) {
	others = slices.DeleteFunc(slices.Clone(others), func(other view) bool { return !v.like(other) })
	for n, a := range others {
		for _, b := range others[:n] {
			sites = append(sites, each(v.all(), 0, b.at(v.index()...), a.at(v.index()...), v.at(v.index()...)))
		}
	}
	return sites
}
