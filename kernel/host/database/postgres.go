package database

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"os"
	"regexp"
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
	// Nothing is kept in a session, not even a prepared statement: a pooler may give each transaction another.
	config.DefaultQueryExecMode = pgx.QueryExecModeExec
	pool := stdlib.OpenDB(*config)
	pool.SetMaxOpenConns(postgresConnections)
	pool.SetMaxIdleConns(postgresConnections)
	return engine{
		pool: pool,
		name: fmt.Sprintf("postgres://%s@%s/%s", config.User, net.JoinHostPort(config.Host, strconv.Itoa(int(config.Port))), config.Database),
		// The key is "morphsim" in ASCII.
		lockSchema: `SET TRANSACTION ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(x'6d6f72706873696d'::bigint)`,
		findSchema: `SELECT count(*) FROM pg_class WHERE relname = 'morphsim_schema' AND pg_table_is_visible(oid)`,
		write:      writePostgres, permanent: permanentInPostgres,
	}, nil
}

// writePostgres overrides the server's defaults where the store's promises rest on them: a commit is
// flushed before it returns, and the loser of a race gets a refusal, not a serialization failure.
// The whole transaction is one round trip.
func writePostgres(ctx context.Context, pool *sql.DB, statement string, arguments []any) (rows int64, err error) {
	var batch pgx.Batch
	batch.Queue(`BEGIN ISOLATION LEVEL READ COMMITTED`)
	batch.Queue(`SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'`)
	batch.Queue(statement, arguments...).Exec(func(tag pgconn.CommandTag) error {
		rows = tag.RowsAffected()
		return nil
	})
	batch.Queue(`COMMIT`)
	conn, err := pool.Conn(ctx)
	if err != nil {
		return 0, err
	}
	defer conn.Close() //nolint:errcheck // it only hands the connection back, and the pool drops one that is left in a transaction
	err = conn.Raw(func(driver any) error { return driver.(*stdlib.Conn).Conn().SendBatch(ctx, &batch).Close() })
	return rows, err
}

// permanentStates are the SQLSTATEs, or their classes, that asking again cannot cure.
var permanentStates = []string{
	"0A",    // a feature is not supported
	"22",    // bad data, such as text that the database's encoding lacks
	"23",    // a constraint is violated
	"25006", // the server is read-only
	"28",    // a wrong user or password
	"3D",    // no such database
	"3F",    // no such schema
	"42",    // a missing table, column or privilege
	"54",    // past one of PostgreSQL's own limits
	"XX001", // damaged data
	"XX002", // a damaged index
}

// poolerRefusal matches PgBouncer's permanent errors, which share the SQLSTATE 08P01 with its passing ones.
var poolerRefusal = regexp.MustCompile(`authentication failed|^no such (database|user)|^unsupported startup parameter`)

func permanentInPostgres(err error) bool {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && (failure.Code == "08P01" && poolerRefusal.MatchString(failure.Message) ||
		slices.ContainsFunc(permanentStates, func(state string) bool { return strings.HasPrefix(failure.Code, state) }))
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
