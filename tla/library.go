package tla

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/morphsim/morphsim/tla/internal/syntax"
)

// A Library has modules for a spec to extend or instantiate.
type Library interface {
	// Module returns the file of a module, or an error that is fs.ErrNotExist.
	Module(name string) (Source, error)
}

// Folders returns the library of the .tla files in some folders. The first that has a module gives it.
func Folders(paths ...string) Library { return folderList(strings.Join(paths, "\x00")) }

// A folderList is a string so that Files can be compared.
type folderList string

func (f folderList) Module(name string) (source Source, err error) {
	for folder := range strings.SplitSeq(string(f), "\x00") {
		if source, err = readSource(filepath.Join(folder, name+".tla")); !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return source, err
}

// FS returns the library of the .tla files at the top of a file system, such as an embed.FS.
func FS(folder fs.FS) Library { return &fileSystem{folder} }

type fileSystem struct{ fs.FS }

func (f *fileSystem) Module(name string) (Source, error) { return sourceIn(f.FS, name+".tla") }

func (f Files) find(module string) (file, text string, err error) {
	if f.Library == nil {
		return "", "", nil
	}
	source, err := f.Library.Module(module)
	if errors.Is(err, fs.ErrNotExist) {
		return "", "", nil
	}
	if source.Name == "" {
		source.Name = module + ".tla"
	}
	return source.Name, source.Text, err
}

// modules returns the text of each file of the library that the spec needs, by its name.
func (f Files) modules() map[string]string {
	texts := map[string]string{}
	for names := syntax.Imports(f.Spec.Text); len(names) > 0; names = names[1:] {
		if _, known := texts[names[0]+".tla"]; known {
			continue
		}
		if file, text, err := f.find(names[0]); file != "" && err == nil { // a checker reports what is missing
			texts[names[0]+".tla"], names = text, append(names, syntax.Imports(text)...)
		}
	}
	return texts
}
