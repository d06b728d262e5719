package inventory

import (
	"errors"
	"iter"
)

// A Kind is what an entry is, without following it.
type Kind string

// The kinds of entry.
const (
	KindFile      Kind = "file"
	KindDirectory Kind = "directory"
	KindSymlink   Kind = "symlink"
	KindOther     Kind = "other" // a pipe, a socket or a device
)

// A Directory is an open directory. It stays the same directory whatever
// happens to its path, and every name passed to it is one path element.
type Directory interface {
	// Names lists the children in any order, and may repeat one. An error ends the listing.
	Names() iter.Seq2[string, error]
	// Stat describes a child without opening or following it. Only a file has a size.
	Stat(name string) (kind Kind, size int64, err error)
	// Open opens a child that is a directory. It must not follow a link or open anything else.
	Open(name string) (Directory, error)
	// Close releases the directory.
	Close()
}

// The errors that a [Directory] gives a meaning to. Any other makes an entry unreadable.
var (
	ErrNotFound     = errors.New("no such entry")
	ErrNotDirectory = errors.New("not a directory")
)

// ErrOutside refuses a path that leads out of the workspace.
var ErrOutside = errors.New("outside the workspace")
