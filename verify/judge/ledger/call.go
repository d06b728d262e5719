package ledger

import (
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// This file judges no-blind-retry from the messages alone, so it applies to a
// controller with no journal too. An outcome is unknown from the first request
// under an identity until a final answer reaches one of the coordinator's processes.

const store trace.Actor = "store"

// A sent is a message with the circumstances of its sending.
type sent struct {
	*trace.Send
	at trace.Time
	// afterOrder says that its sender had heard the order to retire.
	afterOrder bool
	// outside says that its sender is no coordinator, and falsified that it is a reply which is not so.
	outside, falsified bool
}

// Falsify says that the reply just sent is false in a way that its label does not show. If it
// is an owner's, its receipt is not for the request, and settles nothing. If it is a lineage,
// its reader may rightly find its expected head unknown.
func (l *Ledger) Falsify(reply *trace.Send) {
	if last := len(l.messages) - 1; last >= 0 && l.messages[last].Send == reply {
		l.messages[last].falsified = true
	}
}

// Delivered returns the message that a delivery is of, or nil.
func (l *Ledger) Delivered(delivery *trace.Deliver) *trace.Send {
	if delivery.Message < 1 || int(delivery.Message) > len(l.messages) {
		return nil
	}
	return l.messages[delivery.Message-1].Send
}

// carriedOut returns the request that the event being entered carries out, or nil if no message came just before it.
func (l *Ledger) carriedOut() *sent {
	if delivery, delivered := l.run[l.at-1].Body.(*trace.Deliver); delivered && l.Delivered(delivery) != nil {
		return &l.messages[delivery.Message-1]
	}
	return nil
}

// sentAt returns when that request was sent. With none, it is the event's own time.
func (l *Ledger) sentAt() trace.Time {
	if request := l.carriedOut(); request != nil {
		return request.at
	}
	return l.Now()
}

func (l *Ledger) send(from trace.Actor, message *trace.Send) {
	p := l.processes[from]
	if l.messages = append(l.messages, sent{Send: message, at: l.Now(), afterOrder: l.hasHeard(p), outside: p == nil}); int(message.Message) != len(l.messages) {
		l.Violate(verdict.TrueRecord, "message %d is missing", len(l.messages))
	}
	if message.What != trace.Request {
		return
	}
	if message.To == store {
		l.storeOps++
	}
	if p == nil {
		return
	}
	c := p.of
	p.waiting, p.last = message, message
	c.requests++
	if len(c.processes) > 1 && p == c.processes[0] && c.processes[1].last != nil {
		l.Reach(twoCoordinators)
	}
	c.ask(message.Operation)
	switch {
	case message.Op == trace.OpSwap:
		l.checkSwapSettled(c)
	case message.Operation == "" || message.Op == trace.OpReconcile || message.Op == trace.OpSeal:
	case c.unsettledAt(message.Operation) < 0 && !c.hasSettled(message.Operation):
		l.checkSettled(c, string("asked for "+message.Operation))
		c.unsettled = append(c.unsettled, message)
	}
}

func (c *Coordinator) unsettledAt(operation trace.OperationID) int {
	return slices.IndexFunc(c.unsettled, func(request *trace.Send) bool { return request.Operation == operation })
}

func (c *Coordinator) hasSettled(operation trace.OperationID) bool {
	return slices.ContainsFunc(c.settled, func(reply *trace.Send) bool { return reply.Operation == operation })
}

func (l *Ledger) checkSettled(c *Coordinator, did string) {
	if len(c.unsettled) > 0 {
		l.Violate(verdict.NoBlindRetry, "%s %s while the outcome of %s was unknown", c.Name, did, c.unsettled[0].Operation)
	}
}

// checkSwapSettled lets cleanup be in flight, since a paused process may repeat
// its swap while its replacement is closing.
func (l *Ledger) checkSwapSettled(c *Coordinator) {
	if c.Change != nil && slices.ContainsFunc(c.unsettled, func(request *trace.Send) bool { return c.Change.plans(request.Op) }) {
		l.checkSettled(c, "tried to move the head")
	}
}

func (l *Ledger) deliver(to trace.Actor, delivery *trace.Deliver) {
	reply := l.Delivered(delivery)
	if reply == nil || reply.To != to {
		l.Violate(verdict.TrueRecord, "message %d reached %s, and was never sent there", delivery.Message, to)
		return
	}
	if reply.What != trace.Reply {
		return
	}
	p := l.processes[to]
	if p == nil {
		return
	}
	if p.waiting != nil && p.waiting.Op == reply.Op && p.waiting.Operation == reply.Operation {
		p.waiting = nil
	}
	c := p.of
	if l.messages[delivery.Message-1].falsified {
		c.misled, c.deceived = c.misled || reply.Op == trace.OpLineage, append(c.deceived, reply.Operation)
		return
	}
	l.noteReply(c, reply)
	c.hear(reply)
	if !isFinal(reply) || reply.Operation == "" {
		return
	}
	if !c.hasSettled(reply.Operation) {
		c.settled = append(c.settled, reply)
	}
	if at := c.unsettledAt(reply.Operation); at >= 0 {
		c.unsettled = slices.Delete(c.unsettled, at, at+1)
	}
}

func isFinal(reply *trace.Send) bool {
	return reply.Outcome == trace.Applied || reply.Outcome == trace.Refused
}
