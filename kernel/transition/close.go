package transition

import (
	"slices"

	"github.com/morphsim/morphsim/kernel"
)

// close is stage 4, the same for a winner, a loser and an abort. It never touches
// the head, and needs no authority but the signed decision.
func (p *protocol) close(view *kernel.View, cause *kernel.Record) kernel.Step {
	if ending := view.Journal.First(kernel.EndingRecord); ending != nil {
		return kernel.End(resultOf(ending.Receipt))
	}
	c := closing{view: view}
	for i := range p.steps {
		outcome, open := view.Effect(p.steps[i].effect)
		if open {
			return view.Seal(p.steps[i].effect)
		}
		if outcome.Applied() {
			c.made.add(i)
		}
	}
	c.stuck = p.irreversible()
	for _, pass := range passes {
		if next, pending := c.run(p.steps, pass); pending {
			return next
		}
	}
	return p.end(view, cause, c.made&c.stuck)
}

func resultOf(ending *kernel.Receipt) kernel.Payload {
	if ending == nil || len(ending.InDoubt) == 0 {
		return ""
	}
	return kernel.Encode(Result{InDoubt: ending.InDoubt})
}

// A stepSet is a set of a plan's steps.
type stepSet uint64

func (s *stepSet) add(step int)     { *s |= 1 << step }
func (s stepSet) has(step int) bool { return s&(1<<step) != 0 }

// A closing is the progress of cleanup, as read from the journal.
type closing struct {
	view  *kernel.View
	made  stepSet // the effects that were applied
	stuck stepSet // those that cannot be undone, or whose cleanup was refused
}

// A pass picks one request of cleanup for a step, or nil.
type pass func(*step) *kernel.Request

// passes is the order of cleanup. Each pass goes through the plan backwards, so
// the budget, which was reserved first, is released last. An owner answers "not
// yet" to a removal while admitted jobs run, which is how the coordinator waits.
var passes = []pass{
	func(s *step) *kernel.Request { return s.checkpoint },
	func(s *step) *kernel.Request { return s.fence },
	removeResource,
	undoOther,
}

func removeResource(s *step) *kernel.Request {
	if s.runsJobs {
		return s.undo
	}
	return nil
}

func undoOther(s *step) *kernel.Request {
	if s.runsJobs {
		return nil
	}
	return s.undo
}

// run returns the next step of a pass, if the pass is not finished.
func (c *closing) run(steps []step, pick pass) (kernel.Step, bool) {
	for i := range slices.Backward(steps) {
		request := pick(&steps[i])
		if request == nil || !c.made.has(i) || c.stuck.has(i) {
			continue
		}
		if c.view.Promised(request.To) {
			made, _ := c.view.Effect(steps[i].effect)
			request = request.On(made.Receipt)
		}
		outcome, next := c.view.Enact(request)
		if outcome == nil {
			return next, true
		}
		if !outcome.Applied() {
			c.stuck.add(i)
		}
	}
	return kernel.Step{}, false
}

func (p *protocol) irreversible() (set stepSet) {
	for i := range p.steps {
		if p.steps[i].undo == nil {
			set.add(i)
		}
	}
	return set
}

// end writes the one terminal receipt.
func (p *protocol) end(view *kernel.View, cause *kernel.Record, residual stepSet) kernel.Step {
	receipt := p.receipt()
	switch cause.Type {
	case kernel.LostRecord:
		receipt.Ending, receipt.Winner = kernel.Superseded, cause.Winner
	case kernel.AbortRecord:
		receipt.Ending, receipt.Reason = kernel.Aborted, cause.Reason
	default:
		receipt.Ending = kernel.Completed
	}
	for i := range p.steps {
		outcome, _ := view.Effect(p.steps[i].effect)
		if residual.has(i) {
			receipt.Residual = append(receipt.Residual, outcome.Operation)
		}
		if outcome != nil && outcome.Type == kernel.DoubtRecord {
			receipt.InDoubt = append(receipt.InDoubt, outcome.Operation)
		}
	}
	record := p.record(kernel.EndingRecord)
	record.Receipt = receipt
	return kernel.Write(record)
}
