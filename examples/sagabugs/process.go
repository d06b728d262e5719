package main

import (
	"iter"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/scenarios/world"
)

// This file lets a saga be straight-line code: each process is a coroutine that a machine's steps resume.

var (
	done   = kernel.Status{Stage: kernel.Holding}
	undone = kernel.Status{Stage: kernel.Ended}
)

// timedOut is the outcome of a request that got no reply.
const timedOut kernel.Outcome = "timed_out"

const timer kernel.TimerID = 1

// A process is one life of a saga's code, from a start to a crash or an ending.
type process struct {
	world.Assignment
	now, throttledUntil kernel.Time
	cancelled           bool

	in     kernel.Input
	out    *kernel.Commands
	resume func() (struct{}, bool)
	yield  func(struct{}) bool
}

// Step implements kernel.Machine.
func (p *process) Step(in kernel.Input, out *kernel.Commands) {
	p.in, p.out, p.now = in, out, in.Now
	p.cancelled = p.cancelled || in.Signal.Type == kernel.RetireSignal
	if in.Kind == kernel.Replied && in.Reply.Outcome == kernel.Throttled {
		p.throttledUntil = max(p.throttledUntil, in.Now+in.Reply.RetryAfter+2*p.Trust.SkewBound)
	}
	p.resume()
}

// runOver unwinds a process that is still waiting when its run is over.
type runOver struct{}

// await returns the reply to a request, or nil once the timer has fired.
func (p *process) await(request *kernel.Request) *kernel.Reply {
	for p.yield(struct{}{}) {
		if p.in.Kind == kernel.TimedOut {
			return nil
		}
		if p.in.Kind == kernel.Replied && p.in.Reply.Request == request {
			p.out.StopTimer(timer)
			return p.in.Reply
		}
	}
	panic(runOver{})
}

func (p *process) sleep(length kernel.Time) {
	p.out.SetTimer(timer, length)
	p.await(nil)
}

// send makes one try, and waits for its own reply. A timeout of 0 is none.
func (p *process) send(request *kernel.Request, timeout kernel.Time) *kernel.Reply {
	try := *request
	if p.out.Send(&try); timeout > 0 {
		p.out.SetTimer(timer, timeout)
	}
	if reply := p.await(&try); reply != nil {
		return reply
	}
	return request.Answer(timedOut)
}

// A decision is the log's entry for one step. mine says that this process wrote it.
type decision struct{ proceed, mine bool }

// logOnce offers the log an entry for a step, and returns the one that it holds.
func (p *process) logOnce(step int, proceed bool) decision {
	log, me := kernel.JournalID("saga-"+p.Grant.Decision.Proposal.String()), kernel.Encode(p.Incarnation)
	entry := &kernel.Record{Type: kernel.AbortRecord, Data: me}
	if proceed {
		entry.Type = kernel.IntentRecord
	}
	for {
		if p.send(&kernel.Request{To: kernel.Store, Op: kernel.Append, Journal: log, Revision: step, Record: entry}, p.Timeout).Outcome == kernel.Applied {
			return decision{proceed: proceed, mine: true}
		}
		if held := p.send(&kernel.Request{To: kernel.Store, Op: kernel.Load, Journal: log}, p.Timeout).Journal; step < len(held) {
			return decision{proceed: held[step].Type == kernel.IntentRecord, mine: held[step].Data == me}
		}
		p.sleep(p.Timeout / 2)
	}
}

// A session holds the processes of one run, and ends them with it.
type session struct {
	code  func(*process) kernel.Status
	stops []func()
}

func controllerOf(name, summary string, code func(*process) kernel.Status) world.Controller {
	return world.Controller{Name: name, Summary: summary, Open: func() (world.Session, error) { return &session{code: code}, nil }}
}

// New implements world.Session.
func (s *session) New(a world.Assignment) kernel.Machine {
	p := &process{Assignment: a}
	resume, stop := iter.Pull(func(yield func(struct{}) bool) {
		defer func() {
			if cause := recover(); cause != nil && cause != (runOver{}) {
				panic(cause)
			}
		}()
		p.yield = yield
		ending := s.code(p)
		p.out.Status = ending
	})
	p.resume, s.stops = resume, append(s.stops, stop)
	return p
}

// Close implements world.Session.
func (s *session) Close() error {
	for _, stop := range s.stops {
		stop()
	}
	return nil
}
