// Package contention is the world in which several proposals race for each head,
// over several epochs and tenants, while a client submits jobs regardless of fences.
package contention

import (
	_ "embed"
	"fmt"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/scenarios/baseline"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/scenarios/internal/contention/oracle"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/conformance"
	"github.com/morphsim/morphsim/verify/judge"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

const (
	proposals    world.ParamName = "proposals"
	epochs       world.ParamName = "epochs"
	tenants      world.ParamName = "tenants"
	budget       world.ParamName = "budget"
	latencyParam world.ParamName = "latency"
	timeoutParam world.ParamName = "timeout"
	backoff      world.ParamName = "backoff"
)

// The world's times, in ticks; the first two are defaults. A round is one epoch's race, and the phase of its rules.
const (
	latency sim.Time = 2
	timeout sim.Time = 20
	round   sim.Time = 128
	// longestLag is how long after its round opens a proposal may start.
	longestLag sim.Time = 24
	// aftermath is how long faults go on after the last round, while transitions close.
	aftermath = 2 * round
)

//go:embed contention.yaml
var contentionStudy string

// Scenario returns the scenario contention.
func Scenario() *world.Scenario {
	span := func(from, to int64) faults.Span { return faults.Span{From: from, To: to} }
	return &world.Scenario{
		Name: "contention", Summary: "several proposals race for each head, over several epochs and tenants",
		Judges: judge.Panel{oracle.Judge}, Specs: []world.Spec{conformance.Transition(fixture.Kernel()), conduct()}, Studies: map[string]string{"contention": contentionStudy},
		Controllers: controllers(), Pluggable: true,
		Faults: append([]world.NamedFaults{world.NoFaults()}, fixture.Rough(timeout)...),
		Params: []world.Param{
			{Name: proposals, Summary: "proposals that race for each head", Range: span(1, 1000), Search: span(2, 8), Default: world.Constant(4)},
			{Name: epochs, Summary: "rounds of proposals, each against the latest head", Range: span(1, 16), Search: span(1, 3), Default: world.Constant(3)},
			{Name: tenants, Summary: "tenants, each with a head and a budget of its own", Range: span(1, 100), Search: span(1, 2), Default: world.Constant(2)},
			{Name: budget, Summary: "the most units that one tenant may have reserved at once", Range: span(0, 1_000_000), Search: span(6, 48), Default: world.Constant(64)},
			{Name: latencyParam, Yields: true, Summary: "ticks that a message takes", Range: span(1, 100), Default: world.Constant(int64(latency))},
			{Name: timeoutParam, Yields: true, Summary: "ticks that a coordinator waits for a reply; more than a round trip", Range: span(3, 10_000), Default: func(p world.Params) int64 {
				return p[latencyParam] * int64(timeout/latency)
			}},
			{Name: backoff, Yields: true, Summary: "the percentage by which that wait grows with each timeout in a row, up to eight times", Range: span(0, 700), Default: world.Constant(0)},
		},
		Assumptions: world.Assumptions(), Fixtures: fixtures(),
		Caveats:  []string{"The plans, the times and the rates of faults are made up. They exercise the protocol, and model no real deployment."},
		Validate: func(setup *world.Setup) error { return raceOf(setup.Params).validate() },
		Surface: func(setup *world.Setup) faults.Surface {
			r := raceOf(setup.Params)
			s := r.surface()
			if setup.Controller.Wary {
				r.addBends(&s)
			}
			return s
		},
		Build: func(setup *world.Setup) (*sim.World, error) {
			return raceOf(setup.Params).build(setup), nil
		},
	}
}

// conduct holds the kernel alone to how it is said to go about its calls.
func conduct() world.Spec {
	kernelName := fixture.Kernel().Name
	return world.Spec{
		Name: "the kernel's conduct",
		Applies: func(setup *world.Setup) bool {
			return setup.Break == "" && len(setup.Moves) == 0 && setup.Controller.Name == kernelName
		},
		Check: func(setup *world.Setup, run trace.Trace) (*verdict.Violation, error) {
			if at, detail := oracle.Misconduct(run, raceOf(setup.Params).timeout); detail != "" {
				return &verdict.Violation{Invariant: world.Conformance, Event: at + 1, Detail: detail}, nil
			}
			return nil, nil
		},
	}
}

func controllers() []world.Controller {
	return []world.Controller{baseline.Minimal(), baseline.Durable(), fixture.Kernel()}
}

func fixtures() []string {
	return []string{"The issuer, the owners, the store, the network and the client are fixtures in a simulator, and proposals are scripted."}
}

// A race is the shape of a world.
type race struct {
	proposals, epochs, tenants int
	budget, backoff            int64
	latency, timeout           sim.Time
	plans                      [][]kernel.Op
	// scripted starts all proposals at once, sends no notices and leaves nothing to chance.
	scripted bool
}

// plans go on after their reservation with these verbs. Between them they use every
// owner, two resources that run jobs, and an effect that cannot be undone.
var plans = [][]kernel.Op{
	{kernel.Attach},
	{kernel.Activate},
	{kernel.Enrol, kernel.Attach},
	{kernel.Announce, kernel.Activate},
	{kernel.Activate, kernel.Assign},
	{kernel.Activate, kernel.Attach},
}

var ownerOf = map[kernel.Op]kernel.Address{
	kernel.Reserve: fixture.Budget, kernel.Activate: fixture.Lifecycle, kernel.Attach: fixture.Team,
	kernel.Enrol: fixture.Membership, kernel.Announce: fixture.Membership, kernel.Assign: fixture.Work,
}

var owners = []kernel.Address{fixture.Budget, fixture.Lifecycle, fixture.Membership, fixture.Team, fixture.Work}

func raceOf(p world.Params) race {
	return race{
		proposals: int(p[proposals]), epochs: int(p[epochs]), tenants: int(p[tenants]), budget: p[budget], plans: plans,
		latency: sim.Time(p[latencyParam]), timeout: sim.Time(p[timeoutParam]), backoff: p[backoff],
	}
}

// mostTransitions keeps a run within the engine's limit of events.
const mostTransitions = 12_000

func (r race) validate() error {
	if r.timeout <= 2*r.latency {
		return &world.ParamError{Name: timeoutParam, Err: fmt.Errorf("%d is no longer than a round trip of %d, so no reply would be in time", r.timeout, 2*r.latency)}
	}
	if all := r.proposals * r.epochs * r.tenants; all > mostTransitions {
		return &world.ParamError{Name: proposals, Err: fmt.Errorf("times epochs and tenants, that is %d transitions in one run, and the limit is %d", all, mostTransitions)}
	}
	return nil
}

func (r race) horizon() sim.Time { return sim.Time(r.epochs)*round + aftermath }

// name is that of a proposal and its coordinator. Its numbers count from 0 here and from 1 in the name.
func name(tenant, epoch, slot int) string {
	return fmt.Sprintf("t%d-e%d-p%d", tenant+1, epoch+1, slot+1)
}

// planVerbs are those of effects and of their cleanup.
var planVerbs = []kernel.Op{
	kernel.Reserve, kernel.Activate, kernel.Attach, kernel.Enrol, kernel.Assign, kernel.Announce,
	kernel.Checkpoint, kernel.Fence, kernel.Release, kernel.Retire, kernel.Detach, kernel.Expel, kernel.Unassign,
}

func (r race) surface() faults.Surface {
	s := faults.Surface{
		Owners: []trace.Actor{storeName}, Others: []trace.Actor{directorName, fixture.ClientName},
		Ops:     fixture.Ops(planVerbs...),
		Actions: append(faults.Common(), faults.Prolong, faults.Withdraw), Horizon: r.horizon(), Timeout: r.timeout,
	}
	s.Ops = append(s.Ops, fixture.JobOp, trace.Op(kernel.HeadMoved), trace.Op(gossip))
	for _, owner := range owners {
		s.Owners = append(s.Owners, trace.Actor(owner))
	}
	for tenant := range r.tenants {
		for epoch := range r.epochs {
			for slot := range r.proposals {
				s.Coordinators = append(s.Coordinators, trace.Actor(name(tenant, epoch, slot)))
			}
		}
	}
	return s
}

func (r race) build(setup *world.Setup) *sim.World {
	choices := setup.Choices
	if r.scripted {
		choices = sim.Choices{}
	}
	var v variety
	var rival intruder
	if setup.Searching && !r.scripted {
		v, rival = drawVariety(setup, choices), newIntruder(choices.Stream("intrusions"))
	}
	var others []*fixture.Signer
	if v.issuers != nil {
		others = append(others, auditor)
	}
	// An effect takes three round trips to make, and three to undo.
	backlog := sim.Time(v.long.effects) * 24 * r.latency
	site := fixture.NewSite(setup, fixture.Terms{Latency: r.latency, Timeout: r.timeout, Backoff: r.backoff, PhaseLength: round, Budget: r.budget, Backlog: backlog}, others...)
	if v.exactClocks {
		site.Trust = &kernel.Trust{Issuers: site.Trust.Issuers, Verify: site.Trust.Verify}
	}
	d := newDirector(site, r, choices)
	if d.variety, d.intruder = v, rival; setup.Suffers(faults.Bend) {
		site.Meddler = d
	}
	client := site.AddClient(choices, timeout)
	for _, owner := range owners {
		d.owners[owner] = site.AddResources(owner, &fixture.Resources{Client: client, Capacity: v.capacity})
	}
	site.Direct(directorName, d)
	return site.World
}
