package ledger

import (
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// This file holds each journal record against what had really happened by then.

type journal struct {
	records []*trace.Append
}

func (l *Ledger) append(record *trace.Append) {
	j := l.journals[record.Journal]
	if j == nil {
		j = &journal{records: make([]*trace.Append, 0, 24)}
		l.journals[record.Journal] = j
	}
	if record.Revision != len(j.records) {
		l.Violate(verdict.TrueRecord, "a journal of %d records took an append at revision %d", len(j.records), record.Revision)
	}
	j.records = append(j.records, record)

	change := l.changes[record.Proposal]
	if change == nil {
		if record.Ending != "" {
			l.Violate(verdict.LinkedEvidence, "a terminal receipt names a proposal that the trace does not hold")
		}
		return
	}
	l.checkOutcome(change, record)
	if record.Type == trace.RecordRefusal {
		l.checkRefusal(change, record)
	}
	if change.Coordinator != nil {
		l.checkProgress(change, record)
	}
	if change.records == nil {
		change.records = make([]*trace.Append, 0, 6*len(change.Plan)+8)
	}
	change.records = append(change.records, record)
}

// checkOutcome holds the journalled outcome of a planned effect against its owner's record.
func (l *Ledger) checkOutcome(change *Change, record *trace.Append) {
	receipt := record.Type == trace.RecordReceipt
	if !receipt && record.Type != trace.RecordRefusal || !change.plans(record.Verb) {
		return
	}
	if applied := change.Resource(record.Operation) != nil; receipt && !applied {
		l.Violate(verdict.TrueRecord, "the journal holds a receipt for %s, which never took effect", record.Operation)
	} else if applied && !receipt {
		l.Violate(verdict.TrueRecord, "the journal says that %s was refused, but it took effect", record.Operation)
	}
}

// checkProgress judges a record of a transition.
func (l *Ledger) checkProgress(change *Change, record *trace.Append) {
	switch record.Type {
	case trace.RecordIntent:
		if change.plans(record.Verb) && change.stopped() {
			l.Violate(verdict.LoserStops, "%s intends %s after it had given up", change.Name, record.Operation)
		}
	case trace.RecordCommit:
		if change.stopped() {
			l.Violate(verdict.LoserStops, "%s intends to commit after it had given up", change.Name)
		}
		l.checkCommit(change)
		l.checkNotWithdrawn(change)
		if found := change.flawInEffects(); found != "" {
			l.Violate(verdict.LinkedEvidence, "there is an intent to commit %s, %s", change.Name, found)
		}
	case trace.RecordReceipt:
		l.checkReceipt(change, record)
	case trace.RecordRetire:
		if !change.Coordinator.Told && !change.Ended {
			l.Violate(verdict.TrueCause, "%s journals that it retires, but nobody told it to", change.Name)
		}
	case trace.RecordActivation:
		if change.Head == nil {
			l.Violate(verdict.LoserSuperseded, "%s has an activation receipt, but the head never accepted it", change.Name)
		}
		l.checkLink(change, record)
	case trace.RecordLost:
		l.checkLoss(change, record)
		l.noteLoss(change)
	case trace.RecordAbort:
		l.checkAbort(change)
		l.checkReason(change, record.Reason)
	case trace.RecordEnding:
		l.checkEnding(change, record)
	default:
	}
}

// checkReceipt goes by the identity, whatever verb the record gives. Cleanup that was
// done under another identity has no effect of its own, and is answered as applied.
func (l *Ledger) checkReceipt(change *Change, record *trace.Append) {
	answered := func(reply *trace.Send) bool {
		return reply.Operation == record.Operation && reply.Outcome == trace.Applied
	}
	cleanup := slices.IndexFunc(change.cleanups, func(e *trace.Effect) bool { return e.Operation == record.Operation })
	switch resource, c := change.Resource(record.Operation), change.Coordinator; {
	case slices.Contains(c.deceived, record.Operation) && !c.hasSettled(record.Operation):
		l.Violate(verdict.TrueRecord, "the journal holds a receipt for %s, but the only one that came was for something else", record.Operation)
	case resource != nil:
		l.checkVerb(record, resource.Effect)
	case cleanup >= 0:
		l.checkVerb(record, change.cleanups[cleanup])
	case !slices.ContainsFunc(c.settled, answered):
		l.Violate(verdict.TrueRecord, "the journal holds a receipt for %s, which never took effect", record.Operation)
	}
}

// checkVerb holds an intent or a receipt against the effect of its identity.
func (l *Ledger) checkVerb(record *trace.Append, effect *trace.Effect) {
	if record.Verb != "" && record.Verb != effect.Verb {
		l.Violate(verdict.TrueRecord, "the journal's %s for %s says %q, but its owner applied %s", record.Type, effect.Operation, record.Verb, effect.Verb)
	}
}

func (l *Ledger) checkRefusal(change *Change, record *trace.Append) {
	if !slices.ContainsFunc(change.refusals, func(r refusal) bool {
		return r.operation == record.Operation && (record.Reason == "" || r.reason == record.Reason)
	}) {
		l.Violate(verdict.TrueRecord, "the journal says that %s was refused as %q, which its owner never said", record.Operation, record.Reason)
	}
}

func (l *Ledger) forget(forget *trace.Forget) {
	j := l.journals[forget.Journal]
	if j == nil || len(j.records) == 0 {
		l.Violate(verdict.TrueRecord, "an empty journal lost a record")
		return
	}
	last := j.records[len(j.records)-1]
	j.records = j.records[:len(j.records)-1]
	change := l.changes[last.Proposal]
	if change == nil {
		return
	}
	change.records = slices.DeleteFunc(change.records, func(record *trace.Append) bool { return record == last })
	if last.Type == trace.RecordIntent && change.Resource(last.Operation) != nil {
		l.Violate(verdict.IntentFirst, "%s has taken effect, and its intent is no longer durable", last.Operation)
	}
}
