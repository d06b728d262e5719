package saga_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/scenarios/internal/saga"
	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle/event"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

const (
	delay  = 30 * trace.Second
	outage = 2 * trace.Minute
)

// An insister is a player that is no machine. It asks for every step at once, again after each timeout until all are made.
type insister struct {
	site    *saga.Site
	saga    *saga.Saga
	keyless bool
	made    map[string]bool
}

func (p *insister) Step(ctx *sim.Context, in *sim.Input) {
	steps := p.site.Real.Plans[p.saga.Plan].Steps
	if reply, replied := in.Message.(*saga.Reply); replied {
		if p.site.Hear(ctx, reply); reply.Status == event.OK {
			p.made[reply.Request.Owner] = true
		}
		if len(p.made) == len(steps) {
			p.site.End(ctx, p.saga, event.Done, nil)
			ctx.Exit()
		}
		return
	}
	for _, step := range steps {
		key := event.Key(p.saga.Name)
		if p.keyless {
			key = ""
		}
		if !p.made[p.site.Real.Step(step).Owner] {
			p.site.Call(ctx, p.saga, event.Make, step, key, 0, nil)
		}
	}
	ctx.SetTimer(0, p.site.Timeout)
}

func insisting(sagas int, keyless bool) *world.Scenario {
	owner := func(name string) saga.Owner {
		return saga.Owner{
			Name: name, Effects: []saga.Effect{{Endpoint: saga.Endpoint{Name: "make"}}},
			Promises: kernel.Promises{Deduplication: kernel.Time(outage + delay)}, Latency: sim.Uniform(0, 50),
		}
	}
	w := &saga.World{
		Name: "test", Noun: "saga", Owners: []saga.Owner{owner("a"), owner("b")}, Rivals: 1, Delay: delay, Outage: outage,
		Plans: []saga.Plan{{Steps: []saga.Step{{Owner: 0}, {Owner: 1}}}}, Faults: faults.OfServices(),
		Workload: []saga.Batch{{Sagas: sagas, Gap: sim.Uniform(0, 40*trace.Second)}},
	}
	source := &saga.Source{World: func(world.Params) (*saga.World, error) { return w, nil }}
	return source.Scenario(func(site *saga.Site, _ *world.Setup) saga.Player {
		return func(s *saga.Saga, _ int) sim.Process {
			return &insister{site: site, saga: s, keyless: keyless, made: map[string]bool{}}
		}
	})
}

func TestCallsWithNoKeyAreJudgedByTheirEffects(t *testing.T) {
	lost := []faults.Rule{{Do: trace.Drop, What: trace.Reply, From: "b", Nth: faults.Some(faults.Exactly(1))}}
	for keyless, want := range map[bool]bool{false: false, true: true} {
		scenario := insisting(1, keyless)
		run, err := scenario.Simulate(world.Setup{Rules: lost})
		require.NoError(t, err)
		v, err := scenario.Judge(run)
		require.NoError(t, err)
		_, twice := v.Violated(verdict.StableEffect)
		assert.Equal(t, want, twice)
	}
}

// Each of these rules fires whenever it can, and would last a day.
func TestNoRuleOutlastsTheTwoBounds(t *testing.T) {
	day := faults.Some(faults.Exactly(trace.Day))
	all := []faults.Rule{
		{Do: trace.Drop}, {Do: faults.Fail}, {Do: faults.Hold}, {Do: faults.Forget},
		{Do: trace.Delay, For: day}, {Do: trace.Duplicate, For: day}, {Do: faults.Throttle, For: day},
		{Do: trace.Crash, What: trace.Reply, For: faults.Some(faults.Exactly(trace.Second))}, {Do: trace.Crash, What: trace.Reply, For: day}, {Do: trace.Partition, What: trace.Request, For: day},
		{Do: trace.Down, What: trace.Request, For: day}, {Do: faults.Error, What: trace.Request, For: day}, {Do: trace.Pause, What: trace.Request, For: day},
	}
	scenario, longest := insisting(4, false), trace.Time(0)
	for i, first := range all {
		for j, second := range all {
			run, err := scenario.Simulate(world.Setup{Rules: []faults.Rule{first, second}, Seed: uint32(i*len(all) + j)})
			require.NoError(t, err)
			began, sent, ended := map[event.Saga]trace.Time{}, map[event.CallID]trace.Time{}, map[event.Saga]bool{}
			for _, e := range run {
				switch body := e.Body.(type) {
				case *event.Start:
					began[body.Saga] = e.Time
				case *event.Call:
					sent[body.ID] = e.Time
				case *event.Served:
					require.True(t, body.Made == 0 || e.Time-sent[body.Call] <= delay, "%s %s", first, second)
				case *event.Ended:
					if !ended[body.Saga] {
						require.LessOrEqual(t, e.Time-began[body.Saga], outage+trace.Second, "%s %s", first, second)
						ended[body.Saga], longest = true, max(longest, e.Time-began[body.Saga])
					}
				}
			}
			require.Len(t, ended, 4)
		}
	}
	assert.Greater(t, longest, outage-10*trace.Second, "the bound is also reached")
}

// A rereader loads its journal again as soon as it has it.
type rereader struct{}

func (rereader) Step(_ kernel.Input, out *kernel.Commands) {
	out.Send(&kernel.Request{To: kernel.Store, Op: kernel.Load, Journal: "journal"})
}

func TestARunawayInASmallDrawnWorldIsCutShort(t *testing.T) {
	runaway := world.Controller{Name: "runaway", New: func(world.Assignment) kernel.Machine { return rereader{} }}
	_, err := saga.Scenario().Simulate(world.Setup{Controller: runaway})
	require.ErrorIs(t, err, sim.ErrTooLong)
	assert.ErrorContains(t, err, "40000 events")
}
