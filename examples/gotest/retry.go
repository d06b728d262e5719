// Package retry is a controller and a policy as another module would write them.
// retry_test.go has morphsim search and measure both.
package retry

import (
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/scenarios/world"
)

// New returns the machine for one transition. It keeps no journal: it repeats each
// request until it has a final answer, and after a crash it starts again from the top.
// That is safe only because a repeat has the same identity.
func New(assigned world.Assignment) kernel.Machine {
	return &machine{grant: assigned.Grant, timeout: assigned.Timeout}
}

type machine struct {
	grant   *kernel.Grant
	timeout kernel.Time

	todo                   []*kernel.Request // the first is in flight
	undo                   []*kernel.Request // the cleanup of what has been made
	resource               kernel.OperationID
	won, retiring, closing bool
}

func (m *machine) Step(in kernel.Input, out *kernel.Commands) {
	switch in.Kind {
	case kernel.Start:
		for step := range m.grant.Proposal.Plan {
			m.todo = append(m.todo, m.grant.Request(step))
		}
		head := m.grant.Successor()
		m.todo = append(m.todo,
			&kernel.Request{To: kernel.Store, Op: kernel.Swap, Head: &head},
			// A winner's repeated swap is refused too, so only the lineage says who won.
			&kernel.Request{To: kernel.Store, Op: kernel.ReadLineage, Scope: head.Scope, From: head.Epoch})
	case kernel.Replied:
		if len(m.todo) == 0 || in.Reply.Request != m.todo[0] || !in.Reply.Outcome.Final() {
			return
		}
		m.todo = m.todo[1:]
		m.learn(in.Reply)
	case kernel.Signalled:
		m.retiring = m.retiring || in.Signal.Type == kernel.RetireSignal
		if len(m.todo) > 0 {
			return
		}
	case kernel.TimedOut:
	}
	m.act(out)
}

func (m *machine) learn(reply *kernel.Reply) {
	switch request := reply.Request; {
	case m.closing, request.Op == kernel.Swap:
	case request.Op == kernel.ReadLineage:
		m.won = reply.Lineage[0].Proposal == m.grant.Decision.Proposal
	case reply.Outcome == kernel.Refused:
		m.todo = nil
	default:
		m.made(request)
	}
}

// made puts an effect's cleanup ahead of that of the effects before it.
func (m *machine) made(effect *kernel.Request) {
	verbs := []kernel.Op{m.grant.Proposal.Plan[effect.Step].Undo}
	if effect.Op.RunsJobs() {
		m.resource, verbs = effect.Operation, append(verbs, kernel.Fence, kernel.Checkpoint)
	}
	for _, verb := range verbs {
		if verb != "" {
			m.undo = append([]*kernel.Request{m.grant.Cleanup(effect.Step, verb)}, m.undo...)
		}
	}
}

func (m *machine) act(out *kernel.Commands) {
	if len(m.todo) == 0 && !m.closing && (m.retiring || !m.won) {
		m.todo, m.closing = m.undo, true
	}
	switch {
	case len(m.todo) > 0:
		out.Send(m.todo[0])
		out.SetTimer(0, m.timeout)
	case m.closing:
		out.Status = kernel.Status{Stage: kernel.Ended}
	default:
		out.StopTimer(0)
		out.Status = kernel.Status{Stage: kernel.Holding, Resource: m.resource}
	}
}

// Patient is a policy that recruits only once work waits, and retires after two idle phases.
func Patient(s world.Situation) (world.Wish, error) {
	switch {
	case s.Post == world.Vacant && s.Waiting > 0:
		return world.Recruit, nil
	case s.Post == world.Held && s.Idle >= 2:
		return world.Dismiss, nil
	}
	return world.Keep, nil
}
