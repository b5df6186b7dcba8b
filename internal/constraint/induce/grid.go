package induce

import (
	"fmt"
	"slices"

	"elicit/model"
)

// inPlane lists the cells, pairs, triangles and rectangles that need both dimensions of a grid.
func (v view) inPlane() (sites []site) {
	all, here, rows, columns := v.all(), v.at("i", "j"), v.axes[0], v.axes[1]
	for _, part := range []string{"i == j", "i < j", "i > j", "i + j + 1 == " + columns.size()} {
		sites = append(sites, each(all+" where "+part, 0, here))
	}
	corners := []string{v.at("0", "0"), v.at("0", "last"), v.at("last", "0"), v.at("last", "last")}
	for n, a := range corners {
		sites = append(sites, each("", 0, a))
		for _, b := range corners[n+1:] {
			sites = append(sites, each("", 0, a, b))
		}
	}
	for _, move := range [][2]int{{1, 1}, {1, -1}, {1, 2}, {1, -2}, {2, 1}, {2, -1}} {
		sites = append(sites, each(all, 0, here, v.at(model.Shifted("i", move[0]), model.Shifted("j", move[1]))))
	}
	if v.square() {
		sites = append(sites, each(all+" where i < j", 0, here, v.at("j", "i")),
			each(all+", t in "+rows.name+" where i < j && j < t", 2, here, v.at("j", "t"), v.at("i", "t")))
	}
	return append(sites,
		each(all+" where i == j", 0, here).indexed(v, 0),
		each(v.across(1), 0, v.at("i", "last"), v.at("i + 1", "0")),
		each(all, 0, here, v.at(rows.size()+" - 1 - i", columns.size()+" - 1 - j")),
		each(all, 1, here, v.at("i", "j + 1"), v.at("i + 1", "j")),
		each(all, 1, here, v.at("i + 1", "j"), v.at("i + 1", "j + 1")),
		each(all, 1, here, v.at("i + 1", "j + 1"), v.at("i + 2", "j + 2")),
		each(all, 1, here, v.at("i + 1", "j - 1"), v.at("i + 2", "j - 2")),
		each(all, 1, here, v.at("i", "j + 1"), v.at("i + 1", "j"), v.at("i + 1", "j + 1")),
		each(all+", s in "+rows.name+", t in "+columns.name+" where i < s && j < t", 2, here, v.at("i", "t"), v.at("s", "j"), v.at("s", "t")))
}

// diagonals lists those of a grid: broken, parallel and whole.
func (v view) diagonals() (sites []site) {
	add := func(outer, column string) {
		sites = append(sites, site{outer: outer, inner: "i in " + v.axes[0].name, cells: []string{v.at("i", column)}, along: v.axes})
	}
	rows, columns := v.axes[0].size(), v.axes[1].size()
	if v.square() {
		add("t in "+v.axes[1].name, "(i + t) % "+columns)
		add("t in "+v.axes[1].name, "("+columns+" + t - i) % "+columns)
	}
	add("t in 2 - "+rows+".."+columns+" - 2", "i + t")
	add("t in 1.."+rows+" + "+columns+" - 3", "t - i")
	if v.square() {
		add("", "i")
		add("", columns+" - 1 - i")
	}
	return sites
}

// blocks lists every small square, the tilings whose side is a square root, a small number or a small part of the axis,
// the cells that have one place in their tiles, and each cell with its neighbours.
func (v view) blocks() (sites []site) {
	add := func(outer, inner, cell string, fixed ...axis) {
		sites = append(sites, site{outer: outer, inner: inner, cells: []string{cell}, fixed: fixed})
	}
	tile := func(height, width string, fixed ...axis) {
		add(v.all()+" where i % "+height+" == 0 && j % "+width+" == 0", "s in 0.."+height+" - 1, t in 0.."+width+" - 1", v.at("i + s", "j + t"), fixed...)
	}
	sides := func(x axis) (sides []string) {
		for n := 2; n <= 4 && 2*n <= slices.Max(x.sizes); n++ {
			if !slices.ContainsFunc(x.sizes, func(size int) bool { return size%n != 0 }) {
				sides = append(sides, fmt.Sprint(n), fmt.Sprint("(", x.size(), " / ", n, ")"))
			}
		}
		return sides
	}
	add(v.all(), "s in 0..2, t in 0..2", v.at("i + s", "j + t"))
	add(v.all(), "s in 0..1, t in 0..1", v.at("i + s", "j + t"))
	height, width := "sqrt("+v.axes[0].size()+")", "sqrt("+v.axes[1].size()+")"
	tile(height, width)
	add("s in 0.."+height+" - 1, t in 0.."+width+" - 1", v.all()+" where i % "+height+" == s && j % "+width+" == t", v.at("i", "j"))
	around := fmt.Sprintf("s in max(0, i - 1)..min(%s - 1, i + 1), t in max(0, j - 1)..min(%s - 1, j + 1)", v.axes[0].size(), v.axes[1].size())
	add(v.all(), around+" where s == i || t == j", v.at("s", "t"))
	add(v.all(), around, v.at("s", "t"))
	for _, height := range sides(v.axes[0]) {
		for _, width := range sides(v.axes[1]) {
			tile(height, width, v.axes...)
		}
	}
	return sites
}
