package lease

import (
	"example.com/lease/rules"

	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

const (
	term    sim.Time = 20  // of a lease
	horizon sim.Time = 100 // when faults stop
)

type (
	acquire struct{}
	grant   struct{ token int }
	// A write that is fenced asks the storage to refuse it if it has seen a later token.
	write struct {
		token  int
		fenced bool
	}
)

func (acquire) Label() trace.Label { return trace.Label{What: trace.Request, Op: "acquire"} }
func (grant) Label() trace.Label   { return trace.Label{What: trace.Reply, Op: "acquire"} }
func (write) Label() trace.Label   { return trace.Label{What: trace.Request, Op: "write"} }

// A client asks for the lease, and writes once under it.
type client struct {
	lock, storage sim.ID
	// fences is the repair. The planted bug is a client that trusts its lease to outlast its write.
	fences bool
}

func (c *client) Step(ctx *sim.Context, in *sim.Input) {
	if in.Kind == sim.Started {
		ctx.Send(c.lock, acquire{})
	} else if granted, ok := in.Message.(grant); ok {
		ctx.Send(c.storage, write{token: granted.token, fenced: c.fences})
	}
}

// The lock grants the lease to each client in turn. It also ends the faults.
type lock struct {
	waiting         []sim.ID
	token           int
	held, exclusive bool
}

const (
	expiry sim.TimerID = iota
	calm
)

func (l *lock) Step(ctx *sim.Context, in *sim.Input) {
	switch {
	case in.Kind == sim.Started:
		ctx.SetTimer(calm, horizon)
	case in.Kind == sim.Received:
		l.waiting = append(l.waiting, in.From)
	case in.Kind == sim.TimedOut && in.Timer == calm:
		ctx.Calm()
	case in.Kind == sim.TimedOut:
		l.held = false
		ctx.Record(&rules.Expired{})
	}
	if len(l.waiting) > 0 && (!l.held || !l.exclusive) {
		next := l.waiting[0]
		l.waiting, l.token, l.held = l.waiting[1:], l.token+1, true
		ctx.Record(&rules.Granted{Client: ctx.Name(next), Token: l.token})
		ctx.Send(next, grant{l.token})
		ctx.SetTimer(expiry, term)
	}
}

// The storage remembers the latest token that it has seen.
type storage struct{ newest int }

func (s *storage) Step(ctx *sim.Context, in *sim.Input) {
	if w, ok := in.Message.(write); ok {
		s.newest = max(s.newest, w.token)
		ctx.Record(&rules.Written{Token: w.token, Accepted: !w.fenced || w.token == s.newest})
	}
}
