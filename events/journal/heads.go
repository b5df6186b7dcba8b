package journal

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/goccy/go-json"

	"elicit/events"
	"elicit/internal/private"
)

// heads is a folder with a small file for each session, or empty for none.
//
// A file is overwritten after each append is durable and before it is acknowledged, and is never synced.
// So it can lag behind a sound store, after a crash, but never lead it: a store that is behind has lost something.
type heads string

// A head is how far a log is known to have come. The zero head knows nothing.
type head struct {
	Session  string      `json:"session"`
	Position uint64      `json:"position"`
	Events   uint64      `json:"events"`
	Hash     events.Hash `json:"hash"`
}

// check compares the head with the last message that the store has under its name.
func (h head) check(last message) error {
	kept := last.Summary.Events
	switch {
	case h.Events == 0 || last.position > h.Position:
		return nil
	case kept == h.Events && last.Summary.Head == h.Hash:
		return nil // At worst an empty message is gone.
	}
	return &DamagedError{Session: h.Session, Cause: fmt.Errorf("%d events were recorded, and its log ends at %d", h.Events, kept)}
}

// path hashes the name, since file systems limit length and may fold case.
func (dir heads) path(session string) string {
	return filepath.Join(string(dir), events.ContentHash([]byte(session))[:32])
}

func (dir heads) open(session string) (*os.File, error) {
	if dir == "" {
		return nil, nil
	}
	if err := private.MkdirAll(string(dir)); err != nil {
		return nil, err
	}
	return os.OpenFile(dir.path(session), os.O_WRONLY|os.O_CREATE, 0o600)
}

func (w *Writer) noteHead() error {
	if w.head == nil {
		return nil
	}
	s := w.frame.Summary
	text, err := json.Marshal(head{Session: s.Session, Position: w.position, Events: s.Events, Hash: s.Head})
	if err != nil {
		return err
	}
	_, err = w.head.WriteAt(fmt.Appendf(text, "\n%s", checksum(text)), 0)
	return err
}

func checksum(text []byte) []byte { return fmt.Appendf(nil, "%08x\n", crc32.ChecksumIEEE(text)) }

func (dir heads) read(session string) (head, error) {
	if dir == "" {
		return head{}, nil
	}
	return readHead(dir.path(session))
}

// readHead returns the zero head for a file that is absent or torn: it is evidence of nothing.
func readHead(path string) (h head, err error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return h, nil
	}
	text, rest, _ := bytes.Cut(content, []byte("\n"))
	if err != nil || !bytes.HasPrefix(rest, checksum(text)) {
		return h, err
	}
	err = json.Unmarshal(text, &h)
	return h, err
}

// all returns the heads of the sessions that should exist.
func (dir heads) all() ([]head, error) {
	if dir == "" {
		return nil, nil
	}
	files, err := os.ReadDir(string(dir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var all []head
	for _, file := range files {
		h, err := readHead(filepath.Join(string(dir), file.Name()))
		if err != nil {
			return nil, err
		}
		if h.Events > 0 {
			all = append(all, h)
		}
	}
	return all, nil
}
