package ledger

import (
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// The rare situations that the ledger counts.
const (
	blocked           verdict.Situation = "a coordinator blocked on an unknown outcome"
	foundApplied      verdict.Situation = "a reconciliation finding the effect applied"
	foundAbsent       verdict.Situation = "a reconciliation finding the effect absent"
	appendRefused     verdict.Situation = "an append refused for its revision"
	twoCoordinators   verdict.Situation = "a paused coordinator waking beside its replacement"
	sealFoundApplied  verdict.Situation = "a seal finding the effect applied"
	sealBlocked       verdict.Situation = "a seal answered with unknown"
	sealedRequestLate verdict.Situation = "a sealed request arriving late"
	ownSwapRefused    verdict.Situation = "a winner's own repeated swap refused"
	swapPastExpiry    verdict.Situation = "a swap landing past its decision's expiry"
	cleanupPastExpiry verdict.Situation = "cleanup past its decision's expiry"
	abortByExpiry     verdict.Situation = "an abort for expiry"
	abortByRevocation verdict.Situation = "an abort for a revoked mandate"
	abortByEpoch      verdict.Situation = "an abort for an owner's new epoch"
	abortByBudget     verdict.Situation = "an abort for lack of budget"
	abortByAge        verdict.Situation = "an abort for a stale observation"
	abortByForgery    verdict.Situation = "an abort for a forged signature"
	abortByOrder      verdict.Situation = "an abort for a withdrawal"
	loserStopsEarly   verdict.Situation = "a loser stopping early on a notice"
	loserTwoEpochsOn  verdict.Situation = "a loser waking two epochs on"
	removalWaits      verdict.Situation = "a removal waiting for a job"
	jobFenced         verdict.Situation = "a job refused by a fence"
	residualListed    verdict.Situation = "a residual effect in a terminal receipt"
)

// CallSituations lists those that a coordinator of any protocol can meet.
func CallSituations() []verdict.Situation {
	return []verdict.Situation{blocked, foundApplied, foundAbsent, appendRefused, twoCoordinators}
}

// TransitionSituations lists those that a transition can meet with no rival and no jobs.
func TransitionSituations() []verdict.Situation {
	return append(CallSituations(), sealFoundApplied, sealBlocked, sealedRequestLate, ownSwapRefused,
		swapPastExpiry, cleanupPastExpiry, abortByExpiry, abortByRevocation, abortByEpoch, abortByForgery)
}

// ContentionSituations lists them all.
func ContentionSituations() []verdict.Situation {
	return append(TransitionSituations(), abortByBudget, abortByAge, abortByOrder, loserStopsEarly, loserTwoEpochsOn, removalWaits, jobFenced, residualListed)
}

func (l *Ledger) noteReply(to *Coordinator, reply *trace.Send) {
	if reply.Outcome == trace.Unknown {
		l.Reach(blocked)
	}
	switch op, outcome := reply.Op, reply.Outcome; {
	case outcome == trace.NotYet:
		l.Reach(removalWaits)
	case op == trace.OpReconcile && outcome == trace.Applied:
		l.Reach(foundApplied)
	case op == trace.OpReconcile && outcome == trace.Absent:
		l.Reach(foundAbsent)
	case op == trace.OpSeal && outcome == trace.Applied:
		l.Reach(sealFoundApplied)
	case op == trace.OpSeal && outcome == trace.Unknown:
		l.Reach(sealBlocked)
	case op == trace.OpAppend && outcome == trace.Refused:
		l.Reach(appendRefused)
	case op == trace.OpSwap && outcome == trace.Refused && to.Change != nil && to.Change.Head != nil:
		l.Reach(ownSwapRefused)
	}
}

func (l *Ledger) noteLoss(change *Change) {
	if l.epoch(change.Scope) >= change.ExpectedEpoch+2 {
		l.Reach(loserTwoEpochsOn)
	}
	if change.Record(trace.RecordAdmitted) != nil && change.Record(trace.RecordCommit) == nil {
		l.Reach(loserStopsEarly)
	}
}

var abortSituations = map[trace.Reason]verdict.Situation{
	"decision_expired": abortByExpiry, "mandate_expired": abortByExpiry, "proposal_expired": abortByExpiry,
	"mandate_revoked": abortByRevocation, "stale_epoch": abortByEpoch, "over_budget": abortByBudget, "stale_observation": abortByAge,
	"bad_signature": abortByForgery, withdrawn: abortByOrder,
}

func (l *Ledger) noteAbort(reason trace.Reason) {
	if situation, counted := abortSituations[reason]; counted {
		l.Reach(situation)
	}
}
