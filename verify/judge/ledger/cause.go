package ledger

import (
	"cmp"
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// This file judges true-cause. It works out why a transition may close from what
// the director, the issuers, the owners and the store did, so it applies to a
// controller with no journal too.

const (
	withdrawn trace.Reason = "withdrawn"
	sealed    trace.Reason = "sealed"
)

// A refusal is an owner's final no to one identity.
type refusal struct {
	operation trace.OperationID
	reason    trace.Reason
	// planned says that the identity is of a planned effect, and so a cause to abort.
	planned bool
}

// checkCause judges something that only a closing transition may do.
func (l *Ledger) checkCause(change *Change, did string) {
	switch c := change.Coordinator; {
	case c == nil || c.Told || change.Ended:
	case change.Head != nil:
		l.Violate(verdict.TrueCause, "%s had won and %s, but nobody told it to retire", change.Name, did)
	case l.Successor(change) == nil && len(l.reasonsToAbort(change, l.Now())) == 0:
		l.Violate(verdict.TrueCause, "%s %s, but it was not refused, expired, beaten or told to retire", change.Name, did)
	}
}

// checkCleanup judges a fence or an undo. Taking away a duplicate leaves the change as it was approved.
func (l *Ledger) checkCleanup(resource *Resource, did string) {
	if !slices.ContainsFunc(resource.Change.Resources, func(r *Resource) bool { return r != resource && r.Step == resource.Step && !r.Undone && !r.fenced }) {
		l.checkCause(resource.Change, did+" "+string(resource.Operation))
	}
}

func (l *Ledger) checkReason(change *Change, reason trace.Reason) {
	switch reasons := l.reasonsToAbort(change, l.sentAt()); {
	case slices.Contains(reasons, reason):
		change.Aborted = cmp.Or(change.Aborted, reason)
		l.noteAbort(reason)
	case len(reasons) == 0:
		l.Violate(verdict.TrueCause, "%s aborts as %q, but it was not refused, expired or told to retire", change.Name, reason)
	default:
		l.Violate(verdict.TrueCause, "%s aborts as %q, but the true reason is %q", change.Name, reason, reasons[0])
	}
}

// reasonsToAbort lists every reason that a transition could truly give, with its grant and its observations as they stood at some time.
func (l *Ledger) reasonsToAbort(change *Change, now trace.Time) (reasons []trace.Reason) {
	for _, refused := range change.refusals {
		if refused.planned {
			reasons = append(reasons, refused.reason)
		}
	}
	launch := change.Coordinator.launch
	if change.Coordinator.Told {
		reasons = append(reasons, withdrawn)
	}
	// A clock may be fast by the bound, and its reader takes the bound off every expiry.
	clock := now + l.Trust.SkewBound
	objections := l.objectionsToGrant(change, launch.Trust, launch.Decision, launch.Mandate, clock+cmp.Or(launch.Trust, &l.Trust).SkewBound)
	if change.Record(trace.RecordAdmitted) == nil {
		objections = append(objections, l.objectionsToProposal(change, launch, clock)...)
		objections.add(change.Coordinator.misled, "unknown_head", "it was given a false lineage")
	}
	for _, o := range objections {
		reasons = append(reasons, o.reason)
	}
	return reasons
}
