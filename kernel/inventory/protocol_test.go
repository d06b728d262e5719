package inventory_test

import (
	"crypto/ed25519"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/host"
	"github.com/morphsim/morphsim/kernel/inventory"
)

// approved returns a claim of two directories, with a grant for one job that measures them.
func approved() inventory.Config { return approvedWith("tool") }

func approvedWith(tool kernel.Address) inventory.Config {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	sign := func(digest kernel.Digest) kernel.Signature { return ed25519.Sign(key, digest[:]) }
	c := inventory.Config{
		Claim: inventory.Claim{Path: "ws", Directories: &inventory.Figure{Least: 2, Most: 2}},
		Jobs:  []inventory.Job{{Role: "auditor", Path: "ws", Limits: inventory.DefaultLimits()}},
		Trust: &kernel.Trust{Issuers: []kernel.Issuer{{Name: "board", Key: key.Public().(ed25519.PublicKey)}}},
	}
	g := &kernel.Grant{Proposal: kernel.Proposal{
		Proposer: "operator", Observations: []kernel.Observation{c.Claim.Observation()}, Plan: []kernel.Effect{c.Jobs[0].Effect(tool)}, Expires: kernel.Never,
	}}
	g.Decision = kernel.Decision{Issuer: "board", Proposal: g.Proposal.Digest(), Expires: kernel.Never}
	g.Mandate = kernel.Mandate{Issuer: "board", Subject: "operator", Expires: kernel.Never}
	g.Decision.Signature, g.Mandate.Signature, c.Grant = sign(g.Decision.Digest()), sign(g.Mandate.Digest()), g
	return c
}

// settle runs a claim's coordinator against a tool that gives one result, and counts the jobs.
func settle(t *testing.T, config inventory.Config, result inventory.Result) (verdict inventory.Verdict, jobs int) {
	return settleIn(t, new(host.Memory), config, result)
}

func settleIn(t *testing.T, store host.Store, config inventory.Config, result inventory.Result) (verdict inventory.Verdict, jobs int) {
	machine, in := inventory.New(config), kernel.Input{Kind: kernel.Start}
	for {
		var out kernel.Commands
		machine.Step(in, &out)
		require.NoError(t, out.Err)
		if out.Status.Stage == kernel.Ended {
			verdict, err := kernel.Decode[inventory.Verdict](out.Status.Output)
			require.NoError(t, err)
			return verdict, jobs
		}
		request := out.Requests[0]
		in = kernel.Input{Kind: kernel.Replied, Reply: request.Answer(kernel.Applied)}
		if request.To == kernel.Store {
			var err error
			in.Reply, err = host.Serve(t.Context(), store, request)
			require.NoError(t, err)
			continue
		}
		jobs++
		in.Reply.Receipt = &kernel.Receipt{
			Proposal: request.Grant.Decision.Proposal, Owner: request.To, Operation: request.Operation, Verb: request.Op, Result: kernel.Encode(result),
		}
	}
}

var twoDirectories = inventory.Result{Totals: inventory.Totals{Entries: 2, Directories: 2}, Complete: true}

func TestOnlyTheTotalsOfACompleteReceiptAreEvidence(t *testing.T) {
	verdict, _ := settle(t, approved(), twoDirectories)
	assert.Equal(t, inventory.Confirmed, verdict.Standing)

	truncated := twoDirectories
	truncated.Complete = false
	verdict, _ = settle(t, approved(), truncated)
	assert.Equal(t, inventory.Verdict{Standing: inventory.Refused, Reason: inventory.IncompleteMeasurement}, verdict)

	sampled := inventory.Result{Complete: true, Sample: []inventory.Entry{{Path: "a", Kind: inventory.KindDirectory}, {Path: "b", Kind: inventory.KindDirectory}}}
	verdict, _ = settle(t, approved(), sampled)
	assert.Equal(t, inventory.Contradicted, verdict.Standing)
}

func TestAGrantIsForOneClaimAndItsJobs(t *testing.T) {
	for reason, spoil := range map[kernel.Reason]func(*inventory.Config){
		kernel.MissingObservation: func(c *inventory.Config) { c.Claim.Directories.Most++ },
		kernel.WrongPlan:          func(c *inventory.Config) { c.Jobs[0].Limits.MaxDepth++ },
		kernel.BadSignature:       func(c *inventory.Config) { c.Grant.Decision.Expires-- },
	} {
		config := approved()
		spoil(&config)
		verdict, jobs := settle(t, config, twoDirectories)
		assert.Equal(t, inventory.Verdict{Standing: inventory.Refused, Reason: reason}, verdict)
		assert.Zero(t, jobs)
	}
}

func TestAJobNeedsAnOwner(t *testing.T) {
	for _, tool := range []kernel.Address{"", kernel.Store} {
		verdict, _ := settle(t, approvedWith(tool), twoDirectories)
		assert.Equal(t, inventory.Verdict{Standing: inventory.Refused, Reason: kernel.WrongPlan}, verdict)
	}
}

func TestAClaimUnderAnothersGrantNeitherTakesItsVerdictNorSpoilsIt(t *testing.T) {
	for name, spoil := range map[string]func(*inventory.Config){
		"another claim":    func(c *inventory.Config) { c.Claim.Directories.Least = 3 },
		"another job":      func(c *inventory.Config) { c.Jobs[0].Path = "ws2" },
		"another proposal": func(c *inventory.Config) { c.Grant.Proposal.Name = "other" },
	} {
		store, other := new(host.Memory), approved()
		spoil(&other)
		before, _ := settleIn(t, store, other, twoDirectories)
		rightful, _ := settleIn(t, store, approved(), twoDirectories)
		after, _ := settleIn(t, store, other, twoDirectories)
		assert.Equal(t, []inventory.Standing{inventory.Refused, inventory.Confirmed, inventory.Refused},
			[]inventory.Standing{before.Standing, rightful.Standing, after.Standing}, name)
	}
}
