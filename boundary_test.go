package morphsim_test

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func goTool(t *testing.T, dir string, arguments ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "go", arguments...)
	command.Dir, command.Env = dir, append(os.Environ(), "GOPROXY=off", "GOWORK=off")
	output, err := command.CombinedOutput()
	require.NoError(t, err, "%s", output)
	return string(output)
}

func TestTheFrontDoorBuildsNoDatabaseDriverAndNoPlottingCode(t *testing.T) {
	door, commandLine := goTool(t, ".", "list", "-deps", "."), goTool(t, ".", "list", "-deps", "./cmd/cli")
	for _, heavy := range []string{"modernc.org/sqlite", "github.com/jackc/pgx", "database/sql\n", "gonum.org/v1/plot", "fpdf", "cobra"} {
		assert.NotContains(t, door, heavy)
		assert.Contains(t, commandLine, heavy)
	}
}

// The copy has another name, so nothing that is built in can stand in for a part of it.
func TestABuiltInScenarioWorksInAnotherModule(t *testing.T) {
	const home = "scenarios/internal/inventory"
	root, err := filepath.Abs(".")
	require.NoError(t, err)
	dir := t.TempDir()
	write := func(name, text string) {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	moved := strings.NewReplacer(
		module+home, "example.com/copy", `Name: "inventory"`, `Name: "copy"`, "scenario: inventory", "scenario: copy",
		"module "+strings.TrimSuffix(module, "/"),
		fmt.Sprintf("module example.com/copy\nrequire %s v0.0.0\nreplace %[1]s => %q", strings.TrimSuffix(module, "/"), root),
	)
	copyFile := func(from, to string) {
		text, err := os.ReadFile(from)
		require.NoError(t, err)
		write(to, moved.Replace(string(text)))
	}
	copyFile("go.mod", "go.mod")
	copyFile("go.sum", "go.sum")
	require.NoError(t, fs.WalkDir(os.DirFS(home), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			copyFile(filepath.Join(home, name), name)
		}
		return err
	}))
	write("copy_test.go", `package inventory

import (
	"testing"

	"`+strings.TrimSuffix(module, "/")+`"
)

func TestCopy(t *testing.T) {
	morphsim.Check(t, Scenario(), morphsim.Options{Runs: 500})
	t.Log(morphsim.Study(t, Scenario(), "inventory", morphsim.Options{}).Study.Scenario.Name, "was studied")
}
`)
	printed := goTool(t, dir, "test", "-v", "-vet=off", "-run", "TestCopy", ".")
	assert.Contains(t, printed, "copy, controller morphogenesis, seed 1: no violation in 500 runs")
	assert.Contains(t, printed, "copy was studied")
}
