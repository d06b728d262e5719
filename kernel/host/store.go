// Package host is where the kernel meets the real world. It and the packages
// under it are the only parts of the kernel that do I/O or read a clock.
package host

import (
	"context"
	"fmt"

	"github.com/morphsim/morphsim/kernel"
)

// A Store keeps journals, and heads with their lineages. Every call is atomic, and
// a write is durable when it returns true. After an error the write may or may not
// have happened.
type Store interface {
	// Load returns a journal's records. One that was never written has none.
	Load(ctx context.Context, journal kernel.JournalID) (kernel.Journal, error)
	// Append adds a record if the journal has exactly revision records.
	Append(ctx context.Context, journal kernel.JournalID, revision int, record *kernel.Record) (bool, error)
	// Swap makes head the latest of its scope, if it follows the latest so far.
	Swap(ctx context.Context, head kernel.Head) (bool, error)
	// Lineage returns a scope's heads from an epoch on. It never holds the genesis.
	Lineage(ctx context.Context, scope kernel.Scope, from kernel.Epoch) (kernel.Lineage, error)
}

// Serve answers a machine's request to the store.
func Serve(ctx context.Context, store Store, request *kernel.Request) (*kernel.Reply, error) {
	reply, held := request.Answer(kernel.Applied), true
	var err error
	switch {
	case request.Op == kernel.Load:
		reply.Journal, err = store.Load(ctx, request.Journal)
	case request.Op == kernel.Append && request.Record != nil:
		held, err = store.Append(ctx, request.Journal, request.Revision, request.Record)
	case request.Op == kernel.Swap && request.Head != nil:
		held, err = store.Swap(ctx, *request.Head)
	case request.Op == kernel.ReadLineage:
		reply.Lineage, err = store.Lineage(ctx, request.Scope, request.From)
	default:
		err = Permanent(fmt.Errorf("the store cannot serve this %q request", request.Op))
	}
	if err != nil {
		return nil, err
	}
	if !held {
		reply.Outcome, reply.Reason = kernel.Refused, kernel.Conflict
	}
	return reply, nil
}
