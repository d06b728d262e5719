package main

import (
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"time"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/host"
	"github.com/morphsim/morphsim/kernel/transition"
)

var (
	// boardKey is no secret. A real issuer is another service, and keeps its key to itself.
	boardKey = ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	trust    = &kernel.Trust{
		Issuers:   []kernel.Issuer{{Name: "board", Key: boardKey.Public().(ed25519.PublicKey)}},
		SkewBound: host.Ticks(time.Second),
	}
	scope = kernel.Scope{Tenant: "acme", Mission: "survey"}
)

// grants is this program's own journal, of every grant that it has begun.
const grants kernel.JournalID = "grants"

// currentGrant returns the grant that a crash left unfinished, or else a new one.
// A grant is saved before it is begun, since only the same grant finds its journal again.
func currentGrant(ctx context.Context, store host.Store) (*kernel.Grant, error) {
	begun, err := store.Load(ctx, grants)
	if err != nil {
		return nil, err
	}
	if len(begun) > 0 {
		last, err := kernel.Decode[*kernel.Grant](begun[len(begun)-1].Data)
		if err != nil {
			return nil, err
		}
		if journal, err := store.Load(ctx, transition.JournalOf(last)); err != nil || journal.First(kernel.EndingRecord) == nil {
			return last, err
		}
	}
	lineage, err := store.Lineage(ctx, scope, 1)
	if err != nil {
		return nil, err
	}
	head := lineage.Latest(scope)
	grant := approve(kernel.Proposal{
		Name: fmt.Sprintf("recruit worker %d", len(begun)+1), Proposer: "planner", Scope: scope, Expects: head.Ref(),
		Plan:    []kernel.Effect{{Verb: kernel.Activate, Owner: poolAddress, Undo: kernel.Retire}},
		Expires: host.Now() + host.Ticks(time.Hour),
	})
	saved, err := store.Append(ctx, grants, len(begun), &kernel.Record{Type: "grant", Data: kernel.Encode(grant)})
	if err == nil && !saved {
		err = errors.New("another copy of this program has just begun a grant")
	}
	return grant, err
}

// approve is the board: it approves exactly one proposal, and lets its proposer act.
func approve(proposal kernel.Proposal) *kernel.Grant {
	sign := func(digest kernel.Digest) kernel.Signature { return ed25519.Sign(boardKey, digest[:]) }
	grant := &kernel.Grant{
		Proposal: proposal,
		Decision: kernel.Decision{Issuer: "board", Proposal: proposal.Digest(), Scope: scope, Expires: proposal.Expires},
		Mandate:  kernel.Mandate{Issuer: "board", Subject: proposal.Proposer, Scope: scope, Expires: proposal.Expires},
	}
	grant.Decision.Signature, grant.Mandate.Signature = sign(grant.Decision.Digest()), sign(grant.Mandate.Digest())
	return grant
}
