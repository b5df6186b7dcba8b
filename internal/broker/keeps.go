package broker

import (
	"path/filepath"
	"slices"
)

// Keeps reports whether an absolute path is in one of the folders that a data folder keeps for itself.
func Keeps(path string) bool {
	for dir := filepath.Dir(path); dir != path; path, dir = dir, filepath.Dir(dir) {
		if f := folder(dir); slices.Contains([]string{f.store(), f.heads(), f.uncut(), filepath.Dir(f.socket())}, path) {
			if marked, _ := f.checkFormat(); marked {
				return true
			}
		}
	}
	return false
}
