package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/morphsim/morphsim/kernel/host"
)

// MaxName is the most bytes in a namespace, a journal's name, a tenant or a
// mission. Three such names fit in one entry of a PostgreSQL index.
const MaxName = 800

// A namespace is the host.Store of one name in a database.
type namespace struct {
	database *Database
	name     string
}

// checkNames refuses, on both engines, what PostgreSQL cannot use as a key.
func (n *namespace) checkNames(names ...string) error {
	for _, name := range append(names, n.name) {
		if len(name) > MaxName {
			return host.Permanent(fmt.Errorf("the name %.40q… has %d bytes, and the limit is %d", name, len(name), MaxName))
		}
		if !utf8.ValidString(name) || strings.ContainsRune(name, 0) {
			return host.Permanent(fmt.Errorf("the name %q must be UTF-8 with no NUL", name))
		}
	}
	return nil
}

// insert runs a conditional INSERT, and reports whether its condition held.
func (n *namespace) insert(ctx context.Context, statement string, arguments ...any) (bool, error) {
	rows, err := n.database.write(ctx, n.database.pool, statement, arguments)
	return rows == 1 && err == nil, n.database.describe(err)
}

// each runs a query, and calls read on every row. A row that read refuses is damaged for good.
func (n *namespace) each(ctx context.Context, query string, read func(*sql.Rows) error, arguments ...any) error {
	rows, err := n.database.pool.QueryContext(ctx, query, arguments...)
	if err != nil {
		return n.database.describe(err)
	}
	for err == nil && rows.Next() {
		err = read(rows)
	}
	if broken := errors.Join(rows.Err(), rows.Close()); broken != nil || err == nil {
		return n.database.describe(broken)
	}
	return n.database.describe(host.Permanent(fmt.Errorf("namespace %q is damaged: %w", n.name, err)))
}
