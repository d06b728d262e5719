package transition_test

import (
	"context"
	"crypto/ed25519"
	"fmt"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/host"
	"github.com/morphsim/morphsim/kernel/transition"
)

// A coordinator does no I/O: it hands its requests to whoever steps it. This loop is
// the least driver, for a world where nothing is lost. host.Host is the real one.
func Example() {
	// A proposal says which head it would follow, and what it would do.
	scope := kernel.Scope{Tenant: "acme", Mission: "survey"}
	genesis := kernel.Genesis(scope)
	proposal := kernel.Proposal{
		Proposer: "planner", Scope: scope, Expects: genesis.Ref(), Expires: kernel.Never,
		Plan: []kernel.Effect{{Verb: kernel.Enrol, Owner: "membership", Undo: kernel.Expel}},
	}

	// An issuer approves exactly that proposal, and lets its proposer act.
	public, private, _ := ed25519.GenerateKey(nil)
	sign := func(digest kernel.Digest) kernel.Signature { return ed25519.Sign(private, digest[:]) }
	grant := &kernel.Grant{
		Proposal: proposal,
		Decision: kernel.Decision{Issuer: "board", Proposal: proposal.Digest(), Scope: scope, Expires: kernel.Never},
		Mandate:  kernel.Mandate{Issuer: "board", Subject: "planner", Scope: scope, Expires: kernel.Never},
	}
	grant.Decision.Signature, grant.Mandate.Signature = sign(grant.Decision.Digest()), sign(grant.Mandate.Digest())
	trust := &kernel.Trust{Issuers: []kernel.Issuer{{Name: "board", Key: public}}}

	var store host.Memory
	serve := func(request *kernel.Request) *kernel.Reply {
		if request.To == kernel.Store {
			if request.Op == kernel.Append {
				fmt.Println("journal:", request.Record.Type)
			}
			reply, _ := host.Serve(context.Background(), &store, request)
			return reply
		}
		// A real owner checks the grant, and remembers its answer under the request's identity.
		fmt.Printf("%s: %s\n", request.To, request.Op)
		reply := request.Answer(kernel.Applied)
		reply.Receipt = &kernel.Receipt{Proposal: grant.Decision.Proposal, Owner: request.To, Operation: request.Operation, Verb: request.Op}
		return reply
	}

	coordinator := transition.New(transition.Config{Grant: grant, Trust: trust, Timeout: 10})
	for inputs := []kernel.Input{{Kind: kernel.Start}}; len(inputs) > 0; inputs = inputs[1:] {
		var out kernel.Commands
		coordinator.Step(inputs[0], &out)
		for _, request := range out.Requests {
			inputs = append(inputs, kernel.Input{Kind: kernel.Replied, Reply: serve(request)})
		}
		if out.Status.Stage == kernel.Holding {
			fmt.Println("it won the head, and is told to retire")
			inputs = append(inputs, kernel.Input{Kind: kernel.Signalled, Signal: kernel.Signal{Type: kernel.RetireSignal}})
		}
	}
	// Output:
	// journal: admitted
	// journal: intent
	// membership: enrol
	// journal: receipt
	// journal: commit
	// journal: activation
	// it won the head, and is told to retire
	// journal: retire
	// journal: intent
	// membership: expel
	// journal: receipt
	// journal: ending
}
