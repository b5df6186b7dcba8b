package main

import (
	"bytes"
	"errors"
	"fmt"
	"go/parser"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/natefinch/atomic"

	"elicit/internal/broker"
	"elicit/internal/fault"
	"elicit/internal/table/sheets"
	"elicit/internal/text"
	"elicit/model"
)

// A destination is a file that a flag names for a result. An empty path means that none is wanted.
type destination struct {
	flag, path string
	// kind is what it may replace. A log has none, and judges by its session.
	kind fileKind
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
		if err := d.checkWritable(); err != nil {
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
		if err := d.checkKind(); err != nil {
			return err
		}
	}
	return nil
}

func (d destination) checkWritable() error {
	info, err := os.Stat(d.path)
	switch {
	case broker.Keeps(resolved(d.path)):
		return errors.New("it belongs to a data folder")
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return errors.Unwrap(err)
	case info.IsDir():
		return errors.New("it is a folder")
	case isStream(info):
		return nil
	}
	probe, err := os.CreateTemp(filepath.Dir(resolved(d.path)), ".elicit")
	if err != nil {
		return errors.Unwrap(err)
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

func (d destination) checkKind() error {
	if d.kind.holds == nil || !d.taken() {
		return nil
	}
	if data, err := text.ReadFile(d.path, model.MaxConstraintBytes); err == nil && d.kind.holds(d.path, data) {
		return nil
	}
	return d.refuse("is not " + d.kind.name)
}

func (d destination) refuse(because string) error {
	return fault.Inputf("--%s would replace %s, which %s", d.flag, d.path, because).WithHint("name another file, or delete that one first")
}

// taken reports whether writing would replace anything.
func (d destination) taken() bool {
	info, err := os.Stat(d.path)
	return err == nil && !isStream(info) && info.Size() > 0
}

// write replaces the file in one step, so that no reader and no crash sees half of it.
// It looks at the file again, since a session may have taken days.
func (d destination) write(content func(io.Writer) error) error {
	if d.path == "" {
		return nil
	}
	if err := d.checkKind(); err != nil {
		return err
	}
	var data bytes.Buffer
	err := content(&data)
	if err == nil {
		err = replace(d.path, &data)
	}
	if err != nil {
		return fmt.Errorf("writing %s: %w", d.path, err)
	}
	return nil
}

func replace(path string, content io.Reader) error {
	_, absent := os.Stat(path)
	// Opening the file first gives a new one the user's usual permissions, which the replacement keeps.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	if info, err := file.Stat(); err == nil && isStream(info) {
		_, err = io.Copy(file, content)
		return errors.Join(err, file.Close())
	}
	path = resolved(path)
	if err = errors.Join(file.Close(), atomic.WriteFile(path, content)); err != nil && absent != nil {
		_ = os.Remove(path) // An empty file would pass for a network with no constraints.
	}
	return err
}

// isStream reports whether a file must be added to and stay what it is: a device, a pipe, or where this process's output goes.
func isStream(info fs.FileInfo) bool {
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if own, err := stream.Stat(); err == nil && os.SameFile(info, own) {
			return true
		}
	}
	return !info.Mode().IsRegular()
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

// A fileKind is a kind of file that Elicit writes. An output replaces only a file of its own kind.
type fileKind struct {
	name string
	// holds judges a file that is not empty.
	holds func(file string, data []byte) bool
}

var (
	networkFile = textKind("a constraint network from Elicit", func(content string) bool {
		kind := model.StampedKind(content)
		return kind == model.NetworkFile || kind == "" && onlyConstraints(content)
	})
	modelFile = textKind("a model from Elicit", func(content string) bool { return model.StampedKind(content) == model.ModelFile })
	cpNetFile = textKind("a CP-net", func(content string) bool {
		return model.StampedKind(content) == model.CPNetFile || unstampedCPNet.MatchString(content)
	})
	// resultFile stands for a session's result until its subject is known.
	resultFile = fileKind{"a network from Elicit", func(file string, data []byte) bool {
		return networkFile.holds(file, data) || cpNetFile.holds(file, data)
	}}
	pictureFile = textKind("a picture from Elicit", regexp.MustCompile(`\A<svg .*\n<rect class="paper" `).MatchString)
	reportFile  = textKind("an audit report", regexp.MustCompile(`\A<!doctype html>\n(.*\n){0,9}<title>Audit of .* · Elicit</title>`).MatchString)
	markedFile  = fileKind{"a workbook as --mark left it", func(_ string, data []byte) bool { return sheets.Marked(data) }}
	// problemFile is never replaced, since a draft is there to be edited.
	problemFile = fileKind{"empty, and may have been edited", func(string, []byte) bool { return false }}
)

func sheetFile(p *model.Problem) fileKind {
	return fileKind{"a sheet as solve left it", func(file string, data []byte) bool { return sheets.Written(file, data, p) }}
}

var unstampedCPNet = regexp.MustCompile(`\A(\s*<PREFERENCE-SPECIFICATION>|\S.*\n  (if .*: )?(.* over .*  \(.*\)|unknown.*)\n)`)

func textKind(name string, holds func(content string) bool) fileKind {
	return fileKind{name, func(file string, data []byte) bool {
		content, err := text.Decode(file, data)
		return err == nil && holds(content)
	}}
}

// onlyConstraints recognises a network with no stamp. One with comments is somebody's own work.
func onlyConstraints(content string) bool {
	for line := range strings.Lines(content) {
		if _, err := parser.ParseExpr(line); err != nil || !strings.ContainsAny(line, "=<>") {
			return false
		}
	}
	return true
}
