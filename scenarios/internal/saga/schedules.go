package saga

import (
	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// schedules returns the named faults of any world. Its own bounds cut their lengths short.
func schedules() []world.NamedFaults {
	rule := func(do trace.Action, oneIn faults.Probability, longest sim.Time) faults.Rule {
		r := faults.Rule{Do: do, Probability: faults.Some(faults.Certain / oneIn)}
		if longest > 0 {
			r.For, r.Durations = faults.Some(faults.Span{From: 1, To: int64(longest)}), true
		}
		return r
	}
	named := func(name, summary string, rules ...faults.Rule) world.NamedFaults {
		return world.NamedFaults{Name: name, Summary: summary, Rules: func(world.Params) []faults.Rule { return rules }}
	}
	held := rule(faults.Hold, 10, 0)
	held.Until = faults.UntilUndo
	return []world.NamedFaults{
		world.NoFaults(),
		named("lossy", "messages are lost and delayed, each one time in twenty", rule(trace.Drop, 20, 0), rule(trace.Delay, 20, 15*trace.Second)),
		named("crashing", "sagas crash, or pause and wake beside a replacement", rule(trace.Crash, 30, 30*trace.Second), rule(trace.Pause, 100, trace.Minute)),
		named("rough", "errors, stale lookups, held requests, throttling, refusals, cancels and crashes",
			rule(faults.Fail, 10, 0), rule(faults.Stale, 2, 0), held, rule(faults.Throttle, 20, 5*trace.Second), rule(faults.Refuse, 20, 0),
			rule(faults.Jam, 5, 20*trace.Second), rule(faults.Forget, 10, 0), rule(faults.Cancel, 100, 0), rule(trace.Crash, 50, 30*trace.Second)),
	}
}
