package inventory

import (
	"errors"
	"strings"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/inventory"
	"github.com/morphsim/morphsim/kernel/inventory/simfs"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// SurveyorName is the address of the one tool that every role uses.
const SurveyorName kernel.Address = "surveyor"

// A Surveyor is the owner that walks a simulated file system, with the kernel's own walk.
type Surveyor struct {
	fixture.Trouble
	site    *fixture.Site
	owner   *fixture.Owner
	entries []trace.FileEntry
	tree    simfs.Tree
	draws   sim.Stream
}

// AddSurveyor adds the surveyor, over a file system that holds some entries.
func AddSurveyor(site *fixture.Site, entries []trace.FileEntry, choices sim.Source) *Surveyor {
	s := &Surveyor{site: site, entries: entries, draws: choices.Stream("walks")}
	for _, entry := range entries {
		s.tree.Put(entry.Path, inventory.Kind(entry.Type), entry.Size)
	}
	listings := choices.Stream("listings")
	s.tree.Shuffle = func(names []string) {
		for i := len(names) - 1; i > 0; i-- {
			j := i - sim.Between(listings, 0, i)
			names[i], names[j] = names[j], names[i]
		}
	}
	s.owner = site.AddOwner(SurveyorName, s)
	return s
}

// Step implements sim.Process.
func (s *Surveyor) Step(ctx *sim.Context, in *sim.Input) {
	if in.Kind == sim.Started {
		ctx.Record(&trace.InventoryTree{Entries: s.entries})
	}
	s.Trouble.Step(ctx, in)
}

// Judge implements fixture.Service.
func (s *Surveyor) Judge(request *kernel.Request) fixture.Ruling {
	if job, err := kernel.Decode[inventory.Job](request.Input); err != nil || job.Limits.Validate() != nil {
		return fixture.Ruling{Refusal: kernel.WrongPlan}
	}
	return fixture.Ruling{}
}

// Apply implements fixture.Service. A path that leads to no directory gives an incomplete result.
func (s *Surveyor) Apply(ctx *sim.Context, request *kernel.Request) kernel.Payload {
	job, _ := kernel.Decode[inventory.Job](request.Input) // Judge has read it
	s.disturb(ctx)
	result, _ := inventory.Measure(s.tree.Root(), job.Path, job.Limits)
	ctx.Record(&trace.InventoryCount{
		Proposal: trace.Digest(request.Grant.Decision.Proposal), Operation: trace.OperationID(request.Operation), Role: string(job.Role),
		Path: job.Path, MaxDepth: job.Limits.MaxDepth, MaxEntries: job.Limits.MaxEntries,
		Totals: trace.FileTotals(result.Totals), Complete: result.Complete,
	})
	return kernel.Encode(result)
}

var errDevice = errors.New("input/output error")

// disturb arranges for one operation of the coming walk to meet an error or a change, if a fault
// says so. It spares the measured directory itself.
func (s *Surveyor) disturb(ctx *sim.Context) {
	s.tree.Before = nil
	_, edited := ctx.Fault(faults.Content, trace.Op(inventory.Survey), trace.Actor(SurveyorName))
	if !edited && !s.Failing {
		return
	}
	left := sim.Between(s.draws, 0, len(s.entries))
	s.tree.Before = func(_ simfs.Operation, path string) error {
		if left--; left >= 0 || !strings.Contains(path, "/") {
			return nil
		}
		s.tree.Before = nil
		if !edited {
			ctx.Record(&trace.InventoryError{Path: path})
			return errDevice
		}
		s.change(ctx, path)
		return nil
	}
}

// change removes the path that the walk is about to use, or swaps it for a link or a file.
func (s *Surveyor) change(ctx *sim.Context, path string) {
	entry := sim.Pick(s.draws, []trace.FileEntry{{}, {Type: string(inventory.KindSymlink)}, {Type: string(inventory.KindFile), Size: 512}})
	if entry.Path = path; entry.Type == "" {
		s.tree.Remove(path)
	} else {
		s.tree.Put(path, inventory.Kind(entry.Type), entry.Size)
	}
	ctx.Record(&trace.InventoryChange{FileEntry: entry})
}

// Settle has a proposal to measure approved, and launches the coordinator that
// settles a claim. The coordinator ends with an inventory.Verdict.
func (s *Surveyor) Settle(ctx *sim.Context, name trace.Actor, claim inventory.Claim, jobs []inventory.Job) *fixture.Member {
	proposal := kernel.Proposal{
		Name: string(name), Proposer: kernel.Principal(name), Scope: kernel.Scope{Tenant: "project", Mission: "files"},
		Observations: []kernel.Observation{claim.Observation()}, Expires: kernel.Never,
	}
	for _, job := range jobs {
		effect := job.Effect(SurveyorName)
		effect.OwnerEpoch = s.owner.Effect(inventory.Survey, 0).OwnerEpoch
		proposal.Plan = append(proposal.Plan, effect)
	}
	grant := fixture.Issue(ctx, proposal)
	ctx.Record(&trace.InventoryClaim{
		Proposal: trace.Digest(grant.Decision.Proposal), Path: claim.Path,
		Directories: (*trace.Figure)(claim.Directories), FileBytes: (*trace.Figure)(claim.FileBytes),
	})
	config := inventory.Config{Claim: claim, Jobs: jobs, Grant: grant, Trust: s.site.Trust, Timeout: kernel.Time(s.site.Terms.Timeout)}
	member := s.site.Launch(ctx, name, func(int) kernel.Machine { return inventory.New(config) })
	member.Grants = []*kernel.Grant{grant}
	return member
}
