package rules

import (
	"slices"
	"strconv"
	"strings"

	"elicit/internal/text"
	"elicit/model"
)

// A family is variables that differ only in their indices: an array, or scalars named alike,
// such as mon_early, mon_late and tue_early.
type family struct {
	name string
	axes []axis
	// at gives the variable with some indices, in row-major order, or -1 where scalars leave a gap.
	at []model.Var
	// words is how the scalars are named, with a blank for each axis. It is nil for an array.
	words []string
}

type axis struct {
	name   string
	labels []string
	named  bool // The user gave the name.
}

// A place is where a variable stands in its family.
type place struct {
	family *family
	index  []int
}

// locate finds each variable's place. A variable with no like has no family.
func locate(p *model.Problem) []place {
	places := make([]place, len(p.Variables))
	for _, array := range p.Arrays {
		f := arrayFamily(array)
		for _, v := range f.at {
			places[v] = place{f, p.Variables[v].Index}
		}
	}
	type kind struct {
		words  int
		domain *model.Domain
	}
	alike := map[kind][]model.Var{}
	for v, variable := range p.Variables {
		if variable.Array == nil {
			k := kind{len(text.Words(variable.Name)), variable.Domain}
			alike[k] = append(alike[k], model.Var(v))
		}
	}
	for _, vars := range alike {
		placeScalars(p, vars, places)
	}
	return places
}

func arrayFamily(array *model.Array) *family {
	f := &family{name: array.Name}
	for d, size := range array.Shape {
		x := axis{name: array.Axes[d].Name, named: array.Axes[d].Name != ""}
		if !x.named {
			x.name = axisName(d, len(array.Shape))
		}
		for i := range size {
			x.labels = append(x.labels, array.Axes[d].Label(i))
		}
		f.axes = append(f.axes, x)
	}
	for i := range array.Len() {
		f.at = append(f.at, array.First+model.Var(i))
	}
	return f
}

func axisName(d, dimensions int) string {
	switch dimensions {
	case 1:
		return "position"
	case 2:
		return []string{"row", "column"}[d]
	}
	return ordinal(d) + " index"
}

func ordinal(i int) string {
	if names := []string{"first", "second", "third", "fourth"}; i < len(names) {
		return names[i]
	}
	return strconv.Itoa(i+1) + "th"
}

// maxGaps is how many combinations of words there may be for each variable of a family of scalars.
const maxGaps = 4

// placeScalars makes a family of scalars whose names have as many words: each word that varies is an axis.
func placeScalars(p *model.Problem, vars []model.Var, places []place) {
	names := make([][]string, len(vars))
	for i, v := range vars {
		names[i] = text.Words(p.Variables[v].Name)
	}
	f := &family{words: slices.Clone(names[0])}
	indices, size := make([][]int, len(vars)), 1
	for w := range f.words {
		x := axis{name: ordinal(w) + " part of the name"}
		seen := map[string]int{}
		for _, name := range names {
			if _, listed := seen[name[w]]; !listed {
				seen[name[w]], x.labels = len(x.labels), append(x.labels, name[w])
			}
		}
		if len(x.labels) == 1 {
			continue
		}
		for i, name := range names {
			indices[i] = append(indices[i], seen[name[w]])
		}
		f.axes, f.words[w] = append(f.axes, x), ""
		if size *= len(x.labels); size > maxGaps*len(vars) {
			return
		}
	}
	if len(f.axes) == 0 {
		return
	}
	f.at = slices.Repeat([]model.Var{-1}, size)
	for i, v := range vars {
		f.at[f.offset(indices[i])], places[v] = v, place{f, indices[i]}
	}
}

func (f *family) offset(index []int) (offset int) {
	for d, i := range index {
		offset = offset*len(f.axes[d].labels) + i
	}
	return offset
}

// spell writes a reference to the family, with a text for each index.
func (f *family) spell(indices []string) string {
	if f.words == nil {
		return f.name + "[" + strings.Join(indices, "][") + "]"
	}
	parts := slices.Clone(f.words)
	for w := range parts {
		if parts[w] == "" {
			parts[w], indices = "["+indices[0]+"]", indices[1:]
		}
	}
	return strings.Join(parts, "_")
}
