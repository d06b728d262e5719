package bundle

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/morphsim/morphsim/verify/internal/atomicfile"
)

const (
	lockFile = ".morphsim.lock"
	tempFile = ".morphsim.tmp" // one name is enough, since one process writes at a time

	reportFolder      = "report"
	reportList        = "files.txt"
	reportListHeading = "morphsim-report 1"
)

func writeAtomically(dir, file string, data []byte) error {
	return atomicfile.Write(filepath.Join(dir, filepath.FromSlash(file)), filepath.Join(dir, tempFile), data)
}

func remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// lockFolder takes a lock that the system releases however the process ends.
func lockFolder(dir string) (*flock.Flock, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, refuse("cannot write a bundle there: %v", err)
	}
	for {
		lock := flock.New(filepath.Join(dir, lockFile), flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
		if locked, err := lock.TryLock(); err != nil {
			return nil, refuse("cannot lock %s: %v", dir, err)
		} else if !locked {
			return nil, refuse("another process is writing %s; wait for it, or choose another folder", dir)
		}
		// The last holder removes the file, so a lock counts only while its file still has the name.
		held, err := lock.Stat()
		if err != nil {
			return nil, errors.Join(err, lock.Close())
		}
		if named, err := os.Stat(lock.Path()); err == nil && os.SameFile(held, named) {
			return lock, nil
		}
		if err := lock.Close(); err != nil {
			return nil, err
		}
	}
}

func unlockFolder(lock *flock.Flock) error {
	_ = os.Remove(lock.Path()) // some systems cannot remove an open file, and a leftover does no harm
	return lock.Close()
}

// isOurs reports whether morphsim began a bundle in the folder. It refuses a
// folder in which writing one would replace or hide somebody else's file.
func isOurs(dir string) (bool, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, refuse("cannot write a bundle there: %v", err)
	}
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return e.Name() == lockFile || e.Name() == tempFile })
	if len(entries) == 0 {
		return false, nil
	}
	if _, err := readProvenance(dir); err != nil {
		var m manifest
		if readJSON(filepath.Join(dir, manifestFile), &m) != nil || m.Tool != toolName {
			return false, refuse("%s holds %s and is not a bundle; choose a new or empty folder", dir, entries[0].Name())
		}
	}
	files, err := resultFiles(dir, plainFormat)
	if err != nil {
		return false, refuse("cannot write a bundle there: %v", err)
	}
	for _, file := range files {
		if _, isTraces := blockOfFile(file); !isTraces && path.Dir(file) == tracesFolder {
			return false, foreignFile(dir, file)
		}
	}
	return true, nil
}

func foreignFile(dir, file string) error {
	return refuse("%s holds %s, which morphsim did not write; move it away", dir, file)
}

// clearResults removes a bundle's own files and no others. The manifest goes
// first and the provenance stays, so that a kill midway leaves an unfinished bundle.
func clearResults(dir string, nextFormat int) error {
	earlier, _ := readProvenance(dir) // if it is lost, the manifest tells
	m, _ := readManifest(dir)
	format := max(earlier.Format, m.Format, plainFormat)
	if format < sampledFormat && nextFormat >= sampledFormat && exists(filepath.Join(dir, samplesFile)) {
		return foreignFile(dir, samplesFile)
	}
	files, err := resultFiles(dir, format)
	if err != nil {
		return err
	}
	slices.Reverse(files)
	for _, file := range append([]string{manifestFile}, files...) {
		if err := remove(filepath.Join(dir, filepath.FromSlash(file))); err != nil {
			return err
		}
	}
	_ = os.Remove(filepath.Join(dir, tracesFolder)) // only an empty folder goes
	return ClearReport(dir)
}

// NoteReport records the files that were written under a bundle's report
// folder, as slash paths relative to it, so that replacing the bundle removes them.
func NoteReport(dir string, names []string) error {
	lines := append([]string{reportListHeading}, slices.Sorted(slices.Values(names))...)
	list := filepath.Join(dir, reportFolder, reportList)
	if err := os.WriteFile(list, []byte(strings.Join(lines, "\n")+"\n"), 0o666); err != nil {
		return errors.Join(err, remove(list))
	}
	return nil
}

// ClearReport removes the files that NoteReport recorded, and no others.
func ClearReport(dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	list, _ := root.ReadFile(path.Join(reportFolder, reportList)) // without a list, no file there is known to be ours
	names, listed := strings.CutPrefix(string(list), reportListHeading+"\n")
	if !listed {
		return root.Close()
	}
	for name := range strings.Lines(names + reportList) {
		if name = strings.TrimSuffix(name, "\n"); !filepath.IsLocal(name) {
			continue
		}
		// Each folder that this empties goes too; one with a file of the user's stays.
		for file := path.Join(reportFolder, name); file != "." && root.Remove(file) == nil; {
			file = path.Dir(file)
		}
	}
	return root.Close()
}
