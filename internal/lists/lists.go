// Package lists has the operations on slices that the standard library lacks. All keep the order, and none changes its argument.
package lists

import (
	"cmp"
	"slices"
)

// Map applies f to each item.
func Map[T, U any](items []T, f func(T) U) []U {
	mapped := make([]U, len(items))
	for i, item := range items {
		mapped[i] = f(item)
	}
	return mapped
}

// Filter returns the items that pass a test.
func Filter[T any](items []T, test func(T) bool) []T {
	passed, _ := Split(items, test)
	return passed
}

// Split returns the items that pass a test, and those that fail it.
func Split[T any](items []T, test func(T) bool) (passed, failed []T) {
	for _, item := range items {
		if test(item) {
			passed = append(passed, item)
		} else {
			failed = append(failed, item)
		}
	}
	return passed, failed
}

// All reports whether every item passes a test.
func All[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}

// Group gathers the items that share a key.
func Group[T any, K comparable](items []T, key func(T) K) (groups [][]T) {
	places := map[K]int{}
	for _, item := range items {
		k := key(item)
		if _, seen := places[k]; !seen {
			places[k], groups = len(groups), append(groups, nil)
		}
		groups[places[k]] = append(groups[places[k]], item)
	}
	return groups
}

// Keys returns the items' distinct keys, ascending.
func Keys[T any, K cmp.Ordered](items []T, key func(T) K) []K {
	keys := Map(items, key)
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Span lists the integers from first to last.
func Span[N ~int | ~int32](first, last N) (all []N) {
	for i := first; i <= last; i++ {
		all = append(all, i)
	}
	return all
}
