package database

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/host"
)

var keep = flag.Bool("keep", false, "write the store of a new schema version to testdata")

func emptySQLite(t *testing.T) string { return "sqlite:" + filepath.Join(t.TempDir(), "store.db") }

func TestSQLite(t *testing.T) { testEngine(t, emptySQLite) }

func TestSQLiteFlushesEachCommitToItsLog(t *testing.T) {
	var mode string
	var synchronous int
	row := open(t, emptySQLite(t)).pool.QueryRow(`SELECT * FROM pragma_journal_mode, pragma_synchronous`)
	require.NoError(t, row.Scan(&mode, &synchronous))
	require.Equal(t, "wal", mode)
	require.Equal(t, 2, synchronous, "FULL")
}

func TestASQLitePathIsOnlyAPath(t *testing.T) {
	t.Chdir(t.TempDir())
	const name = "my store?mode=memory#%41 é.db"
	fill(t, open(t, "SQLite:"+name).Namespace(""))
	require.FileExists(t, name)
}

func TestAnotherKindOfFileIsLeftAlone(t *testing.T) {
	path, content := filepath.Join(t.TempDir(), "runs.csv"), []byte("run,controller,seed\ndurable/burst/none/1,durable,1\n")
	require.NoError(t, os.WriteFile(path, content, 0o644))
	_, err := Open(t.Context(), "sqlite:"+path)
	requirePermanent(t, err, "file is not a database")
	after, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, content, after)
}

// Each file in testdata was written by fill under the schema version in its name,
// and is never written again.
func TestStoresOfEveryVersionStillOpen(t *testing.T) {
	if *keep {
		fill(t, open(t, fmt.Sprintf("sqlite:testdata/version-%d.db", schemaVersion)).Namespace("kept"))
		return
	}
	journal, lineage := fill(t, new(host.Memory))
	for version := 1; version <= schemaVersion; version++ {
		directory := t.TempDir()
		require.NoError(t, os.CopyFS(directory, os.DirFS("testdata")))
		path := filepath.Join(directory, fmt.Sprintf("version-%d.db", version))
		require.FileExists(t, path)
		store := open(t, "sqlite:"+path).Namespace("kept")
		requireHolds(t, store, journal, lineage)

		appended, err := store.Append(t.Context(), "j", len(journal), journal[0])
		require.NoError(t, err)
		latest := lineage.Latest(scope)
		swapped, err := store.Swap(t.Context(), kernel.Head{Scope: scope, Epoch: latest.Epoch + 1, Parent: latest.Digest()})
		require.NoError(t, err)
		require.True(t, appended && swapped)
	}
}
