//go:build arm_emulated

package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/scenarios/study"
)

// TestArmWritesTheSameBundles runs and reports every built-in study, the starter and a study with samples on this
// machine and, under qemu-user, on a 64-bit Arm build.
func TestArmWritesTheSameBundles(t *testing.T) {
	dir := t.TempDir()
	arm, starter := filepath.Join(dir, "morphsim-arm64"), filepath.Join(dir, "starter.yaml")
	build := exec.CommandContext(t.Context(), "go", "build", "-trimpath", "-o", arm, "../morphsim")
	build.Env = append(os.Environ(), "GOARCH=arm64", "CGO_ENABLED=0")
	succeed(t, build)
	require.NoError(t, os.WriteFile(starter, []byte(study.Starter()), 0o666))

	for _, name := range append(study.Builtins(), starter, "testdata/samples.yaml") {
		t.Run(filepath.Base(name), func(t *testing.T) {
			native, emulated := t.TempDir(), t.TempDir()
			succeed(t, exec.CommandContext(t.Context(), "morphsim", "run", name, "--out", native))
			succeed(t, exec.CommandContext(t.Context(), "qemu-aarch64", arm, "run", name, "--out", emulated))
			require.Contains(t, textOf(t, emulated, "provenance.json"), "linux/arm64")
			// The manifest holds the SHA-256 of every other file.
			require.Equal(t, textOf(t, native, "manifest.json"), textOf(t, emulated, "manifest.json"))
			// Reports use floats, whose products and sums Arm may fuse.
			succeed(t, exec.CommandContext(t.Context(), "morphsim", "report", native))
			succeed(t, exec.CommandContext(t.Context(), "qemu-aarch64", arm, "report", emulated))
			succeed(t, exec.CommandContext(t.Context(), "diff", "-rq", filepath.Join(native, "report"), filepath.Join(emulated, "report")))
		})
	}
}

func succeed(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", output)
}

func textOf(t *testing.T, dir, file string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, file))
	require.NoError(t, err)
	return string(data)
}
