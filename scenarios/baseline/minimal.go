package baseline

import (
	"fmt"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/scenarios/world"
)

// minimal asks for each effect in turn, and remembers only the answers that reach
// it. It leaves every check to the owners, and a crash makes it start over.
type minimal struct {
	world.Assignment
	heard    []kernel.OperationID // the identity under which each step so far was applied
	attempts int
	call     *kernel.Request
	deferred bool // the call was answered "not yet"

	told, won, closing bool
	chores             []chore
}

func (m *minimal) Step(in kernel.Input, out *kernel.Commands) {
	switch in.Kind {
	case kernel.Start:
		out.Status.Stage = kernel.Working
		m.proceed(out)
	case kernel.TimedOut:
		m.repeat(out)
	case kernel.Replied:
		if asked := in.Reply.Request; m.call != nil && asked.Op == m.call.Op && asked.Step == m.call.Step {
			m.answered(in.Reply, out)
		}
	case kernel.Signalled:
		if m.told = m.told || in.Signal.Type == kernel.RetireSignal; m.told && m.call == nil {
			out.Status.Stage = kernel.Working
			m.proceed(out)
		}
	}
}

func (m *minimal) proceed(out *kernel.Commands) {
	if m.told {
		m.giveUp()
	}
	switch {
	case m.closing && len(m.chores) == 0:
		m.rest(kernel.Status{Stage: kernel.Ended}, out)
	case m.closing:
		request := m.Grant.Cleanup(m.chores[0].step, m.chores[0].verb)
		request.Resource = m.heard[request.Step]
		m.ask(m.renamed(request), out)
	case m.won:
		status := kernel.Status{Stage: kernel.Holding}
		if step := worker(m.Grant); step >= 0 {
			status.Resource = m.heard[step]
		}
		m.rest(status, out)
	case len(m.heard) < len(m.Grant.Proposal.Plan):
		m.ask(m.renamed(m.Grant.Request(len(m.heard))), out)
	default:
		m.ask(swap(m.Grant), out)
	}
}

func (m *minimal) giveUp() {
	if !m.closing {
		m.closing, m.chores = true, chores(m.Grant.Proposal.Plan[:len(m.heard)])
	}
}

func (m *minimal) answered(reply *kernel.Reply, out *kernel.Commands) {
	applied := reply.Outcome == kernel.Applied
	switch {
	case reply.Outcome == kernel.NotYet:
		m.deferred = true
		return
	case m.closing:
		m.chores = m.chores[1:]
	case m.call.Op == kernel.Swap && !applied:
		m.ask(readLineage(m.Grant), out)
		return
	case m.call.Op == kernel.Swap:
		m.won = true
	case m.call.Op == kernel.ReadLineage:
		successor, moved := reply.Lineage.Successor(m.Grant.Proposal.Expects)
		if m.won = moved && successor.Proposal == m.Grant.Decision.Proposal; !m.won {
			m.giveUp()
		}
	case applied:
		m.heard = append(m.heard, reply.Request.Operation)
	default:
		m.giveUp()
	}
	m.proceed(out)
}

// repeat takes silence for failure, which is this controller's flaw.
func (m *minimal) repeat(out *kernel.Commands) {
	if m.call.To == kernel.Store || m.deferred {
		m.ask(m.call, out)
	} else {
		m.ask(m.renamed(m.call), out)
	}
}

// renamed returns a request under an identity that was never used.
func (m *minimal) renamed(request *kernel.Request) *kernel.Request {
	m.attempts++
	again := *request
	stable := kernel.Identity(m.Grant.Decision.Proposal, request.Step, request.Op)
	again.Operation = kernel.OperationID(fmt.Sprintf("%s#%d.%d", stable, m.Incarnation, m.attempts))
	return &again
}

func (m *minimal) ask(request *kernel.Request, out *kernel.Commands) {
	m.call, m.deferred = request, false
	out.Send(request)
	out.SetTimer(timer, m.Timeout)
}

func (m *minimal) rest(status kernel.Status, out *kernel.Commands) {
	m.call, out.Status = nil, status
	out.StopTimer(timer)
}
