package versionspace

import (
	"encoding/binary"
	"slices"

	"elicit/model"
)

// skips holds the assignments that the oracle could not judge, by their variables.
type skips map[string][]model.Assignment

func skipKey(vars []model.Var) string {
	var key []byte
	for _, v := range vars {
		key = binary.AppendVarint(key, int64(v))
	}
	return string(key)
}

func (s skips) on(vars []model.Var) []model.Assignment {
	if len(s) == 0 {
		return nil
	}
	return s[skipKey(vars)]
}

func (s skips) set(a model.Assignment, skipped bool) {
	key := skipKey(a.Vars())
	s[key] = slices.DeleteFunc(s[key], func(other model.Assignment) bool { return slices.Equal(a, other) })
	if skipped {
		s[key] = append(s[key], a)
	}
}

// Skipped reports whether the oracle could not judge this very assignment.
func (s *Space) Skipped(a model.Assignment) bool {
	return len(s.skipped) > 0 &&
		slices.ContainsFunc(s.skipped.on(a.Vars()), func(other model.Assignment) bool { return slices.Equal(a, other) })
}
