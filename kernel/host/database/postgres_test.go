//go:build postgres

package database

import (
	"crypto/rand"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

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
		require.ErrorContains(t, err, "password authentication failed")
		require.NotContains(t, err.Error(), "hunter2")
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
