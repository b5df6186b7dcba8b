package text

import "sync"

// An Index finds a name's place in a list: by its exact spelling, or else by the only name that folds alike.
// It is safe for concurrent use.
type Index struct {
	exact  map[string]int
	folded func() map[string]int // Built on the first miss; -1 where several names fold alike.
}

// NewIndex indexes distinct names, which must not change afterwards.
func NewIndex(names []string) *Index {
	exact := make(map[string]int, len(names))
	for i, name := range names {
		exact[name] = i
	}
	return &Index{exact: exact, folded: sync.OnceValue(func() map[string]int {
		folded := make(map[string]int, len(names))
		for i, name := range names {
			key := Fold(name)
			if _, taken := folded[key]; taken {
				i = -1
			}
			folded[key] = i
		}
		return folded
	})}
}

// Find returns the place of name.
func (x *Index) Find(name string) (int, bool) {
	if i, ok := x.exact[name]; ok {
		return i, true
	}
	i, ok := x.folded()[Fold(name)]
	return i, ok && i >= 0
}
