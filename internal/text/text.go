// Package text reads users' files within a size limit, and compares names as people do.
package text

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"elicit/internal/fault"
)

// ReadFile returns a file's bytes, and refuses more than limit of them. The file may be a pipe.
func ReadFile(path string, limit int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, unreadable(path, err)
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, unreadable(path, err)
	}
	size := int(info.Size())
	if err := CheckSize(path, size, limit); err != nil {
		return nil, err
	}
	data := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(file, int64(limit)+1)); err != nil {
		return nil, unreadable(path, err)
	}
	return data.Bytes(), CheckSize(path, data.Len(), limit)
}

func unreadable(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fault.Inputf("%w", err).At(path, 0).WithHint("give the path of a file that you can read")
}

// CheckSize refuses a file of more than limit bytes.
func CheckSize(file string, size, limit int) error {
	if size <= limit {
		return nil
	}
	return fault.Inputf("the file is larger than the limit of %d MiB", limit>>20).At(file, 0).
		WithHint("check that this is the right file, or shrink it")
}

// Decode returns a file as UTF-8 with \n line ends. The file is UTF-8, or UTF-16 with a byte-order mark.
func Decode(file string, data []byte) (string, error) {
	decoded, _, err := transform.Bytes(transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator), data)
	text := strings.ReplaceAll(strings.ReplaceAll(string(decoded), "\r\n", "\n"), "\r", "\n")
	sound, _, binary := strings.Cut(text, "\x00")
	if err != nil || binary {
		return "", fault.Inputf("this is not UTF-8 text").At(file, 1+strings.Count(sound, "\n")).
			WithHint(`save the file as UTF-8; a spreadsheet calls that "CSV UTF-8"`)
	}
	return text, nil
}

// Fold maps names to one key if they differ only in letter case, width, spacing or how accents are encoded.
func Fold(name string) string {
	if !strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return strings.ToLower(name)
	}
	return norm.NFC.String(cases.Fold().String(width.Fold.String(OneLine(name))))
}

// OneLine puts one plain space for each run of spaces, tabs and line breaks, and none at the ends.
func OneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

// Clip shortens s for a message.
func Clip(s string) string {
	const most = 60
	count := 0
	for i := range s {
		if count++; count > most {
			return s[:i] + "…"
		}
	}
	return s
}
