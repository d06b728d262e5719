// Package workgraph holds the worlds amendment, continuation and retained, in which
// the kernel runs a task and is asked to change it. Their fixtures are the
// Services, which another world can add to a site of its own.
package workgraph

import (
	"slices"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/work"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// The names of the services.
const (
	workerName   kernel.Address = "worker"
	playerName   kernel.Address = "player"
	diskName     kernel.Address = "disk"
	adviserName  kernel.Address = "adviser"
	operatorName trace.Actor    = "operator"
)

// The resources that the services hold.
const (
	Sink    work.Resource = "sink"
	Camera  work.Resource = "camera"
	Scanner work.Resource = "scanner"
	Mirror  work.Resource = "mirror"
)

var resources = []work.Resource{Sink, Camera, Scanner, Mirror}

// held says whose each resource is, in the order in which faults take them.
var held = map[kernel.Address][]work.Resource{playerName: {Sink}, workerName: {Camera, Scanner}, diskName: {Mirror}}

// Services are a worker, a media player, a disk and an adviser, with an operator
// who starts tasks, asks for their changes, and observes each lost resource.
type Services struct {
	// SinkFrames, if it is not zero, is how many frames' audio the sink takes before it dies.
	SinkFrames int
	// Flaky makes some attempts fail in passing.
	Flaky bool

	site     *fixture.Site
	approver *fixture.Approver
	operator sim.ID
	failures sim.Stream
	lags     sim.Stream

	tasks []*Task
	// lost lists the dead resources. The operator has noticed the first few.
	lost    []work.Resource
	noticed int
}

// Add adds the services to a site.
func Add(site *fixture.Site, approver *fixture.Approver, choices sim.Source) *Services {
	s := &Services{site: site, approver: approver, failures: choices.Stream("work failures"), lags: choices.Stream("work lags")}
	site.AddOwner(workerName, &worker{executor: executor{s, workerName}, answers: map[kernel.Payload]*Reply{}})
	site.AddOwner(playerName, &player{effectOwner: effectOwner{executor{s, playerName}}, positions: map[showing]int{}})
	site.AddOwner(diskName, &disk{effectOwner{executor{s, diskName}}})
	site.AddOwner(adviserName, &adviser{services: s})
	s.operator = site.World.Add(sim.Spec{Name: operatorName, Durable: operator{s}})
	return s
}

// Expose adds the services' processes, ops and fault to a surface. The store, the
// approver and the tasks' coordinators are the caller's to add.
func Expose(surface *faults.Surface) {
	for _, owner := range []kernel.Address{workerName, playerName, diskName, adviserName} {
		surface.Owners = append(surface.Owners, trace.Actor(owner))
	}
	for _, op := range []kernel.Op{work.Compute, work.Approve, work.Advise, kernel.Op(play), kernel.Op(save)} {
		if !slices.Contains(surface.Ops, trace.Op(op)) {
			surface.Ops = append(surface.Ops, trace.Op(op))
		}
	}
	surface.Actions = append(surface.Actions, faults.Lose)
}

func (s *Services) task(id work.TaskID) *Task {
	if at := slices.IndexFunc(s.tasks, func(t *Task) bool { return t.ID == id }); at >= 0 {
		return s.tasks[at]
	}
	return nil
}

func (s *Services) isLost(resource work.Resource) bool { return slices.Contains(s.lost, resource) }

func (s *Services) lose(ctx *sim.Context, resource work.Resource) {
	if !s.isLost(resource) {
		s.lost = append(s.lost, resource)
		ctx.Record(&trace.WorkLoss{Resource: trace.WorkResource(resource)})
		ctx.Tell(s.operator, resourceDied{})
	}
}
