package lift

import (
	"encoding/binary"
	"slices"
	"strconv"

	"elicit/model"
)

const (
	// maxTemplates bounds the readings of one constraint, whose number is exponential in its axes.
	maxTemplates = 27
	// maxOrdered is the most indices of one axis that run apart from one another.
	maxOrdered = 4
	// maxValues is the largest domain that a rule runs through.
	maxValues = 1000
)

// A reading says how a shape's holes depend on parameters, and gives the parameters of one constraint.
type reading struct {
	params []param
	links  []link   // By hole.
	order  [][2]int // Pairs of parameters, of which the first is less.
	// varied is the kind of constant that follows the parameters: a value is the last one, and a bound the gap in the first pair.
	varied partKind
	tuple  []int
}

// A param runs along an axis, or through the values of an array.
type param struct {
	axis   *axis
	array  *model.Array
	size   int
	reach  int  // How far beyond it the cells go.
	alone  bool // No other runs along its axis.
	window bool // Its cells are those of a folded list.
}

type link struct{ param, offset int }

// readings lists the ways to read a shape. In the first, the indices of each axis move together, as they do in all unless its class is loose.
func readings(p *model.Problem, s *shape, loose map[string]bool) []reading {
	all := []reading{{links: make([]link, len(s.holes))}}
	var done []string
	for _, h := range s.holes {
		if slices.Contains(done, h.axis.class) {
			continue
		}
		done = append(done, h.axis.class)
		var longer []reading
		for _, r := range all {
			longer = append(longer, r.extensions(s, h.axis.class, loose[h.axis.class])...)
		}
		all = longer[:min(len(longer), maxTemplates)]
	}
	for _, r := range all {
		if varied, ok := r.withConstant(p, s); ok {
			all = append(all, varied)
		}
	}
	return all
}

// extensions reads the holes of one class of axes: as offsets from one parameter, as two free ones, or as several in order.
func (r reading) extensions(s *shape, class string, loose bool) []reading {
	var holes, indices []int
	for k, h := range s.holes {
		if h.axis.class == class {
			holes, indices = append(holes, k), append(indices, h.index)
		}
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(indices)))
	all := []reading{r.extended(s, holes, distinct[:1], func(int) int { return 0 })}
	if loose && len(holes) == 2 {
		all = append(all, r.extended(s, holes, indices, func(n int) int { return n }))
	}
	if loose && len(distinct) > 1 && len(distinct) <= maxOrdered {
		inOrder := r.extended(s, holes, distinct, func(n int) int { return slices.Index(distinct, indices[n]) })
		for k := len(r.params) + 1; k < len(inOrder.params); k++ {
			inOrder.order = append(slices.Clip(inOrder.order), [2]int{k - 1, k})
		}
		all = append(all, inOrder)
	}
	return all
}

// extended adds parameters with the given values. The n-th of the holes follows the one that leader gives.
func (r reading) extended(s *shape, holes, values []int, leader func(n int) int) reading {
	first := len(r.params)
	r.params, r.tuple, r.links = slices.Concat(r.params, make([]param, len(values))), slices.Concat(r.tuple, values), slices.Clone(r.links)
	for n, k := range slices.Backward(holes) {
		h, lead := s.holes[k], first+leader(n)
		r.links[k] = link{lead, h.index - r.tuple[lead]}
		p := &r.params[lead]
		p.axis, p.size, p.alone = h.axis, h.axis.size, len(values) == 1
		p.reach, p.window = max(p.reach, r.links[k].offset+h.width-1), p.window || h.width > 1
	}
	return r
}

// withConstant lets the shape's one value run through its domain, or its one bound be the gap between two indices.
func (r reading) withConstant(p *model.Problem, s *shape) (reading, bool) {
	if value, ok := s.only(valuePart); ok {
		domain := p.Variables[value.array.First].Domain
		i, ok := domain.Index(value.value)
		r.params, r.tuple = append(slices.Clip(r.params), param{array: value.array, size: domain.Len()}), append(slices.Clip(r.tuple), i)
		r.varied = valuePart
		return r, ok && domain.Len() <= maxValues
	}
	bound, ok := s.only(boundPart)
	r.varied = boundPart
	return r, ok && len(r.order) == 1 && bound.value == r.tuple[r.order[0][1]]-r.tuple[r.order[0][0]]
}

// only returns a part of some kind, if there is one and all such are the same.
func (s *shape) only(kind partKind) (found part, ok bool) {
	for _, p := range s.parts {
		if p.kind == kind && ok && p != found {
			return found, false
		} else if p.kind == kind {
			found, ok = p, true
		}
	}
	return found, ok
}

// A template is a shape with a reading, and the constraints that it gives for some values of the parameters.
type template struct {
	*shape
	reading
	key    string
	plain  bool // It is its constraints' first reading.
	tuples [][]int
	items  map[string]*item // By tuple.
}

func tupleKey(tuple []int) string {
	key := make([]byte, 0, 16)
	for _, n := range tuple {
		key = binary.AppendUvarint(key, uint64(n))
	}
	return string(key)
}

// looseClasses finds the classes of axes along which cells lie at other distances in some items than in others.
func looseClasses(items []*item) map[string]bool {
	type place struct {
		class string
		hole  int
	}
	loose, gaps := map[string]bool{}, map[place]int{}
	for _, it := range items {
		for k, h := range it.shape().holes {
			first := slices.IndexFunc(it.shape().holes, func(other hole) bool { return other.axis.class == h.axis.class })
			key, gap := place{h.axis.class, k}, h.index-it.shape().holes[first].index
			if earlier, ok := gaps[key]; ok && earlier != gap {
				loose[h.axis.class] = true
			}
			gaps[key] = gap
		}
	}
	return loose
}

func templatesOf(p *model.Problem, items []*item) (templates []*template) {
	byKey, loose := map[string]*template{}, looseClasses(items)
	for _, it := range items {
		for n, r := range readings(p, it.shape(), loose) {
			key := r.keyOf(it.shape())
			t := byKey[key]
			if t == nil {
				t = &template{shape: it.shape(), reading: r, key: key, plain: n == 0, items: map[string]*item{}}
				byKey[key], templates = t, append(templates, t)
			}
			t.tuples, t.items[tupleKey(r.tuple)] = append(t.tuples, r.tuple), it
		}
	}
	return templates
}

func (r reading) keyOf(s *shape) string {
	key := make([]byte, 0, 128)
	for _, p := range s.parts {
		switch {
		case p.kind == indexPart:
			key = strconv.AppendInt(append(key, '\n', byte('A'+r.links[p.hole].param)), int64(r.links[p.hole].offset), 10)
		case p.kind == textPart || p.kind != r.varied:
			key = append(key, p.text...)
		}
	}
	for _, pair := range r.order {
		key = append(key, '<', byte('A'+pair[0]))
	}
	return string(key)
}
