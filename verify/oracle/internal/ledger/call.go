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

func (l *Ledger) send(from trace.Actor, message *trace.Send) {
	if l.messages = append(l.messages, message); int(message.Message) != len(l.messages) {
		l.Violate(verdict.TrueRecord, "message %d is missing", len(l.messages))
	}
	if message.What != trace.Request {
		return
	}
	if message.To == store {
		l.storeOps++
	}
	p := l.processes[from]
	if p == nil {
		return
	}
	c := p.of
	p.waiting, p.last = message, message
	c.requests++
	if len(c.processes) > 1 && p == c.processes[0] && c.processes[1].last != nil {
		l.Reach(twoCoordinators)
	}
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
	return slices.Contains(c.settled, operation)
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
	if delivery.Message < 1 || int(delivery.Message) > len(l.messages) || l.messages[delivery.Message-1].To != to {
		l.Violate(verdict.TrueRecord, "message %d reached %s, and was never sent there", delivery.Message, to)
		return
	}
	reply := l.messages[delivery.Message-1]
	if reply.What != trace.Reply {
		return
	}
	p := l.processes[to]
	if p == nil {
		return
	}
	p.waiting = nil
	c := p.of
	l.noteReply(c, reply)
	if final := reply.Outcome == trace.Applied || reply.Outcome == trace.Refused; !final || reply.Operation == "" || c.hasSettled(reply.Operation) {
		return
	}
	c.settled = append(c.settled, reply.Operation)
	if at := c.unsettledAt(reply.Operation); at >= 0 {
		c.unsettled = slices.Delete(c.unsettled, at, at+1)
	}
}
