package inventory

import (
	"iter"
	"strings"

	"github.com/morphsim/morphsim/kernel/inventory"
	"github.com/morphsim/morphsim/scenarios/internal/inventory/oracle"
)

// onDisk and inTrace turn the path in a trace, which is UTF-8, into that in the file system, and back.
func onDisk(path string) string  { return strings.ReplaceAll(path, oracle.StrayByte, "\xff") }
func inTrace(path string) string { return strings.ReplaceAll(path, "\xff", oracle.StrayByte) }

// A handle is an open directory that is counted until it is closed, and that may list each name twice.
type handle struct {
	inventory.Directory
	open    *int
	repeats bool
}

func (h handle) Open(name string) (inventory.Directory, error) {
	child, err := h.Directory.Open(name)
	if err != nil {
		return nil, err
	}
	*h.open++
	return handle{child, h.open, h.repeats}, nil
}

func (h handle) Close() { *h.open-- }

func (h handle) Names() iter.Seq2[string, error] {
	if !h.repeats {
		return h.Directory.Names()
	}
	return func(yield func(string, error) bool) {
		var names []string
		for name, err := range h.Directory.Names() {
			if names = append(names, name); !yield(name, err) || err != nil {
				return
			}
		}
		for _, name := range names {
			if !yield(name, nil) {
				return
			}
		}
	}
}
