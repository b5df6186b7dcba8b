package broker

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"elicit/events/journal"
	"elicit/internal/fault"
)

// A Recovery says what Recover saved.
type Recovery struct {
	Sessions []journal.Salvaged `json:"sessions"`
	// Old is the folder to which the old store was moved.
	Old string `json:"old"`
}

// Recover rebuilds a data folder's store from all that is intact in it: each log, up to its first damaged event.
// It destroys nothing, and needs the folder to itself.
func Recover(ctx context.Context, data string) (*Recovery, error) {
	f := folder(data)
	if _, err := f.checkFormat(); err != nil {
		if _, damaged := errors.AsType[*journal.DamagedError](err); !damaged {
			return nil, err
		}
	}
	if _, err := os.Stat(data); err != nil {
		return nil, fault.Inputf("there is no data folder %s", data).WithHint("name one with --data")
	}
	lock, err := f.lock()
	if err != nil {
		return nil, err
	}
	if err := f.seize(ctx, lock); err != nil {
		return nil, err
	}
	defer lock.Close()

	fresh := folder(f.path("recovering"))
	if err := os.RemoveAll(string(fresh)); err != nil {
		return nil, err
	}
	recovery := &Recovery{}
	if recovery.Sessions, err = f.salvageInto(ctx, fresh); err != nil {
		return nil, errors.Join(err, os.RemoveAll(string(fresh)))
	}
	if recovery.Old, err = f.replaceWith(fresh); err != nil {
		return nil, err
	}
	return recovery, os.RemoveAll(string(fresh))
}

func (f folder) salvageInto(ctx context.Context, fresh folder) ([]journal.Salvaged, error) {
	conn, err := Open(ctx, Options{Data: string(fresh)})
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	scratch, err := os.Create(fresh.path("salvaged"))
	if err != nil {
		return nil, err
	}
	defer scratch.Close()
	salvage := journal.NewSalvage(scratch)
	if err := f.stream().Scan(salvage.Scan); err != nil {
		return nil, err
	}
	return salvage.Restore(ctx, conn.Journal, f.heads())
}

// replaceWith moves the store first and the heads last, so that an interruption still looks like damage.
func (f folder) replaceWith(fresh folder) (old string, err error) {
	if old, err = os.MkdirTemp(string(f), "damaged-"); err != nil {
		return "", err
	}
	for _, part := range []func(folder) string{folder.store, folder.uncut, folder.format, folder.heads} {
		if err := unlessAbsent(os.Rename(part(f), part(folder(old)))); err != nil {
			return "", err
		}
		if err := unlessAbsent(os.Rename(part(fresh), part(f))); err != nil {
			return "", err
		}
	}
	return old, nil
}

func unlessAbsent(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
