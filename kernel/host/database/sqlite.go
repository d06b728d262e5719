package database

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// sqliteOptions make each commit reach the disk before it returns, and a writer
// wait for another process's. A transaction takes the write lock as it begins.
const sqliteOptions = "_pragma=busy_timeout(30000)&_pragma=synchronous(FULL)&_pragma=fullfsync(1)&_txlock=immediate"

func sqliteEngine(file string) (engine, error) {
	switch {
	case file == "" || file == ":memory:":
		return engine{}, errors.New("a SQLite store needs a file, as in sqlite:store.db")
	case strings.HasPrefix(file, "//") || strings.Contains(file, "://"):
		// Other tools disagree on whether sqlite:///a is /a or ./a.
		return engine{}, errors.New("write a SQLite store with no //, as sqlite:store.db or sqlite:/data/store.db")
	}
	path, err := filepath.Abs(file)
	if err != nil {
		return engine{}, err
	}
	pool, err := sql.Open("sqlite", "file:"+url.PathEscape(path)+"?"+sqliteOptions)
	if err != nil {
		return engine{}, err
	}
	// SQLite has one writer. Goroutines that queue here spare themselves its sleeping and polling.
	pool.SetMaxOpenConns(1)
	return engine{
		pool: pool, name: "sqlite:" + file, tune: useWriteAheadLog, write: writeSQLite,
		findSchema: `SELECT count(*) FROM sqlite_schema WHERE name = 'morphsim_schema'`,
		permanent: func(err error) bool {
			return hasCode(err, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_ERROR,
				sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM, sqlite3.SQLITE_TOOBIG, sqlite3.SQLITE_CONSTRAINT, sqlite3.SQLITE_MISMATCH)
		},
	}, nil
}

func writeSQLite(ctx context.Context, pool *sql.DB, statement string, arguments []any) (int64, error) {
	result, err := pool.ExecContext(ctx, statement, arguments...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// useWriteAheadLog tries until it is the only one changing the mode: SQLite does
// not wait for that lock, whatever the busy timeout.
func useWriteAheadLog(ctx context.Context, pool *sql.DB) error {
	for {
		if _, err := pool.ExecContext(ctx, `PRAGMA journal_mode = WAL`); !hasCode(err, sqlite3.SQLITE_BUSY) {
			return err
		}
		time.Sleep(5 * time.Millisecond)
	}
}

// hasCode reports whether an error is SQLite's, with one of some primary result codes.
func hasCode(err error, codes ...int) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && slices.Contains(codes, failure.Code()&0xff)
}
