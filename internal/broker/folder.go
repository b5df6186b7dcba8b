package broker

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"elicit/events/journal"
	"elicit/internal/broker/filestore"
	"elicit/internal/fault"
	"elicit/internal/private"
)

const (
	// folderFormat follows the log's, since an older release would take a newer log for damage, and offer to cut it.
	folderFormat = 2
	formatLine   = "elicit data folder, format %d\n"
)

// A folder is where an embedded broker keeps sessions. The user may have made it, and may keep
// other things in it, so privacy rests on the folders inside.
type folder string

func (f folder) path(elem ...string) string {
	return filepath.Join(append([]string{string(f)}, elem...)...)
}

func (f folder) format() string { return f.path("format") }
func (f folder) store() string  { return f.path("store") }
func (f folder) heads() string  { return f.path("heads") }
func (f folder) uncut() string  { return f.path("uncut") }
func (f folder) socket() string { return f.path("run", "socket") }

func (f folder) stream() filestore.Stream {
	return filestore.Stream{Store: f.store(), Account: logAccount, Name: journal.Stream, Uncut: f.uncut()}
}

// lock returns the folder's lock, not yet taken. nats-server has none, and two servers on one store lose writes.
func (f folder) lock() (*flock.Flock, error) {
	if f == "" {
		return nil, fault.Inputf("there is no folder to keep sessions in").WithHint("name one with --data")
	}
	if err := private.MkdirAll(f.path("run")); err != nil {
		return nil, f.unusable(err)
	}
	return flock.New(f.path("run", "lock")), nil
}

func (f folder) unusable(cause error) error {
	return fault.Inputf("cannot keep sessions in %s: %w", f, cause).WithHint("name another folder with --data")
}

// checkFormat refuses a folder that this release might harm, and reports whether it is marked with this release's format.
func (f folder) checkFormat() (marked bool, err error) {
	text, err := os.ReadFile(f.format())
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(text) == 0 {
		return false, nil
	}
	if err != nil {
		return false, f.unusable(err)
	}
	var found int
	if _, err := fmt.Sscanf(string(text), formatLine, &found); err != nil || found < 1 {
		return false, &journal.DamagedError{Cause: fmt.Errorf("%s names no format", f.format())}
	}
	if found > folderFormat {
		return true, fault.Inputf("the data folder %s has format %d, and this release reads format %d", f, found, folderFormat).
			WithHint("upgrade elicit")
	}
	return found == folderFormat, nil
}

func (f folder) markFormat() error {
	return private.WriteFile(f.format(), fmt.Appendf(nil, formatLine, folderFormat))
}

// prepare readies a folder whose lock is held.
func (f folder) prepare() error {
	marked, err := f.checkFormat()
	if err == nil && !marked {
		err = f.markFormat()
	}
	if err != nil {
		return err
	}
	f.keepReserve()
	return private.MkdirAll(f.store())
}

// reserveSize is room for the few writes that deleting a session takes.
const reserveSize = 256 << 10

func (f folder) reserve() string { return f.path("run", "reserve") }

// keepReserve sets room aside, if there is any, so that a full disk can be cleared by deleting a session.
func (f folder) keepReserve() {
	if info, err := os.Stat(f.reserve()); err == nil && info.Size() == reserveSize {
		return
	}
	filling := make([]byte, reserveSize)
	rand.Read(filling) // Zeros take no room where the file system compresses.
	if private.WriteFile(f.reserve(), filling) != nil {
		_ = os.Remove(f.reserve())
	}
}
