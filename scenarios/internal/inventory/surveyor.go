package inventory

import (
	"errors"
	"strings"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/inventory"
	"github.com/morphsim/morphsim/kernel/inventory/simfs"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/scenarios/internal/inventory/oracle"
	"github.com/morphsim/morphsim/scenarios/world"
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
	locked  map[string]bool
	repeats bool
	// detailed says that the run is a search's, or has bends. Its trace then says more, and a coordinator may halt.
	detailed bool
	// failures are those of the walk under way.
	failures []oracle.Failure
}

// AddSurveyor adds the surveyor, over the file system of a case.
func AddSurveyor(site *fixture.Site, c Case, setup *world.Setup) *Surveyor {
	s := &Surveyor{
		site: site, entries: c.Entries, draws: setup.Choices.Stream("walks"), locked: map[string]bool{}, repeats: c.Repeats,
		detailed: setup.Searching || setup.Suffers(faults.Bend),
	}
	for _, entry := range c.Entries {
		s.tree.Put(onDisk(entry.Path), inventory.Kind(entry.Type), entry.Size)
	}
	for _, path := range c.Locked {
		s.locked[onDisk(path)] = true
	}
	listings := setup.Choices.Stream("listings")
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
	if _, err := kernel.Decode[inventory.Job](request.Input); err != nil {
		return fixture.Ruling{Refusal: kernel.WrongPlan}
	}
	return fixture.Ruling{}
}

// Apply implements fixture.Service. A job that the walk refuses gives an incomplete result.
func (s *Surveyor) Apply(ctx *sim.Context, request *kernel.Request) kernel.Payload {
	job, _ := kernel.Decode[inventory.Job](request.Input) // Judge has read it
	s.disturb(ctx)
	open := 0
	result, err := inventory.Measure(handle{s.tree.Root(), &open, s.repeats}, job.Path, job.Limits)
	if s.detailed {
		walk := walkEvent(&result, err)
		walk.MaxSamples, walk.Failures, walk.LeftOpen = job.Limits.MaxSamples, s.failures, open
		ctx.Record(walk)
	}
	said := receiptOf(ctx, result)
	ctx.Record(&trace.InventoryCount{
		Proposal: trace.Digest(request.Grant.Decision.Proposal), Operation: trace.OperationID(request.Operation), Role: string(job.Role),
		Path: job.Path, MaxDepth: job.Limits.MaxDepth, MaxEntries: job.Limits.MaxEntries,
		Totals: trace.FileTotals(result.Totals), Complete: result.Complete,
	})
	return said
}

func walkEvent(result *inventory.Result, err error) *oracle.Walk {
	walk := &oracle.Walk{DepthLimitHit: result.DepthLimitHit, EntryLimitHit: result.EntryLimitHit, ProblemCount: int(result.ProblemCount)}
	switch {
	case errors.Is(err, inventory.ErrOutside):
		walk.Refusal = "outside"
	case errors.Is(err, inventory.ErrNotFound):
		walk.Refusal = "not_found"
	case errors.Is(err, inventory.ErrNotDirectory):
		walk.Refusal = "not_directory"
	case err != nil:
		walk.Refusal = "bad_limits"
	}
	for _, problem := range result.Problems {
		walk.Problems = append(walk.Problems, oracle.Problem{Path: problem.Path, Cause: string(problem.Cause)})
	}
	for _, named := range result.Sample {
		walk.Sample = append(walk.Sample, entry(named.Path, named.Kind, named.Size))
	}
	return walk
}

var errDevice = errors.New("input/output error")

// disturb arranges for the coming walk to fail on the locked paths, and for one other operation
// to meet an error or a change if a fault says so. That fault spares the workspace's own children.
func (s *Surveyor) disturb(ctx *sim.Context) {
	s.tree.Before, s.failures = nil, nil
	_, edited := ctx.Fault(faults.Content, trace.Op(inventory.Survey), trace.Actor(SurveyorName))
	due, left := edited || s.Failing, 0
	if due {
		left = sim.Between(s.draws, 0, len(s.entries))
	} else if len(s.locked) == 0 {
		return
	}
	s.tree.Before = func(operation simfs.Operation, path string) error {
		left--
		struck := due && left < 0 && strings.Contains(path, "/") && !s.locked[path]
		if due = due && !struck; struck && edited {
			s.change(ctx, path)
		} else if struck || s.locked[path] {
			s.failures = append(s.failures, oracle.Failure{Operation: string(operation), Path: inTrace(path)})
			ctx.Record(&trace.InventoryError{Path: inTrace(path)})
			return errDevice
		}
		return nil
	}
}

// change removes the path that the walk is about to use, or swaps it for a link or a file.
func (s *Surveyor) change(ctx *sim.Context, path string) {
	entry := sim.Pick(s.draws, []trace.FileEntry{{}, {Type: string(inventory.KindSymlink)}, {Type: string(inventory.KindFile), Size: 512}})
	if entry.Path = inTrace(path); entry.Type == "" {
		s.tree.Remove(path)
	} else {
		s.tree.Put(path, inventory.Kind(entry.Type), entry.Size)
	}
	ctx.Record(&trace.InventoryChange{FileEntry: entry})
}

// Settle has a proposal to measure approved, and launches the coordinator that
// settles a claim. The coordinator ends with an inventory.Verdict.
func (s *Surveyor) Settle(ctx *sim.Context, name trace.Actor, claim inventory.Claim, jobs []inventory.Job) *fixture.Member {
	given := order{claim, jobs}
	return s.launch(ctx, name, given, fixture.Issue(ctx, s.propose(name, given)))
}

// launch starts a coordinator under the grant that was published last.
func (s *Surveyor) launch(ctx *sim.Context, name trace.Actor, given order, grant *kernel.Grant) *fixture.Member {
	ctx.Record(&trace.InventoryClaim{
		Proposal: trace.Digest(grant.Decision.Proposal), Path: given.Claim.Path,
		Directories: (*trace.Figure)(given.Claim.Directories), FileBytes: (*trace.Figure)(given.Claim.FileBytes),
	})
	if s.detailed {
		event := &oracle.Jobs{}
		for _, job := range given.Jobs {
			event.Inputs = append(event.Inputs, trace.Digest(kernel.Encode(job).Digest()))
		}
		ctx.Record(event)
	}
	config := inventory.Config{Claim: given.Claim, Jobs: given.Jobs, Grant: grant, Trust: s.site.Trust, Timeout: kernel.Time(s.site.Terms.Timeout)}
	member := s.site.Launch(ctx, name, func(int) kernel.Machine { return inventory.New(config) })
	member.Grants, member.MayHalt = []*kernel.Grant{grant}, s.detailed
	return member
}

func (s *Surveyor) propose(name trace.Actor, given order) kernel.Proposal {
	proposal := kernel.Proposal{
		Name: string(name), Proposer: kernel.Principal(name), Scope: kernel.Scope{Tenant: "project", Mission: "files"},
		Observations: []kernel.Observation{given.Claim.Observation()}, Expires: kernel.Never,
	}
	for _, job := range given.Jobs {
		effect := job.Effect(SurveyorName)
		effect.OwnerEpoch = s.owner.Effect(inventory.Survey, 0).OwnerEpoch
		proposal.Plan = append(proposal.Plan, effect)
	}
	return proposal
}
