//go:build !windows

// Package private makes folders and files that only their owner can read.
package private

import "os"

// MkdirAll makes a folder, unless it is there.
func MkdirAll(path string) error { return os.MkdirAll(path, 0o700) }

// WriteFile writes a file. One that is there keeps its permissions.
func WriteFile(path string, content []byte) error { return os.WriteFile(path, content, 0o600) }
