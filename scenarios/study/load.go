package study

import (
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"

	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/world"
)

//go:embed builtin/*.yaml
var builtins embed.FS

//go:embed starter.yaml
var starter string

// Starter returns a commented study file that runs as it is.
func Starter() string { return starter }

// Builtins returns the names of the built-in studies, sorted.
func Builtins() []string {
	files, _ := builtins.ReadDir("builtin") // the compiler has embedded it
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = strings.TrimSuffix(file.Name(), ".yaml")
	}
	return names
}

// BuiltinText returns the file of a built-in study.
func BuiltinText(name string) (string, error) {
	names := Builtins()
	i := indexFolded(names, name)
	if i < 0 {
		return "", fmt.Errorf("unknown built-in study %q; valid choices: %s", name, listChoices(names))
	}
	text, err := builtins.ReadFile(path.Join("builtin", names[i]+".yaml"))
	return string(text), err
}

// Load reads the built-in study of that name, or else the file at that path.
func Load(name string, catalogue Catalogue) (*Study, error) {
	if text, err := BuiltinText(name); err == nil {
		return Parse(name, []byte(text), catalogue)
	}
	data, err := readFile(name, maxFileBytes)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s is neither a file nor a built-in study; valid choices: %s", name, listChoices(Builtins()))
	case errors.Is(err, syscall.EISDIR):
		return nil, fmt.Errorf("%s is a folder; name a study file, such as a bundle's study.yaml", name)
	case err != nil:
		return nil, err
	}
	return Parse(name, data, catalogue)
}

// LoadRecorded reads the study of a bundle with the metrics that the bundle
// recorded. It accepts any name for a controller or a policy.
func LoadRecorded(file string, metrics []Metric) (*Study, error) {
	data, err := readFile(file, maxFileBytes)
	if err != nil {
		return nil, err
	}
	return Parse(file, data, Catalogue{Scenarios: scenarios.All(), Metrics: func(*world.Scenario) []Metric { return metrics }, recorded: true})
}

// readFile reads one byte more than limit at most, which is enough to refuse the file.
func readFile(name string, limit int64) ([]byte, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(f, limit+1))
	return data, errors.Join(err, f.Close())
}
