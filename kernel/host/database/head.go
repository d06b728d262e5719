package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/morphsim/morphsim/kernel"
)

// The WHERE clause asks for the parent, and the primary key gives it one successor.
const swapHead = `
INSERT INTO morphsim_heads (namespace, tenant, mission, epoch, digest, parent, proposal, decision)
SELECT $1, $2, $3, $4, $5, $6, $7, $8
WHERE CAST($4 AS BIGINT) = 1
   OR EXISTS (SELECT 1 FROM morphsim_heads
              WHERE namespace = $1 AND tenant = $2 AND mission = $3 AND epoch = $4 - 1 AND digest = $6)
ON CONFLICT DO NOTHING`

const readLineage = `
SELECT epoch, digest, parent, proposal, decision FROM morphsim_heads
WHERE namespace = $1 AND tenant = $2 AND mission = $3 AND epoch >= $4 ORDER BY epoch`

// Swap implements host.Store.
func (n *namespace) Swap(ctx context.Context, head kernel.Head) (bool, error) {
	if err := n.checkNames(head.Scope.Tenant, head.Scope.Mission); err != nil {
		return false, err
	}
	if genesis := kernel.Genesis(head.Scope); head.Epoch <= 1 && !head.Follows(&genesis) {
		return false, nil
	}
	return n.insert(ctx, swapHead, n.name, head.Scope.Tenant, head.Scope.Mission, int64(head.Epoch),
		head.Digest().String(), head.Parent.String(), head.Proposal.String(), head.Decision.String())
}

// Lineage implements host.Store.
func (n *namespace) Lineage(ctx context.Context, scope kernel.Scope, from kernel.Epoch) (kernel.Lineage, error) {
	if err := n.checkNames(scope.Tenant, scope.Mission); err != nil {
		return nil, err
	}
	var lineage kernel.Lineage
	err := n.each(ctx, readLineage, func(row *sql.Rows) error {
		head, err := scanHead(row, scope)
		if next := max(from, 1) + kernel.Epoch(len(lineage)); err == nil && head.Epoch != next {
			err = fmt.Errorf("epoch %d, before it, is missing", next)
		}
		if err != nil {
			return fmt.Errorf("head %d of tenant %q, mission %q: %w", head.Epoch, scope.Tenant, scope.Mission, err)
		}
		lineage = append(lineage, head)
		return nil
	}, n.name, scope.Tenant, scope.Mission, int64(from))
	if err != nil {
		return nil, err
	}
	return lineage, nil
}

func scanHead(row *sql.Rows, scope kernel.Scope) (kernel.Head, error) {
	head := kernel.Head{Scope: scope}
	var digest string
	var parent, proposal, decision []byte
	if err := row.Scan(&head.Epoch, &digest, &parent, &proposal, &decision); err != nil {
		return head, err
	}
	err := errors.Join(head.Parent.UnmarshalText(parent), head.Proposal.UnmarshalText(proposal), head.Decision.UnmarshalText(decision))
	if err == nil && head.Digest().String() != digest {
		err = errors.New("it does not match its digest")
	}
	return head, err
}
