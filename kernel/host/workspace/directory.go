package workspace

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"syscall"

	"github.com/morphsim/morphsim/kernel/inventory"
)

// namesPerRead bounds how much of a listing is in memory at once.
const namesPerRead = 512

// A directory is an open handle. Every operation is relative to it, so no path is looked up twice.
type directory struct {
	ctx  context.Context
	root *os.Root
}

func (d directory) Names() iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		listing, err := d.root.Open(".")
		if err != nil {
			yield("", cause(err))
			return
		}
		defer func() { _ = listing.Close() }() // nothing was written
		for err == nil {
			var names []string
			names, err = listing.Readdirnames(namesPerRead)
			for _, name := range names {
				if !yield(name, nil) {
					return
				}
			}
			if d.ctx.Err() != nil {
				err = d.ctx.Err()
			}
		}
		if !errors.Is(err, io.EOF) {
			yield("", cause(err))
		}
	}
}

func (d directory) Stat(name string) (inventory.Kind, int64, error) {
	if err := d.ctx.Err(); err != nil {
		return "", 0, err
	}
	info, err := d.root.Lstat(name)
	switch {
	case err != nil:
		return "", 0, cause(err)
	case info.Mode().IsRegular():
		return inventory.KindFile, info.Size(), nil
	case info.IsDir():
		return inventory.KindDirectory, 0, nil
	case info.Mode()&fs.ModeSymlink != 0:
		return inventory.KindSymlink, 0, nil
	default:
		return inventory.KindOther, 0, nil
	}
}

// Open relies on os.Root never to leave this directory. A root does follow a
// link that stays inside, so what was opened must be what the name held before.
func (d directory) Open(name string) (inventory.Directory, error) {
	named, err := d.root.Lstat(name)
	if err != nil {
		return nil, cause(err)
	}
	if !named.IsDir() {
		return nil, inventory.ErrNotDirectory
	}
	return d.openSame(name, named)
}

func (d directory) openSame(name string, named fs.FileInfo) (inventory.Directory, error) {
	root, err := d.root.OpenRoot(asDirectory(name))
	if err != nil {
		return nil, cause(err)
	}
	child := directory{d.ctx, root}
	opened, err := root.Stat(".")
	if err == nil && !os.SameFile(named, opened) {
		err = inventory.ErrNotFound
	}
	if err != nil {
		child.Close()
		return nil, cause(err)
	}
	return child, nil
}

func (d directory) Close() { _ = d.root.Close() } // nothing was written

// asDirectory makes the system refuse anything but a directory. Given the bare
// name of a pipe, OpenRoot would open it and wait for a writer.
func asDirectory(name string) string { return name + string(filepath.Separator) + "." }

// cause strips an error of the host's paths, and gives it the meaning that a walk knows.
func cause(err error) error {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return inventory.ErrNotFound
	case errors.Is(err, syscall.ENOTDIR):
		return inventory.ErrNotDirectory
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err
	}
	return err
}
