package crashtest

import (
	"crypto/rand"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/host"
	"github.com/morphsim/morphsim/kernel/host/database"
	"github.com/morphsim/morphsim/kernel/transition"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/scenarios/internal/contention"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// patience only keeps a broken test from hanging.
const patience = time.Minute

var scope = kernel.Scope{Tenant: "tenant", Mission: "mission"}

func actor[T ~string](name T) trace.Actor { return trace.Actor(name) }

// A trial is coordinators that propose against one head. It is the director of a
// simulated world whose clock stands still until one of them halts, and whose store
// is a copy of the database, brought up to date before anything else is recorded.
type trial struct {
	t      *testing.T
	orders orders
	names  []string
	// denies makes the owner of specialists refuse.
	denies bool
	// atWrite is told of each halt at a write. It releases it, now or later, or returns true for a kill.
	atWrite func(*arrival) (kill bool)

	store    host.Store
	plan     []kernel.Effect
	children []*child
	arrivals chan *arrival
	current  *arrival
	swapped  bool
}

func newTrial(t *testing.T, location string, names ...string) *trial {
	return &trial{
		t: t, names: names, arrivals: make(chan *arrival),
		orders:  orders{Location: location, Namespace: rand.Text(), Timeout: host.Ticks(patience)},
		atWrite: func(a *arrival) bool { a.release(); return false },
	}
}

// run returns the record, and the verdict on it.
func (r *trial) run() (trace.Trace, verdict.Verdict) {
	db, err := database.Open(r.t.Context(), r.orders.Location)
	require.NoError(r.t, err)
	defer func() { assert.NoError(r.t, db.Close()) }()
	r.store = db.Namespace(r.orders.Namespace)

	site := fixture.NewSite(new(contention.Scenario().Resolve(world.Setup{})), fixture.Terms{Latency: 1, Timeout: 10, Budget: 2})
	r.plan = []kernel.Effect{
		site.AddResources(fixture.Budget, &fixture.Resources{}).Effect(kernel.Reserve, 1),
		site.AddResources(fixture.Lifecycle, &fixture.Resources{Denies: r.denies}).Effect(kernel.Activate, 1),
	}
	site.Direct("organization", r)
	record, err := site.World.Run()
	require.NoError(r.t, err)
	judged, err := contention.Scenario().Judge(record)
	require.NoError(r.t, err)
	return record, judged
}

// The director's two timers alternate, each long enough for a request and its reply.
const (
	listen sim.TimerID = iota
	respond
	roundTrip sim.Time = 3
)

func (r *trial) Step(ctx *sim.Context, in *sim.Input) {
	switch {
	case in.Kind == sim.Started:
		for _, name := range r.names {
			r.launch(ctx, name)
		}
		ctx.SetTimer(listen, roundTrip)
	case in.Kind != sim.TimedOut:
	case in.Timer == respond:
		r.respond(ctx, r.current)
		ctx.SetTimer(listen, roundTrip)
	case slices.ContainsFunc(r.children, func(c *child) bool { return !c.ended }):
		select {
		case r.current = <-r.arrivals:
		case <-time.After(patience):
			r.t.Fatal("no coordinator has done anything")
		}
		if r.current.Moment != beforeWrite {
			r.copyDatabase(ctx)
		}
		ctx.SetTimer(respond, roundTrip)
	default:
		ctx.Calm()
	}
}

func (r *trial) launch(ctx *sim.Context, name string) {
	genesis := kernel.Genesis(scope)
	grant := fixture.Issue(ctx, kernel.Proposal{
		Name: name, Proposer: kernel.Principal(name), Scope: scope, Expects: genesis.Ref(), Plan: r.plan, Budget: 1, Expires: kernel.Never,
	})
	ctx.Record(&trace.Launch{
		Coordinator: actor(name), Proposal: trace.Digest(grant.Decision.Proposal),
		Decision: trace.Digest(grant.Decision.Digest()), Mandate: trace.Digest(grant.Mandate.Digest()),
	})
	c := &child{trial: r, name: name, grant: grant, calls: map[*kernel.Request]*arrival{}}
	c.id, r.children = ctx.Spawn(sim.Spec{Name: actor(name), Durable: c}), append(r.children, c)
	c.start()
}

func (r *trial) respond(ctx *sim.Context, a *arrival) {
	switch c := a.who; {
	case a.process != c.command || c.ended:
	case a.Moment == calling:
		c.calls[a.Request] = a
		c.send(ctx, a.Request)
	case a.Moment == reporting:
		r.hear(ctx, a)
	case r.atWrite(a):
		c.kill()
		c.act(ctx, func(ctx *sim.Context) {
			ctx.Record(&trace.Fault{Do: trace.Crash})
			ctx.Record(&trace.Restart{})
		})
		c.start()
	}
}

func (r *trial) hear(ctx *sim.Context, a *arrival) {
	c := a.who
	c.act(ctx, func(ctx *sim.Context) {
		ctx.Record(&trace.Status{Stage: trace.Stage(a.Status.Stage), Resource: trace.OperationID(a.Status.Resource)})
	})
	a.release()
	if c.ended = a.Status.Stage == kernel.Ended; c.ended {
		require.NoError(r.t, c.command.Wait())
	} else if !c.told {
		c.told = true
		ctx.Record(&trace.Retire{Coordinator: actor(c.name)})
	}
}

// copyDatabase repeats to the simulated store what the database has gained. The
// database keeps no order between journals and heads, so where one reading finds
// both, the swap goes after its intent to commit and before all else.
func (r *trial) copyDatabase(ctx *sim.Context) {
	journals, lineage := r.readDatabase()
	require.LessOrEqual(r.t, len(lineage), 1)
	copyUpTo := func(c *child, end int) {
		for ; c.copied < end; c.copied++ {
			c.send(ctx, &kernel.Request{
				To: kernel.Store, Op: kernel.Append, Journal: transition.JournalOf(c.grant), Revision: c.copied, Record: journals[c][c.copied],
			})
		}
	}
	for _, c := range r.children {
		if !r.swapped && len(lineage) > 0 && lineage[0].Proposal == c.grant.Decision.Proposal {
			copyUpTo(c, slices.Index(journals[c], journals[c].First(kernel.CommitRecord))+1)
			c.send(ctx, &kernel.Request{To: kernel.Store, Op: kernel.Swap, Head: &lineage[0]})
			r.swapped = true
		}
	}
	for _, c := range r.children {
		require.GreaterOrEqual(r.t, len(journals[c]), c.copied, "the database has lost a record")
		copyUpTo(c, len(journals[c]))
	}
}

// readDatabase reads until the head is the same on both sides of the journals, and
// no call fails: a connection from before a restart of the server fails once.
func (r *trial) readDatabase() (map[*child]kernel.Journal, kernel.Lineage) {
	ctx := r.t.Context()
	for deadline := time.Now().Add(patience); ; {
		var before, after kernel.Lineage
		journals := map[*child]kernel.Journal{}
		before, err := r.store.Lineage(ctx, scope, 1)
		for _, c := range r.children {
			if err == nil {
				journals[c], err = r.store.Load(ctx, transition.JournalOf(c.grant))
			}
		}
		if err == nil {
			after, err = r.store.Lineage(ctx, scope, 1)
		}
		if err == nil && slices.Equal(before, after) {
			return journals, after
		}
		require.True(r.t, time.Now().Before(deadline), "the database cannot be read: %v", err)
	}
}

// A fate is what a record says became of one proposal.
type fate struct {
	Effects []trace.Op
	Endings []trace.Ending
}

func fatesOf(record trace.Trace) map[string]fate {
	names, fates := map[trace.Digest]string{}, map[string]fate{}
	for _, event := range record {
		switch body := event.Body.(type) {
		case *trace.Proposal:
			names[body.Digest] = body.Name
		case *trace.Effect:
			f := fates[names[body.Proposal]]
			fates[names[body.Proposal]] = fate{append(f.Effects, body.Verb), f.Endings}
		case *trace.Append:
			if f := fates[names[body.Proposal]]; body.Ending != "" {
				fates[names[body.Proposal]] = fate{f.Effects, append(f.Endings, body.Ending)}
			}
		}
	}
	return fates
}

// madeAndUndone is the fate of a whole plan: each effect and each step of its cleanup, once.
func madeAndUndone(ending trace.Ending) fate {
	return fate{[]trace.Op{"reserve", "activate", "checkpoint", "fence", "retire", "release"}, []trace.Ending{ending}}
}
