package database

import (
	"context"
	_ "embed"
	"fmt"

	"github.com/morphsim/morphsim/kernel/host"
)

// schemaVersion is the version of the tables, and of the JSON form of the records in them.
const schemaVersion = 1

//go:embed schema.sql
var schema string

// ensureSchema makes the tables of a new database, all or none, and refuses those of another version.
func (d *Database) ensureSchema(ctx context.Context) error {
	tx, err := d.pool.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it matters only after another error, which is the one to report
	if d.lockSchema != "" {
		if _, err := tx.ExecContext(ctx, d.lockSchema); err != nil {
			return err
		}
	}
	var found, version int
	if err := tx.QueryRowContext(ctx, d.findSchema).Scan(&found); err != nil {
		return err
	}
	if found == 0 {
		if _, err := tx.ExecContext(ctx, schema); err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, `INSERT INTO morphsim_schema VALUES ($1)`, schemaVersion); err != nil {
			return err
		}
	}
	if err := tx.QueryRowContext(ctx, `SELECT coalesce(max(version), 0) FROM morphsim_schema`).Scan(&version); err != nil {
		return err
	}
	if version != schemaVersion {
		return host.Permanent(fmt.Errorf("its schema is version %d, and this release reads version %d", version, schemaVersion))
	}
	return tx.Commit()
}
