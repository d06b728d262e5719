//go:build unix

package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v4"
)

// The workflows' own steps run here, but for the installation, and for a second in place of their time.
func TestTheExampleWorkflowsTestTheUsersController(t *testing.T) {
	for _, name := range []string{"gate.yml", "nightly.yml"} {
		text, err := os.ReadFile(filepath.Join("..", "..", "examples", "github-actions", name))
		require.NoError(t, err)
		var workflow struct {
			Jobs map[string]struct {
				Steps []struct {
					Run  string
					With struct{ Path string }
				}
			}
		}
		require.NoError(t, yaml.Load(text, &workflow))
		var script, uploaded string
		for _, job := range workflow.Jobs {
			for _, step := range job.Steps {
				uploaded += step.With.Path
				if !strings.HasPrefix(step.Run, "go install") {
					script += regexp.MustCompile(`--time \w+`).ReplaceAllString(step.Run, "--time 1s") + "\n"
				}
			}
		}
		for controller, code := range map[string]exitCode{"puppet": exitHolds, "puppet -say {}": exitFinding} {
			steps := exec.Command("sh", "-ec", script)
			steps.Dir, steps.Env = t.TempDir(), append(os.Environ(), "CONTROLLER="+controller, "GITHUB_RUN_ID=12345678901", "SHARD=3/4")
			printed, _ := steps.CombinedOutput() // the code says how it went
			assert.EqualValues(t, code, steps.ProcessState.ExitCode(), "%s, with %s:\n%s", name, controller, printed)
			assert.Contains(t, string(printed), "contention, controller mine")
			assert.FileExists(t, filepath.Join(steps.Dir, uploaded, "check.xml"))
			kept, err := filepath.Glob(filepath.Join(steps.Dir, uploaded, "*", "contention-*.yaml"))
			require.NoError(t, err)
			assert.Equal(t, code == exitFinding, len(kept) == 1, "the failure is uploaded")
		}
	}
}

// make test-slurm submits to a real Slurm. This holds the arguments that sbatch is given.
func TestOnlyTheShardsAreSubmittedAsAnArray(t *testing.T) {
	submit, err := filepath.Abs(filepath.Join("..", "..", "examples", "slurm", "submit.sh"))
	require.NoError(t, err)
	for arguments, array := range map[string]string{
		"010 -p short":                "0-9",
		"08 --array=0-7%2 -p short":   "0-7%2",
		"10 -p short --array %3":      "0-9%3",
		"10 -a2,5 -p short":           "2,5",
		"10 -p short -a 0-9%1 --hold": "0-9%1",
	} {
		dir := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(dir, "sbatch"), []byte("#!/bin/sh\necho \"$*\" >>calls; echo 7\n"), 0o777))
		command := exec.Command(submit, append([]string{"mission", "out"}, strings.Fields(arguments)...)...)
		command.Dir, command.Env = dir, append(os.Environ(), "PATH="+dir+":"+os.Getenv("PATH"))
		printed, err := command.CombinedOutput()
		require.NoError(t, err, "%s", printed)
		calls, err := os.ReadFile(filepath.Join(dir, "calls"))
		require.NoError(t, err)
		shards, merge, _ := strings.Cut(string(calls), "\n")
		assert.Regexp(t, `^--parsable --array=`+array+` --output=\S+ -p short( --hold)? \S+ mission out (8|10)$`, shards)
		assert.Regexp(t, `^--parsable --output=\S+ -p short( --hold)? --dependency=afterany:7 \S+ out (8|10)\n$`, merge)
	}
}
