package cli

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v4"
)

// TestWorkflowExamplesKeepTheFailure runs each example's own command, with a bug
// for it to find, and looks for the failure among the files that the example uploads.
func TestWorkflowExamplesKeepTheFailure(t *testing.T) {
	for _, name := range []string{"gate.yml", "nightly.yml"} {
		t.Run(name, func(t *testing.T) {
			text, err := os.ReadFile(filepath.Join("../../examples/github-actions", name))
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
			t.Chdir(t.TempDir())
			t.Setenv("GITHUB_RUN_ID", "12345678901")
			var kept []string
			for _, job := range workflow.Jobs {
				for _, step := range job.Steps {
					if dir, ok := strings.CutPrefix(step.Run, "mkdir -p "); ok {
						require.NoError(t, os.MkdirAll(dir, 0o777))
					} else if args, ok := strings.CutPrefix(step.Run, "morphsim "); ok {
						root := newRoot()
						root.SetOut(io.Discard)
						root.SetArgs(strings.Fields(os.ExpandEnv(args) + " --break fences --runs 10"))
						require.Equal(t, exitFinding, exitCodeOf(root.Execute()))
					} else if step.With.Path != "" {
						kept, err = filepath.Glob(filepath.Join(step.With.Path, "*", "contention-fence-holds-*.yaml"))
						require.NoError(t, err)
					}
				}
			}
			require.Len(t, kept, 1)
		})
	}
}
