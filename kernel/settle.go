package kernel

import (
	"errors"
	"strconv"
	"strings"
)

// This file makes an effect at an owner that keeps only some promises. An identity in
// doubt is settled by the best means that they allow: a seal; a repeat that must arrive
// while the identity is remembered; or a lookup, once no request can still take effect.
// An identity that is proved dead is replaced, and one that nothing settles is left in doubt.

// maxDeadIdentities is how many identities of one effect may be sent in vain.
const maxDeadIdentities = 8

var errNoAttempt = errors.New("the journal holds an intent that was written without these terms")

// A history is what a journal holds of one effect.
type history struct {
	// identities counts those that it has had, and wasted those that were sent and are dead.
	identities, wasted int
	// The rest is of the last identity: its first and latest intents, and its outcome.
	first, latest *Record
	outcome       *Record
}

func (j Journal) history(request *Request) (h history) {
	for _, record := range j {
		suffix, ours := strings.CutPrefix(string(record.Operation), string(request.Operation))
		if !ours || suffix != "" && suffix[0] != '#' || record.Proposal != request.Grant.Decision.Proposal {
			continue
		}
		switch {
		case record.Type != IntentRecord:
			if h.outcome = record; record.dead() && record.Reason != Unsent {
				h.wasted++
			}
		case h.first == nil || h.outcome != nil:
			h.identities++
			h.first, h.latest, h.outcome = record, record, nil
		default:
			h.latest = record
		}
	}
	return h
}

// dead reports whether an outcome says only that its identity had no effect, and never will.
func (r *Record) dead() bool {
	return r.Type == RefusalRecord && (r.Reason == Sealed || r.Reason == NeverArrived || r.Reason == Unsent)
}

func (v *View) enactAmong(request *Request) (outcome *Record, next Step) {
	if request.Resource != "" {
		return v.cleanAmong(request)
	}
	h := v.Journal.history(request)
	switch {
	case h.outcome != nil && !h.outcome.dead():
		return h.outcome, Step{}
	case h.first != nil && h.outcome == nil:
		return nil, v.pursuit(request).settle(true)
	case h.wasted >= maxDeadIdentities:
		return &Record{Type: RefusalRecord, Reason: Unavailable}, Step{}
	}
	if until := v.tries.throttledUntil(request.To); v.Now < until {
		return nil, Step{kind: sleepStep, until: until}
	}
	if h.identities > 0 {
		request = request.under(request.Operation + OperationID("#"+strconv.Itoa(h.identities+1)))
	}
	p := pursuit{View: v, Promises: v.tries.terms.Owners[request.To], request: request}
	return nil, p.attempt()
}

// cleanAmong repeats a request of cleanup until it has a final answer.
func (v *View) cleanAmong(request *Request) (outcome *Record, next Step) {
	intent, outcome := v.Journal.Operation(request)
	switch reply := v.tries.final(request); {
	case outcome != nil:
		return outcome, Step{}
	case intent == nil:
		return nil, Write(operationRecord(IntentRecord, request))
	case reply != nil:
		return nil, Write(outcomeRecord(request, reply))
	}
	if wait, must := v.mustWait(request); must {
		return nil, wait
	}
	return nil, try(request)
}

// mustWait returns the step that waits for an answer, or for as long as the owner asked.
func (v *View) mustWait(request *Request) (Step, bool) {
	if v.tries.awaited && v.tries.concerns(request) {
		return Step{kind: awaitStep}, true
	}
	until := v.tries.throttledUntil(request.To)
	return Step{kind: sleepStep, until: until}, v.Now < until
}

func try(request *Request) Step { return Step{kind: tryStep, request: request} }

func (r *Request) under(identity OperationID) *Request {
	if r.Operation == identity {
		return r
	}
	renamed := *r
	renamed.Operation = identity
	return &renamed
}

// A pursuit is one identity that has no outcome, with all that decides its next step.
type pursuit struct {
	*View
	Promises
	history
	request *Request
}

func (v *View) pursuit(request *Request) pursuit {
	h := v.Journal.history(request)
	return pursuit{View: v, Promises: v.tries.terms.Owners[request.To], history: h, request: request.under(h.first.Operation)}
}

// settle returns the next step towards the identity's outcome. wanted says that the effect still is.
func (p pursuit) settle(wanted bool) Step {
	t := p.tries
	if p.first.Attempt == nil || p.latest.Attempt == nil {
		return Fail(errNoAttempt)
	}
	if reply := t.final(p.request); reply != nil {
		return Write(outcomeRecord(p.request, reply))
	}
	if wait, must := p.mustWait(p.request); must {
		return wait
	}
	mine, tried := t.wrote(p.latest), t.concerns(p.request)
	leave := mine && p.Now < p.latest.Attempt.Deadline
	// Nobody else has had leave to send it, and no request of this coordinator's was let in.
	unspent := (!tried || !t.spent) && p.allMine()
	switch turn := p.latest.Attempt.At + t.timeout; {
	case wanted && leave && unspent:
		return try(p.request)
	case unspent && (!tried || !t.sent) && !p.timeless():
		return p.refusal(Unsent)
	case p.timeless() && (wanted || !p.Sealing):
		return try(p.request)
	case !mine && p.Now < turn: // its writer may be alive, and two would undo each other's work
		return Step{kind: sleepStep, until: turn}
	case p.Sealing:
		return try(p.request.About(Seal))
	case p.repeatable() && leave:
		return try(p.request)
	case p.repeatable():
		return p.attempt()
	case unspent:
		return p.refusal(Unsent)
	}
	return p.waitOut()
}

// timeless reports whether anyone may repeat the request at any time, and so learn its outcome.
func (p *pursuit) timeless() bool { return p.Deduplication >= Never && !p.KeepsErrors }

func (p *pursuit) allMine() bool {
	for _, record := range p.Journal {
		if record.Attempt != nil && record.Operation == p.request.Operation && !p.tries.wrote(record) {
			return false
		}
	}
	return true
}

// lastRepeat is the time from which a request might arrive after the owner has forgotten
// an identity. The owner first saw it no sooner than its first intent was written.
func (p *pursuit) lastRepeat(firstIntent Time) Time {
	switch delay := p.tries.terms.LongestDelay; {
	case p.Deduplication >= Never:
		return Never
	case delay == 0:
		return -Never
	default:
		return firstIntent + p.Deduplication - delay - p.tries.margin
	}
}

// repeatable reports whether a repeat, and every request before it, must arrive in time, and may bring news.
func (p *pursuit) repeatable() bool {
	t, began := p.tries, p.first.Attempt.At
	if p.KeepsErrors && t.erred && t.concerns(p.request) && (p.Lookup || p.Now > began+t.terms.LongestOutage+t.timeout) {
		return false
	}
	last := p.lastRepeat(began)
	return p.Now < last && p.first.Attempt.Deadline <= last
}

// attempt journals leave to send the request. Each is for as long as the identity
// has been in doubt, so a long outage adds few records.
func (p *pursuit) attempt() Step {
	t := p.tries
	attempt := &Attempt{At: p.Now, Deadline: p.Now + 2*t.timeout, Process: t.process}
	switch {
	case p.Sealing || p.timeless():
		attempt.Deadline = Never
	case p.first != nil:
		began := p.first.Attempt.At
		attempt.Deadline = min(max(attempt.Deadline, p.Now+(p.Now-began), p.latest.Attempt.Deadline), p.lastRepeat(began))
	case p.lastRepeat(p.Now) > p.Now+t.timeout:
		attempt.Deadline = min(attempt.Deadline, p.lastRepeat(p.Now))
	}
	record := operationRecord(IntentRecord, p.request)
	record.Attempt = attempt
	return Write(record)
}

// waitOut settles an identity that may not be sent again. A lookup that finds the effect
// is believed at any time, and one that does not only if it was asked late enough.
func (p *pursuit) waitOut() Step {
	t, delay := p.tries, p.tries.terms.LongestDelay
	over := p.latest.Attempt.Deadline + delay + t.margin
	if p.Lookup {
		over += p.LookupAge
		lookup := p.request.About(Reconcile)
		if p.Now >= over {
			lookup.Input = Encode(over)
		}
		switch {
		case t.absent == nil || !t.concerns(p.request) || t.absent.Input != lookup.Input:
			return try(lookup)
		case p.Now >= over && delay > 0:
			return p.refusal(NeverArrived)
		}
	}
	if p.Now < over {
		return Step{kind: sleepStep, until: over}
	}
	record := operationRecord(DoubtRecord, p.request)
	record.Reason = InDoubt
	return Write(record)
}

func (p *pursuit) refusal(reason Reason) Step {
	return Write(outcomeRecord(p.request, p.request.Refuse(reason)))
}
