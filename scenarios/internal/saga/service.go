package saga

import (
	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle/event"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// A service is the process around an owner's books. It takes its time over each call,
// and carries out the faults that strike at an owner.
type service struct {
	site  *Site `sim:"-"`
	books books
	// latencies is opened at its first draw.
	latencies sim.Stream
	agenda    agenda
	// held has each saga's calls that wait for an event.
	held map[event.Saga][]*visit
	// Each of these is the time at which a fault is over.
	failing, blind sim.Time
	jammed, silent map[stepOf]sim.Time
}

// A visit is one arrival of a request, from the door to its answer.
type visit struct {
	*Request
	from sim.ID
	// work is how long the owner takes over it.
	work  sim.Time
	stage visitStage
	until sim.Event
	// fails says that it is to get an error before any effect.
	fails bool
	note  event.Note
}

type visitStage uint8

const (
	atTheDoor visitStage = iota
	atWork
	answered
)

func (s *service) Step(ctx *sim.Context, in *sim.Input) {
	switch in.Kind {
	case sim.Received:
		switch message := in.Message.(type) {
		case *Request:
			s.arrive(ctx, &visit{Request: message, from: in.From})
		case sagaEnded:
			s.release(ctx, message.saga, func(held *visit) bool { return held.until == faults.UntilEnding })
		}
	case sim.TimedOut:
		for due := s.agenda.first(); due.visit != nil; due = s.agenda.next(ctx) {
			s.resume(ctx, due)
		}
	case sim.Disturbed:
		switch in.Fault.Do {
		case faults.Error:
			s.failing = max(s.failing, ctx.Now()+in.Fault.For)
		case faults.Blind:
			s.blind = max(s.blind, ctx.Now()+in.Fault.For)
		default:
		}
	case sim.Calmed:
		s.failing, s.blind, s.jammed, s.silent = 0, 0, nil, nil
	default:
	}
}

func (s *service) resume(ctx *sim.Context, due appointment) {
	switch {
	case due.stage != due.visit.stage: // it was released early
	case due.stage == atWork:
		s.finish(ctx, due.visit)
	default:
		s.release(ctx, due.visit.Saga, func(held *visit) bool { return held == due.visit })
	}
}

func (s *service) offer(ctx *sim.Context, what trace.What, v *visit) (sim.Fault, bool) {
	return ctx.Fault(what, v.op, s.site.Saga(v.Saga).Name)
}

// arrive is the door, at which a call may be turned away or held.
func (s *service) arrive(ctx *sim.Context, v *visit) {
	now, owner := ctx.Now(), s.books.owner
	if owner.Latency.Varies() && s.latencies == nil {
		s.latencies = s.site.choices.Stream("latency " + owner.Name)
	}
	left := v.sent + s.site.Real.Delay - now
	if left < 0 {
		s.answer(ctx, v, event.Served{Answer: status(event.Silent), Note: event.TooLate})
		return
	}
	v.work = min(owner.Latency.Draw(s.latencies), left)
	left -= v.work
	if s.silences(ctx, v, left) {
		return
	}
	switch fault, _ := s.offer(ctx, faults.Call, v); fault.Do {
	case faults.Hold:
		s.hold(ctx, v, fault.Until, min(fault.For, left))
	case faults.Throttle:
		s.answer(ctx, v, event.Served{Answer: event.Answer{Status: event.Throttled, RetryAfter: fault.For}})
	default:
		v.fails = fault.Do == faults.Fail
		s.begin(ctx, v)
	}
}

// silences keeps a saga from hearing of a step until its key is forgotten. A call that can wait for that does.
func (s *service) silences(ctx *sim.Context, v *visit, left sim.Time) bool {
	if ctx.Now() >= s.silent[v.step()] {
		return false
	}
	if e := s.books.keys[v.Key]; e != nil && v.Ask == event.Make && s.books.forgets(e)-ctx.Now() <= left {
		s.site.outages.deny(ctx.Now(), v.Saga, ctx.Name(ctx.Self()))
		s.hold(ctx, v, "", max(s.books.forgets(e)-ctx.Now(), 0))
	} else {
		s.answer(ctx, v, event.Served{Answer: status(event.Silent)})
	}
	return true
}

func (s *service) hold(ctx *sim.Context, v *visit, until sim.Event, longest sim.Time) {
	ctx.Record(&event.Held{Call: v.ID, Until: string(until), For: longest})
	if v.until = until; s.held == nil {
		s.held = map[event.Saga][]*visit{}
	}
	s.held[v.Saga] = append(s.held[v.Saga], v)
	s.agenda.add(ctx, v, longest)
	if saga := s.site.Saga(v.Saga); until == faults.UntilEnding {
		saga.awaitedBy = append(saga.awaitedBy, ctx.Self())
	}
}

// release lets in some of a saga's held calls, oldest first.
func (s *service) release(ctx *sim.Context, saga event.Saga, due func(*visit) bool) {
	var kept, released []*visit
	for _, v := range s.held[saga] {
		if due(v) {
			released = append(released, v)
		} else {
			kept = append(kept, v)
		}
	}
	if delete(s.held, saga); len(kept) > 0 {
		s.held[saga] = kept
	}
	for _, v := range released {
		s.begin(ctx, v)
	}
}

// begin lets a call in, and answers at once one that takes no work.
func (s *service) begin(ctx *sim.Context, v *visit) {
	var early event.Answer
	switch now := ctx.Now(); {
	case now < s.failing, now < s.blind && (v.Ask == event.Lookup || v.Ask == event.Seal):
		early = status(event.Unavailable)
	case !s.books.admit(now):
		early = event.Answer{Status: event.Throttled, RetryAfter: trace.Second}
	case v.Ask == event.Make:
		if early, v.note = s.books.begin(now, v.Key); v.fails && early.Status != "" {
			early, v.note = status(event.Unavailable), ""
		}
	}
	switch v.stage = atWork; {
	case early.Status != "":
		s.answer(ctx, v, event.Served{Answer: early, Note: v.note})
	case v.work > 0:
		s.agenda.add(ctx, v, v.work)
	default:
		s.finish(ctx, v)
	}
}

func (s *service) finish(ctx *sim.Context, v *visit) {
	var served event.Served
	switch {
	case v.Ask == event.Make:
		served = s.make(ctx, v)
	case v.fails:
		served.Status = event.Failed
	case v.Ask == event.Undo:
		served = s.undo(ctx, v)
	case v.Ask == event.Seal:
		served.Answer, served.Note = s.books.seal(v.Key)
	default:
		served = s.lookup(ctx, v)
	}
	s.answer(ctx, v, served)
}

func (s *service) make(ctx *sim.Context, v *visit) event.Served {
	if v.fails {
		return event.Served{Answer: s.books.fail(v.Key)}
	}
	if s.books.untouched(v.step(), v.Key) {
		if _, refused := s.offer(ctx, faults.Step, v); refused {
			s.books.decline(v.step())
		}
	}
	answer := s.books.make(ctx.Now(), v.step(), v.Key)
	served := event.Served{Answer: answer, Made: answer.Effect, Note: v.note}
	if served.Made == 0 {
		return served
	}
	if _, failed := s.offer(ctx, faults.Effect, v); failed {
		served.Answer = s.books.fail(v.Key)
	} else if s.forget(ctx, v) {
		served.Answer = status(event.Silent)
	}
	return served
}

// forget offers a key to the fault of that name, if the outage that is left and one last delay can outlast it.
func (s *service) forget(ctx *sim.Context, v *visit) bool {
	if v.Key == "" || s.books.owner.Deduplication == 0 || sim.Time(s.books.owner.Deduplication) >= Forever {
		return false
	}
	now := ctx.Now()
	life, left := s.books.forgets(s.books.keys[v.Key])-now, s.site.outages.left(now, v.Saga)
	if life <= 0 || life > left+s.site.Real.Delay {
		return false
	}
	s.site.outages.wanted = life
	fault, struck := s.offer(ctx, faults.Key, v)
	if struck {
		s.silent = with(s.silent, v.step(), now+fault.For)
	}
	return struck
}

func (s *service) undo(ctx *sim.Context, v *visit) event.Served {
	if ctx.Now() < s.jammed[v.step()] {
		return event.Served{Answer: status(event.Failed)}
	}
	if fault, jammed := s.offer(ctx, faults.Undo, v); jammed {
		s.jammed = with(s.jammed, v.step(), ctx.Now()+fault.For)
		return event.Served{Answer: status(event.Failed)}
	}
	served := s.books.undo(v.Undo, v.Key, v.Target)
	if len(served.Removed) > 0 {
		if _, failed := s.offer(ctx, faults.Effect, v); failed {
			served.Status = event.Failed
		}
	}
	return served
}

func (s *service) lookup(ctx *sim.Context, v *visit) event.Served {
	if s.books.mayMiss(ctx.Now(), v.Key) {
		if _, stale := s.offer(ctx, faults.Lookup, v); stale {
			return event.Served{Answer: status(event.NotFound), Note: event.Stale}
		}
	}
	return event.Served{Answer: s.books.lookup(v.Key)}
}

// answer ends a visit, and lets in the calls that were held until then.
func (s *service) answer(ctx *sim.Context, v *visit, served event.Served) {
	v.stage, served.Call = answered, v.ID
	ctx.Record(&served)
	heeded := false
	switch self := ctx.Name(ctx.Self()); served.Status {
	case event.OK, event.Refused, event.NotFound, event.Unsupported:
		heeded = true
		s.site.outages.relieve(ctx.Now(), v.Saga, self)
	default:
		s.site.outages.deny(ctx.Now(), v.Saga, self)
	}
	if served.Status != event.Silent {
		ctx.Send(v.from, &Reply{Request: v.Request, Answer: served.Answer})
	}
	if heeded && len(s.held[v.Saga]) > 0 {
		closes := v.Ask == event.Undo || v.Ask == event.Seal
		s.release(ctx, v.Saga, func(held *visit) bool {
			return held.effect == v.effect && (held.until == faults.UntilNext || held.until == faults.UntilUndo && closes)
		})
	}
}

func with(times map[stepOf]sim.Time, step stepOf, until sim.Time) map[stepOf]sim.Time {
	if times == nil {
		times = map[stepOf]sim.Time{}
	}
	times[step] = until
	return times
}
