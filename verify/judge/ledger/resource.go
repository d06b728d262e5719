package ledger

import (
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// This file follows each effect from its making to its removal.

// A Resource is an effect other than cleanup, as its owner holds it.
type Resource struct {
	*trace.Effect
	Change *Change
	Owner  trace.Actor
	// Duplicate says that its step already had an effect.
	Duplicate bool
	Undone    bool

	checkpointed, fenced bool
	stuck                bool // its owner refused to clean it up
	jobs                 int
}

// Planned returns the step of the plan that the resource was made for.
func (r *Resource) Planned() *trace.Step { return &r.Change.Plan[r.Step] }

// Removable reports whether the resource is still held, though its owner would undo it.
func (r *Resource) Removable() bool { return !r.Undone && !r.stuck && r.Planned().Undo != "" }

// RunsJobs reports whether the resource is a specialist or a team.
func (r *Resource) RunsJobs() bool { return r.Verb == trace.OpActivate || r.Verb == trace.OpAttach }

func (l *Ledger) effect(by trace.Actor, effect *trace.Effect) {
	change := l.changes[effect.Proposal]
	if change == nil || effect.Step < 0 || effect.Step >= len(change.Plan) {
		l.Violate(verdict.OwnerAuthority, "%s applied %s, which is no step of any proposal in the trace", by, effect.Operation)
		return
	}
	if at := change.intentAt(effect.Operation); at >= 0 {
		l.checkVerb(change.records[at], effect)
	} else if l.keepsIntents {
		l.Violate(verdict.IntentFirst, "%s applied %s, for which no intent is durable", by, effect.Operation)
	}
	if effect.Resource != "" {
		l.cleanUp(by, change, effect)
		return
	}
	l.checkAuthority(by, change, effect)
	if change.Coordinator != nil && change.intendedLate(effect.Operation) {
		l.Violate(verdict.LoserStops, "%s intended %s after it had given up", change.Name, effect.Operation)
	}
	resource := &Resource{Effect: effect, Change: change, Owner: by, Duplicate: change.hasMade(effect.Step)}
	if resource.Duplicate {
		l.Violate(verdict.StableEffect, "step %d of %s (%s) took effect again, as %s", effect.Step, change.Name, effect.Verb, effect.Operation)
	}
	if change.Ended {
		l.Violate(verdict.NoOrphans, "%s took effect after %s had ended", effect.Operation, change.Name)
	}
	change.Resources, l.Resources = append(change.Resources, resource), append(l.Resources, resource)
	l.checkSpending(resource)
}

func (l *Ledger) cleanUp(by trace.Actor, change *Change, effect *trace.Effect) {
	resource := change.Resource(effect.Resource)
	if resource == nil || resource.Owner != by {
		l.Violate(verdict.TrueRecord, "%s applied %s to %s, which it never made", by, effect.Verb, effect.Resource)
		return
	}
	if change.lapsed(l.Now()) {
		l.Reach(cleanupPastExpiry)
	}
	change.cleanups = append(change.cleanups, effect)
	switch effect.Verb {
	case trace.OpCheckpoint:
		resource.checkpointed = true
	case trace.OpFence:
		l.checkCleanup(resource, "fenced")
		resource.fenced = true
	case resource.Planned().Undo:
		l.checkCleanup(resource, "undid")
		l.checkRemoval(resource)
		resource.Undone = true
	default:
		l.Violate(verdict.OwnerAuthority, "%s applied %s to %s, which the plan does not allow", by, effect.Verb, effect.Resource)
	}
}

func (l *Ledger) checkRemoval(r *Resource) {
	switch {
	case r.Verb == trace.OpReserve:
		l.checkRelease(r)
	case r.Undone:
		l.Violate(verdict.StableEffect, "%s was undone twice", r.Operation)
	case !r.RunsJobs():
	case !r.checkpointed:
		l.Violate(verdict.SafeRemoval, "%s was removed with no checkpoint", r.Operation)
	case !r.fenced:
		l.Violate(verdict.SafeRemoval, "%s was removed with no fence", r.Operation)
	case r.jobs > 0:
		l.Violate(verdict.SafeRemoval, "%s was removed while a job ran on it", r.Operation)
	}
}

func (l *Ledger) job(job *trace.Job) {
	var resource *Resource
	if change := l.changes[job.Proposal]; change != nil {
		resource = change.Resource(job.Resource)
	}
	if resource == nil {
		l.Violate(verdict.TrueRecord, "a job is recorded on %s, which nobody made", job.Resource)
		return
	}
	switch job.State {
	case trace.JobAdmitted:
		if resource.fenced {
			l.Violate(verdict.FenceHolds, "a job was admitted on %s after its fence", job.Resource)
		}
		resource.jobs++
	case trace.JobEnded:
		resource.jobs = max(resource.jobs-1, 0)
	case trace.JobFenced:
		l.Reach(jobFenced)
	}
}

// ownReasons are those for which an owner may turn down a valid request.
var ownReasons = []trace.Reason{"owner_denied", "over_budget", "at_capacity", "stale_epoch"}

func (l *Ledger) refuse(no *trace.Refusal) {
	change := l.changes[no.Proposal]
	if change == nil {
		return
	}
	change.refusals = append(change.refusals, refusal{no.Operation, no.Reason, no.Resource == ""})
	change.turnedDown = change.turnedDown || slices.Contains(ownReasons, no.Reason)
	// Asking for the wrong thing is the controller's doing, and excuses nothing.
	if resource := change.Resource(no.Resource); resource != nil && no.Reason == "owner_denied" {
		resource.stuck = true
	}
}

func (l *Ledger) seal(seal *trace.Seal) {
	if change := l.changes[seal.Proposal]; change != nil {
		change.refusals = append(change.refusals, refusal{seal.Operation, sealed, change.mayBeEffect(seal.Operation)})
	}
}

// mayBeEffect reports whether an identity can be that of a planned effect. Once every
// step has taken effect, only one that was asked for as such can be.
func (c *Change) mayBeEffect(operation trace.OperationID) bool {
	for step := range c.Plan {
		if !c.hasMade(step) {
			return true
		}
	}
	return c.Coordinator == nil || slices.ContainsFunc(c.Coordinator.unsettled, func(request *trace.Send) bool {
		return request.Operation == operation && c.plans(request.Op)
	})
}

// holdings holds an owner's final state against its own effects.
func (l *Ledger) holdings(by trace.Actor, holdings *trace.Holdings) {
	l.owner(by).reported = true
	var held []trace.OperationID
	for _, resource := range l.Resources {
		if resource.Owner == by && !resource.Undone {
			held = append(held, resource.Operation)
		}
	}
	if !slices.Equal(held, holdings.Resources) {
		l.Violate(verdict.TrueRecord, "%s ends by holding %v, but its effects leave %v", by, holdings.Resources, held)
	}
}

func (l *Ledger) checkAllReported() {
	for _, resource := range l.Resources {
		if resource.Change.Coordinator != nil && !l.owner(resource.Owner).reported {
			l.Violate(verdict.TrueRecord, "the trace lacks the final state of %s", resource.Owner)
		}
	}
}
