package morphsim_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const leaseModule = "examples/lease"

// A program runs a command line, holds it to an exit code and to some texts, and returns its output.
type program func(t *testing.T, exit int, arguments string, prints ...string) string

func programAt(path, dir string) program {
	return func(t *testing.T, exit int, arguments string, prints ...string) string {
		t.Helper()
		command := exec.CommandContext(t.Context(), path, strings.Fields(arguments)...)
		command.Dir = dir
		output, err := command.CombinedOutput()
		require.Equal(t, exit, command.ProcessState.ExitCode(), "%s: %v\n%s", arguments, err, output)
		for _, text := range prints {
			assert.Contains(t, string(output), text, arguments)
		}
		return string(output)
	}
}

func TestTheLeaseHasEveryCommandFromAnotherModule(t *testing.T) {
	dir := t.TempDir()
	leasePath, stockPath := filepath.Join(dir, "lease.exe"), filepath.Join(dir, "morphsim.exe")
	goTool(t, leaseModule, "build", "-o", leasePath, "./cmd/lease")
	goTool(t, ".", "build", "-o", stockPath, "./cmd/morphsim")
	lease, stock := programAt(leasePath, dir), programAt(stockPath, dir)
	const maker, stale = "go run example.com/lease/cmd/lease", "a write under token 1 replaced one under token 2"
	only := func(t *testing.T, pattern string) string {
		t.Helper()
		matches, err := filepath.Glob(filepath.Join(dir, pattern))
		require.NoError(t, err)
		require.Len(t, matches, 1, pattern)
		name, err := filepath.Rel(dir, matches[0])
		require.NoError(t, err)
		return name
	}
	read := func(t *testing.T, pattern string) string {
		t.Helper()
		text, err := os.ReadFile(filepath.Join(dir, only(t, pattern)))
		require.NoError(t, err)
		return string(text)
	}

	t.Run("study", func(t *testing.T) {
		lease(t, 0, "run lease --out whole", "Claims: 4 of 4 hold", "TLA+ spec")
		lease(t, 0, "run lease --shard 0/2 --out first")
		lease(t, 0, "run lease --shard 1/2 --out second")
		lease(t, 0, "merge --out merged first second")
		assert.Equal(t, read(t, "whole/runs.csv"), read(t, "merged/runs.csv"))
		lease(t, 0, "verify merged", "160 made again and equal")
		lease(t, 0, "report merged", "Every claim holds (4)")
		lease(t, 0, "replay whole fencing/slow/3", "refuses a write under token")

		stock(t, 0, "report whole", "Every claim holds (4)")
		assert.Contains(t, read(t, "whole/report/index.html"), "fencing-is-safe")
		stock(t, 3, "replay whole trusting/slow/3", "written", "violations = 2", maker)
		stock(t, 3, "verify whole", "No verdict", maker)
		stock(t, 0, "diff whole merged", "160 compared, 0 changed")
	})
	t.Run("search", func(t *testing.T) {
		lease(t, 0, "check --runs 500", "no violation in 500 runs")
		lease(t, 1, "check --break exclusive", "one-holder is violated")
		lease(t, 1, "check --controller trusting --out found", stale, "shrank to 1")
		failure := only(t, "found/*")
		lease(t, 1, "replay "+failure, "reproduced: no-stale-write", "grants the lease to client-2")
		assert.NotContains(t, stock(t, 3, "replay "+failure, stale, "unavailable", maker), "--exec")
		stock(t, 3, "check --runs 1 --corpus found", "unavailable", maker)
	})
	t.Run("explore", func(t *testing.T) {
		lease(t, 0, "explore --early-timeouts 1", "Lease.tla", "left out", "The search is complete")
		lease(t, 0, "explore --controller trusting --early-timeouts 1 --param clients=1", "clients=1")
		lease(t, 1, "explore --controller trusting --early-timeouts 1 --out explored", stale)
		lease(t, 1, "replay "+only(t, "explored/*"), "reproduced: no-stale-write")
		lease(t, 1, "explore --break exclusive", "one-holder is violated")
		lease(t, 3, "explore --max-states 20", "No verdict")
		lease(t, 0, "explore rivals --param proposals=1", "1 proposal,")
		for arguments, cause := range map[string]string{
			"--proposals 2": "rivals", "--param clients=9": "outside", "--param clients": "NAME=N", "--param client=1": "valid choices: clients",
			"--param clients=1 --param clients=2": "twice", "--controller other": "trusting, fencing", "--waive other": "one-holder",
			"--waive one-holder,no-stale-write,conformance": "could find nothing",
		} {
			lease(t, 2, "explore "+arguments, cause)
		}
	})
	t.Run("a waiver shows in every verdict, and leaves the spec to find the wrong step", func(t *testing.T) {
		const waive, departure = " --waive no-stale-write", "no action of Lease.tla takes stored from 2 to 1"
		for _, command := range []string{"check --runs 100", "explore --early-timeouts 1"} {
			assert.Regexp(t, `waived:? +no-stale-write`, lease(t, 0, command+waive))
			assert.Regexp(t, `"waived"`, lease(t, 0, command+waive+" --json"))
			out := "waived-" + command[:5]
			lease(t, 1, command+waive+" --controller trusting --out "+out, departure)
			assert.Contains(t, read(t, out+"/*"), "waive: [no-stale-write]")
			assert.Regexp(t, `(?i)waived.*no-stale-write`, lease(t, 1, "replay "+only(t, out+"/*"), departure))
		}
		lease(t, 0, "check --runs 100 --junit junit.xml"+waive)
		assert.Contains(t, read(t, "junit.xml"), "it is waived")

		study := "scenario: lease\nseeds: 1..5\ncontrollers: [trusting]\nfaults: [slow]\nwaive: [no-stale-write]\nclaims: [{name: none, sum: violations, equals: 0}]\n"
		require.NoError(t, os.WriteFile(filepath.Join(dir, "waiving.yaml"), []byte(study), 0o666))
		for _, command := range []string{"run waiving.yaml --out waiving", "verify waiving", "replay waiving trusting/slow/3"} {
			assert.Regexp(t, `(?i)waive.*no-stale-write|no-stale-write.*waive`, lease(t, 0, command), command)
		}
		stock(t, 0, "report waiving")
		assert.Contains(t, read(t, "waiving/report/index.html"), "no-stale-write")
	})
	t.Run("go test", func(t *testing.T) {
		// The overlay adds a test of the planted bug to the module's own.
		source := `package lease_test
import ("testing"; "example.com/lease"; "` + strings.TrimSuffix(module, "/") + `")
func TestTrusting(t *testing.T) { morphsim.Check(t, lease.Scenario(), morphsim.Options{Controller: morphsim.Controller{Name: "trusting"}}) }`
		added, overlay, tests := filepath.Join(dir, "added.txt"), filepath.Join(dir, "overlay.json"), filepath.Join(dir, "tests.exe")
		require.NoError(t, os.WriteFile(added, []byte(source), 0o666))
		require.NoError(t, os.WriteFile(overlay, []byte(`{"Replace": {"added_test.go": "`+filepath.ToSlash(added)+`"}}`), 0o666))
		goTool(t, leaseModule, "test", "-c", "-vet=off", "-overlay", overlay, "-o", tests, ".")
		test := programAt(tests, dir)
		test(t, 0, "-test.v -test.skip TestTrusting", "no violation in 5000 runs", "The search is complete", "PASS: TestClaims")
		test(t, 1, "-test.run TestTrusting", stale)
		failure := only(t, "testdata/failures/TestTrusting/lease/*")
		stock(t, 3, "replay "+failure, stale, "unavailable", "go test -run ^TestTrusting$ example.com/lease")
		lease(t, 1, "replay "+failure, "reproduced: no-stale-write")
	})
}
