//go:build dist

package cli

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func runIn(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir = dir
	printed, err := command.CombinedOutput()
	require.NoError(t, err, "%s", printed)
	return strings.TrimSpace(string(printed))
}

func TestRelease(t *testing.T) {
	root, err := filepath.Abs("../..")
	require.NoError(t, err)
	revision := runIn(t, root, "git", "rev-parse", "HEAD")
	worksAlone := func(t *testing.T, morphsim string) {
		empty := t.TempDir()
		assert.Contains(t, runIn(t, empty, morphsim, "--version"), revision[:12])
		assert.Contains(t, runIn(t, empty, morphsim, "run", "mission"), "Every published figure is matched")
		assert.Contains(t, runIn(t, empty, morphsim, "model"), "260")
	}

	t.Run("archive", func(t *testing.T) {
		name, unpacked := "morphsim-linux-"+runtime.GOARCH, t.TempDir()
		runIn(t, root, "make", "dist")
		assert.Equal(t, 5, strings.Count(runIn(t, filepath.Join(root, "dist"), "sha256sum", "-c", "SHA256SUMS"), ": OK"))
		runIn(t, unpacked, "tar", "xzf", filepath.Join(root, "dist", name+".tar.gz"))
		worksAlone(t, filepath.Join(unpacked, name, "morphsim"))
	})

	t.Run("go install", func(t *testing.T) {
		const module = "github.com/morphsim/morphsim"
		bin := t.TempDir()
		for name, value := range map[string]string{
			"GOBIN": bin, "GOPRIVATE": module, "GIT_ALLOW_PROTOCOL": "file",
			"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "url.file://" + root + ".insteadOf", "GIT_CONFIG_VALUE_0": "https://" + module,
		} {
			t.Setenv(name, value)
		}
		runIn(t, bin, "go", "install", module+"/cmd/morphsim@"+revision)
		worksAlone(t, filepath.Join(bin, "morphsim"))

		// Stripping gives another executable of the same version.
		other := t.TempDir()
		t.Setenv("GOBIN", other)
		runIn(t, bin, "go", "install", "-ldflags=-s", module+"/cmd/morphsim@"+revision)
		runIn(t, bin, filepath.Join(bin, "morphsim"), "run", "mission", "--shard", "0/2", "--out", "first")
		runIn(t, bin, filepath.Join(other, "morphsim"), "run", "mission", "--shard", "1/2", "--out", "second")
		assert.Contains(t, runIn(t, bin, filepath.Join(bin, "morphsim"), "merge", "--out", "merged", "first", "second"), "Every published figure is matched")
	})
}
