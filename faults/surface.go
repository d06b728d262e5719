package faults

import (
	"fmt"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// A Surface is what a world offers to faults. Random schedules draw from it, and
// rules are checked against it, so that a mistyped name is never a silent no-op.
type Surface struct {
	// Coordinators are the volatile processes, and Owners the durable ones.
	Coordinators, Owners []trace.Actor
	// Others are processes that only send, or only offer points.
	Others []trace.Actor
	// Ops are the requests and notices that can be sent, and the ops of other points.
	Ops []trace.Op
	// Actions are the kinds of fault that mean something in this world.
	Actions []trace.Action
	// Bends are the points at which values can be bent. AddBends lists them.
	Bends []BendPoint
	// MoreBends is the most rules of bend that half of the random schedules get on top of the
	// usual one or two. It suits a world with many fields, whose runs go on after most bends.
	MoreBends int
	// Horizon is the time by which the calm begins, and Timeout a coordinator's
	// patience. They scale random times and lengths.
	Horizon, Timeout sim.Time
	// Services, if set, describes a world of sagas, and random schedules are aimed by it.
	Services *Services
}

// Common lists the kinds of fault that any world of coordinators and owners suffers.
func Common() []trace.Action {
	return []trace.Action{
		trace.Drop, trace.Delay, trace.Duplicate, trace.Crash, trace.Pause, trace.Partition,
		trace.Down, Blind, trace.Skew, Rotate, Revoke, Expire, Forge,
	}
}

// Draws reports whether a random schedule may hold a kind of fault.
func (s *Surface) Draws(action trace.Action) bool {
	if s.Services != nil {
		return slices.Contains(s.Services.Drawn, action)
	}
	return slices.Contains(s.Actions, action)
}

// Check reports a name in a rule that the world does not have.
func (s *Surface) Check(r Rule) error {
	if !slices.Contains(s.Actions, r.Do) {
		return fmt.Errorf("the fault %q does not apply to this scenario; valid choices: %s", r.Do, join(s.Actions))
	}
	if r.Do == Bend {
		if err := s.checkBend(&r); err != nil {
			return err
		}
	} else if r.Op != "" && !slices.Contains(s.Ops, r.Op) {
		return fmt.Errorf("unknown op %q; valid choices: %s", r.Op, join(s.Ops))
	}
	processes := slices.Concat(s.Coordinators, s.Owners, s.Others)
	for _, name := range append(r.victims(), r.From, r.To) {
		if name != "" && !slices.Contains(processes, original(name)) {
			return fmt.Errorf("unknown process %q; valid choices: %s", name, join(processes))
		}
	}
	victims := s.Owners
	if a, _ := actionNamed(r.Do); a.target == aCoordinator {
		victims = s.Coordinators
	}
	anyone := r.Do == trace.Partition || r.Do == trace.Skew
	for _, who := range r.victims() {
		if who != "" && !anyone && !slices.Contains(victims, original(who)) {
			return fmt.Errorf("%s cannot strike %q; valid choices: %s", r.Do, who, join(victims))
		}
	}
	return nil
}

func original(name trace.Actor) trace.Actor {
	return trace.Actor(strings.TrimSuffix(string(name), sim.ReplacementSuffix))
}
