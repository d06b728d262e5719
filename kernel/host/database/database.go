// Package database keeps journals and heads in SQLite or PostgreSQL. Both have the
// same tables and run the same statements. Each write is one conditional INSERT
// that a primary key arbitrates, and no row is ever updated, so any number of
// processes may share a database with no lock, lease or leader.
package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"github.com/morphsim/morphsim/kernel/host"
)

// A Database is an open SQLite file or PostgreSQL database. It is safe for concurrent use.
type Database struct{ engine }

// An engine is a pool of connections, with all that differs between the two kinds.
type engine struct {
	pool *sql.DB
	// name says which database this is, and never holds a password.
	name string
	// lockSchema, run first in a transaction, keeps other processes from making the tables.
	lockSchema string
	// findSchema counts the tables named morphsim_schema.
	findSchema string
	// tune, if set, runs once the schema is known to be this release's.
	tune func(context.Context, *sql.DB) error
	// write runs one statement in a transaction that is on the disk when it returns, and counts the rows written.
	write func(ctx context.Context, pool *sql.DB, statement string, arguments []any) (int64, error)
	// permanent reports whether a driver's error would only come again.
	permanent func(error) bool
}

// Open opens "sqlite:FILE" or "postgres://…", and makes the file and the tables if
// they are missing. A location or a database that can never work gives an error
// for which host.IsPermanent holds. No error holds a password.
func Open(ctx context.Context, location string) (*Database, error) {
	e, err := engineAt(location)
	if err != nil {
		return nil, host.Permanent(err)
	}
	d := &Database{engine: e}
	if err := d.prepare(ctx); err != nil {
		return nil, errors.Join(d.describe(err), d.Close())
	}
	return d, nil
}

func engineAt(location string) (engine, error) {
	scheme, rest, _ := strings.Cut(strings.TrimSpace(location), ":")
	switch strings.ToLower(scheme) {
	case "sqlite":
		return sqliteEngine(rest)
	case "postgres", "postgresql":
		return postgresEngine(rest)
	}
	return engine{}, errors.New("a store is sqlite:FILE or postgres://USER@HOST/DATABASE")
}

func (d *Database) prepare(ctx context.Context) error {
	err := d.ensureSchema(ctx)
	if err == nil && d.tune != nil {
		err = d.tune(ctx, d.pool)
	}
	return err
}

// Namespace returns the store of a name. Stores of different names share nothing.
func (d *Database) Namespace(name string) host.Store { return &namespace{database: d, name: name} }

// Close closes every connection. Nothing is lost by never calling it.
func (d *Database) Close() error { return d.pool.Close() }

// String says which database this is, with no password.
func (d *Database) String() string { return d.name }

// describe adds the database's name to an error, and marks it if it is permanent.
func (d *Database) describe(err error) error {
	if err == nil {
		return nil
	}
	err = fmt.Errorf("%s: %w", d.name, err)
	if d.permanent(err) {
		return host.Permanent(err)
	}
	return err
}
