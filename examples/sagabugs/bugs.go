package main

import (
	"fmt"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// A bug is the saga of saga.go with one part replaced. Its repair is the function of that part's name.
type bug struct {
	name, summary string
	violates      verdict.Invariant
	// triggers are kinds of fault that are enough to show it. It needs the first, among those.
	triggers []trace.Action
	parts
}

func (b bug) controller() world.Controller {
	return controllerOf(b.name, b.summary, func(p *process) kernel.Status { return b.saga(p).run() })
}

func (b bug) saga(p *process) *saga {
	s := &saga{p, parts{key: key, decide: decide, enact: enact, unwind: unwind, undo: undo, call: call}}
	switch {
	case b.key != nil:
		s.key = b.key
	case b.decide != nil:
		s.decide = b.decide
	case b.enact != nil:
		s.enact = b.enact
	case b.unwind != nil:
		s.unwind = b.unwind
	case b.undo != nil:
		s.undo = b.undo
	case b.call != nil:
		s.call = b.call
	}
	return s
}

func by(triggers ...trace.Action) []trace.Action { return triggers }

// atPayments confines a wrong way of making a step to one owner, as a bug in one client is.
func atPayments(wrong func(s *saga, request *kernel.Request) *kernel.Reply) parts {
	return parts{enact: func(s *saga, step int, first bool) *kernel.Receipt {
		if s.plan()[step].Owner != "payments" {
			return enact(s, step, first)
		}
		return wrong(s, s.request(step)).Receipt
	}}
}

func at(outcome kernel.Outcome) func(*kernel.Reply) bool {
	return func(reply *kernel.Reply) bool { return reply.Outcome == outcome }
}

func afterTries(tries int) func(*kernel.Reply) bool {
	return func(*kernel.Reply) bool {
		tries--
		return tries == 0
	}
}

const (
	twice     verdict.Invariant = "stable-effect"
	orphan    verdict.Invariant = "no-orphans"
	untrue    verdict.Invariant = "true-ending"
	stuck     verdict.Invariant = "eventually-closed"
	impatient verdict.Invariant = "heeds-throttling"
)

var bugs = []bug{
	{
		"key-per-try", "makes a new key for each try", twice, by(trace.Drop),
		atPayments(func(s *saga, request *kernel.Request) *kernel.Reply {
			for reply := s.call(s, request); ; reply = s.call(s, request) {
				if reply.Outcome.Final() {
					return reply
				}
				s.backOff(reply)
				request.Operation += "+"
			}
		}),
	},
	{
		"key-per-process", "makes its keys when it starts, and keeps them in memory", twice, by(trace.Crash),
		parts{key: func(s *saga, step int) kernel.OperationID {
			return kernel.OperationID(fmt.Sprint(key(s, step), "-", s.Incarnation))
		}},
	},
	{
		"expired-key", "repeats a key however long ago it was first sent", twice, by(faults.Forget),
		parts{enact: func(s *saga, step int, _ bool) *kernel.Receipt { return s.insist(s.request(step)).Receipt }},
	},
	{
		"error-is-failure", "takes an error to mean that nothing happened", orphan, by(faults.Fail),
		atPayments(func(s *saga, request *kernel.Request) *kernel.Reply { return s.retry(request, at(kernel.Failed)) }),
	},
	{
		"three-tries", "gives a step up after three tries, and does not undo it", orphan, by(trace.Delay),
		atPayments(func(s *saga, request *kernel.Request) *kernel.Reply { return s.retry(request, afterTries(3)) }),
	},
	{
		"stale-lookup", "looks a key up after an error, and believes \"absent\"", orphan, by(faults.Stale, faults.Fail),
		atPayments(func(s *saga, request *kernel.Request) *kernel.Reply {
			if reply := s.retry(request, at(kernel.Failed)); reply.Outcome.Final() {
				return reply
			}
			return s.retry(request.About(kernel.Reconcile), at(kernel.Absent))
		}),
	},
	{
		"undo-overtakes", "undoes a step that timed out, and takes \"not found\" for the end of it", orphan, by(faults.Hold),
		atPayments(func(s *saga, request *kernel.Request) *kernel.Reply {
			reply := s.retry(request, at(timedOut))
			if !reply.Outcome.Final() {
				s.retry(s.Grant.Cleanup(request.Step, s.plan()[request.Step].Undo), at(kernel.Absent))
			}
			return reply
		}),
	},
	{
		"throttle-is-refusal", "takes \"too many requests\" for a refusal, though an earlier try may have worked", orphan, by(faults.Throttle, faults.Fail),
		atPayments(func(s *saga, request *kernel.Request) *kernel.Reply { return s.retry(request, at(kernel.Throttled)) }),
	},
	{
		"cancel-drops-reply", "returns at a cancel, and forgets the step in flight", orphan, by(faults.Cancel),
		parts{enact: func(s *saga, step int, first bool) *kernel.Receipt {
			if receipt := enact(s, step, first); !s.cancelled {
				return receipt
			}
			return nil
		}},
	},
	{
		"cancel-skips-log", "heeds a cancel before it has read how far it had come", orphan, by(trace.Crash, faults.Cancel),
		parts{decide: func(s *saga, step int) decision {
			if s.cancelled {
				return decision{}
			}
			return decide(s, step)
		}},
	},
	{
		"undo-gives-up", "tries an undo three times, and goes on", orphan, by(faults.Jam, faults.Refuse),
		parts{undo: func(s *saga, request *kernel.Request) { s.retry(request, afterTries(3)) }},
	},
	{
		"undoes-last-only", "undoes only the step before the one that failed", orphan, by(faults.Refuse),
		parts{unwind: func(s *saga, made []*kernel.Receipt) {
			if last := len(made) - 1; last >= 0 {
				s.undo(s, s.Grant.Cleanup(last, s.plan()[last].Undo).On(made[last]))
			}
		}},
	},
	{
		"forgets-the-paused", "takes over a step, finds no trace of it, and forgets that the first process may still send it", orphan, by(trace.Pause),
		parts{enact: func(s *saga, step int, first bool) *kernel.Receipt {
			if first || !s.promises(step).Lookup {
				return enact(s, step, first)
			}
			return s.retry(s.request(step).About(kernel.Reconcile), at(kernel.Absent)).Receipt
		}},
	},
	{
		"refusal-unread", "takes any final answer for success", untrue, by(faults.Refuse),
		atPayments(func(s *saga, request *kernel.Request) *kernel.Reply {
			s.insist(request)
			return &kernel.Reply{Receipt: &kernel.Receipt{Operation: request.Operation}}
		}),
	},
	{
		"retries-refusal", "retries a declined card for ever", stuck, by(faults.Refuse),
		atPayments(func(s *saga, request *kernel.Request) *kernel.Reply {
			reply := s.insist(request)
			for ; reply.Outcome == kernel.Refused; reply = s.insist(request) {
				s.backOff(reply)
			}
			return reply
		}),
	},
	{
		"no-timeout", "waits for a reply for ever", stuck, by(trace.Drop),
		parts{call: func(s *saga, request *kernel.Request) *kernel.Reply {
			s.heedThrottling()
			return s.send(request, 0)
		}},
	},
	{
		"ignores-retry-after", "backs off at its own pace when it is throttled", impatient, by(faults.Throttle),
		parts{call: func(s *saga, request *kernel.Request) *kernel.Reply { return s.send(request, s.Timeout) }},
	},
}
