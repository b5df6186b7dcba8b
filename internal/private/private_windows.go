// Package private makes folders and files that only their owner can read.
// Windows ignores file modes, so here each gets an access list, which what is inside inherits.
package private

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"unsafe"

	"golang.org/x/sys/windows"
)

// MkdirAll makes a folder, unless it is there.
func MkdirAll(path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(filepath.Clean(path)), 0o700); err != nil {
		return err
	}
	if err := create(path, windows.CreateDirectory); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

// WriteFile writes a file. One that is there keeps its permissions.
func WriteFile(path string, content []byte) error {
	err := create(path, func(name *uint16, owner *windows.SecurityAttributes) error {
		file, err := windows.CreateFile(name, windows.GENERIC_WRITE, 0, owner, windows.OPEN_ALWAYS, windows.FILE_ATTRIBUTE_NORMAL, 0)
		if err != nil {
			return err
		}
		return windows.CloseHandle(file)
	})
	if err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o600)
}

func create(path string, with func(*uint16, *windows.SecurityAttributes) error) error {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return err
	}
	// Protected from the parent's entries, with full access for the user alone.
	descriptor, err := windows.SecurityDescriptorFromString("D:P(A;OICI;FA;;;" + user.User.Sid.String() + ")")
	if err != nil {
		return err
	}
	name, err := windows.UTF16PtrFromString(path)
	if err == nil {
		err = with(name, &windows.SecurityAttributes{Length: uint32(unsafe.Sizeof(windows.SecurityAttributes{})), SecurityDescriptor: descriptor})
	}
	if err != nil {
		return &fs.PathError{Op: "create", Path: path, Err: err}
	}
	return nil
}
