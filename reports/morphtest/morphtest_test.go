package morphtest_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	retry "github.com/morphsim/morphsim/examples/gotest"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/reports/morphtest"
	"github.com/morphsim/morphsim/scenarios/world"
)

const module = "github.com/morphsim/morphsim"

func edit(t *testing.T, path, old, replacement string) {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Contains(t, string(text), old)
	require.NoError(t, os.WriteFile(path, []byte(strings.Replace(string(text), old, replacement, 1)), 0o644))
}

// anotherModule copies the example into a module of its own, which depends on this
// checkout and needs no network, and makes it the current folder.
func anotherModule(t *testing.T) {
	root, err := filepath.Abs("../..")
	require.NoError(t, err)
	t.Chdir(t.TempDir())
	require.NoError(t, os.CopyFS(".", os.DirFS(filepath.Join(root, "examples", "gotest"))))
	for _, name := range []string{"go.mod", "go.sum"} {
		content, err := os.ReadFile(filepath.Join(root, name))
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(name, content, 0o644))
	}
	edit(t, "go.mod", "module "+module, fmt.Sprintf("module example.com/retry\nrequire %s v0.0.0\nreplace %[1]s => %q", module, root))
}

func goTest(t *testing.T, pattern string) (string, error) {
	command := exec.CommandContext(t.Context(), "go", "test", "-v", "-vet=off", "-run", pattern)
	command.Env = append(os.Environ(), "GOPROXY=off", "GOWORK=off")
	output, err := command.CombinedOutput()
	return string(output), err
}

func TestAnotherModuleCatchesItsBugAndThenPasses(t *testing.T) {
	anotherModule(t)
	const right, wrong = "	case kernel.TimedOut:\n", "	case kernel.TimedOut:\n" + `		again := *m.todo[0]
		again.Operation += "'"
		m.todo[0] = &again
`
	edit(t, "retry.go", right, wrong)
	output, err := goTest(t, ".")
	require.Error(t, err)
	assert.Contains(t, output, "stable-effect is violated")
	assert.Contains(t, output, "shrank to 1:")
	assert.Contains(t, output, "go test -run '^TestController$'")
	assert.Contains(t, output, "the claim never-duplicates is false")
	assert.Contains(t, output, "--- PASS: TestPolicy")

	output, err = goTest(t, "^TestController$")
	require.Error(t, err)
	assert.Contains(t, output, "reproduced: stable-effect")

	edit(t, "retry.go", wrong, right)
	output, err = goTest(t, ".")
	require.NoError(t, err, output)
	assert.Contains(t, output, "1 saved failure: 1 fixed")
	assert.Contains(t, output, "not applicable: intent-first, loser-stops, loser-superseded")
	assert.Contains(t, output, "controller morphogenesis, policy patient, seed 1: no violation in 1000 runs")
}

// A witness notes how a helper fails a test.
type witness struct {
	testing.TB
	failures string
}

func (w *witness) Errorf(format string, args ...any) { w.failures += fmt.Sprintf(format, args...) }

func (w *witness) Fatalf(format string, args ...any) {
	w.Errorf(format, args...)
	runtime.Goexit()
}

func failuresOf(t *testing.T, test func(testing.TB)) string {
	w := &witness{TB: t}
	var running sync.WaitGroup
	running.Go(func() { test(w) })
	running.Wait()
	return w.failures
}

func TestWhatCannotBeTestedFailsTheTest(t *testing.T) {
	mine := world.Controller{Name: "mine", New: retry.New}
	for says, test := range map[string]func(testing.TB){
		"has no New": func(t testing.TB) {
			morphtest.Check(t, "mission", morphtest.Options{Controller: world.Controller{Name: "mine"}})
		},
		"has no Decide": func(t testing.TB) {
			morphtest.Check(t, "mission", morphtest.Options{Policy: world.Policy{Name: "mine"}})
		},
		"must be a": func(t testing.TB) {
			morphtest.Check(t, "mission", morphtest.Options{Controller: world.Controller{New: retry.New}})
		},
		"valid choices": func(t testing.TB) { morphtest.Check(t, "misson", morphtest.Options{Controller: mine}) },
		"under neither": func(t testing.TB) { morphtest.Study(t, "mission", morphtest.Options{Controller: mine}) },
		"takes no policy": func(t testing.TB) {
			morphtest.Check(t, "contention", morphtest.Options{Policy: world.Policy{Name: "mine", Decide: retry.Patient}})
		},
	} {
		assert.Contains(t, failuresOf(t, test), says)
	}
}

func TestAPanicIsSavedAndAStaleFailureIsNotPassedOver(t *testing.T) {
	options := morphtest.Options{Dir: t.TempDir(), Runs: 20}
	check := func(t testing.TB) { morphtest.Check(t, "mission", options) }
	options.Controller = world.Controller{Name: "mine", New: func(world.Assignment) kernel.Machine { panic("not written yet") }}
	assert.Contains(t, failuresOf(t, check), "no-panic is violated: not written yet")
	options.Controller = world.Controller{Name: "renamed", New: retry.New}
	assert.Contains(t, failuresOf(t, check), "needs code that this program lacks")
	options.Controller.Name = "mine"
	assert.Empty(t, failuresOf(t, check))
}
