// Package saga reads world files: a user's own services, what each of them promises, and
// the steps that a saga takes across them. A world is an ordinary scenario, so searches,
// studies and reports take it as they take any other. docs/worlds.md describes the file.
package saga

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/text/unicode/norm"

	"github.com/morphsim/morphsim/internal/yamltree"
	engine "github.com/morphsim/morphsim/scenarios/internal/saga"
	"github.com/morphsim/morphsim/scenarios/world"
)

//go:embed starter.yaml
var starter string

// Starter returns a commented world file that runs as it is.
func Starter() string { return starter }

// IsPath reports whether what stands for a scenario is written as a file's path, and so is no built-in name.
func IsPath(name string) bool {
	extension := strings.ToLower(filepath.Ext(name))
	return strings.ContainsAny(name, `/\`) || extension == ".yaml" || extension == ".yml" || extension == ".json"
}

// Load reads a world file, and any CSV file that its workload names. An error names the file and the line.
func Load(path string) (*world.Scenario, error) {
	data, err := yamltree.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("there is no world file %s; %s", path, howToGetOne)
	case errors.Is(err, syscall.EISDIR):
		return nil, fmt.Errorf("%s is a folder; name a world file", path)
	case err != nil:
		return nil, err
	}
	source, err := read(path, data, filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	return source.Scenario(engine.Machines), nil
}

// Parse reads the text of a world, such as a Scenario's World. It opens no file, so
// the text cannot name one. file serves messages, and names a world that does not name itself.
func Parse(file string, text []byte) (*world.Scenario, error) {
	source, err := read(file, text, "")
	if err != nil {
		return nil, err
	}
	return source.Scenario(engine.Machines), nil
}

const howToGetOne = "`morphsim init --world` prints one to start from"

// read finds CSV files from dir, unless that is empty.
func read(file string, data []byte, dir string) (*engine.Source, error) {
	text, err := yamltree.Unicode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if len(data) > yamltree.MaxBytes {
		text = data // to be refused, though its text may be shorter
	}
	root, err := yamltree.Read(norm.NFC.Bytes(text), "world", howToGetOne)
	if err == nil {
		err = standAlone(root, file, dir)
	}
	if err != nil {
		return nil, yamltree.InFile(file, err)
	}
	first := reader{}
	if first.world(root); first.err != nil {
		return nil, yamltree.InFile(file, first.err)
	}
	line := root.Flow()
	if len(line) > yamltree.MaxBytes*3/4 { // a failure file or a study has to hold it
		return nil, yamltree.InFile(file, root.Errorf("with its aliases and arrivals written out, the world is larger than the limit of %d MiB", yamltree.MaxBytes*3/4>>20))
	}
	return &engine.Source{Text: line, Params: first.params, World: func(given world.Params) (*engine.World, error) {
		r := reader{given: given}
		w := r.world(root)
		return w, yamltree.InFile(file, r.err)
	}}, nil
}
