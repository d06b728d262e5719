// Package folder writes generated files under one directory, and remembers which.
package folder

import (
	"bufio"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/morphsim/morphsim/reports/internal/table"
)

// A Folder keeps its first error for Close, so that its callers need not check each write.
type Folder struct {
	root   *os.Root
	names  []string
	finish []func() // what Close still has to do, for each table
	err    error
}

// Create makes the directory if it is missing. Files in it are replaced one by one.
func Create(dir string) (*Folder, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	return &Folder{root: root}, err
}

// Fail records an error, unless it is nil or there is one already.
func (f *Folder) Fail(err error) {
	if f.err == nil {
		f.err = err
	}
}

// open returns a writer for a slash-separated path, and the function that closes it.
func (f *Folder) open(name string) (io.Writer, func()) {
	f.Fail(f.root.MkdirAll(path.Dir(name), 0o777))
	file, err := f.root.Create(name)
	if err != nil {
		f.Fail(err)
		return io.Discard, func() {}
	}
	f.names = append(f.names, name)
	buffer := bufio.NewWriter(file)
	return buffer, func() { f.Fail(errors.Join(buffer.Flush(), file.Close())) }
}

// Write writes one file.
func (f *Folder) Write(name, content string) {
	out, done := f.open(name)
	defer done()
	_, err := io.WriteString(out, content)
	f.Fail(err)
}

// Table starts a table at a path with no extension. Its CSV is written as rows
// are added, and its Markdown and LaTeX by Close.
func (f *Folder) Table(stem, caption string, columns ...table.Column) *table.Table {
	t := f.CSV(stem, columns...)
	t.Caption = caption
	f.finish = append(f.finish, func() {
		f.Write(stem+".md", t.Markdown())
		f.Write(stem+".tex", t.LaTeX())
	})
	return t
}

// CSV is Table for data that only a program reads.
func (f *Folder) CSV(stem string, columns ...table.Column) *table.Table {
	out, done := f.open(stem + ".csv")
	t := table.New(stem, "", columns, out)
	f.finish = append(f.finish, func() {
		f.Fail(t.Flush())
		done()
	})
	return t
}

// Remove removes files that Close listed, and each folder that this leaves empty, dir included.
func Remove(dir string, names []string) {
	for _, name := range names {
		for os.Remove(filepath.Join(dir, filepath.FromSlash(name))) == nil && name != "." {
			name = path.Dir(name)
		}
	}
}

// Close finishes the tables. It returns the sorted paths of all that was written,
// even with an error.
func (f *Folder) Close() ([]string, error) {
	for _, finish := range f.finish {
		finish()
	}
	f.Fail(f.root.Close())
	slices.Sort(f.names)
	return f.names, f.err
}
