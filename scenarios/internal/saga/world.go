// Package saga runs a user's own world: sagas across owners that promise only what a
// world file says. An owner's books (books.go) know nothing of messages or faults, and
// the process around them (service.go) nothing of who calls. A Player is the code that
// does: a controller's machine (machine.go), or anything else that can use a Site.
package saga

import (
	"cmp"
	"slices"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle/event"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// The limits of a world.
const (
	MaxOwners = 1000
	MaxPlans  = 1000
	MaxSteps  = 64
	MaxSagas  = 250_000
	MaxRivals = 16
	// MaxDrawn is the longest that a distribution may give.
	MaxDrawn = 30 * trace.Day
)

// Forever is a key's life that does not end.
const Forever = sim.Time(kernel.Never)

// Transit is how long an undisturbed message takes.
const Transit sim.Time = 1

// A World is what a world file says, with a value for each param. Nobody changes one once it is in use.
type World struct {
	Name, Description string
	// Noun is what the user calls a saga.
	Noun     string
	Owners   []Owner
	Plans    []Plan
	Workload []Batch
	// OnDemand says that a saga begins when a live program asks for one, and not at its time.
	OnDemand bool
	// Loaded says that load may cause timeouts which no owner sees.
	Loaded bool
	// Rivals is how many sagas race for each head. It is at least 1. Races says that the file gives it.
	Rivals int
	Races  bool
	// Delay and Outage are the longest. DelayUnstated says that no controller is told of Delay.
	Delay, Outage sim.Time
	DelayUnstated bool
	// Timeout is what a controller is told to wait for a reply. It and Patience have defaults, if they are 0.
	Timeout, Patience sim.Time
	// Faults are the kinds that a search may draw.
	Faults     []trace.Action
	InDoubt    bool
	Discipline []verdict.Invariant

	// mostEvents replaces the engine's limit, if it is not 0.
	mostEvents int
}

// An Owner is one service.
type Owner struct {
	Name    string
	Effects []Effect
	kernel.Promises
	Latency sim.Distribution
	// RateLimit is how many calls it serves in each second, if it is not 0.
	RateLimit int
}

// An Effect is something that an owner does, and perhaps undoes.
type Effect struct {
	Endpoint
	// Undo has no name if the effect cannot be undone.
	Undo Endpoint
	// Capacity is how many can be in force at once.
	Capacity faults.Optional[int]
}

// An Endpoint is an effect or an undo as the user's own client knows it.
type Endpoint struct {
	Name string
	// Method and Path are its route, if it has one of its own.
	Method, Path string
	// Reply holds fixed fields of the reply's body, as a JSON object, or nothing.
	Reply string
}

// A Plan is the steps of one kind of saga.
type Plan struct {
	Name  string
	Steps []Step
}

// A Step is a position in World.Owners, and one in that owner's Effects.
type Step struct {
	Owner, Effect int
	// Stage is its position in the plan as written. Steps that share one may run in any order, or at once.
	Stage int
}

// A Batch is some sagas of one plan. The first starts at Start, and each other one Gap after the last.
type Batch struct {
	Plan, Sagas int
	Start       sim.Time
	Gap         sim.Distribution
}

// Step returns a step's names.
func (w *World) Step(step Step) event.Step {
	owner := &w.Owners[step.Owner]
	effect := &owner.Effects[step.Effect]
	return event.Step{Owner: owner.Name, Effect: effect.Name, Undo: effect.Undo.Name}
}

// Sagas counts those of one run.
func (w *World) Sagas() (count int) {
	for i := range w.Workload {
		count += w.Workload[i].Sagas * w.Rivals
	}
	return count
}

// Slowest returns the longest that an undisturbed request takes to have its effect.
func (w *World) Slowest() (longest sim.Time) {
	for i := range w.Owners {
		longest = max(longest, w.Owners[i].Latency.Longest())
	}
	return longest + Transit
}

// timeout leaves room for a few tries within the longest delay and the longest outage.
func (w *World) timeout() sim.Time {
	fitting := min(w.Delay/6, w.Outage/6, max(10*trace.Second, w.Outage/200))
	return cmp.Or(w.Timeout, max(fitting, 2*w.Slowest()+20*Transit))
}

// settling is the longest that it takes to wait out a request and look for it.
func (w *World) settling() sim.Time {
	var age kernel.Time
	for i := range w.Owners {
		age = max(age, w.Owners[i].LookupAge)
	}
	return w.Delay + sim.Time(age) + 4*w.timeout()
}

func (w *World) longestPlan() sim.Time {
	return sim.Time(len(slices.MaxFunc(w.Plans, func(a, b Plan) int { return cmp.Compare(len(a.Steps), len(b.Steps)) }).Steps))
}

// patience allows by default for a hundred timeouts, for a doubt, and for the queue at an owner with a rate limit.
func (w *World) patience() sim.Time {
	patience := (100+4*w.longestPlan())*w.timeout() + 2*w.settling() + 2*w.Outage
	for i := range w.Owners {
		if owner := &w.Owners[i]; owner.RateLimit > 0 {
			patience += sim.Time(1+4*w.Sagas()*len(owner.Effects)/owner.RateLimit) * 2 * trace.Second
		}
	}
	return cmp.Or(w.Patience, patience)
}

// lifetime is how long after the last saga's start faults may still strike.
func (w *World) lifetime() sim.Time {
	return 2*w.longestPlan()*w.timeout() + 2*w.settling() + 2*w.Outage
}
