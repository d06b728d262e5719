package timeline

import (
	"fmt"

	"github.com/morphsim/morphsim/sim/trace"
)

// A message is a Send with what has become of it so far.
type message struct {
	*trace.Send
	from       trace.Actor
	late       bool
	deliveries int
}

// String names a message in a sentence about its fate.
func (m *message) String() string {
	subject := m.subject()
	if m.Outcome != "" {
		subject += fmt.Sprintf(" (%s)", m.Outcome)
	}
	return fmt.Sprintf("the %s from %s to %s: %s", m.What, m.from, m.To, subject)
}

func (m *message) subject() string {
	if m.Operation == "" {
		return string(m.Op)
	}
	return operation(m.Operation, m.Op)
}

func (n *narrator) network(event trace.Event) (sentence, bool) {
	switch body := event.Body.(type) {
	case *trace.Send:
		n.messages[body.Message] = &message{Send: body, from: event.Actor}
		return n.messages[body.Message].sent().folding(), true
	case *trace.Deliver:
		if m := n.messages[body.Message]; m != nil {
			return m.delivered().folding(), true
		}
	case *trace.Lost:
		if m := n.messages[body.Message]; m != nil {
			return m.lost(body.Cause).in(Trouble).folding(), true
		}
	case *trace.Fault:
		if m := n.messages[body.Message]; m != nil {
			return m.struck(body).in(Trouble).folding(), true
		}
	}
	return sentence{}, false
}

// sent leaves out what the receiver's own event says better: a write to the store,
// and the answer that an effect was applied.
func (m *message) sent() sentence {
	asksAbout := m.Op == trace.OpReconcile || m.Op == trace.OpSeal
	switch {
	case m.What == trace.Notice:
		return say("notifies %s: %s", m.To, m.Op)
	case m.What == trace.Request && (m.Op == trace.OpAppend || m.Op == trace.OpLoad || m.Op == trace.OpLineage):
		return sentence{}
	case m.What == trace.Request && m.Op == trace.OpSwap:
		return say("asks %s to swap the head", m.To)
	case m.What == trace.Request && asksAbout:
		return say("asks %s to %s", m.To, m.subject())
	case m.What == trace.Request:
		return say("asks %s for %s", m.To, m.subject())
	case asksAbout || m.Outcome == trace.NotYet || m.Outcome == trace.Unknown:
		return say("answers %s: %s is %s", m.To, m.Operation, m.Outcome)
	case m.Outcome == trace.Refused && (m.Op == trace.OpAppend || m.Op == trace.OpSwap):
		return say("refuses the %s from %s", m.Op, m.To)
	}
	return sentence{}
}

func (m *message) delivered() sentence {
	m.deliveries++
	switch {
	case m.deliveries > 1:
		return say("gets a copy of %s", m)
	case m.late:
		return say("gets, late, %s", m)
	}
	return sentence{}
}

func (m *message) lost(cause trace.Action) sentence {
	if cause == trace.Drop {
		return say("lost: %s", m)
	}
	return say("lost (%s): %s", cause, m)
}

func (m *message) struck(fault *trace.Fault) sentence {
	switch fault.Do {
	case trace.Drop:
		return sentence{} // the loss is the next event
	case trace.Delay:
		m.late = true
		return say("delayed by %d: %s", fault.For, m)
	case trace.Duplicate:
		return say("duplicated: %s", m)
	default:
		return say("%s: %s", fault.Do, m)
	}
}
