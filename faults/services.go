package faults

import (
	"slices"

	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// Services is what a random schedule needs to know of a world of sagas.
type Services struct {
	Steps []SagaStep
	// Delay and Outage are the longest that the world allows.
	Delay, Outage sim.Time
	// Drawn are the kinds of fault that may be drawn.
	Drawn []trace.Action
}

// A SagaStep names the calls of one step. Undo is empty if it has none.
type SagaStep struct{ Effect, Undo trace.Op }

// LookupOp is the op of a question to a service about a key.
const LookupOp trace.Op = "lookup"

// OfServices lists the kinds of fault that a world of sagas suffers.
func OfServices() []trace.Action {
	return []trace.Action{
		Fail, Stale, Jam, Cancel, Refuse, Hold, Throttle, Forget,
		trace.Drop, trace.Delay, trace.Duplicate, trace.Crash, trace.Pause, trace.Partition, trace.Down, Error, Blind, trace.Skew,
	}
}

// weight says how often a kind is drawn. Most harm takes a doubt and a reason to
// undo, and a request seldom lands after its undo unless it is held.
func weight(action trace.Action) uint64 {
	switch action {
	case Hold, Fail, Cancel, trace.Crash:
		return 6
	case trace.Drop, Refuse, Stale:
		return 4
	case Jam, Throttle, Forget, trace.Pause, trace.Delay, trace.Duplicate:
		return 3
	default:
		return 1
	}
}

// randomAmongServices draws a few rules, most of them on one step. A saga makes few
// calls, so a light dose of everything would seldom strike twice in one place.
func randomAmongServices(stream sim.Stream, surface *Surface) []Rule {
	services := surface.Services
	var total uint64
	for _, action := range services.Drawn {
		total += weight(action)
	}
	if total == 0 {
		return nil
	}
	d := serviceDraw{stream: stream, surface: surface, focus: sim.Pick(stream, services.Steps)}
	rules := make([]Rule, sim.Pick(stream, []int{0, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 3, 4, 4, 5, 6}))
	for i := range rules {
		lot := stream.Below(total)
		rules[i] = d.rule(services.Drawn[slices.IndexFunc(services.Drawn, func(action trace.Action) bool {
			drawn := lot < weight(action)
			lot -= weight(action)
			return drawn
		})])
	}
	if len(rules) > 1 && sim.OneIn(stream, 3) {
		d.strikeARetry(&rules[0], &rules[1])
		// A saga may wait and look instead, which goes wrong if the effect came late and the lookup is stale.
		for _, more := range []Rule{{Do: Stale}, {Do: Hold, Op: d.focus.Effect, Nth: Some(Exactly(1))}} {
			if slices.Contains(services.Drawn, Stale) && slices.Contains(services.Drawn, more.Do) && sim.OneIn(stream, 3) {
				rules = append(rules, more)
			}
		}
	}
	return rules
}

type serviceDraw struct {
	stream  sim.Stream
	surface *Surface
	focus   SagaStep
}

func (d serviceDraw) rule(action trace.Action) Rule {
	r, services := Rule{Do: action}, d.surface.Services
	switch action {
	case Stale, Forget:
		r.Probability = Some(sim.Pick(d.stream, []Probability{50 * percent, Certain}))
	case Refuse:
		r.Op = sim.Pick(d.stream, services.Steps).Effect
		d.dose(&r)
	case Jam:
		r.Nth = Some(Exactly(sim.Between(d.stream, 1, 2)))
	case Fail:
		r.What, r.Op = sim.Pick(d.stream, []trace.What{Call, Effect, Effect}), d.op()
		d.dose(&r)
	case Hold:
		r.Op, r.Until = d.op(), sim.Pick(d.stream, []sim.Event{UntilUndo, UntilEnding, UntilNext, ""})
		d.dose(&r)
	case Throttle:
		r.Op = d.op()
		d.dose(&r)
	default:
		d.aimAtMessages(&r)
	}
	switch a, _ := actionNamed(action); {
	case action == trace.Skew:
		r.Who, r.By = sim.Pick(d.stream, d.surface.Coordinators), Some(sim.Pick(d.stream, []int64{-SkewBound, SkewBound}))
	case action == trace.Delay || action == trace.Duplicate:
		d.length(&r, services.Delay)
	case a.lasts || action == trace.Crash:
		d.length(&r, services.Outage)
	}
	return r
}

// strikeARetry makes one rule hide a step's first effect from its saga, and aims another at the try that follows.
func (d serviceDraw) strikeARetry(first, second *Rule) {
	hiding := slices.DeleteFunc([]Rule{{Do: Fail, What: Effect}, {Do: trace.Drop, What: trace.Reply}}, func(r Rule) bool {
		return !slices.Contains(d.surface.Services.Drawn, r.Do)
	})
	if len(hiding) == 0 {
		return
	}
	*first = sim.Pick(d.stream, hiding)
	first.Op, first.Nth = d.focus.Effect, Some(Exactly(1))
	if second.Op != "" && second.Do != Refuse {
		second.Op, second.Nth, second.Probability = d.focus.Effect, Some(Exactly(2)), Optional[Probability]{}
	}
}

// op picks a call to an owner, or any.
func (d serviceDraw) op() trace.Op {
	other := sim.Pick(d.stream, d.surface.Services.Steps)
	return sim.Pick(d.stream, []trace.Op{d.focus.Effect, d.focus.Effect, d.focus.Effect, d.focus.Effect, other.Effect, other.Undo, d.focus.Undo, ""})
}

func (d serviceDraw) aimAtMessages(r *Rule) {
	r.What = sim.Pick(d.stream, []trace.What{trace.Request, trace.Reply})
	switch {
	case sim.OneIn(d.stream, 3): // at any one moment
		r.Nth = Some(Exactly(sim.Between(d.stream, 1, 6+5*len(d.surface.Services.Steps))))
		return
	case sim.OneIn(d.stream, 6):
		r.Op = sim.Pick(d.stream, d.surface.Ops)
	default:
		r.Op = d.op()
	}
	if r.Op == "" {
		r.Probability = Some(sim.Pick(d.stream, []Probability{3 * percent, 10 * percent}))
		return
	}
	d.dose(r)
}

// dose strikes the first match, a later one, the first few, or some at random.
func (d serviceDraw) dose(r *Rule) {
	switch d.stream.Below(8) {
	case 0, 1, 2:
		r.Nth = Some(Exactly(1))
	case 3:
		r.Nth = Some(Exactly(sim.Between(d.stream, 2, 4)))
	case 4, 5:
		r.Nth = Some(Span{From: 1, To: sim.Pick(d.stream, []int64{2, 3, 3, 5, 12})})
	default:
		r.Probability = Some(sim.Pick(d.stream, []Probability{25 * percent, 60 * percent}))
	}
}

// length is below a timeout, around a few, anything allowed, or the very longest.
func (d serviceDraw) length(r *Rule, longest sim.Time) {
	timeout := d.surface.Timeout
	span := Span{From: 1, To: int64(max(1, min(longest, sim.Pick(d.stream, []sim.Time{timeout, timeout, 4 * timeout, longest, longest}))))}
	if span.To == int64(longest) && sim.OneIn(d.stream, 2) {
		span.From = span.To
	}
	r.For, r.Durations = Some(span), true
}
