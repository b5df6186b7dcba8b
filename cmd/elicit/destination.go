package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"

	"elicit/internal/fault"
)

// A destination is a file that a flag names for a result. An empty path means that none is wanted.
type destination struct {
	flag, path string
}

// checkDestinations refuses, before any work is done, a file that cannot be written or that has another use.
func checkDestinations(inputs []string, destinations ...destination) error {
	for i, d := range destinations {
		if d.path == "" {
			continue
		}
		if d.path == "-" {
			return fault.Inputf("--%s needs a file, and standard output carries the summary", d.flag).
				WithHint("name a file, or /dev/stdout to have both there")
		}
		if err := d.check(); err != nil {
			return fault.Inputf("--%s cannot write %s: %v", d.flag, d.path, err).
				WithHint("name a file in a folder that exists and that you can write to")
		}
		for _, input := range inputs {
			if sameFile(d.path, input) {
				return fault.Inputf("--%s would overwrite the input %s", d.flag, input).WithHint("name another file")
			}
		}
		for _, other := range destinations[:i] {
			if sameFile(d.path, other.path) {
				return fault.Inputf("--%s and --%s both name %s", other.flag, d.flag, d.path).WithHint("give each its own file")
			}
		}
	}
	return nil
}

func (d destination) check() error {
	info, err := os.Stat(d.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return errors.Unwrap(err)
	case info.IsDir():
		return errors.New("it is a folder")
	case !info.Mode().IsRegular():
		return nil
	}
	probe, err := os.CreateTemp(filepath.Dir(resolved(d.path)), ".elicit")
	if err != nil {
		return errors.Unwrap(err)
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// taken reports whether writing would replace a file.
func (d destination) taken() bool {
	info, err := os.Stat(d.path)
	return err == nil && info.Mode().IsRegular()
}

// write replaces the file in one step, so that no reader and no crash sees half of it.
func (d destination) write(content func(io.Writer) error) error {
	if d.path == "" {
		return nil
	}
	var text bytes.Buffer
	err := content(&text)
	if err == nil {
		err = replace(d.path, &text)
	}
	if err != nil {
		return fmt.Errorf("writing %s: %w", d.path, err)
	}
	return nil
}

func replace(path string, content io.Reader) error {
	// Opening the file first gives a new one the user's usual permissions, which the replacement keeps.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	if info, err := file.Stat(); err == nil && !info.Mode().IsRegular() {
		_, err = io.Copy(file, content) // A device or a pipe must stay what it is.
		return errors.Join(err, file.Close())
	}
	return errors.Join(file.Close(), atomic.WriteFile(resolved(path), content))
}

// resolved follows links, so that a link's file is replaced and not the link.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return first.Mode().IsRegular() && os.SameFile(first, second)
	}
	return b != "" && resolved(a) == resolved(b)
}
