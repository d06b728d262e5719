//go:build postgres

package cli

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
	// The study cannot finish before the crash, on however fast a machine: its writes stall.
	bundleOf(t, "mission", "--seeds", "1", "--store", server.URL())
	require.NoError(t, server.Exec(`CREATE SEQUENCE writes;
		CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(3600); RETURN NEW; END';
		CREATE TRIGGER stall BEFORE INSERT ON morphsim_records FOR EACH ROW WHEN (nextval('writes') > 100) EXECUTE FUNCTION stall()`))
	var output strings.Builder
	cut := exec.CommandContext(t.Context(), "morphsim", arguments...)
	cut.Stdout, cut.Stderr = &output, &output
	require.NoError(t, cut.Start())
	const failsUntilStalled = `SELECT 1 / count(*) FROM writes WHERE last_value > 100`
	require.Eventually(t, func() bool { return server.Exec(failsUntilStalled) == nil }, time.Minute, 20*time.Millisecond)
	server.Crash()
	require.EqualError(t, cut.Wait(), "exit status 3")
	require.Regexp(t, `run \S+: store: postgres://morphsim@`, output.String())
	require.NotContains(t, output.String(), server.Password)
	requireNowhere(t, dir, server.Password)

	server.Restart()
	require.NoError(t, server.Exec(`DROP TRIGGER stall ON morphsim_records`))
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
