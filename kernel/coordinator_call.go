package kernel

import "slices"

// This file takes a call to its final answer. A timeout is not a failure: it leads
// to a question about the same identity, and never to a new one.

// pursue begins a call, or keeps at the one in flight.
func (c *Coordinator) pursue(step Step, timedOut bool, out *Commands) {
	begun := c.call.kind == step.kind && sameQuestion(c.call.request, step.request)
	if begun && !timedOut {
		return
	}
	if !begun {
		c.call = step
		c.report(Status{Stage: Working}, out)
	}
	switch {
	case step.kind == sealStep:
		c.send(step.request.About(Seal), reconciling, out)
	case step.kind == askStep, c.activity == appended, begun && c.activity == deferred:
		c.send(step.request, requested, out)
	default:
		c.send(step.request.About(Reconcile), reconciling, out)
	}
}

func (c *Coordinator) onAnswer(reply *Reply, out *Commands) {
	if c.call.kind == noStep || !sameQuestion(c.call.request, reply.Request) {
		return
	}
	request := c.call.request
	switch reply.Outcome {
	case Applied, Refused:
		if reply.Outcome == Applied && request.Operation != "" && !reply.Receipt.Answers(request) {
			return // a receipt for something else settles nothing
		}
		c.view.answers = append(slices.Clip(c.view.answers), reply)
		c.activity, c.call = idle, Step{}
	case Absent:
		if c.call.kind == effectStep && c.activity == reconciling {
			c.report(Status{Stage: Working}, out)
			c.send(request, requested, out)
		}
	case NotYet:
		c.activity = deferred
	case Unknown:
		c.report(Status{Stage: Blocked}, out)
	case Failed, Throttled: // neither says anything, so the timeout decides
	}
}
