package axes

import (
	"slices"
	"strings"

	"elicit/internal/text"
	"elicit/model"
)

// A Family is variables that differ only in their indices: an array, or scalars named alike,
// such as mon_early, mon_late and tue_early.
type Family struct {
	Name string
	Axes []model.Axis // Each has its labels, and a name if the user gave it one.
	// At gives the variable with some indices, in row-major order, or -1 where scalars leave a gap.
	At []model.Var
	// Words is how the scalars are named, with a blank for each axis. It is nil for an array.
	Words []string
}

// A Place is where a variable stands in its family.
type Place struct {
	Family *Family
	Index  []int
}

// Locate finds each variable's place. A variable with no like has no family.
func Locate(p *model.Problem) []Place {
	places := make([]Place, len(p.Variables))
	for _, array := range p.Arrays {
		f := arrayFamily(array)
		for _, v := range f.At {
			places[v] = Place{f, p.Variables[v].Index}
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

func arrayFamily(array *model.Array) *Family {
	f := &Family{Name: array.Name}
	for d, size := range array.Shape {
		x := model.Axis{Name: array.Axes[d].Name}
		for i := range size {
			x.Labels = append(x.Labels, array.Axes[d].Label(i))
		}
		f.Axes = append(f.Axes, x)
	}
	for i := range array.Len() {
		f.At = append(f.At, array.First+model.Var(i))
	}
	return f
}

// maxGaps is how many combinations of words there may be for each variable of a family of scalars.
const maxGaps = 4

// placeScalars makes a family of scalars whose names have as many words: each word that varies is an axis.
func placeScalars(p *model.Problem, vars []model.Var, places []Place) {
	names := make([][]string, len(vars))
	for i, v := range vars {
		names[i] = text.Words(p.Variables[v].Name)
	}
	f := &Family{Words: slices.Clone(names[0])}
	indices, offsets, size := make([][]int, len(vars)), make([]int, len(vars)), 1
	for w := range f.Words {
		x, at := FromNames(names, w)
		if len(x.Labels) == 1 {
			continue
		}
		for i := range names {
			indices[i], offsets[i] = append(indices[i], at[i]), offsets[i]*len(x.Labels)+at[i]
		}
		f.Axes, f.Words[w] = append(f.Axes, x), ""
		if size *= len(x.Labels); size > maxGaps*len(vars) {
			return
		}
	}
	if len(f.Axes) == 0 {
		return
	}
	f.At = slices.Repeat([]model.Var{-1}, size)
	for i, v := range vars {
		f.At[offsets[i]], places[v] = v, Place{f, indices[i]}
	}
}

// Spell writes a reference to the family, with a text for each index.
func (f *Family) Spell(indices []string) string {
	if f.Words == nil {
		return f.Name + "[" + strings.Join(indices, "][") + "]"
	}
	parts := slices.Clone(f.Words)
	for w := range parts {
		if parts[w] == "" {
			parts[w], indices = "["+indices[0]+"]", indices[1:]
		}
	}
	return strings.Join(parts, "_")
}
