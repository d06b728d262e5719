// Package mission is the world of the published study: tasks arrive in phases, a
// policy says when a specialist is wanted, and a controller recruits and retires
// one through owners that keep their own authority.
package mission

import (
	_ "embed"
	"fmt"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/scenarios/baseline"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/scenarios/internal/mission/oracle"
	"github.com/morphsim/morphsim/scenarios/story"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/conformance"
	"github.com/morphsim/morphsim/verify/judge"
)

const (
	phases        world.ParamName = "phases"
	roleBudget    world.ParamName = "role_budget"
	revisionPhase world.ParamName = "revision_phase"
	outagePhases  world.ParamName = "outage_phases"
	idlePhases    world.ParamName = "idle_phases"
	latency       world.ParamName = "latency"
	timeout       world.ParamName = "timeout"
	phaseLength   world.ParamName = "phase_length"
)

const (
	maxPhases = 1000
	// maxTimeoutsInPhase bounds how often a blocked controller asks, and so the size of a trace.
	maxTimeoutsInPhase = 500
)

func params() []world.Param {
	span := func(from, to int64) faults.Span { return faults.Span{From: from, To: to} }
	return []world.Param{
		{Name: phases, Summary: "how many phases the mission has", Range: span(1, maxPhases), Default: world.Constant(8)},
		{
			Name: roleBudget, Summary: "the most units that the meter may charge (2 × phases)", Range: span(0, 1_000_000),
			Default: func(p world.Params) int64 { return 2 * p[phases] },
		},
		{
			Name: revisionPhase, Summary: "when task:0 arrives again as version 2 (phases − 2)", Range: span(0, maxPhases-1),
			Default: func(p world.Params) int64 { return max(p[phases]-2, 0) },
		},
		{Name: outagePhases, Summary: "how long reconciliation_outage lasts, counting the phase in which it starts", Range: span(0, maxPhases), Default: world.Constant(2)},
		{Name: idlePhases, Summary: "phases with no variance task after which the reactive policy retires", Range: span(1, maxPhases), Default: world.Constant(1)},
		{Name: latency, Summary: "ticks that a message takes", Range: span(1, 1000), Default: world.Constant(5)},
		{
			Name: timeout, Summary: "ticks that a controller waits for an answer (10 × latency)", Range: span(3, 50_000),
			Default: func(p world.Params) int64 { return 10 * p[latency] },
		},
		{
			Name: phaseLength, Summary: "ticks in a phase (100 × latency + 10 × timeout)", Range: span(2, 1_000_000),
			Default: func(p world.Params) int64 { return 100*p[latency] + 10*p[timeout] },
		},
	}
}

//go:embed mission.yaml
var missionStudy string

// Scenario returns the scenario mission.
func Scenario() *world.Scenario {
	return &world.Scenario{
		Name: "mission", Summary: "a controller recruits and retires a specialist as demand changes",
		Events: events, Sentences: []story.Teller{tell}, Judges: judge.Panel{oracle.Judge},
		Specs: []world.Spec{conformance.Transition(fixture.Kernel())}, Studies: map[string]string{"mission": missionStudy},
		Controllers: []world.Controller{baseline.Fixed(), baseline.Minimal(), baseline.Durable(), fixture.Kernel()},
		Pluggable:   true, Policies: policies(), Demands: demands(), Params: params(),
		Faults: []world.NamedFaults{
			world.NoFaults(),
			{Name: "lost_ack", Summary: "the first activation takes effect, and its reply is lost", Rules: lostAck},
			{Name: "reconciliation_outage", Summary: "lost_ack, and the owner then answers unknown for outage_phases", Rules: outage},
		},
		Assumptions: []world.Assumption{world.OwnerChecks, world.ClockBound, world.Deduplication, world.Sealing, world.DurableJournal},
		Fixtures: []string{
			"The issuer, the owners, the store, the network and the workers are fixtures in a simulator.",
			"Proposals are scripted: no language model writes one.",
		},
		Caveats: []string{
			"Under a demand with fixed windows and a fault with no probability, a seed varies only the arithmetic and the start of a burst: " +
				"such runs are design cells, not independent trials of safety.",
			"Nothing here estimates the probability of an attack, the quality of proposals, or readiness for production.",
		},
		Validate: validate, Surface: surface,
		Build: func(setup *world.Setup) (*sim.World, error) { return build(setup, twist{}), nil },
	}
}

func lostAck(world.Params) []faults.Rule { return faults.LostAck() }

func outage(p world.Params) []faults.Rule {
	if p[outagePhases] == 0 {
		return faults.LostAck()
	}
	return faults.ReconciliationOutage(p[outagePhases])
}

func validate(setup *world.Setup) error {
	switch p := setup.Params; {
	case p[revisionPhase] >= p[phases]:
		return &world.ParamError{Name: revisionPhase, Err: fmt.Errorf("%d is past the last phase, %d", p[revisionPhase], p[phases]-1)}
	case p[timeout] <= 2*p[latency]:
		return &world.ParamError{Name: timeout, Err: fmt.Errorf("%d must be longer than a round trip, which is %d", p[timeout], 2*p[latency])}
	case p[phaseLength] > maxTimeoutsInPhase*p[timeout]:
		return &world.ParamError{Name: phaseLength, Err: fmt.Errorf("%d is more than %d timeouts of %d", p[phaseLength], maxTimeoutsInPhase, p[timeout])}
	}
	return nil
}

func surface(setup *world.Setup) faults.Surface {
	p := setup.Params
	s := faults.Surface{
		Owners:  []trace.Actor{trace.Actor(kernel.Store), trace.Actor(fixture.Budget), trace.Actor(fixture.Lifecycle)},
		Others:  []trace.Actor{directorName},
		Ops:     fixture.Ops(kernel.Reserve, kernel.Activate, kernel.Checkpoint, kernel.Fence, kernel.Retire, kernel.Release),
		Actions: faults.Common(), Horizon: sim.Time(p[phases] * p[phaseLength]), Timeout: sim.Time(p[timeout]),
	}
	for n := range int(p[phases]) {
		s.Coordinators = append(s.Coordinators, trace.Actor(recruitName(n+1)))
	}
	return s
}

const (
	// specialists is the most that the owner holds at once.
	specialists = 2
	// reservable is more than admission ever needs: only the meter enforces role_budget.
	reservable = 1 << 30
	// leadRoundTrips is the time that a static controller has to recruit before phase 0.
	leadRoundTrips = 64
)

func build(setup *world.Setup, twist twist) *sim.World {
	p := setup.Params
	site := fixture.NewSite(setup, fixture.Terms{
		Start: -2 * leadRoundTrips * sim.Time(p[latency]), Latency: sim.Time(p[latency]), Timeout: sim.Time(p[timeout]),
		PhaseLength: sim.Time(p[phaseLength]), Budget: reservable,
	})
	d := newDirector(site, setup, twist)
	d.specialists = &fixture.Resources{Capacity: specialists, Denies: twist.denied}
	d.budget = site.AddResources(fixture.Budget, new(fixture.Resources))
	d.lifecycle = site.AddResources(fixture.Lifecycle, d.specialists)
	site.Direct(directorName, d)
	return site.World
}
