package timeline

import (
	"fmt"
	"strings"

	"github.com/morphsim/morphsim/scenarios/story"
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
	text := fmt.Sprintf("%s %s %s %s %s%s", article, m.Op, m.What, direction, end, story.Optional(" about ", m.Operation))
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

func (n *narrator) network(event trace.Event) (story.Sentence, bool) {
	switch body := event.Body.(type) {
	case *trace.Send:
		n.messages[body.Message] = &message{Send: body, from: event.Actor}
		return n.messages[body.Message].sent().Folding(), true
	case *trace.Deliver:
		if m := n.messages[body.Message]; m != nil {
			return m.delivered().Folding(), true
		}
	case *trace.Lost:
		if m := n.messages[body.Message]; m != nil {
			return m.lost(body.Cause).In(story.Trouble).Folding(), true
		}
	case *trace.Fault:
		if m := n.messages[body.Message]; m != nil {
			return m.struck(body).In(story.Trouble).Folding(), true
		}
	}
	return story.Sentence{}, false
}

// sent leaves out what the receiver's own event says better: a write to the store,
// and the answer that an effect was applied.
func (m *message) sent() story.Sentence {
	asksAbout := m.Op == trace.OpReconcile || m.Op == trace.OpSeal
	switch {
	case m.What == trace.Notice:
		return story.Say("notifies %s: %s", m.To, strings.ReplaceAll(string(m.Op), "_", " "))
	case m.What == trace.Request && (m.Op == trace.OpAppend || m.Op == trace.OpLoad || m.Op == trace.OpLineage):
		return story.Sentence{}
	case m.What == trace.Request && m.Op == trace.OpSwap:
		return story.Say("asks %s to swap the head", m.To)
	case m.What == trace.Request && asksAbout:
		return story.Say("asks %s to %s", m.To, m.subject())
	case m.What == trace.Request && m.Operation == "":
		return story.Say("sends %s the query %s", m.To, m.Op)
	case m.What == trace.Request:
		return story.Say("asks %s for %s", m.To, m.subject())
	case m.Outcome == trace.NotYet && m.Operation == "":
		return story.Say("tells %s that the %s is not ready", m.To, m.Op)
	case asksAbout || m.Outcome == trace.NotYet || m.Outcome == trace.Unknown:
		return story.Say("answers %s: %s is %s", m.To, m.Operation, m.Outcome)
	case m.Outcome == trace.Refused && (m.Op == trace.OpAppend || m.Op == trace.OpSwap):
		return story.Say("refuses the %s from %s", m.Op, m.To)
	}
	return story.Sentence{}
}

func (m *message) delivered() story.Sentence {
	m.deliveries++
	switch {
	case m.deliveries > 1:
		return story.Say("gets a copy of %s", m.incoming())
	case m.late:
		return story.Say("gets, late, %s", m.incoming())
	}
	return story.Sentence{}
}

func (m *message) lost(cause trace.Action) story.Sentence {
	if cause == trace.Drop {
		return story.Say("never gets %s", m.incoming())
	}
	return story.Say("never gets %s; cause: %s", m.incoming(), cause)
}

func (m *message) struck(fault *trace.Fault) story.Sentence {
	switch fault.Do {
	case trace.Drop:
		return story.Sentence{} // the loss is the next event
	case trace.Delay:
		m.late = true
		return story.Say("has %s delayed by %d", m.outgoing(), fault.For)
	case trace.Duplicate:
		return story.Say("has %s duplicated", m.outgoing())
	default:
		return story.Say("suffers %s of %s", fault.Do, m.outgoing())
	}
}

// marked words an event that a story would leave out, and that a finding is about.
func (n *narrator) marked(event trace.Event) string {
	switch body := event.Body.(type) {
	case *trace.Send:
		return "sends " + (&message{Send: body}).outgoing()
	case *trace.Deliver:
		if m := n.messages[body.Message]; m != nil {
			return "gets " + m.incoming()
		}
	}
	return fields(event.Body)
}
