package transition

import "github.com/morphsim/morphsim/kernel"

// commit begins stage 3. This is the last moment at which the transition can abort.
func (p *protocol) commit(view *kernel.View) kernel.Step {
	if stop, stopping := p.stopEarly(view, p.Trust.CheckApprovalTime(p.Grant, view.Now)); stopping {
		return stop
	}
	return kernel.Write(p.record(kernel.CommitRecord))
}

// swap follows the intent to commit. A swap that was sent may still land, so it
// goes on, even past expiry, until the expected head has a successor.
func (p *protocol) swap(view *kernel.View) kernel.Step {
	accepted, next := view.Swap(&p.head)
	switch {
	case accepted == nil:
		return next
	case accepted.Proposal != p.proposal:
		return p.lose(accepted)
	}
	record := p.record(kernel.ActivationRecord)
	record.Receipt = p.receipt()
	return kernel.Write(record)
}

// hold is the winner at work, until it is told to retire.
func (p *protocol) hold(view *kernel.View) kernel.Step {
	if view.Told(kernel.RetireSignal) {
		return kernel.Write(p.record(kernel.RetireRecord))
	}
	for i := range p.steps {
		if s := &p.steps[i]; s.runsJobs {
			made, _ := view.Effect(s.effect)
			return kernel.Hold(made.Operation, "")
		}
	}
	return kernel.Hold("", "")
}
