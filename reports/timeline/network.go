package timeline

import (
	"fmt"
	"strings"

	"github.com/morphsim/morphsim/reports/internal/wording"
	"github.com/morphsim/morphsim/sim/trace"
)

// A message is a Send with what has become of it so far.
type message struct {
	*trace.Send
	from       trace.Actor
	late       bool
	deliveries int
}

// incoming names a message in a sentence about its receiver, and outgoing in one about its sender.
func (m *message) incoming() string { return m.named("the", "from", m.from) }
func (m *message) outgoing() string { return m.named("its", "to", m.To) }

func (m *message) named(article, direction string, end trace.Actor) string {
	text := fmt.Sprintf("%s %s %s %s %s%s", article, m.Op, m.What, direction, end, wording.Optional(" about ", m.Operation))
	if m.Outcome != "" {
		text += fmt.Sprintf(" (%s)", m.Outcome)
	}
	return text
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
		return say("notifies %s: %s", m.To, strings.ReplaceAll(string(m.Op), "_", " "))
	case m.What == trace.Request && (m.Op == trace.OpAppend || m.Op == trace.OpLoad || m.Op == trace.OpLineage):
		return sentence{}
	case m.What == trace.Request && m.Op == trace.OpSwap:
		return say("asks %s to swap the head", m.To)
	case m.What == trace.Request && asksAbout:
		return say("asks %s to %s", m.To, m.subject())
	case m.What == trace.Request && m.Operation == "":
		return say("sends %s the query %s", m.To, m.Op)
	case m.What == trace.Request:
		return say("asks %s for %s", m.To, m.subject())
	case m.Outcome == trace.NotYet && m.Operation == "":
		return say("tells %s that the %s is not ready", m.To, m.Op)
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
		return say("gets a copy of %s", m.incoming())
	case m.late:
		return say("gets, late, %s", m.incoming())
	}
	return sentence{}
}

func (m *message) lost(cause trace.Action) sentence {
	if cause == trace.Drop {
		return say("never gets %s", m.incoming())
	}
	return say("never gets %s; cause: %s", m.incoming(), cause)
}

func (m *message) struck(fault *trace.Fault) sentence {
	switch fault.Do {
	case trace.Drop:
		return sentence{} // the loss is the next event
	case trace.Delay:
		m.late = true
		return say("has %s delayed by %d", m.outgoing(), fault.For)
	case trace.Duplicate:
		return say("has %s duplicated", m.outgoing())
	default:
		return say("suffers %s of %s", fault.Do, m.outgoing())
	}
}
