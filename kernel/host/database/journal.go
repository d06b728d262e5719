package database

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/host"
)

const loadRecords = `
SELECT revision, record FROM morphsim_records WHERE namespace = $1 AND journal = $2 ORDER BY revision`

// The WHERE clause refuses a revision that is too high, and the primary key one that is too low.
const appendRecord = `
INSERT INTO morphsim_records (namespace, journal, revision, record)
SELECT $1, $2, $3, $4
WHERE CAST($3 AS BIGINT) = 0
   OR EXISTS (SELECT 1 FROM morphsim_records WHERE namespace = $1 AND journal = $2 AND revision = $3 - 1)
ON CONFLICT DO NOTHING`

// Load implements host.Store.
func (n *namespace) Load(ctx context.Context, id kernel.JournalID) (kernel.Journal, error) {
	if err := n.checkNames(string(id)); err != nil {
		return nil, err
	}
	var journal kernel.Journal
	err := n.each(ctx, loadRecords, func(row *sql.Rows) error {
		var revision int
		var text []byte
		if err := row.Scan(&revision, &text); err != nil {
			return err
		}
		if revision != len(journal) {
			return fmt.Errorf("journal %q lacks revision %d", id, len(journal))
		}
		record := new(kernel.Record)
		if err := json.Unmarshal(text, record); err != nil {
			return fmt.Errorf("journal %q, revision %d: %w", id, revision, err)
		}
		journal = append(journal, record)
		return nil
	}, n.name, string(id))
	if err != nil {
		return nil, err
	}
	return journal, nil
}

// Append implements host.Store.
func (n *namespace) Append(ctx context.Context, id kernel.JournalID, revision int, record *kernel.Record) (bool, error) {
	if err := n.checkNames(string(id)); err != nil {
		return false, err
	}
	// JSON would replace the bad bytes, and a restart would read another record than was written.
	if !utf8.ValidString(string(record.Data)) || record.Receipt != nil && !utf8.ValidString(string(record.Receipt.Result)) {
		return false, host.Permanent(errors.New("a record's payload must be UTF-8"))
	}
	if revision < 0 {
		return false, nil
	}
	return n.insert(ctx, appendRecord, n.name, string(id), revision, string(kernel.Encode(record)))
}
