package saga

import (
	"slices"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle/event"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// Outside is code that runs outside the engine, and plays a world's sagas through the news that it brings.
type Outside interface {
	sim.Pacer
	// Attach comes first. An error leaves the run with no verdict.
	Attach(*Layout) error
	// Begin starts a saga, or starts it again after a crash. Cancel may follow at once.
	Begin(*Attempt)
	Cancel(*Attempt)
	// Crash says that nothing more of an attempt reaches the world.
	Crash(*Attempt)
}

// An Attempt is one life of the code that plays a saga.
type Attempt struct {
	Saga event.Saga
	Plan string
	// Cancelled says that its saga was cancelled before it began.
	Cancelled bool
	// Lasting makes it stand for every life of its saga, for a caller that cannot tell them apart.
	Lasting bool
	// Process is where its news goes.
	Process sim.ID
}

// An Exchange is news of a call. Exactly one of Ask, Journal and Ending is set.
type Exchange struct {
	wiring
	By *Attempt

	Ask    event.Ask
	Step   Step
	Key    event.Key
	Target event.EffectID

	// Journal names a durable value, which is written if Writes is set.
	Journal string
	Writes  bool
	Value   []byte

	Ending event.Ending
	Keys   []event.Key

	// Reply is called at most once.
	Reply func(Outcome)
}

// An Outcome is what a caller gets: an answer, or a connection that closes with none.
type Outcome struct {
	event.Answer
	Value  []byte
	Closed bool
}

// HungUp is news that a caller has ceased to wait.
type HungUp struct {
	*Exchange
}

// Label implements sim.Message.
func (HungUp) Label() trace.Label { return trace.Label{} }

// Failed is news that leaves the run with no verdict, unless its attempt has crashed.
type Failed struct {
	wiring
	By  *Attempt
	Err error
}

// outsiders is the cast in which outside code plays each saga. It is crashed and
// restarted, and never runs beside a replacement.
func outsiders(site *Site, outside Outside) Player {
	site.outside = &outsideCast{Outside: outside, err: outside.Attach(site.Layout), attempts: map[event.Saga]*Attempt{}}
	journal := site.Sim.Add(sim.Spec{Name: trace.Actor(kernel.Store), Durable: &journal{site: site, values: map[journalName][]byte{}, writers: map[journalName]int{}}})
	return func(saga *Saga, _ int) sim.Process { return &gateway{site: site, saga: saga, journal: journal} }
}

type outsideCast struct {
	Outside
	err          error
	attempts     map[event.Saga]*Attempt
	connections  sim.Stream
	journalCalls int
}

// allows keeps from outside code the faults that it cannot suffer.
func (c *outsideCast) allows(saga *Saga, fault *sim.Fault) bool {
	return fault.Do != trace.Pause && fault.Do != trace.Skew && (fault.Do != trace.Crash || !saga.ended && c.attempts[saga.Number] != nil)
}

// A gateway is the process that stands for one attempt. It makes its calls, and holds their connections.
type gateway struct {
	site    *Site
	saga    *Saga
	journal sim.ID
	attempt *Attempt
	open    []*connection
	timers  sim.TimerID
}

type connection struct {
	*Exchange
	call   event.CallID // 0 for the journal
	timer  sim.TimerID
	silent bool
}

func (g *gateway) Step(ctx *sim.Context, in *sim.Input) {
	outside := g.site.outside
	switch {
	case outside.err != nil:
		ctx.Fail(outside.err)
	case in.Kind == sim.Started:
		g.attempt = &Attempt{Saga: g.saga.Number, Plan: g.site.Real.Plans[g.saga.Plan].Name, Cancelled: g.saga.Cancelled, Process: ctx.Self()}
		outside.attempts[g.saga.Number] = g.attempt
		outside.Begin(g.attempt)
	case in.Kind == sim.TimedOut:
		g.lapse(ctx, g.open[slices.IndexFunc(g.open, func(c *connection) bool { return c.timer == in.Timer })])
	default:
		g.receive(ctx, in.Message)
	}
}

func (g *gateway) receive(ctx *sim.Context, message sim.Message) {
	switch m := message.(type) {
	case Cancelled:
		g.site.outside.Cancel(g.attempt)
	case Died:
		if !g.saga.ended {
			for len(g.open) > 0 {
				g.close(ctx, g.open[0].Exchange)
			}
			ctx.Record(&trace.Fault{Do: trace.Crash})
			ctx.Record(&trace.Restart{})
			g.site.outside.Begin(g.attempt)
		}
	case Failed:
		if m.By == g.attempt || m.By.Lasting {
			ctx.Fail(m.Err)
		}
	case *Exchange:
		if m.By == g.attempt || m.By.Lasting {
			g.send(ctx, m)
		}
	case HungUp:
		if c := g.close(ctx, m.Exchange); c != nil {
			ctx.Record(&event.Timeout{Call: c.call})
		}
	case *Reply:
		if c := g.close(ctx, m.Request.Cause.(*Exchange)); c != nil {
			g.site.Hear(ctx, m)
			c.Reply(Outcome{Answer: m.Answer})
		}
	case journalReply:
		if c := g.close(ctx, m.Exchange); c != nil {
			c.Reply(m.outcome)
		}
	}
}

func (g *gateway) send(ctx *sim.Context, e *Exchange) {
	if e.Ending != "" {
		g.site.End(ctx, g.saga, e.Ending, e.Keys)
		e.Reply(Outcome{Answer: status(event.OK)})
		return
	}
	g.timers++
	c := &connection{Exchange: e, timer: g.timers}
	if g.open = append(g.open, c); e.Journal != "" {
		g.site.outside.journalCalls++
		ctx.Send(g.journal, journalRequest{e, g.site.outside.journalCalls})
	} else {
		c.call = g.site.Call(ctx, g.saga, e.Ask, e.Step, e.Key, e.Target, e).ID
	}
	ctx.SetTimer(c.timer, g.site.slowest+2*Transit)
}

// lapse deals with a connection whose reply is overdue. It closes at once, or else stays
// silent for as long as the world's longest outage allows.
func (g *gateway) lapse(ctx *sim.Context, c *connection) {
	outside, silence := g.site.outside, g.site.outages.left(ctx.Now(), g.saga.Number)
	if !c.silent {
		if outside.connections == nil {
			outside.connections = g.site.choices.Stream("connections")
		}
		if sim.OneIn(outside.connections, 2) {
			silence = 0
		} else if c.silent = silence > 0; c.silent {
			g.site.outages.open(ctx.Now(), g.saga.Number).silent++
		}
	}
	if silence > 0 {
		ctx.SetTimer(c.timer, silence)
		return
	}
	g.close(ctx, c.Exchange)
	ctx.Record(&event.Timeout{Call: c.call, Closed: true})
	c.Reply(Outcome{Closed: true})
}

// close returns the connection of an exchange, if it was still open.
func (g *gateway) close(ctx *sim.Context, e *Exchange) *connection {
	at := slices.IndexFunc(g.open, func(c *connection) bool { return c.Exchange == e })
	if at < 0 {
		return nil
	}
	c := g.open[at]
	g.open = slices.Delete(g.open, at, at+1)
	if ctx.CancelTimer(c.timer); c.silent {
		g.site.outages.open(ctx.Now(), g.saga.Number).silent--
	}
	return c
}
