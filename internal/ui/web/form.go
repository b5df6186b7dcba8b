package web

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"elicit/internal/fault"
	"elicit/internal/lists"
	"elicit/internal/table"
)

// A form is what was posted.
type form struct {
	url.Values
	files map[string]file
}

// A file is an upload, or one of the examples. Its name is empty if none was given.
type file struct {
	name string
	data []byte
}

func (f form) text(field string) string { return strings.TrimSpace(f.Get(field)) }

func (f form) uploaded(field string) bool { return f.files[field].name != "" }

func (f form) table(field string) (*table.File, error) {
	return table.Load(f.files[field].name, f.files[field].data)
}

// list splits a field at its commas.
func (f form) list(field string) []string {
	items := lists.Map(strings.Split(strings.Join(f.Values[field], ","), ","), strings.TrimSpace)
	return lists.Filter(items, func(item string) bool { return item != "" })
}

// Ticked reports whether the form came with a box ticked.
func (f form) Ticked(field, value string) bool { return slices.Contains(f.Values[field], value) }

// withForm reads the request's form, and serves it. Few forms with files are served at once, since each may take much memory.
func (v *request) withForm(serve handler) error {
	limit := int64(maxForm)
	if strings.HasPrefix(v.r.Header.Get("Content-Type"), "multipart/") {
		select {
		case v.uploads <- struct{}{}:
			defer func() { <-v.uploads }()
		case <-v.r.Context().Done():
			return v.r.Context().Err()
		}
		limit = MaxUpload
		_ = http.NewResponseController(v.w).SetReadDeadline(time.Now().Add(uploadTime)) // Not every writer has deadlines.
	}
	err := v.readForm(limit)
	if _, large := errors.AsType[*http.MaxBytesError](err); large {
		return &refusal{http.StatusRequestEntityTooLarge, fmt.Sprintf("That is more than the %.3g MiB that this form takes.", float64(limit)/(1<<20)), "Choose a smaller file."}
	} else if err != nil {
		return fault.Inputf("the form cannot be read: %v", err)
	}
	return serve(v)
}

// readForm allows as much memory as the body may take, so that no user's data is left in a temporary file.
func (v *request) readForm(limit int64) error {
	if v.r.ContentLength > limit {
		return &http.MaxBytesError{Limit: limit}
	}
	v.r.Body = http.MaxBytesReader(v.w, v.r.Body, limit)
	err := cmp.Or(v.r.ParseForm(), v.r.ParseMultipartForm(limit))
	v.form = form{v.r.Form, map[string]file{}}
	if errors.Is(err, http.ErrNotMultipart) {
		return nil
	} else if err != nil {
		return err
	}
	for field, parts := range v.r.MultipartForm.File {
		content, err := parts[0].Open()
		if err != nil {
			return err
		}
		data, err := io.ReadAll(content)
		if err != nil {
			return err
		}
		v.files[field] = file{parts[0].Filename, data}
	}
	return nil
}
