package saga

import (
	"cmp"
	"slices"

	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle/event"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// A Site is one run's world, as the processes that play its sagas use it.
type Site struct {
	*Layout
	Sim *sim.World

	choices  sim.Source
	services []sim.ID
	sagas    []Saga
	outages  outages
	calls    event.CallID
	// outside is set if code outside the engine plays the sagas.
	outside *outsideCast
}

// A Cast prepares a site for one kind of player. It may add processes of its own.
type Cast func(*Site, *world.Setup) Player

// A Player makes the process that plays a saga: at first, after each crash, and for a
// replacement. The process calls owners with Site.Call, gets each *Reply as a message,
// and reports with Site.End. It gets Cancelled before any other input but its start.
type Player func(saga *Saga, incarnation int) sim.Process

// A Saga is one of a run's, across crashes and replacements.
type Saga struct {
	Number event.Saga
	// Name is that of its process.
	Name trace.Actor
	// Plan is a position in World.Plans.
	Plan      int
	Cancelled bool

	start sim.Time
	ended bool
	// awaitedBy lists the services that hold a call until it ends.
	awaitedBy []sim.ID
}

// A Request is a call on its way to an owner.
type Request struct {
	event.Call
	// Cause is the caller's own, and comes back with the reply.
	Cause sim.Message

	op     trace.Op
	effect int
	sent   sim.Time
}

// Label implements sim.Message.
func (r *Request) Label() trace.Label {
	return trace.Label{What: trace.Request, Op: r.op, Operation: trace.OperationID(r.Key)}
}

func (r *Request) step() stepOf { return stepOf{r.Saga, r.effect} }

// A Reply is an owner's answer on its way back.
type Reply struct {
	Request *Request
	event.Answer
}

// Label implements sim.Message.
func (r *Reply) Label() trace.Label {
	label := r.Request.Label()
	label.What, label.Outcome = trace.Reply, trace.Outcome(r.Status)
	return label
}

// Cancelled tells a process that its saga is to stop and undo.
type Cancelled struct{ wiring }

type sagaEnded struct {
	wiring
	saga event.Saga
}

// wiring is embedded in a message that is only ever told.
type wiring struct{}

func (wiring) Label() trace.Label { return trace.Label{} }

// What one saga may add to the engine's limits, for each step of its plan and one more.
const eventsPerStep = 150

// Build makes the world of a resolved setup, whose sagas a cast plays.
func (l *Layout) Build(setup *world.Setup, cast Cast) *sim.World {
	s := &Site{Layout: l, choices: setup.Choices, services: make([]sim.ID, len(l.Real.Owners))}
	s.outages.site = s
	s.drawStarts()
	size := len(s.sagas) * int(l.Real.longestPlan()+1) * eventsPerStep
	options := sim.Options{
		Latency: Transit, Grace: l.terms.Patience + 1, Bound: &s.outages, Steps: sim.MaxSteps + size, Events: cmp.Or(l.Real.mostEvents, sim.MaxEvents+size),
	}
	s.Sim = setup.NewWorld(options, trace.Second)
	d := &director{site: s, sagas: s.sagas}
	s.Sim.Add(sim.Spec{Name: directorName, Durable: d})
	services := make([]service, len(s.services))
	for i := range services {
		services[i] = service{site: s, books: books{owner: &l.Real.Owners[i]}}
		s.services[i] = s.Sim.Add(sim.Spec{Name: l.actors[i], Durable: &services[i]})
	}
	if outside, plays := setup.Pacer.(Outside); plays {
		d.player = outsiders(s, outside)
	} else {
		d.player = cast(s, setup)
	}
	return s.Sim
}

// drawStarts numbers the sagas in the order of their starts.
func (s *Site) drawStarts() {
	var stream sim.Stream
	s.sagas = make([]Saga, 0, len(s.names))
	for i := range s.Real.Workload {
		batch := &s.Real.Workload[i]
		if stream == nil && batch.Gap.Varies() {
			stream = s.choices.Stream("arrivals")
		}
		for n, at := 0, batch.Start; n < batch.Sagas; n++ {
			if n > 0 {
				at += batch.Gap.Draw(stream)
			}
			for range s.Real.Rivals {
				s.sagas = append(s.sagas, Saga{Plan: batch.Plan, start: at})
			}
		}
	}
	slices.SortStableFunc(s.sagas, func(a, b Saga) int { return cmp.Compare(a.start, b.start) })
	for i := range s.sagas {
		s.sagas[i].Number, s.sagas[i].Name = event.Saga(i+1), s.names[i]
	}
}

// Saga finds one by its number.
func (s *Site) Saga(number event.Saga) *Saga { return &s.sagas[number-1] }

// Call sends a saga's call about any step of the world. key may be empty, and target is
// the id by which an undo names its effect, or 0. cause comes back with the reply.
func (s *Site) Call(ctx *sim.Context, saga *Saga, ask event.Ask, step Step, key event.Key, target event.EffectID, cause sim.Message) *Request {
	request := &Request{
		Call:  event.Call{ID: s.calls + 1, Saga: saga.Number, Ask: ask, Step: s.Real.Step(step), Key: key, Target: target},
		Cause: cause, op: s.op(ask, step), effect: step.Effect, sent: ctx.Now(),
	}
	if ctx.Alive() {
		s.calls++
		ctx.Record(&request.Call)
		ctx.Send(s.services[step.Owner], request)
	}
	return request
}

// Hear records that a reply has reached the code that waits for it.
func (*Site) Hear(ctx *sim.Context, reply *Reply) {
	ctx.Record(&event.Heard{Call: reply.Request.ID, Answer: reply.Answer})
}

// GiveUp records that a process has ceased to wait for an answer.
func (*Site) GiveUp(ctx *sim.Context, request *Request) { ctx.Record(&event.Timeout{Call: request.ID}) }

// End records a saga's ending. keys come with InDoubt.
func (*Site) End(ctx *sim.Context, saga *Saga, ending event.Ending, keys []event.Key) {
	if !ctx.Alive() {
		return
	}
	ctx.Record(&event.Ended{Saga: saga.Number, Ending: ending, Keys: keys})
	for _, service := range saga.awaitedBy {
		ctx.Tell(service, sagaEnded{saga: saga.Number})
	}
	saga.ended, saga.awaitedBy = true, nil
}
