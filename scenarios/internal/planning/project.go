package planning

import (
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/plan"
	"github.com/morphsim/morphsim/kernel/transition"
	"github.com/morphsim/morphsim/kernel/work"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/scenarios/internal/planning/oracle"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

const (
	plannerName trace.Actor = "planner"
	usersName   trace.Actor = "people"
	maxHits                 = 2
)

var scope = kernel.Scope{Tenant: "project", Mission: "accepted"}

// A Project is a plan with all that it needs around it: its owners, the user who
// steers it and the two people who decide. It is the process that stands for those
// people. The site's director passes it each fixture.Swapped, by way of Swapped.
type Project struct {
	// Work is asked for the work of a row until it is done, and returns the digest of what it yielded.
	Work func(ctx *sim.Context, row plan.RowID) (yield kernel.Digest, done bool)

	site     *fixture.Site
	approver *fixture.Approver
	rows     []Row
	plan     *plan.Plan
	director sim.ID
	planner  *fixture.Member
	// detailed says that the run is a search's, or has bends. Its trace then says more, and the planner may halt.
	detailed bool
	// plainWork says that no row has work of its own, so that any plan will do.
	plainWork bool
	// afresh has each restart read the whole journal again.
	afresh bool
	space  *workspace

	// timers holds what each timer does.
	timers  []func(*sim.Context)
	reached int // how many rows have been entered
	told    []told
	gates
}

// told is a steer or a ruling that each restart hears again, and how many rows had been entered by then.
type told struct {
	signal  kernel.Signal
	reached int
}

// rowsRepeated is for how many more rows that goes on. The planner needs it for one.
const rowsRepeated = 5

// entered tells the people that a source has been asked about a row.
type entered struct {
	fixture.Wiring
	row int
}

// Add adds a project to a site.
func Add(site *fixture.Site, approver *fixture.Approver, rows []Row, setup *world.Setup) *Project {
	p := &Project{
		site: site, approver: approver, rows: rows, detailed: setup.Searching || setup.Suffers(faults.Bend),
		Work: func(*sim.Context, plan.RowID) (kernel.Digest, bool) { return kernel.Digest{}, true },
		plan: &plan.Plan{
			Name: "plan", Proposer: kernel.Principal(plannerName), Scope: scope, Instructions: mark("instructions"), MaxHits: maxHits,
			CandidateDecider: maintainer.Issuer(), LessonsDecider: curator.Issuer(),
		},
	}
	for _, row := range rows {
		p.plan.Rows = append(p.plan.Rows, row.Row)
	}
	for _, store := range stores[:len(stores)-1] {
		p.plan.Base = append(p.plan.Base, plan.Part{Store: store, Digest: mark(store)})
	}
	if setup.Suffers(faults.Bend) {
		site.Meddler = p
	}
	p.space = &workspace{project: p}
	site.AddOwner(plan.Workspace, p.space)
	site.AddOwner(plan.Checker, &checker{workspace: p.space})
	for _, name := range append(plan.Sources(), plan.Archive) {
		site.AddOwner(name, &source{project: p, name: name})
	}
	p.gates = gates{thinking: setup.Choices.Stream("deciders"), press: site.AddResources(pressName, &fixture.Resources{})}
	p.director = site.World.Add(sim.Spec{Name: usersName, Durable: p})
	return p
}

// Surface returns what faults can strike in a project.
func Surface() faults.Surface {
	s := faults.Surface{
		Coordinators: []trace.Actor{plannerName, rivalName}, Others: []trace.Actor{usersName},
		Ops:     fixture.Ops(plan.Lookup, plan.Work, plan.RunCheck, work.Approve, plan.Freeze, plan.Refresh, plan.Deposit, plan.Summarise, kernel.Announce),
		Actions: append(faults.Common(), faults.Error, faults.Edit, faults.Replay, faults.Rival),
	}
	for _, owner := range append(plan.Sources(), kernel.Store, fixture.ApproverName, plan.Workspace, plan.Checker, plan.Archive, pressName) {
		s.Owners = append(s.Owners, trace.Actor(owner))
	}
	s.AddBends(bendPoints()...)
	return s
}

// Step implements sim.Process.
func (p *Project) Step(ctx *sim.Context, in *sim.Input) {
	switch message, isEntry := in.Message.(entered); {
	case in.Kind == sim.Started:
		p.launch(ctx)
	case in.Kind == sim.TimedOut:
		p.timers[in.Timer](ctx)
	case isEntry && message.row >= p.reached:
		p.reached = message.row + 1
		p.schedule(ctx, message.row)
		for ; len(p.told) > 0 && p.told[0].reached+rowsRepeated < p.reached; p.told = p.told[1:] {
			p.planner.StopRepeating(p.told[0].signal)
		}
	}
	switch member := fixture.Hear(ctx, in); {
	case member == nil || member.Status.Stage != kernel.Holding:
	case member == p.planner:
		p.openGate(ctx)
	default:
		member.Retire(ctx)
	}
}

func (p *Project) launch(ctx *sim.Context) {
	if p.plainWork {
		p.bendPlan(ctx)
	}
	p.space.admitted, p.accepted = p.plan.Base, kernel.Genesis(p.plan.Scope)
	event := &trace.Plan{
		Digest: trace.Digest(p.plan.Digest()), Journal: trace.JournalID(plan.JournalOf(p.plan)), Scope: trace.Scope(p.plan.Scope),
		Instructions: trace.Digest(p.plan.Instructions), Base: parts(p.plan.Base), MaxHits: p.plan.MaxHits,
		CandidateDecider: issuer(p.plan.CandidateDecider), LessonsDecider: issuer(p.plan.LessonsDecider),
	}
	for _, row := range p.rows {
		traced := trace.PlanRow{ID: trace.RowID(row.ID), Gate: row.Gate}
		for _, check := range row.Checks {
			traced.Checks = append(traced.Checks, string(check))
		}
		event.Rows = append(event.Rows, traced)
	}
	if ctx.Record(event); p.detailed {
		ctx.Record(&oracle.Terms{Proposer: trace.Principal(p.plan.Proposer), Timeout: p.site.Terms.Timeout})
	}
	config := plan.Config{Plan: p.plan, Trust: p.site.Trust, Approver: fixture.ApproverName, Timeout: kernel.Time(p.site.Terms.Timeout)}
	restart := func() *kernel.Coordinator { return plan.New(config) }
	if !p.afresh {
		restart = plan.Restarts(config)
	}
	p.planner = p.site.Launch(ctx, plannerName, func(int) kernel.Machine { return restart() })
	p.planner.MayHalt = p.detailed
	p.approver.Serve(work.TaskID(p.plan.Name), p.planner)
}

func issuer(decider kernel.Issuer) trace.Issuer {
	return trace.Issuer{Name: trace.Principal(decider.Name), Key: decider.Key}
}

func (p *Project) after(ctx *sim.Context, wait sim.Time, do func(*sim.Context)) {
	ctx.SetTimer(sim.TimerID(len(p.timers)), wait)
	p.timers = append(p.timers, do)
}

// tell sends the planner a signal, after a bent copy of it if a fault makes one.
func (p *Project) tell(ctx *sim.Context, signal kernel.Signal) {
	copied := signal
	if _, bent := sim.Bend(ctx, signalPoint, "", plannerName, &copied); bent {
		p.say(ctx, copied)
	}
	p.say(ctx, signal)
}

// say sends a signal, and records the steer or the ruling that it is, if it is one.
func (p *Project) say(ctx *sim.Context, signal kernel.Signal) {
	switch signal.Type {
	case plan.SteerSignal:
		recordDecoded[trace.PlanSteer](ctx, signal.Data)
	case plan.RulingSignal:
		recordDecoded[trace.PlanRuling](ctx, signal.Data)
	default:
	}
	p.told = append(p.told, told{signal, p.reached})
	p.planner.Signal(ctx, signal)
}

func recordDecoded[T any, Body interface {
	*T
	trace.Body
}](ctx *sim.Context, data kernel.Payload) {
	if event, err := kernel.Decode[T](data); err == nil {
		ctx.Record(Body(&event))
	}
}

// schedule sets off what the script has others do once a row is entered.
func (p *Project) schedule(ctx *sim.Context, at int) {
	row := &p.rows[at]
	for n, script := range row.Steers {
		about := p.rows[max(min(at+script.Ahead, len(p.rows)-1), 0)].ID
		p.after(ctx, script.After, func(ctx *sim.Context) {
			steer := plan.Steer{Note: mark("steer", at, n), Row: about, ChangesScope: script.ChangesScope}
			sim.Bend(ctx, steerPoint, "", plannerName, &steer)
			p.tell(ctx, steer.Signal())
		})
	}
	for n, wait := range row.Rivals {
		p.after(ctx, wait, func(ctx *sim.Context) {
			p.site.LaunchTransition(ctx, p.rivalGrant(ctx, trace.Actor(fmt.Sprintf("%s-%d-%d", rivalName, at+1, n+1))), transition.Policy{})
		})
	}
	if row.Intrusion != nil {
		p.intrude(ctx, row.Intrusion)
	}
}

func (p *Project) index(id plan.RowID) int {
	return slices.IndexFunc(p.rows, func(row Row) bool { return row.ID == id })
}
