package tla

import (
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxSourceBytes is far above the size of any spec that is written by hand.
const maxSourceBytes = 16 << 20

// A Source is the text of a file, and the name by which errors refer to it.
type Source struct{ Name, Text string }

// Files are a spec and the configuration under which to check it.
type Files struct {
	Spec, Config Source
	// Library has the modules that the spec extends or instantiates. If it is nil, only the built-in ones can be.
	Library Library
}

// ReadFiles reads a spec and a configuration. If config is empty, it is the
// file beside the spec that has the same name and ends in .cfg. The library is the spec's folder.
func ReadFiles(spec, config string) (files Files, err error) {
	if config == "" {
		config = strings.TrimSuffix(spec, ".tla") + ".cfg"
	}
	if files.Spec, err = readSource(spec); err != nil {
		return Files{}, err
	}
	if files.Config, err = readSource(config); err != nil {
		return Files{}, fmt.Errorf("the configuration of %s: %w", spec, err)
	}
	files.Library = Folders(filepath.Dir(spec))
	return files, nil
}

func readSource(path string) (Source, error) {
	file, err := os.Open(path)
	if err != nil {
		return Source{}, err
	}
	defer func() { _ = file.Close() }()
	decoded := transform.NewReader(file, unicode.BOMOverride(transform.Nop))
	text, err := io.ReadAll(io.LimitReader(decoded, maxSourceBytes+1))
	if len(text) > maxSourceBytes {
		return Source{}, fmt.Errorf("%s is larger than %d MiB", path, maxSourceBytes>>20)
	}
	return Source{Name: path, Text: string(text)}, err
}

// digest identifies the texts, whatever their line endings.
func (f Files) digest() string {
	all, modules := f.Spec.Text+"\x00"+f.Config.Text, f.modules()
	for _, name := range slices.Sorted(maps.Keys(modules)) {
		all += "\x00" + modules[name]
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.ReplaceAll(all, "\r\n", "\n"))))
}
