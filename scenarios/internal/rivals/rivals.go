// Package rivals is the smallest world in which proposals race for one head. It
// draws nothing, so that the explorer can visit every state of it.
package rivals

import (
	"slices"
	"strconv"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/transition"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/scenarios/internal/contention/oracle"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/conformance"
	"github.com/morphsim/morphsim/verify/judge"
)

const (
	proposals    world.ParamName = "proposals"
	notices      world.ParamName = "notices"
	lateJobs     world.ParamName = "late_jobs"
	expires      world.ParamName = "expires"
	withdraws    world.ParamName = "withdraws"
	epochs       world.ParamName = "epochs"
	irreversible world.ParamName = "irreversible"
)

const (
	latency sim.Time = 2
	timeout sim.Time = 20
	// horizon is when faults stop, if rules and not moves make them.
	horizon sim.Time = 256
)

const directorName trace.Actor = "organization"

// Scenario returns the scenario rivals.
func Scenario() *world.Scenario {
	flag, off := faults.Span{To: 1}, world.Constant(0)
	s := &world.Scenario{
		Name: "rivals", Summary: "a few proposals each attach a team, and race for one head: the world of explore",
		Judges: judge.Panel{oracle.Rivals}, Specs: []world.Spec{conformance.Transition(fixture.Kernel()), conformance.Supersession(paperScope, fixture.Kernel())},
		Controllers: []world.Controller{fixture.Kernel()}, Pluggable: true,
		Faults: []world.NamedFaults{world.NoFaults()},
		Params: []world.Param{
			{Name: proposals, Summary: "proposals that race for the head", Range: faults.Span{From: 1, To: 4}, Search: faults.Span{From: 2, To: 4}, Default: world.Constant(2)},
			{Name: notices, Summary: "1 to send the losers a notice that the head moved", Range: flag, Search: flag, Default: off},
			{Name: lateJobs, Summary: "1 for a client whose jobs race the fence, in place of one job that starts with each team", Range: flag, Search: flag, Default: off},
			{Name: expires, Summary: "the time at which the proposals expire, or 0 for never", Range: faults.Span{To: 1_000_000}, Default: off},
			{Name: withdraws, Summary: "1 to tell every proposal to retire in the end, whether or not it has won", Range: flag, Default: off},
			{Name: epochs, Yields: true, Summary: "how often the head moves; each later epoch has one proposal, made when the head before it is accepted", Range: faults.Span{From: 1, To: 3}, Default: world.Constant(1)},
			{Name: irreversible, Yields: true, Summary: "1 for an announcement, which cannot be undone, before each team is attached", Range: flag, Default: off},
		},
		Assumptions: world.Assumptions(),
		Fixtures:    []string{"The issuer, the owners, the store and the network are fixtures in a simulator, and proposals are scripted."},
		Caveats:     []string{"This world is kept small enough to search exhaustively. The scenario contention has longer plans, several tenants, and rivals in every epoch."},
		Surface:     surface, Build: build,
	}
	for _, rule := range oracle.Rivals.Invariants {
		s.Reducible = append(s.Reducible, string(rule.Name))
	}
	for _, spec := range s.Specs {
		s.Reducible = append(s.Reducible, spec.Name)
	}
	return s
}

func name(index int) string { return "p" + strconv.Itoa(index+1) }

// transitions counts the proposals of all epochs.
func transitions(params world.Params) int64 { return params[proposals] + params[epochs] - 1 }

func surface(setup *world.Setup) faults.Surface {
	s := faults.Surface{
		Owners:  []trace.Actor{trace.Actor(kernel.Store), trace.Actor(fixture.Budget), trace.Actor(fixture.Team)},
		Others:  []trace.Actor{directorName, fixture.ClientName},
		Ops:     append(fixture.Ops(kernel.Reserve, kernel.Attach, kernel.Checkpoint, kernel.Fence, kernel.Detach, kernel.Release), fixture.JobOp, trace.Op(kernel.HeadMoved)),
		Actions: append(faults.Common(), faults.Prolong, faults.Withdraw), Horizon: horizon, Timeout: timeout,
	}
	if setup.Params[irreversible] == 1 {
		s.Owners, s.Ops = append(s.Owners, trace.Actor(fixture.Membership)), append(s.Ops, trace.Op(kernel.Announce))
	}
	for i := range int(transitions(setup.Params)) {
		s.Coordinators = append(s.Coordinators, trace.Actor(name(i)))
	}
	return s
}

func build(setup *world.Setup) (*sim.World, error) {
	params := setup.Params
	site := fixture.NewSite(setup, fixture.Terms{Latency: latency, Timeout: timeout, PhaseLength: horizon, Budget: transitions(params)})
	teams := &fixture.Resources{StartsJob: params[lateJobs] == 0}
	if !teams.StartsJob {
		teams.Client = site.AddClient(sim.Choices{}, timeout)
	}
	d := &director{
		site: site, rivals: int(params[proposals]), epochs: kernel.Epoch(params[epochs]),
		notifies: params[notices] == 1, withdraws: params[withdraws] == 1, expires: kernel.Never,
	}
	if params[expires] > 0 {
		d.expires = kernel.Time(params[expires])
	}
	d.plan = []kernel.Effect{
		site.AddResources(fixture.Budget, &fixture.Resources{}).Effect(kernel.Reserve, 1),
		site.AddResources(fixture.Team, teams).Effect(kernel.Attach, 1),
	}
	if params[irreversible] == 1 {
		d.plan = slices.Insert(d.plan, 1, site.AddResources(fixture.Membership, &fixture.Resources{}).Effect(kernel.Announce, 0))
	}
	site.Direct(directorName, d)
	return site.World, nil
}

// The director launches the rivals at once, and a successor to each head but the last. It tells a winner to retire.
type director struct {
	site      *fixture.Site `sim:"-"`
	rivals    int
	epochs    kernel.Epoch
	plan      []kernel.Effect
	expires   kernel.Time
	notifies  bool
	withdraws bool
	members   []*fixture.Member
}

// Each member has a timer for its retirement, numbered from firstMember.
const (
	calmBegins sim.TimerID = iota
	firstMember
)

func (d *director) Step(ctx *sim.Context, in *sim.Input) {
	switch {
	case in.Kind == sim.Started:
		ctx.SetTimer(calmBegins, horizon)
		for range d.rivals {
			d.launch(ctx, new(kernel.Genesis(kernel.Scope{Tenant: "t1", Mission: "mission"})))
		}
	case in.Kind != sim.TimedOut:
		d.hear(ctx, in)
	case in.Timer == calmBegins:
		ctx.Calm()
	default:
		d.members[in.Timer-firstMember].Retire(ctx)
	}
}

// launch makes the next proposal, to follow a head.
func (d *director) launch(ctx *sim.Context, head *kernel.Head) {
	i := len(d.members)
	grant := fixture.Issue(ctx, kernel.Proposal{
		Name: name(i), Proposer: kernel.Principal(name(i)), Scope: head.Scope, Expects: head.Ref(), Plan: d.plan, Budget: 1, Expires: d.expires,
	})
	d.members = append(d.members, d.site.LaunchTransition(ctx, grant, transition.Policy{}))
	if d.withdraws {
		ctx.SetTimer(firstMember+sim.TimerID(i), horizon)
	}
}

func (d *director) hear(ctx *sim.Context, in *sim.Input) {
	swapped, moved := in.Message.(fixture.Swapped)
	reporter := fixture.Hear(ctx, in)
	for i, m := range d.members {
		if m == reporter && m.Status.Stage == kernel.Holding && !m.Retiring() {
			ctx.SetTimer(firstMember+sim.TimerID(i), timeout)
		}
		if moved && d.notifies && !m.Ended() && m.Grants[0].Decision.Proposal != swapped.Head.Proposal {
			m.Notify(ctx, kernel.Signal{Type: kernel.HeadMoved, Epoch: swapped.Head.Epoch})
		}
	}
	// A store that breaks its promise accepts an epoch twice, and only the first has a successor.
	if moved && swapped.Head.Epoch < d.epochs && int(swapped.Head.Epoch) > len(d.members)-d.rivals {
		d.launch(ctx, swapped.Head)
	}
}

// paperScope returns how many proposals race in a run that Supersession.tla describes,
// and otherwise 0. That spec knows no refusal, expiry, withdrawal, notice, second job,
// second epoch or second effect.
func paperScope(setup *world.Setup) int {
	if p := setup.Params; len(setup.Moves) == 0 || len(setup.Rules) > 0 || p[notices] != 0 || p[lateJobs] != 0 || p[expires] != 0 || p[withdraws] != 0 ||
		p[epochs] > 1 || p[irreversible] != 0 {
		return 0
	}
	return int(setup.Params[proposals])
}
