package host

import (
	"context"

	"github.com/morphsim/morphsim/kernel"
)

// An Owner is a service that admits its own effects, or a client of one. Its
// methods are called concurrently, and may be called again for the same identity
// while an earlier call is still under way. They must not change the request, and
// must return soon after their context ends.
//
// An error says nothing about the effect: the machine times out and reconciles.
// To say no, reply with Request.Refuse.
type Owner interface {
	// Apply checks the grant and makes the effect, at most once for each identity.
	// A repeat gets the first final answer. It also answers queries, which have no identity.
	Apply(ctx context.Context, request *kernel.Request) (*kernel.Reply, error)
	// Reconcile says what became of an identity: applied, refused, absent or unknown.
	Reconcile(ctx context.Context, request *kernel.Request) (*kernel.Reply, error)
	// Seal reports the identity's final answer if it has one, and otherwise refuses it for ever.
	Seal(ctx context.Context, request *kernel.Request) (*kernel.Reply, error)
}

func ask(ctx context.Context, owner Owner, request *kernel.Request) (*kernel.Reply, error) {
	switch request.Op {
	case kernel.Reconcile:
		return owner.Reconcile(ctx, request)
	case kernel.Seal:
		return owner.Seal(ctx, request)
	default:
		return owner.Apply(ctx, request)
	}
}
