package versionspace

import (
	"encoding/binary"
	"slices"

	"elicit/model"
)

// Contains reports whether whole gives every variable of part the same value.
func Contains(whole, part model.Assignment) bool {
	for _, b := range part {
		if value, ok := whole.Value(b.Var); !ok || value != b.Value {
			return false
		}
	}
	return true
}

// Project returns the part of an assignment on some variables, given in order.
func Project(a model.Assignment, vars []model.Var) model.Assignment {
	part := make(model.Assignment, 0, len(vars))
	for _, v := range vars {
		if value, ok := a.Value(v); ok {
			part = append(part, model.Binding{Var: v, Value: value})
		}
	}
	return part
}

// VarsOf lists an assignment's variables.
func VarsOf(a model.Assignment) []model.Var {
	vars := make([]model.Var, len(a))
	for i, b := range a {
		vars[i] = b.Var
	}
	return vars
}

// Within reports whether all of some variables are among others.
func Within(vars, among []model.Var) bool {
	return !slices.ContainsFunc(vars, func(v model.Var) bool { return !slices.Contains(among, v) })
}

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
	key := skipKey(VarsOf(a))
	s[key] = slices.DeleteFunc(s[key], func(other model.Assignment) bool { return slices.Equal(a, other) })
	if skipped {
		s[key] = append(s[key], a)
	}
}

// Skipped reports whether the oracle could not judge this very assignment.
func (s *Space) Skipped(a model.Assignment) bool {
	return len(s.skipped) > 0 &&
		slices.ContainsFunc(s.skipped.on(VarsOf(a)), func(other model.Assignment) bool { return slices.Equal(a, other) })
}
