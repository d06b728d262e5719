//go:build postgres

package main

import (
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/kernel/host/pgtest"
)

func TestPostgresGivesTheSameRowsAndKeepsItsPassword(t *testing.T) {
	server := pgtest.Start(t)
	for _, study := range []string{"mission", "contention"} {
		want, _ := bundleOf(t, study, "--seeds", "101")
		got, _ := bundleOf(t, study, "--seeds", "101", "--store", server.URL())
		require.Equal(t, rowsOf(t, want), rowsOf(t, got))
		requireNowhere(t, got, server.Password)
	}
}

func TestPostgresCrashingLeavesAStudyThatResumes(t *testing.T) {
	server, dir := pgtest.Start(t), t.TempDir()
	arguments := []string{"run", "mission", "--seeds", "1..4", "--store", server.URL(), "--out", dir}
	var output strings.Builder
	cut := exec.CommandContext(t.Context(), "morphsim", arguments...)
	cut.Stdout, cut.Stderr = &output, &output
	require.NoError(t, cut.Start())
	const failsUntilWritten = `SELECT 1 / count(*) FROM morphsim_records`
	require.Eventually(t, func() bool { return server.Exec(failsUntilWritten) == nil }, time.Minute, time.Millisecond)
	server.Crash()
	require.EqualError(t, cut.Wait(), "exit status 3")
	require.Regexp(t, `run \S+: store: postgres://morphsim@`, output.String())
	require.NotContains(t, output.String(), server.Password)
	requireNowhere(t, dir, server.Password)

	server.Restart()
	require.NoError(t, exec.CommandContext(t.Context(), "morphsim", arguments...).Run())
	want, _ := bundleOf(t, "mission", "--seeds", "1..4")
	require.Equal(t, rowsOf(t, want), rowsOf(t, dir))
}

func requireNowhere(t *testing.T, dir, secret string) {
	files := os.DirFS(dir)
	require.NoError(t, fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(files, path)
		require.NotContains(t, string(content), secret, path)
		return err
	}))
}

func BenchmarkPostgres(b *testing.B) { benchmarkStore(b, pgtest.Start(b).URL()) }
