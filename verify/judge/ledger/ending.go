package ledger

import (
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// This file judges how transitions end: loser-superseded and no-orphans.

var endingOf = map[trace.RecordType]trace.Ending{
	trace.RecordRetire: trace.Completed, trace.RecordLost: trace.Superseded, trace.RecordAbort: trace.Aborted,
}

func (l *Ledger) checkEnding(change *Change, record *trace.Append) {
	if change.Record(trace.RecordEnding) != nil {
		l.Violate(verdict.LoserSuperseded, "%s has a second terminal receipt", change.Name)
	}
	if cause := change.cause(); cause == nil || endingOf[cause.Type] != record.Ending {
		l.Violate(verdict.LoserSuperseded, "%s ends as %q, which is not what its first journalled cause decides", change.Name, record.Ending)
	}
	switch record.Ending {
	case trace.Completed:
		if change.Record(trace.RecordActivation) == nil || !change.Coordinator.Told {
			l.Violate(verdict.LoserSuperseded, "%s ends as completed without having been activated and then told to retire", change.Name)
		}
	case trace.Superseded:
		l.checkLoss(change, record)
	case trace.Aborted:
		l.checkAbort(change)
		if cause := change.cause(); record.Reason == "" || cause != nil && cause.Reason != record.Reason {
			l.Violate(verdict.LoserSuperseded, "the abort receipt of %s does not give the journalled reason", change.Name)
		}
	}
	if won := l.Successor(change); record.Winner != (trace.Digest{}) && (won == nil || won.Proposal != record.Winner) {
		l.Violate(verdict.LoserSuperseded, "the terminal receipt of %s names the winner %s, which has not won", change.Name, record.Winner.Short())
	}
	l.checkLink(change, record)
	l.checkSettled(change.Coordinator, "wrote its terminal receipt")
	l.checkResidual(change, record.Residual)
	change.Ended = true
}

func (l *Ledger) checkLoss(change *Change, record *trace.Append) {
	switch successor := l.Successor(change); {
	case change.Head != nil:
		l.Violate(verdict.LoserSuperseded, "%s says that it lost, but the head accepted it", change.Name)
	case successor == nil:
		l.Violate(verdict.LoserSuperseded, "%s says that it lost, but its expected head has no successor", change.Name)
	case successor.Proposal != record.Winner:
		l.Violate(verdict.LoserSuperseded, "%s names %s as the winner, but %s won", change.Name, record.Winner.Short(), successor.Proposal.Short())
	}
}

func (l *Ledger) checkAbort(change *Change) {
	if change.Head != nil || change.Record(trace.RecordCommit) != nil {
		l.Violate(verdict.LoserSuperseded, "%s aborts after its intent to commit", change.Name)
	}
}

func (l *Ledger) checkLink(change *Change, receipt *trace.Append) {
	if decided, _ := l.grant(change, receipt.Decision, trace.Digest{}); decided == nil || receipt.Decision != change.Coordinator.launch.Decision {
		l.Violate(verdict.LinkedEvidence, "the %s receipt of %s does not lead to its decision", receipt.Type, change.Name)
	}
}

// checkResidual demands that a terminal receipt list exactly what cannot be undone.
func (l *Ledger) checkResidual(change *Change, listed []trace.OperationID) {
	l.checkNothingLeft(change)
	for _, resource := range change.Resources {
		if !resource.Undone && !slices.Contains(listed, resource.Operation) {
			l.Violate(verdict.NoOrphans, "%s ended with %s neither undone nor listed as residual", change.Name, resource.Operation)
		}
	}
	for _, operation := range listed {
		l.Reach(residualListed)
		if resource := change.Resource(operation); resource == nil || resource.Undone {
			l.Violate(verdict.TrueRecord, "%s lists %s as residual, but nobody holds it", change.Name, operation)
		}
	}
}

func (l *Ledger) checkNothingLeft(change *Change) {
	for _, resource := range change.Resources {
		if resource.Removable() {
			l.Violate(verdict.NoOrphans, "%s ended while %s still held %s", change.Name, resource.Owner, resource.Operation)
		}
	}
}

// saysEnded judges a coordinator's word that its transition is over.
func (l *Ledger) saysEnded(change *Change) {
	if l.keepsEndings && change.Record(trace.RecordEnding) == nil {
		l.Violate(verdict.LoserSuperseded, "%s stopped with no terminal receipt", change.Name)
	}
	if !change.Ended {
		l.checkCause(change, "ended")
		l.checkSettled(change.Coordinator, "ended")
		l.checkNothingLeft(change)
		change.Ended = true
	}
}
