package world

import (
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/transition"
	"github.com/morphsim/morphsim/sim/trace"
)

// A Controller carries out transitions: one machine for each, and a new one after each crash.
type Controller struct {
	Name, Summary string
	// Version is recorded in bundles, for code that the build does not identify. It must hold no secret.
	Version string
	// Keeps lists the records that it journals. Invariants about the others are skipped.
	Keeps []trace.Keeping
	// Wary says that it checks all that it is handed, as the kernel does. A search then also
	// gives it malformed plans, bent grants and configs, lying peers and refused cleanups.
	Wary bool
	// Static marks a controller that ignores the policy: it is told the real need,
	// and holds a specialist from before phase 0 to the end.
	Static bool
	// New makes the machine for one transition. The machine reports Holding once
	// it has won, closes on kernel.RetireSignal, and then reports Ended.
	New func(Assignment) kernel.Machine
	// Open, if set, takes the place of New for a controller whose machines share
	// something for the length of a run, such as another program.
	Open func() (Session, error)
	// OpenOnce, if set, is Open for sessions that do not ask their program again to see that it answers
	// alike. A search uses it for most runs, and Open for a sample and for every failure.
	OpenOnce func() (Session, error)
	// Host, if set, takes the place of both for ordinary code, which runs outside the engine and
	// only in a world file. It calls simulate with the setup and its own Pacer. Since such
	// code may draw random keys and jitter, its runs need not repeat exactly.
	Host func(setup Setup, simulate func(Setup) (trace.Trace, error)) (trace.Trace, error)
	// TimesOut says that it limits the real time of its own steps, as an outside
	// program does. Without it, a step that takes ten seconds is reported as hung.
	TimesOut bool
}

// A Session makes the machines of one run.
type Session interface {
	New(Assignment) kernel.Machine
	// Close is called once, when the run is over. An error leaves it with no verdict.
	Close() error
}

// An Assignment is what a controller's machine is given when it starts.
type Assignment struct {
	// Config holds the grant, whom to trust, the admission policy and a fitting timeout.
	transition.Config
	// Coordinator is the name of the transition's coordinator in traces and rules.
	Coordinator trace.Actor
	// Incarnation is 0 at first, and differs for each restart and replacement.
	Incarnation int
	// Stages, in a world file, numbers the plan's steps. Those that share a number may run in any order, or at once.
	Stages []int
}

// A Policy says when a specialist is wanted. A controller carries that out.
type Policy struct {
	Name, Summary string
	// Version is as for a Controller.
	Version string
	// Decide is asked in step 2 of each phase, and again whenever the specialist
	// comes to be held or is gone. It keeps no state. An error abandons the run.
	Decide func(Situation) (Wish, error)
	// DecideOnce, if set, is to Decide as a Controller's OpenOnce is to Open.
	DecideOnce func(Situation) (Wish, error)
	// TimesOut is as for a Controller.
	TimesOut bool
}

// A Wish is a policy's answer.
type Wish string

// What a policy can ask for. Recruit counts only with no specialist, and once in a
// phase; Dismiss only with one held.
const (
	Keep    Wish = "keep"
	Recruit Wish = "recruit"
	Dismiss Wish = "retire"
)

// A Post is how the mission's specialist stands, as far as the controller knows.
type Post string

// The states of the post.
const (
	Vacant     Post = "vacant"
	Recruiting Post = "recruiting"
	Held       Post = "held"
	Retiring   Post = "retiring"
)

// A Situation is all that a policy is told.
type Situation struct {
	Phase  int `json:"phase"`
	Phases int `json:"phases"`
	// Forecast says, for each phase, whether a specialist is forecast to be needed.
	Forecast []bool `json:"forecast"`
	// Waiting counts the variance tasks that wait, this phase's arrivals included.
	Waiting int `json:"waiting"`
	// Idle counts the phases in a row, this one included, in which none has waited.
	Idle int `json:"idle"`
	// IdlePhases is the param idle_phases.
	IdlePhases int  `json:"idle_phases"`
	Post       Post `json:"post"`
	// Recruited is the phase in which the last recruitment began, or -1.
	Recruited int `json:"recruited"`
}

// HasCode reports whether the controller is more than a name.
func (c Controller) HasCode() bool { return c.New != nil || c.Open != nil || c.Host != nil }
