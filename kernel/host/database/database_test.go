package database

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/host"
	"github.com/morphsim/morphsim/kernel/host/storetest"
)

var scope = kernel.Scope{Tenant: "tenant", Mission: "mission"}

func open(t *testing.T, location string) *Database {
	database, err := Open(t.Context(), location)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, database.Close()) })
	return database
}

// fill writes three records to the journal "j" and three heads, and returns them.
func fill(t *testing.T, store host.Store) (journal kernel.Journal, lineage kernel.Lineage) {
	for n := range 3 {
		latest := lineage.Latest(scope)
		journal = append(journal, storetest.FullRecord())
		lineage = append(lineage, kernel.Head{
			Scope: scope, Epoch: latest.Epoch + 1, Parent: latest.Digest(),
			Proposal: kernel.DigestOf([]byte{'p', byte(n)}), Decision: kernel.DigestOf([]byte{'d', byte(n)}),
		})
		appended, err := store.Append(t.Context(), "j", n, journal[n])
		require.NoError(t, err)
		swapped, err := store.Swap(t.Context(), lineage[n])
		require.NoError(t, err)
		require.True(t, appended && swapped)
	}
	return journal, lineage
}

func requireHolds(t *testing.T, store host.Store, wantJournal kernel.Journal, wantLineage kernel.Lineage) {
	journal, err := store.Load(t.Context(), "j")
	require.NoError(t, err)
	require.Equal(t, wantJournal, journal)
	lineage, err := store.Lineage(t.Context(), scope, 0)
	require.NoError(t, err)
	require.Equal(t, wantLineage, lineage)
}

func requirePermanent(t *testing.T, err error, message string) {
	t.Helper()
	require.ErrorContains(t, err, message)
	require.True(t, host.IsPermanent(err), "%v", err)
}

// testEngine holds both engines to the same tests. empty returns the location of a new database.
func testEngine(t *testing.T, empty func(*testing.T) string) {
	t.Run("conformance", func(t *testing.T) {
		location := empty(t)
		pools := make([]*Database, storetest.Clients)
		for i := range pools {
			pools[i] = open(t, location)
		}
		storetest.Run(t, func(t *testing.T) (clients []host.Store) {
			for _, pool := range pools {
				clients = append(clients, pool.Namespace(t.Name()))
			}
			return clients
		})
	})
	for name, test := range map[string]func(*testing.T, string){
		"namespaces share nothing":               testNamespaces,
		"many may make the tables at once":       testConcurrentOpen,
		"another schema version is refused":      testOtherVersion,
		"damage is reported":                     testDamage,
		"what cannot be kept exactly is refused": testUnstorable,
		"an ended context is not permanent":      testEndedContext,
	} {
		t.Run(name, func(t *testing.T) { test(t, empty(t)) })
	}
}

func testNamespaces(t *testing.T, location string) {
	database := open(t, location)
	journal, lineage := fill(t, database.Namespace("a"))
	other := database.Namespace("A")
	appended, err := other.Append(t.Context(), "j", 1, journal[1])
	require.NoError(t, err)
	swapped, err := other.Swap(t.Context(), lineage[1])
	require.NoError(t, err)
	require.False(t, appended || swapped, "a write rested on another namespace's")
	requireHolds(t, other, nil, nil)
	fill(t, other)
	require.NoError(t, database.Close())
	requireHolds(t, open(t, location).Namespace("a"), journal, lineage)
}

func testConcurrentOpen(t *testing.T, location string) {
	var opening sync.WaitGroup
	for range 8 {
		opening.Go(func() {
			if database, err := Open(t.Context(), location); assert.NoError(t, err) {
				assert.NoError(t, database.Close())
			}
		})
	}
	opening.Wait()
	var rows int
	require.NoError(t, open(t, location).pool.QueryRow(`SELECT count(*) FROM morphsim_schema`).Scan(&rows))
	require.Equal(t, 1, rows)
}

func testOtherVersion(t *testing.T, location string) {
	database := open(t, location)
	journal, lineage := fill(t, database.Namespace(""))
	_, err := database.pool.Exec(`UPDATE morphsim_schema SET version = 2`)
	require.NoError(t, err)
	_, err = Open(t.Context(), location)
	requirePermanent(t, err, "its schema is version 2, and this release reads version 1")
	requireHolds(t, database.Namespace(""), journal, lineage)
}

func testDamage(t *testing.T, location string) {
	database := open(t, location)
	for message, damage := range map[string]string{
		`lacks revision 1`:      `DELETE FROM morphsim_records WHERE revision = 1`,
		`revision 2: unexp`:     `UPDATE morphsim_records SET record = '{' WHERE revision = 2`,
		`epoch 2, before it`:    `DELETE FROM morphsim_heads WHERE epoch = 2`,
		`not match its digest`:  `UPDATE morphsim_heads SET proposal = decision WHERE epoch = 3`,
		`"abc" is not a digest`: `UPDATE morphsim_heads SET parent = 'abc' WHERE epoch = 3`,
	} {
		store := database.Namespace(damage)
		fill(t, store)
		_, err := database.pool.Exec(damage+` AND namespace = $1`, damage)
		require.NoError(t, err)
		if _, err = store.Load(t.Context(), "j"); err == nil {
			_, err = store.Lineage(t.Context(), scope, 0)
		}
		requirePermanent(t, err, message)
	}
}

func testUnstorable(t *testing.T, location string) {
	database := open(t, location)
	var incompressible strings.Builder
	for n := 0; incompressible.Len() < 3*MaxName; n++ {
		fmt.Fprintf(&incompressible, "%x", [32]byte(kernel.DigestOf([]byte{byte(n)})))
	}
	long := incompressible.String()
	genesis := kernel.Genesis(kernel.Scope{Tenant: long[:MaxName], Mission: long[MaxName : 2*MaxName]})
	held, err := database.Namespace(long[2*MaxName:3*MaxName]).Swap(t.Context(), kernel.Head{Scope: genesis.Scope, Epoch: 1, Parent: genesis.Digest()})
	require.NoError(t, err)
	require.True(t, held, "names at the limit")

	store := database.Namespace("")
	for name, message := range map[string]string{long[:MaxName+1]: "the limit is 800", "a\x00b": "no NUL", "\xff": "UTF-8"} {
		_, err = store.Append(t.Context(), kernel.JournalID(name), 0, &kernel.Record{})
		requirePermanent(t, err, message)
		_, err = store.Swap(t.Context(), kernel.Head{Scope: kernel.Scope{Mission: name}})
		requirePermanent(t, err, message)
		_, err = store.Lineage(t.Context(), kernel.Scope{Tenant: name}, 0)
		requirePermanent(t, err, message)
		_, err = database.Namespace(name).Load(t.Context(), "j")
		requirePermanent(t, err, message)
	}
	for _, record := range []*kernel.Record{{Data: "\"\xff\""}, {Receipt: &kernel.Receipt{Result: "\"\xff\""}}} {
		_, err = store.Append(t.Context(), "j", 0, record)
		requirePermanent(t, err, "must be UTF-8")
	}
}

func testEndedContext(t *testing.T, location string) {
	store := open(t, location).Namespace("")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := store.Append(ctx, "j", 0, &kernel.Record{})
	require.ErrorIs(t, err, context.Canceled)
	require.False(t, host.IsPermanent(err))
	fill(t, store)
}

func TestBadLocationsAreRefusedWithoutTheirPassword(t *testing.T) {
	for location, message := range map[string]string{
		"":                                     "a store is",
		"store.db":                             "a store is",
		"mysql://me:hunter2@localhost/db":      "a store is",
		"host=localhost password=hunter2":      "a store is",
		"sqlite:":                              "needs a file",
		"sqlite::memory:":                      "needs a file",
		"sqlite://me:hunter2@localhost/db":     "with no //",
		"postgres:me:hunter2@localhost/db":     "not valid",
		"postgres://me:hunter2%@localhost/db":  "not valid",
		"postgres://me:hunter2/db":             "not valid",
		"postgres://me:x@hunter2@localhost/db": "ambiguous",
		"postgres://me:1/hunter2@localhost/db": "ambiguous",
		"postgres://db?password=x@hunter2":     "ambiguous",
		"sqlite:postgres://me:hunter2@/db":     "with no //",
		"postgres://me@/db&password=hunter2":   "slipped",
		"postgres://me@/db;password=hunter2":   "slipped",
		"postgres://me%3Ahunter2@/db":          "slipped",
		"postgres://me;hunter2@/db":            "slipped",
		"postgres:///db?user=me:hunter2":       "slipped",
		"postgres://me%3Ahunter2%40host/db":    "slipped",
		"postgres://me@a,b;password=hunter2":   "slipped",
	} {
		_, err := engineAt(location)
		require.ErrorContains(t, err, message, location)
		require.NotContains(t, err.Error(), "hunter2")
	}
	_, err := Open(t.Context(), "store.db")
	requirePermanent(t, err, "a store is")
}

func TestOddNamesThatHoldNoPasswordAreAccepted(t *testing.T) {
	t.Setenv("PGUSER", "IAM:me")
	for location, name := range map[string]string{
		"postgres://[::1]:5/db":                  "postgres://IAM:me@[::1]:5/db",
		"postgres://me%40corp:a=b;c:d@host:5/db": "postgres://me@corp@host:5/db",
	} {
		e, err := engineAt(location) // it connects to nothing
		require.NoError(t, err)
		require.Equal(t, name, e.name)
		require.NoError(t, e.pool.Close())
	}
}

func TestAnUnreachableServerIsNamedWithoutItsPassword(t *testing.T) {
	nobody := t.TempDir()
	for _, location := range []string{
		"postgres://me:hunter2@/db?host=" + nobody,
		" PostgreSQL://me@/db?password=hunter2&host=" + nobody + "\r\n",
	} {
		_, err := Open(t.Context(), location)
		require.ErrorContains(t, err, "postgres://me@"+nobody)
		require.NotContains(t, err.Error(), "hunter2")
		require.False(t, host.IsPermanent(err))
	}
}
