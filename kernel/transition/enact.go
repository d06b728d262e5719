package transition

import "github.com/morphsim/morphsim/kernel"

// enact is stage 2. It takes the effects in the plan's order, and stops at the
// first reason to: a refusal, a lapsed grant, a rival's win or an order to retire.
// A call that it abandons is sealed when the transition closes.
func (p *protocol) enact(view *kernel.View) kernel.Step {
	for i := range p.steps {
		request := p.steps[i].effect
		outcome, next := view.Enact(request)
		if outcome.Applied() {
			continue
		}
		if outcome != nil {
			return p.abort(outcome.Reason)
		}
		if view.Underway(request) {
			return next
		}
		if stop, stopping := p.stopEarly(view, p.Trust.CheckTime(p.Grant, view.Now)); stopping {
			return stop
		}
		return next
	}
	return p.commit(view)
}

// stopEarly returns the step that keeps a transition from going on, if there is one.
func (p *protocol) stopEarly(view *kernel.View, lapsed kernel.Reason) (kernel.Step, bool) {
	if lapsed != "" {
		return p.abort(lapsed), true
	}
	if view.Told(kernel.RetireSignal) {
		return p.abort(kernel.Withdrawn), true
	}
	if !p.heardHeadMove(view) {
		return kernel.Step{}, false
	}
	reply, answered := view.Answer(p.lineage)
	if !answered {
		return kernel.Ask(p.lineage), true
	}
	if successor, moved := reply.Lineage.Successor(p.Grant.Proposal.Expects); moved && successor.Proposal != p.proposal {
		return p.lose(successor), true
	}
	return kernel.Step{}, false
}

func (p *protocol) heardHeadMove(view *kernel.View) bool {
	for _, signal := range view.Signals() {
		if signal.Type == kernel.HeadMoved && signal.Epoch > p.Grant.Proposal.Expects.Epoch {
			return true
		}
	}
	return false
}
