package database

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

const (
	postgresConnections    = 16
	postgresConnectTimeout = 10 * time.Second
)

// sessionSettings override a server's defaults where the store's promises rest on
// them: a commit is flushed before it returns, and the loser of a race gets a
// refusal, not a serialization failure.
const sessionSettings = `
SET default_transaction_isolation = 'read committed';
SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`

// postgresEngine takes a URL from after its scheme's colon. Its errors never quote
// the URL or the driver, since nobody can find the password in a malformed one.
func postgresEngine(rest string) (engine, error) {
	rest, ok := strings.CutPrefix(rest, "//")
	if at := strings.LastIndexByte(rest, '@'); at >= 0 && strings.ContainsAny(rest[:at], "@/?") {
		return engine{}, errors.New("the PostgreSQL URL is ambiguous: inside a name or a password, write @ as %40, / as %2F and ? as %3F")
	}
	config, err := pgx.ParseConfig("postgres://" + rest)
	if !ok || err != nil {
		return engine{}, errors.New("the PostgreSQL URL, or a PG variable, is not valid: the form is " +
			"postgres://USER:PASSWORD@HOST:PORT/DATABASE?OPTION=VALUE, with % written as %25, and any file that it names must be readable")
	}
	if mayHoldPassword(&config.Config) {
		return engine{}, errors.New("a name in the PostgreSQL URL holds : = ; or @, as if a password had slipped into it: options follow one ? " +
			"and are joined by &; if the name is right, give it as PGUSER or PGDATABASE")
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, postgresConnectTimeout)
	pool := stdlib.OpenDB(*config, stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, sessionSettings)
		return err
	}))
	pool.SetMaxOpenConns(postgresConnections)
	pool.SetMaxIdleConns(postgresConnections)
	return engine{
		pool: pool,
		name: fmt.Sprintf("postgres://%s@%s/%s", config.User, net.JoinHostPort(config.Host, strconv.Itoa(int(config.Port))), config.Database),
		// The key is "morphsim" in ASCII.
		lockSchema: `SELECT pg_advisory_xact_lock(x'6d6f72706873696d'::bigint)`,
		findSchema: `SELECT count(*) FROM pg_class WHERE relname = 'morphsim_schema' AND pg_table_is_visible(oid)`,
		permanent: func(err error) bool {
			failure, ok := errors.AsType[*pgconn.PgError](err)
			return ok && strings.HasPrefix(failure.Code, "42") // a missing table, column or privilege
		},
	}, nil
}

// mayHoldPassword reports whether a slip in a URL, such as & in place of ?, may have put
// its password into a name. The driver's errors and the server's repeat names.
func mayHoldPassword(config *pgconn.Config) bool {
	oddName := func(name, variable string) bool {
		return strings.ContainsAny(name, ":=;") && name != os.Getenv(variable)
	}
	oddHost := func(host string) bool { return !strings.HasPrefix(host, "/") && strings.ContainsAny(host, "=;@") }
	return oddName(config.User, "PGUSER") || oddName(config.Database, "PGDATABASE") || oddHost(config.Host) ||
		slices.ContainsFunc(config.Fallbacks, func(other *pgconn.FallbackConfig) bool { return oddHost(other.Host) })
}
