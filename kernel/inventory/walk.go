package inventory

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Measure counts the directory at path, which is relative to the workspace,
// slash-separated and free of links. The workspace stays open.
//
// It returns an error only for a request that is wrong: a limit out of range,
// [ErrOutside], [ErrNotFound] or [ErrNotDirectory]. Whatever else goes wrong
// makes the result incomplete.
//
// Entries are visited in path order: a directory comes just before its
// contents, and siblings are ordered by the bytes of their names. So even a
// truncated result is the same for every order of listing.
func Measure(workspace Directory, path string, limits Limits) (Result, error) {
	if err := limits.Validate(); err != nil {
		return Result{}, err
	}
	elements := strings.Split(path, "/")
	if strings.HasPrefix(path, "/") || slices.Contains(elements, "..") {
		return Result{}, fmt.Errorf("%q is %w", path, ErrOutside)
	}
	w := walk{limits: limits, result: Result{Problems: []Problem{}, Sample: []Entry{}}}
	if err := w.descend(workspace, elements); moved(err) {
		return Result{}, fmt.Errorf("%q: %w", path, err)
	} else if err != nil {
		w.fail(".", err)
	}
	w.result.Complete = !w.result.DepthLimitHit && !w.result.EntryLimitHit && w.result.ProblemCount == 0
	return w.result, nil
}

// A walk is a depth-first count in progress.
type walk struct {
	limits Limits
	result Result
	// pending holds the entries that are listed and not yet counted, the next one
	// last. It never holds more than can still be counted.
	pending []listed
}

type listed struct {
	name  string
	depth int
}

// descend opens one element at a time, so that no link is followed on the way to the root.
func (w *walk) descend(directory Directory, elements []string) error {
	if len(elements) == 0 {
		w.count(directory, ".", 0)
		return nil
	}
	if elements[0] == "" || elements[0] == "." {
		return w.descend(directory, elements[1:])
	}
	child, err := directory.Open(elements[0])
	if err != nil {
		return err
	}
	defer child.Close()
	return w.descend(child, elements[1:])
}

// count counts everything in a directory whose children are at the given depth.
func (w *walk) count(directory Directory, path string, depth int) {
	if err := w.list(directory, depth); err != nil {
		w.fail(path, err)
	}
	for len(w.pending) > 0 && w.pending[len(w.pending)-1].depth == depth {
		last := len(w.pending) - 1
		name := w.pending[last].name
		w.pending = slices.Delete(w.pending, last, last+1)
		w.visit(directory, path, name, depth)
	}
}

// list makes a directory's children the next entries, and forgets the entries
// that they push beyond the limit.
func (w *walk) list(directory Directory, depth int) error {
	if depth > w.limits.MaxDepth {
		_, occupied, err := firstNames(directory, 0)
		w.result.DepthLimitHit = w.result.DepthLimitHit || occupied
		return err
	}
	room := w.limits.MaxEntries - int(w.result.Entries)
	names, more, err := firstNames(directory, room)
	excess := max(0, len(w.pending)+len(names)-room)
	w.result.EntryLimitHit = w.result.EntryLimitHit || more || excess > 0
	clear(w.pending[:excess])
	w.pending = slices.Grow(w.pending[excess:], len(names))
	for _, name := range slices.Backward(names) {
		w.pending = append(w.pending, listed{name, depth})
	}
	return err
}

func (w *walk) visit(parent Directory, parentPath, name string, depth int) {
	kind, size, err := parent.Stat(name)
	if err != nil {
		w.fail(join(parentPath, name), err)
		return
	}
	if size > maxFileBytes-w.result.FileBytes {
		w.report(join(parentPath, name), CauseTooLarge, "the total would reach 2^53 bytes")
		return
	}
	w.result.add(kind, size)
	if len(w.result.Sample) < w.limits.MaxSamples {
		w.result.Sample = append(w.result.Sample, Entry{Escape(join(parentPath, name)), kind, size})
	}
	if kind != KindDirectory {
		return
	}
	child, err := parent.Open(name)
	if err != nil {
		w.fail(join(parentPath, name), err)
		return
	}
	defer child.Close()
	w.count(child, join(parentPath, name), depth+1)
}

func (w *walk) fail(path string, err error) {
	cause := CauseUnreadable
	if moved(err) {
		cause = CauseChanged
	}
	w.report(path, cause, err.Error())
}

func (w *walk) report(path string, cause Cause, detail string) {
	if w.result.ProblemCount++; len(w.result.Problems) < maxProblems {
		w.result.Problems = append(w.result.Problems, Problem{Escape(path), cause, detail})
	}
}

func (t *Totals) add(kind Kind, size int64) {
	t.Entries++
	switch kind {
	case KindFile:
		t.Files++
		t.FileBytes += size
	case KindDirectory:
		t.Directories++
	case KindSymlink:
		t.Symlinks++
	case KindOther:
		t.Others++
	}
}

// moved says whether an error means that a name does not hold what was expected.
func moved(err error) bool { return errors.Is(err, ErrNotFound) || errors.Is(err, ErrNotDirectory) }

func join(parent, name string) string {
	if parent == "." {
		return name
	}
	return parent + "/" + name
}
