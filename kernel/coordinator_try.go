package kernel

import "slices"

// This file is what a coordinator remembers of its calls to owners that keep only some
// promises. Such an owner may never say again what it has said once, so nothing here is
// forgotten when the journal changes. A crash forgets it all, which is safe.

type tries struct {
	terms   *Terms `sim:"-"`
	timeout Time
	// margin is the most that two clocks differ by.
	margin  Time
	process string

	// written holds the intents that it has tried to append.
	written []intent
	finals  []*Reply `sim:"unordered"`
	// throttles holds, for each owner that has asked for it, the time until which to leave it alone.
	throttles []throttle

	// The rest is about one identity: that of the last request.
	last    *Request
	awaited bool
	// spent says that a request for the effect may have been let in, and spentBefore that one before the last may.
	sent, spent, spentBefore bool
	erred                    bool
	// absent is the latest question to which the answer was Absent.
	absent *Request
}

type intent struct {
	operation OperationID
	Attempt
	confirmed bool
}

type throttle struct {
	owner Address
	until Time
}

func (c *Coordinator) try(step Step, out *Commands) {
	c.call = Step{}
	switch step.kind {
	case tryStep:
		c.report(Status{Stage: Working}, out)
		c.send(c.view.tries.send(step.request), trying, out)
	case sleepStep:
		c.activity = trying
		out.SetTimer(onlyTimer, step.until-c.view.Now)
	default:
	}
}

// send returns a copy of a request, by which its own reply is known.
func (t *tries) send(request *Request) *Request {
	if !t.concerns(request) {
		t.sent, t.spent, t.erred, t.absent = false, false, false, nil
	}
	t.last, t.awaited, t.spentBefore = new(*request), true, t.spent
	if request.Op != Reconcile && request.Op != Seal {
		t.sent, t.spent = true, true
	}
	return t.last
}

func (t *tries) concerns(request *Request) bool {
	return t.last != nil && sameQuestion(t.last, request)
}

// hear takes in a reply. After an error it goes on waiting, which spaces its requests out.
func (t *tries) hear(reply *Reply, now Time) {
	asked := reply.Request
	switch {
	case reply.Outcome.Final():
		t.finals = append(t.finals, reply)
	case reply.Outcome == Throttled:
		t.throttle(asked.To, now+max(reply.RetryAfter, 1)+t.margin)
		if asked == t.last {
			t.awaited, t.spent = false, t.spentBefore || t.spent && t.terms.Copies
		}
	case !t.concerns(asked):
	case reply.Outcome == Absent && asked.Op == Reconcile:
		t.absent, t.awaited = asked, t.awaited && asked != t.last
	case reply.Outcome == Failed && asked.Op != Reconcile && asked.Op != Seal:
		t.erred = true
	}
}

// final returns the answer that settles a request, or nil. A receipt for something else settles nothing.
func (t *tries) final(request *Request) *Reply {
	for _, reply := range t.finals {
		if sameQuestion(reply.Request, request) && (reply.Outcome == Refused || reply.Receipt.Answers(request)) {
			return reply
		}
	}
	return nil
}

func (t *tries) throttle(owner Address, until Time) {
	until = max(until, t.throttledUntil(owner))
	t.throttles = append(slices.DeleteFunc(t.throttles, func(old throttle) bool { return old.owner == owner }), throttle{owner, until})
}

func (t *tries) throttledUntil(owner Address) Time {
	for _, known := range t.throttles {
		if known.owner == owner {
			return known.until
		}
	}
	return -Never
}

func (t *tries) propose(record *Record) {
	t.written = append(t.written, intent{operation: record.Operation, Attempt: *record.Attempt})
}

func (t *tries) confirm(record *Record) {
	if own := t.find(record); own != nil {
		own.confirmed = true
	}
}

// wrote reports whether an intent is surely this coordinator's own.
func (t *tries) wrote(record *Record) bool {
	own := t.find(record)
	return own != nil && (own.confirmed || own.Process != "")
}

func (t *tries) find(record *Record) *intent {
	for i := range slices.Backward(t.written) {
		if own := &t.written[i]; own.operation == record.Operation && own.Attempt == *record.Attempt {
			return own
		}
	}
	return nil
}
