//go:build postgres

package database

import (
	"crypto/rand"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/host"
	"github.com/morphsim/morphsim/kernel/host/pgtest"
)

func TestPostgres(t *testing.T) {
	server := pgtest.Start(t)
	// The store must keep its promises on a server with the least helpful defaults.
	require.NoError(t, server.Exec(`ALTER ROLE morphsim SET synchronous_commit = off;
		ALTER ROLE morphsim SET default_transaction_isolation = serializable`))
	empty := func(t *testing.T) string {
		name := "s" + strings.ToLower(rand.Text())
		require.NoError(t, server.Exec("CREATE SCHEMA "+name))
		return server.URL() + "&search_path=" + name
	}
	testEngine(t, empty)

	t.Run("a wrong password is not repeated", func(t *testing.T) {
		_, err := Open(t.Context(), strings.Replace(server.URL(), server.Password, "hunter2", 1))
		requirePermanent(t, err, "password authentication failed")
		require.NotContains(t, err.Error(), "hunter2")
	})

	t.Run("what asking again cannot cure is permanent", func(t *testing.T) {
		_, err := Open(t.Context(), server.URL()+"&dbname=missing")
		requirePermanent(t, err, "3D000")

		location := empty(t)
		_, err = Open(t.Context(), location+"&default_transaction_read_only=on")
		requirePermanent(t, err, "25006")
		open(t, location)
		_, err = open(t, location+"&default_transaction_read_only=on").Namespace("").Append(t.Context(), "j", 0, &kernel.Record{})
		requirePermanent(t, err, "25006")

		require.NoError(t, server.Exec(`CREATE DATABASE japanese ENCODING 'EUC_JP' TEMPLATE template0`))
		store := open(t, server.URL()+"&dbname=japanese").Namespace("")
		_, err = store.Append(t.Context(), "€", 0, &kernel.Record{})
		requirePermanent(t, err, "SQLSTATE 22")
		fill(t, store)
	})

	t.Run("a write is flushed, whatever the session's default", func(t *testing.T) {
		database := open(t, empty(t))
		_, err := database.pool.Exec(`ALTER TABLE morphsim_records ADD CHECK (current_setting('synchronous_commit') = 'on')`)
		require.NoError(t, err)
		fill(t, database.Namespace(""))
	})

	t.Run("behind PgBouncer in transaction mode", func(t *testing.T) {
		pooled := server.StartPooler()
		testEngine(t, func(t *testing.T) string {
			name := "d" + strings.ToLower(rand.Text())
			require.NoError(t, server.Exec("CREATE DATABASE "+name))
			return pooled + "&dbname=" + name
		})
		_, err := Open(t.Context(), strings.Replace(pooled, server.Password, "hunter2", 1))
		requirePermanent(t, err, "authentication failed")
	})

	t.Run("a role that can only select and insert is enough", func(t *testing.T) {
		open(t, server.URL())
		require.NoError(t, server.Exec(`CREATE ROLE coordinator LOGIN PASSWORD 'its own';
			GRANT SELECT ON morphsim_schema TO coordinator;
			GRANT SELECT, INSERT ON morphsim_records, morphsim_heads TO coordinator`))
		fill(t, open(t, server.URL()+"&user=coordinator&password=its%20own").Namespace(""))
	})

	t.Run("acknowledged writes outlive a crash of the server", func(t *testing.T) {
		store := open(t, empty(t)).Namespace("")
		journal, lineage := fill(t, store)
		server.Crash()
		_, err := store.Load(t.Context(), "j")
		require.Error(t, err)
		require.False(t, host.IsPermanent(err))
		require.NotContains(t, err.Error(), server.Password)
		server.Restart()
		requireHolds(t, store, journal, lineage)
	})
}
