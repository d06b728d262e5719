package host_test

import (
	"context"
	"crypto/ed25519"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/host"
	"github.com/morphsim/morphsim/kernel/transition"
)

func charging(promises kernel.Promises) kernel.Machine {
	head := kernel.Genesis(kernel.Scope{Tenant: "shop"})
	proposal := kernel.Proposal{
		Proposer: "shop", Scope: head.Scope, Expects: head.Ref(), Expires: kernel.Never,
		Plan: []kernel.Effect{{Verb: "charge", Owner: "pool", Undo: "refund"}},
	}
	return transition.New(transition.Config{
		Grant: &kernel.Grant{
			Proposal: proposal,
			Decision: kernel.Decision{Proposal: proposal.Digest(), Scope: head.Scope, Expires: kernel.Never},
			Mandate:  kernel.Mandate{Subject: "shop", Scope: head.Scope, Expires: kernel.Never},
		},
		Trust:   &kernel.Trust{Issuers: []kernel.Issuer{{}}, Verify: func(ed25519.PublicKey, kernel.Digest, kernel.Signature) bool { return true }},
		Timeout: host.Ticks(time.Second),
		Terms:   &kernel.Terms{Owners: map[kernel.Address]kernel.Promises{"pool": promises}, LongestDelay: host.Ticks(30 * time.Second)},
	})
}

// The first request of each case gets no answer. A method that is not promised is nil, and would panic.
func TestAHostSettlesADoubtAsItsOwnersPromisesAllow(t *testing.T) {
	absent := func(_ context.Context, r *kernel.Request) (*kernel.Reply, error) { return r.Answer(kernel.Absent), nil }
	sealed := func(_ context.Context, r *kernel.Request) (*kernel.Reply, error) { return r.Refuse(kernel.Sealed), nil }
	for name, c := range map[string]struct {
		promises   kernel.Promises
		pool       owner
		identities int
		took       time.Duration
		stage      kernel.Stage
	}{
		"repeat": {kernel.Promises{Deduplication: host.Ticks(time.Hour)}, owner{}, 1, time.Second, kernel.Holding},
		"seal":   {kernel.Promises{Sealing: true}, owner{seal: sealed}, 2, time.Second, kernel.Holding},
		"look":   {kernel.Promises{Lookup: true, LookupAge: host.Ticks(5 * time.Second)}, owner{reconcile: absent}, 2, 37 * time.Second, kernel.Holding},
		"doubt":  {kernel.Promises{}, owner{}, 1, 32 * time.Second, kernel.Ended},
	} {
		synctest.Test(t, func(t *testing.T) {
			asked := map[kernel.OperationID]bool{}
			c.pool.apply = func(_ context.Context, r *kernel.Request) (*kernel.Reply, error) {
				first := len(asked) == 0
				if asked[r.Operation] = true; first {
					return nil, errors.New("connection reset")
				}
				receipt := &kernel.Receipt{Proposal: r.Grant.Decision.Proposal, Owner: r.To, Operation: r.Operation, Verb: r.Op}
				return &kernel.Reply{Outcome: kernel.Applied, Receipt: receipt}, nil
			}
			began := time.Now()
			status, err := hostOf(c.pool).Start(t.Context(), charging(c.promises)).Await(t.Context(), kernel.Holding)
			require.NoError(t, err, name)
			require.Equal(t, c.stage, status.Stage, name)
			require.Equal(t, c.took, time.Since(began), name)
			require.Len(t, asked, c.identities, name)
			if c.stage == kernel.Ended {
				result, err := kernel.Decode[transition.Result](status.Output)
				require.NoError(t, err)
				require.True(t, asked[result.InDoubt[0]])
			}
		})
	}
}
