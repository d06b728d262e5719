package morphsim_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/morphsim/morphsim/"

// layers says what each folder may import of this module, beside itself and sim/trace.
// The first entry that holds a file applies to it.
var layers = []struct {
	folder  string
	imports []string
}{
	{"sim/trace", nil},
	{"sim", nil},
	{"kernel", nil},
	{"tla", nil},
	{"internal", nil},
	{"faults", []string{"sim", "internal"}},
	{"scenarios/story", nil},
	{"scenarios", []string{"internal", "sim", "kernel", "tla", "faults", "verify/judge", "verify/oracle/verdict", "verify/conformance"}},
	{"verify/oracle/verdict", nil},
	{"verify/judge", []string{"verify/oracle/verdict"}},
	{"verify", []string{"internal", "sim", "kernel", "tla", "faults", "scenarios"}},
	{"reports", []string{"internal", "sim", "kernel", "tla", "faults", "scenarios", "verify"}},
	{"cmd", []string{"internal", "sim", "kernel", "tla", "faults", "scenarios", "verify", "reports"}},
	{"examples", []string{"cmd/cli", "sim", "kernel", "tla", "faults", "scenarios", "verify", "reports", "cmd/cli"}},
}

// pure are the folders whose code decides what happens in a run, or what is said of it.
var pure = []string{"kernel", "sim", "faults", "scenarios/internal", "scenarios/fixture", "scenarios/baseline", "scenarios/story", "scenarios/world", "verify/judge", "verify/oracle"}

// impure are the parts of the standard library that reach a clock, a random source or the machine.
var impure = []string{"os", "time", "net", "syscall", "runtime", "unsafe", "log", "database", "math/rand", "crypto/rand", "io/ioutil"}

func within(path string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return path == folder || strings.HasPrefix(path, folder+"/") })
}

// isOracle reports whether a path is in the judge of a built-in scenario.
func isOracle(path string) bool {
	return within(path, "scenarios/internal") && strings.Contains(path+"/", "/oracle/")
}

func isPure(path string) bool {
	return within(path, pure...) && !within(path, "kernel/host", "scenarios/internal/paced")
}

// offences lists what one source file does that its folder may not.
func offences(t *testing.T, path string, source []byte) (found []string) {
	file, err := parser.ParseFile(token.NewFileSet(), path, source, parser.SkipObjectResolution)
	require.NoError(t, err)
	for _, spec := range file.Imports {
		if imported := strings.Trim(spec.Path.Value, `"`); !mayImport(path, imported) {
			found = append(found, "imports "+imported)
		}
	}
	for node := range ast.Preorder(file) {
		switch n := node.(type) {
		case *ast.GoStmt, *ast.SelectStmt:
			if isPure(path) {
				found = append(found, "uses goroutines")
			}
		case *ast.Ident:
			if isPure(path) && (n.Name == "float32" || n.Name == "float64") {
				found = append(found, "uses floats")
			}
		}
	}
	return found
}

func mayImport(path, imported string) bool {
	if imported+"/" == module {
		return within(path, "examples", "reports/morphtest")
	}
	own, ours := strings.CutPrefix(imported, module)
	if !ours {
		host, _, _ := strings.Cut(imported, "/")
		return !isPure(path) || !strings.Contains(host, ".") && !within(imported, impure...)
	}
	if within(path, "kernel") && isPure(path) && !isPure(own) {
		return false
	}
	if !strings.Contains(path, "/") {
		return !within(own, "cmd", "examples")
	}
	if isOracle(path) {
		return isOracle(own) || within(own, "sim/trace", "verify/judge", "verify/oracle/verdict")
	}
	if isPure(path) && within(path, "scenarios/internal") && strings.Contains("/"+own, "/internal/") && !within(own, "scenarios/internal") {
		return false
	}
	for _, layer := range layers {
		if within(path, layer.folder) {
			return within(own, append(layer.imports, layer.folder, "sim/trace")...)
		}
	}
	return false
}

func TestEachFolderImportsOnlyWhatItMay(t *testing.T) {
	files := 0
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{".git", "testdata", "vendor", "out", "dist"}, entry.Name()):
			return filepath.SkipDir
		case strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go"):
			files++
			source, err := os.ReadFile(path)
			assert.Empty(t, offences(t, filepath.ToSlash(path), source), path)
			return err
		}
		return nil
	})
	require.NoError(t, err)
	assert.Greater(t, files, 100)
}

func TestTheRulesOfTheLayoutCanFail(t *testing.T) {
	for path, source := range map[string]string{
		"sim/a.go":                         `import "` + module + `kernel"`,
		"sim/trace/a.go":                   `import "` + module + `sim"`,
		"verify/judge/a.go":                `import "` + module + `kernel"`,
		"scenarios/internal/x/oracle/a.go": `import "` + module + `scenarios/internal/x"`,
		"scenarios/internal/x/a.go":        `import "` + module + `verify/internal/supervise"`,
		"verify/judge/b.go":                `import "` + module + `verify/bundle"`,
		"kernel/a.go":                      `import "time"`,
		"kernel/b.go":                      `import "` + module + `kernel/host"`,
		"kernel/capability/a.go":           `import "github.com/tetratelabs/wazero"`,
		"kernel/transition/a.go":           `func f() { go f() }`,
		"faults/a.go":                      `var p float64`,
		"elsewhere/a.go":                   `import "` + module + `sim"`,
	} {
		assert.Len(t, offences(t, path, []byte("package p\n"+source)), 1, path)
	}
}
