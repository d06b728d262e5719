// Package ledger rebuilds, from a trace alone, what owners and the store did, and
// judges the invariants of transitions. It trusts no event: a trace
// may be forged, so each reference in one is looked up before it is followed.
package ledger

import (
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/judge"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// A Ledger is the state of a run after some of its events. Observers read it, and
// change it only through Violate and Reach.
type Ledger struct {
	// Trust is the owners' configuration. It is empty until the trace gives it.
	Trust trace.Trust
	// Changes, Resources and Coordinators are in the order of their appearance.
	Changes      []*Change
	Resources    []*Resource
	Coordinators []*Coordinator
	// Faults counts the faults that have fired.
	Faults int

	run                        trace.Trace
	at                         int // the index of the event being entered
	keepsIntents, keepsEndings bool
	keepsAdmissions            bool
	findings                   *judge.Run
	storeOps                   int
	form                       form

	changes   map[trace.Digest]*Change
	mandates  map[trace.Digest]*mandate
	proposed  *Change // the latest to be published
	owners    []*owner
	heads     []*trace.Swap
	delegated []trace.Scope
	journals  map[trace.JournalID]*journal
	processes map[trace.Actor]*process
	messages  []sent
}

func newLedger(findings *judge.Run) *Ledger {
	begin, run := findings.Begin, findings.Trace
	return &Ledger{
		findings: findings, run: run, keepsIntents: slices.Contains(begin.Keeps, trace.KeepsIntents), keepsEndings: slices.Contains(begin.Keeps, trace.KeepsEndings),
		keepsAdmissions: slices.Contains(begin.Keeps, trace.KeepsAdmissions),
		changes:         map[trace.Digest]*Change{}, mandates: map[trace.Digest]*mandate{},
		journals: map[trace.JournalID]*journal{}, processes: map[trace.Actor]*process{},
		messages: make([]sent, 0, len(run)/2),
	}
}

// Now returns the true time of the event being entered.
func (l *Ledger) Now() trace.Time { return l.run[l.at].Time }

// Violate reports that the event being entered violates an invariant. Only the
// first violation of each is kept.
func (l *Ledger) Violate(invariant verdict.Invariant, format string, args ...any) {
	l.findings.Violate(invariant, format, args...)
}

// Reach notes that the run has come to a rare situation.
func (l *Ledger) Reach(situation verdict.Situation) { l.findings.Reach(situation) }

func (l *Ledger) enter(event *trace.Event) {
	if l.at > 0 && event.Time < l.run[l.at-1].Time {
		l.Violate(verdict.TrueRecord, "time goes back, from %d to %d", l.run[l.at-1].Time, event.Time)
	}
	switch body := event.Body.(type) {
	case *trace.Send:
		l.send(event.Actor, body)
	case *trace.Deliver:
		l.deliver(event.Actor, body)
	case *trace.Append:
		l.append(body)
	case *trace.Forget:
		l.forget(body)
	case *trace.Swap:
		l.swap(body)
	case *trace.Launch:
		l.launch(body)
	case *trace.Replacement:
		l.replace(event.Actor, body)
	case *trace.Status:
		l.status(event.Actor, body)
	case *trace.Retire:
		l.retire(body)
	case *trace.Fault:
		l.fault(event.Actor, body)
	case *trace.Restart:
		l.restart(event.Actor)
	default:
		l.enterAuthority(event)
	}
}

// enterAuthority enters what issuers and owners did.
func (l *Ledger) enterAuthority(event *trace.Event) {
	switch body := event.Body.(type) {
	case *trace.Effect:
		l.effect(event.Actor, body)
	case *trace.Job:
		l.job(body)
	case *trace.Refusal:
		l.refuse(body)
	case *trace.Seal:
		l.seal(body)
	case *trace.Repeat:
		if body.Sealed {
			l.Reach(sealedRequestLate)
		}
	case *trace.Holdings:
		l.holdings(event.Actor, body)
	case *trace.Trust:
		l.Trust = *body
	case *trace.Proposal:
		l.propose(body)
	case *trace.Decision:
		l.decide(body)
	case *trace.Mandate:
		l.mandate(body)
	case *trace.Revocation:
		owner := l.owner(event.Actor)
		owner.revoked = append(owner.revoked, body.Mandate)
	case *trace.Rotation:
		l.owner(event.Actor).epoch = body.Epoch
	}
}

// close judges what can only be judged when the run is over.
func (l *Ledger) close() {
	if _, whole := l.run[l.at].Body.(*trace.End); !whole {
		l.Violate(verdict.TrueRecord, "the trace stops before its end event")
		return
	}
	l.checkAllReported()
	for _, coordinator := range l.Coordinators {
		l.checkClosed(coordinator)
		if l.Faults == 0 && coordinator.Change != nil {
			l.checkCompleted(coordinator)
		}
	}
}
