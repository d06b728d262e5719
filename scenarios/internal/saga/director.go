package saga

import (
	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle/event"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

const directorName trace.Actor = "workload"

// The director starts each saga at its time, and then begins the calm.
type director struct {
	site    *Site  `sim:"-"`
	player  Player `sim:"-"`
	sagas   []Saga
	started int
}

const (
	nextStart sim.TimerID = iota
	calmBegins
)

func (d *director) Step(ctx *sim.Context, in *sim.Input) {
	switch {
	case in.Kind == sim.Started:
		if ctx.Record(d.site.terms); !d.site.Real.OnDemand {
			d.startUpTo(ctx, 0)
		}
	case in.Kind == sim.Received:
		if failed, is := in.Message.(Failed); is {
			ctx.Fail(failed.Err)
		} else if _, is := in.Message.(Wanted); is {
			d.start(ctx, &d.sagas[d.started])
			d.started++
			ctx.SetTimer(calmBegins, d.site.lifetime)
		}
	case in.Kind == sim.TimedOut && in.Timer == nextStart:
		d.startUpTo(ctx, d.sagas[d.started].start)
	case in.Kind == sim.TimedOut:
		ctx.Calm()
	}
}

func (d *director) startUpTo(ctx *sim.Context, now sim.Time) {
	for ; d.started < len(d.sagas); d.started++ {
		saga := &d.sagas[d.started]
		if saga.start > now {
			ctx.SetTimer(nextStart, saga.start-now)
			return
		}
		d.start(ctx, saga)
	}
	ctx.SetTimer(calmBegins, d.site.lifetime)
}

func (d *director) start(ctx *sim.Context, saga *Saga) {
	ctx.Record(&event.Start{Saga: saga.Number, Process: saga.Name, Plan: saga.Plan})
	ctx.Spawn(sim.Spec{Name: saga.Name, Boot: func(incarnation int) sim.Process {
		return &cancellable{saga: saga, player: d.player(saga, incarnation)}
	}})
}

// A cancellable is a player's process, with the fault cancel carried out for it. The
// cancel comes before any other input, so that of a saga's two processes one never ends
// done in ignorance of a cancel that the other acts on.
type cancellable struct {
	saga   *Saga `sim:"-"`
	player sim.Process
	told   bool
}

func (c *cancellable) Step(ctx *sim.Context, in *sim.Input) {
	switch {
	case in.Kind == sim.Started:
		c.player.Step(ctx, in)
		c.tell(ctx)
	case in.Kind != sim.Disturbed:
		if c.tell(ctx); ctx.Alive() {
			c.player.Step(ctx, in)
		}
	case in.Fault.Do == faults.Cancel && !c.saga.ended && !c.saga.Cancelled:
		c.saga.Cancelled = true
		ctx.Record(&event.Cancel{Saga: c.saga.Number})
		c.tell(ctx)
	}
}

func (c *cancellable) tell(ctx *sim.Context) {
	if c.saga.Cancelled && !c.told && ctx.Alive() {
		c.told = true
		c.player.Step(ctx, &sim.Input{Kind: sim.Received, Message: Cancelled{}})
	}
}
