package main

import (
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/scenarios"
)

// compiled imports packages as they are built with no mutant.
func compiled(t *testing.T, files *token.FileSet) types.Importer {
	return importer.ForCompiler(files, "gc", func(path string) (io.ReadCloser, error) {
		archive, err := exec.CommandContext(t.Context(), "go", "list", "-export", "-f", "{{.Export}}", path).Output()
		if err != nil {
			return nil, err
		}
		return os.Open(strings.TrimSpace(string(archive)))
	})
}

// typeCheck checks the package in a folder, with some of its files replaced.
func typeCheck(t *testing.T, files *token.FileSet, imports types.Importer, dir string, sources map[string]string) error {
	listed, err := build.ImportDir(dir, 0)
	require.NoError(t, err)
	parsed := make([]*ast.File, len(listed.GoFiles))
	for i, name := range listed.GoFiles {
		file := path.Join(dir, name)
		if source, mutated := sources[file]; mutated {
			parsed[i], err = parser.ParseFile(files, file, source, parser.SkipObjectResolution)
		} else {
			parsed[i], err = parser.ParseFile(files, file, nil, parser.SkipObjectResolution)
		}
		require.NoError(t, err)
	}
	_, err = (&types.Config{Importer: imports}).Check(dir, files, parsed, nil)
	return err
}

func TestEveryMutantStillAppliesAndCompiles(t *testing.T) {
	t.Chdir("../..")
	files := token.NewFileSet()
	imports := compiled(t, files)
	mutants, err := choose(nil, false)
	require.NoError(t, err)
	for _, m := range mutants {
		t.Run(m.Name, func(t *testing.T) {
			_, err := scenarios.Find(m.Scenario)
			require.NoError(t, err)
			sources, err := m.sources()
			require.NoError(t, err, "the source has changed: mend %s/%s.yaml", bugsDir, m.Name)
			for file, source := range sources {
				original, err := os.ReadFile(file)
				require.NoError(t, err)
				require.NotEqual(t, string(original), source)
				require.NoError(t, typeCheck(t, files, imports, path.Dir(file), sources), "the source has changed: mend %s/%s.yaml", bugsDir, m.Name)
			}
		})
	}
}

func TestAnEditNeedsExactlyOnePlace(t *testing.T) {
	const source = "if a(x) {\n\treturn 1\n}\nif b(x) {\n\treturn 1\n}\n"
	mutated, err := (&edit{Find: "b(x) { return 1\n", Replace: "c($1) { return 2\n"}).apply(source)
	require.NoError(t, err)
	require.Equal(t, "if a(x) {\n\treturn 1\n}\nif c($1) { return 2\n}\n", mutated)

	_, err = (&edit{Find: "return 1"}).apply(source)
	require.ErrorContains(t, err, "2 places")
	_, err = (&edit{Find: "a.x."}).apply(source)
	require.ErrorContains(t, err, "0 places")
}

func TestAPatternThatMatchesNothingIsAnError(t *testing.T) {
	t.Chdir("../..")
	_, err := choose([]string{"no-such-*"}, false)
	require.ErrorContains(t, err, "no-such-*.yaml")
}
