package saga

import (
	"fmt"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle/event"
	"github.com/morphsim/morphsim/scenarios/story"
	"github.com/morphsim/morphsim/sim/trace"
)

func (n *narrator) ofEngine(e trace.Event) (_ story.Sentence, about event.Saga, known bool) {
	switch body := e.Body.(type) {
	case *trace.Send:
		n.messages[body.Message] = message{Send: body, saga: max(n.processes[e.Actor], n.processes[body.To])}
		return story.Sentence{}, 0, true
	case *trace.Deliver:
		return story.Sentence{}, 0, true
	case *trace.Lost:
		m := n.messages[body.Message]
		return story.Say("never gets %s%s", m, lostBy[body.Cause]).In(story.Trouble).Folding(), m.saga, true
	case *trace.Restart:
		return story.Say("restarts with no memory"), n.processes[e.Actor], true
	case *trace.Replacement:
		n.processes[e.Actor] = n.processes[body.Of]
		return story.Say("starts beside %s", body.Of), n.processes[e.Actor], true
	case *trace.Fault:
		m := n.messages[body.Message]
		return suffered(body, m).In(story.Trouble), max(m.saga, n.processes[e.Actor]), true
	}
	return story.Sentence{}, 0, false
}

var lostBy = map[trace.Action]string{trace.Crash: ", because of the crash", trace.Down: ", since it is down", trace.Partition: ", because of the partition"}

func (m message) String() string {
	if m.What == trace.Reply {
		return fmt.Sprintf("the reply to its %s", m.Op)
	}
	return fmt.Sprintf("the %s request", m.Op)
}

// suffered leaves out a fault that the next event tells better.
func suffered(fault *trace.Fault, m message) story.Sentence {
	switch length := fault.For.Duration(); fault.Do {
	case trace.Delay:
		return story.Say("has its %s %s delayed by %s", m.Op, m.What, length).Folding()
	case trace.Duplicate:
		return story.Say("has its %s %s copied, and the copy delayed by %s", m.Op, m.What, length).Folding()
	case trace.Crash:
		if fault.For == 0 {
			return story.Say("crashes")
		}
		return story.Say("crashes, and is down for %s", length)
	case trace.Pause:
		return story.Say("pauses for %s", length)
	case trace.Partition:
		return story.Say("is cut off for %s", length)
	case trace.Down:
		return story.Say("is down for %s", length)
	case trace.Skew:
		return story.Say("has its clock moved by %s", length)
	case faults.Error:
		return story.Say("gives errors for %s", length)
	case faults.Blind:
		return story.Say("fails lookups and seals for %s", length)
	case faults.Jam:
		return story.Say("fails an undo for %s", length)
	default:
		return story.Sentence{}
	}
}
