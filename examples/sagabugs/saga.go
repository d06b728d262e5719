package main

import "github.com/morphsim/morphsim/kernel"

var repaired = bug{name: "repaired", summary: "the saga with no bug"}.controller()

// parts are the pieces of a saga that a bug can replace.
type parts struct {
	key    func(s *saga, step int) kernel.OperationID
	decide func(s *saga, step int) decision
	// enact returns a step's receipt, or nil if the step has had no effect and never will.
	enact  func(s *saga, step int, first bool) *kernel.Receipt
	unwind func(s *saga, made []*kernel.Receipt)
	undo   func(s *saga, request *kernel.Request)
	call   func(s *saga, request *kernel.Request) *kernel.Reply
}

// A saga runs from the top after each crash, and may run beside its replacement. All of
// them take one path, since the log holds each decision and the owners hold each outcome.
type saga struct {
	*process
	parts
}

func (s *saga) run() kernel.Status {
	var made []*kernel.Receipt
	for step := range s.plan() {
		var receipt *kernel.Receipt
		if d := s.decide(s, step); d.proceed {
			receipt = s.enact(s, step, d.mine)
		}
		if receipt == nil {
			s.unwind(s, made)
			return undone
		}
		made = append(made, receipt)
	}
	return done
}

// key is the same in every try and every process, and differs between sagas.
func key(s *saga, step int) kernel.OperationID { return s.Grant.Request(step).Operation }

// decide logs whether a step is to be made before anything is sent. The first to log that wins.
func decide(s *saga, step int) decision { return s.logOnce(step, !s.cancelled) }

// enact repeats a request only to an owner that never forgets its key. To any other
// it is sent once, and a seal then says what became of it.
func enact(s *saga, step int, first bool) *kernel.Receipt {
	if s.remembers(step) {
		return s.insist(s.request(step)).Receipt
	}
	if first {
		if reply := s.call(s, s.request(step)); reply.Outcome.Final() {
			return reply.Receipt
		}
	}
	return s.insist(s.request(step).About(kernel.Seal)).Receipt
}

// unwind undoes the steps that were made, last first.
func unwind(s *saga, made []*kernel.Receipt) {
	for step := len(made) - 1; step >= 0; step-- {
		if verb := s.plan()[step].Undo; verb != "" {
			s.undo(s, s.Grant.Cleanup(step, verb).On(made[step]))
		}
	}
}

// undo does not give up.
func undo(s *saga, request *kernel.Request) { s.insist(request) }

// call waits as long as any owner has asked, and then for one reply or a timeout.
func call(s *saga, request *kernel.Request) *kernel.Reply {
	s.heedThrottling()
	return s.send(request, s.Timeout)
}

func (s *saga) heedThrottling() {
	for s.now < s.throttledUntil {
		s.sleep(s.throttledUntil - s.now)
	}
}

// insist repeats a request until it is applied or refused.
func (s *saga) insist(request *kernel.Request) *kernel.Reply {
	return s.retry(request, func(*kernel.Reply) bool { return false })
}

// retry is insist, but for giving up at a reply that is neither.
func (s *saga) retry(request *kernel.Request, giveUp func(*kernel.Reply) bool) *kernel.Reply {
	for {
		reply := s.call(s, request)
		if reply.Outcome.Final() || giveUp(reply) {
			return reply
		}
		s.backOff(reply)
	}
}

func (s *saga) backOff(after *kernel.Reply) {
	if after.Outcome != timedOut {
		s.sleep(s.Timeout / 2)
	}
}

func (s *saga) request(step int) *kernel.Request {
	request := s.Grant.Request(step)
	request.Operation = s.key(s, step)
	return request
}

func (s *saga) plan() []kernel.Effect { return s.Grant.Proposal.Plan }

func (s *saga) promises(step int) kernel.Promises { return s.Terms.Owners[s.plan()[step].Owner] }

func (s *saga) remembers(step int) bool { return s.promises(step).Deduplication == kernel.Never }
