package web

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"elicit/internal/table"
)

// A file is an upload, or one of the examples. Its name is empty if none was given.
type file struct {
	name string
	data []byte
}

// A form is what was posted.
type form struct {
	url.Values
	files map[string]file
}

func (f form) text(field string) string { return strings.TrimSpace(f.Get(field)) }

func (f form) has(field string) bool { return f.files[field].name != "" }

func (f form) table(field string) (*table.File, error) {
	return table.Load(f.files[field].name, f.files[field].data)
}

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

// readForm leaves an upload to readUpload.
func readForm(w http.ResponseWriter, r *http.Request) error {
	if strings.HasPrefix(r.Header.Get("Content-Type"), "multipart/") {
		r.PostForm = url.Values{}
		return nil
	}
	r.Body = http.MaxBytesReader(w, r.Body, maxForm)
	if err := r.ParseForm(); err != nil {
		return unreadable(err)
	}
	return nil
}

// uploaded runs a handler on a form with files. Few run at once, since each may take much memory.
func (s *Server) uploaded(w http.ResponseWriter, r *http.Request, serve func(form) error) error {
	select {
	case s.uploads <- struct{}{}:
		defer func() { <-s.uploads }()
	case <-r.Context().Done():
		return r.Context().Err()
	}
	f, err := readUpload(w, r)
	if err != nil {
		return err
	}
	return serve(f)
}

// readUpload keeps the parts in memory, where the standard parser would leave users' data in temporary files.
func readUpload(w http.ResponseWriter, r *http.Request) (f form, err error) {
	const mostParts, uploadTime = mostCellsToFill + 1000, 5 * time.Minute
	if r.ContentLength > MaxUpload {
		return f, unreadable(&http.MaxBytesError{Limit: MaxUpload})
	}
	r.Body = http.MaxBytesReader(w, r.Body, MaxUpload)
	parts, err := r.MultipartReader()
	if err != nil {
		return f, unreadable(err)
	}
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(uploadTime)) // Not every writer has deadlines.
	f = form{url.Values{}, map[string]file{}}
	for range mostParts {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // A wrapped EOF is an upload that was cut short.
			return f, nil
		} else if err != nil {
			return f, unreadable(err)
		}
		data, err := io.ReadAll(part)
		if err != nil {
			return f, unreadable(err)
		}
		if part.FileName() == "" {
			f.Add(part.FormName(), string(data))
		} else {
			f.files[part.FormName()] = file{part.FileName(), data}
		}
	}
	return f, unreadable(errors.New("it has too many fields"))
}

func unreadable(err error) error {
	if large, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return &refusal{http.StatusRequestEntityTooLarge, fmt.Sprintf("That is more than the %.3g MiB that this form takes.", float64(large.Limit)/(1<<20)),
			"Choose a smaller file."}
	}
	return &refusal{Status: http.StatusBadRequest, Message: fmt.Sprintf("The form cannot be read: %v.", err)}
}
