package web

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

// A file is an upload, or one of the examples. Its name is empty if none was given.
type file struct {
	name string
	data []byte
}

// A form is what starts a session, by field.
type form map[string]file

func (f form) text(field string) string { return strings.TrimSpace(string(f[field].data)) }

func (f form) has(field string) bool { return f[field].name != "" }

// list splits a field at its commas.
func (f form) list(field string) []string {
	var items []string
	for item := range strings.SplitSeq(f.text(field), ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

func readForm(w http.ResponseWriter, r *http.Request) error {
	r.Body = http.MaxBytesReader(w, r.Body, maxForm)
	if err := r.ParseForm(); err != nil {
		return unreadable(err)
	}
	return nil
}

// readUpload keeps the parts in memory, where the standard parser would leave users' data in temporary files.
func readUpload(w http.ResponseWriter, r *http.Request) (form, error) {
	const mostParts, uploadTime = 16, 5 * time.Minute
	if r.ContentLength > MaxUpload {
		return nil, unreadable(&http.MaxBytesError{Limit: MaxUpload})
	}
	r.Body = http.MaxBytesReader(w, r.Body, MaxUpload)
	parts, err := r.MultipartReader()
	if err != nil {
		return nil, unreadable(err)
	}
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(uploadTime)) // Not every writer has deadlines.
	f := form{}
	for range mostParts {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // A wrapped EOF is an upload that was cut short.
			return f, nil
		} else if err != nil {
			return nil, unreadable(err)
		}
		data, err := io.ReadAll(part)
		if err != nil {
			return nil, unreadable(err)
		}
		f[part.FormName()] = file{part.FileName(), data}
	}
	return nil, unreadable(errors.New("it has too many fields"))
}

func unreadable(err error) error {
	if large, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return &refusal{http.StatusRequestEntityTooLarge, fmt.Sprintf("That is more than the %.3g MiB that this form takes.", float64(large.Limit)/(1<<20)),
			"Choose a smaller file."}
	}
	return &refusal{Status: http.StatusBadRequest, Message: fmt.Sprintf("The form cannot be read: %v.", err)}
}
