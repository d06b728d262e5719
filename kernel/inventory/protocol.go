package inventory

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/kernel"
)

// Survey is the effect of measuring. It takes a [Job], and the result in its
// receipt is a [Result].
const Survey kernel.Op = "measure"

const verdictRecord kernel.RecordType = "inventory_verdict"

// A Role names one of the workers who share the tool.
type Role string

// A Job is one role's use of the tool. It holds none of the claim's figures.
type Job struct {
	Role   Role   `json:"role"`
	Path   string `json:"path"`
	Limits Limits `json:"limits"`
}

// Effect returns the step that a proposal must plan for the job, but for the tool's epoch.
func (j Job) Effect(tool kernel.Address) kernel.Effect {
	return kernel.Effect{Verb: Survey, Owner: tool, Input: kernel.Encode(j).Digest()}
}

// Config is everything that a claim's coordinator is made from. The same Config
// must be given again after a crash.
type Config struct {
	Claim Claim
	Jobs  []Job
	// Grant is for a proposal that rests on the claim's Observation, and plans the
	// Effect of each job, in order.
	Grant *kernel.Grant
	Trust *kernel.Trust
	// Timeout is how long the coordinator waits for any answer before asking again.
	Timeout kernel.Time
}

// New returns the coordinator that settles a claim. It ends with a [Verdict] as its output.
func New(config Config) *kernel.Coordinator {
	p := &protocol{config}
	return kernel.NewCoordinator(p.journal(), p, config.Timeout)
}

type protocol struct{ Config }

// journal is named by the proposal. A config that the proposal is not for gets one of its
// own to be refused in, so that it neither takes the rightful claim's verdict nor spoils it.
func (p *protocol) journal() kernel.JournalID {
	name := p.Grant.Proposal.Digest()
	if p.checkProposal() != "" {
		name = kernel.DigestOf(append(name[:], kernel.Encode(p.Claim)+kernel.Encode(p.Jobs)...))
	}
	return kernel.JournalID("inventory-" + hex.EncodeToString(name[:]))
}

// Next implements kernel.Protocol. It gives no verdict while a job is open.
func (p *protocol) Next(view *kernel.View) kernel.Step {
	if settled := view.Journal.First(verdictRecord); settled != nil {
		return kernel.End(settled.Data)
	}
	if view.Journal.First(kernel.AdmittedRecord) == nil {
		return p.admit(view)
	}
	var measurements []measurement
	for i, job := range p.Jobs {
		request := p.Grant.Request(i)
		request.Input = kernel.Encode(job)
		outcome, next := view.Enact(request)
		if outcome == nil {
			return next
		}
		if !outcome.Applied() || job.Path != p.Claim.Path {
			continue
		}
		result, err := kernel.Decode[Result](outcome.Receipt.Result)
		if err != nil {
			return kernel.Fail(fmt.Errorf("the receipt of %s: %w", request.Operation, err))
		}
		measurements = append(measurements, measurement{operation: request.Operation, result: result})
	}
	return p.settle(p.Claim.weigh(measurements))
}

func (p *protocol) admit(view *kernel.View) kernel.Step {
	if reason := cmp.Or(p.Trust.Check(p.Grant, view.Now), p.checkProposal()); reason != "" {
		return p.settle(Verdict{Standing: Refused, Reason: reason})
	}
	return kernel.Write(&kernel.Record{Type: kernel.AdmittedRecord, Proposal: p.Grant.Decision.Proposal})
}

// checkProposal checks that what was approved is this claim and these jobs.
func (p *protocol) checkProposal() kernel.Reason {
	proposal := &p.Grant.Proposal
	plans := func(effect kernel.Effect, job Job) bool {
		effect.OwnerEpoch = 0
		return effect == job.Effect(effect.Owner) && effect.Owner != "" && effect.Owner != kernel.Store
	}
	switch {
	case !slices.Contains(proposal.Observations, p.Claim.Observation()):
		return kernel.MissingObservation
	case !slices.EqualFunc(proposal.Plan, p.Jobs, plans):
		return kernel.WrongPlan
	}
	return ""
}

func (p *protocol) settle(verdict Verdict) kernel.Step {
	return kernel.Write(&kernel.Record{Type: verdictRecord, Proposal: p.Grant.Decision.Proposal, Data: kernel.Encode(verdict)})
}
