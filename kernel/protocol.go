package kernel

// A Protocol decides what to do next from its journal, and keeps no state of its
// own. What it has not journalled it must be ready to learn again.
type Protocol interface {
	// Next is called after every input that leaves the journal settled. While
	// nothing has changed it returns the same step; a different one abandons the call in flight.
	Next(view *View) Step
}

// A View is all that a protocol may look at.
type View struct {
	Journal Journal
	// Now is the time on the coordinator's clock.
	Now Time

	signals []Signal
	answers []*Reply
	tries   *tries // nil unless some owners keep only some Promises
}

// Signals returns the distinct signals received since the coordinator started.
func (v *View) Signals() []Signal { return v.signals }

// Told reports whether a signal of some type has come.
func (v *View) Told(signalType SignalType) bool {
	for i := range v.signals {
		if v.signals[i].Type == signalType {
			return true
		}
	}
	return false
}

// Answer returns the final reply to a request, if it has come since the journal
// last changed. A protocol journals what it needs of it.
func (v *View) Answer(request *Request) (*Reply, bool) {
	for _, reply := range v.answers {
		if sameQuestion(reply.Request, request) {
			return reply, true
		}
	}
	return nil, false
}

// Since returns the view without its first records. A protocol with a long journal
// enacts an effect on the records since its approval, and so reads no others.
func (v *View) Since(revision int) *View {
	recent := *v
	recent.Journal = v.Journal[revision:]
	return &recent
}

// Enact is the one effect call. It returns the operation's journalled outcome if
// there is one, and otherwise the next step towards it: the intent, the call, or
// the record of the answer.
func (v *View) Enact(request *Request) (outcome *Record, next Step) {
	if v.Promised(request.To) {
		return v.enactAmong(request)
	}
	intent, outcome := v.Journal.Operation(request)
	switch {
	case outcome != nil:
		return outcome, Step{}
	case intent == nil:
		return nil, Write(operationRecord(IntentRecord, request))
	}
	return nil, v.settle(Step{kind: effectStep, request: request})
}

// Seal is the step that settles an intent with no outcome, without ever causing
// its effect: the owner reports that it was applied, or refuses it for ever.
// With an owner that does not seal it takes the next best means, which may cause it.
func (v *View) Seal(request *Request) Step {
	if v.Promised(request.To) {
		return v.pursuit(request).settle(false)
	}
	return v.settle(Step{kind: sealStep, request: request})
}

// Effect returns the journalled outcome of an effect, under the last of its identities.
// open says that there is an intent with no outcome.
func (v *View) Effect(request *Request) (outcome *Record, open bool) {
	if v.Promised(request.To) {
		h := v.Journal.history(request)
		return h.outcome, h.first != nil && h.outcome == nil
	}
	intent, outcome := v.Journal.Operation(request)
	return outcome, intent != nil && outcome == nil
}

// Underway reports whether a protocol that wants to stop should take the next step
// of an effect first, since it would otherwise throw an answer away.
func (v *View) Underway(request *Request) bool {
	if v.Promised(request.To) {
		return v.tries.awaited
	}
	_, answered := v.Answer(request)
	return answered
}

func (v *View) settle(call Step) Step {
	reply, answered := v.Answer(call.request)
	if !answered {
		return call
	}
	return Write(outcomeRecord(call.request, reply))
}

func outcomeRecord(request *Request, reply *Reply) *Record {
	if reply.Outcome == Applied {
		record := operationRecord(ReceiptRecord, request)
		record.Receipt = reply.Receipt
		return record
	}
	record := operationRecord(RefusalRecord, request)
	record.Reason = reply.Reason
	return record
}

func operationRecord(recordType RecordType, request *Request) *Record {
	return &Record{Type: recordType, Proposal: request.Grant.Decision.Proposal, Operation: request.Operation, Verb: request.Op}
}

// Swap is the one conditional head swap. It returns the accepted successor of the
// head that next follows, which may be next itself or a rival, or else the step
// towards learning it. The caller has journalled its intent to commit.
//
// A refused swap proves nothing, since a winner's own repeat is refused too. Only
// the lineage says who won, however many epochs have passed.
func (v *View) Swap(next *Head) (accepted *Head, step Step) {
	swap := &Request{To: Store, Op: Swap, Head: next}
	reply, answered := v.Answer(swap)
	switch {
	case !answered:
		return nil, Ask(swap)
	case reply.Outcome == Applied:
		return next, Step{}
	}
	read := &Request{To: Store, Op: ReadLineage, Scope: next.Scope, From: next.Epoch}
	if reply, answered = v.Answer(read); answered {
		if successor, ok := reply.Lineage.Successor(HeadRef{Epoch: next.Epoch - 1, Digest: next.Parent}); ok {
			return successor, Step{}
		}
		return nil, Retry()
	}
	return nil, Ask(read)
}

type stepKind uint8

const (
	noStep stepKind = iota
	writeStep
	effectStep
	sealStep
	askStep
	retryStep
	reloadStep
	restStep
	failStep
	tryStep
	awaitStep
	sleepStep
)

// A Step is the one thing that a protocol wants done next.
type Step struct {
	kind    stepKind
	request *Request
	record  *Record
	status  Status
	err     error
	until   Time
}

// Write appends a record, on condition that the journal is as the view shows it.
func Write(record *Record) Step { return Step{kind: writeStep, record: record} }

// Ask sends a request that is safe to repeat, until it has a final answer. The
// answer may be as old as the first such request, so a query whose answer must be
// fresh says in its Input what it comes after.
func Ask(request *Request) Step { return Step{kind: askStep, request: request} }

// Retry waits for a timeout, forgets the answers in view, and decides again.
func Retry() Step { return Step{kind: retryStep} }

// Reload is Retry with the journal read again. A protocol that is refused and writes
// nothing needs it, or it would never learn that another coordinator has gone ahead.
func Reload() Step { return Step{kind: reloadStep} }

// Hold reports a result so far, and waits for a signal.
func Hold(resource OperationID, output Payload) Step {
	return Step{kind: restStep, status: Status{Stage: Holding, Resource: resource, Output: output}}
}

// End reports the final result. The coordinator takes no more inputs.
func End(output Payload) Step {
	return Step{kind: restStep, status: Status{Stage: Ended, Output: output}}
}

// Fail stops the coordinator with no ending, as for a journal that it cannot read.
func Fail(err error) Step { return Step{kind: failStep, err: err} }
