package saga

import (
	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// timingSpec holds the kernel to the arithmetic of its deadlines, of which Settling.tla has only the order.
func timingSpec(layout func(*world.Setup) *Layout) world.Spec {
	return world.Spec{
		Name: "the kernel's conduct", Applies: kernelIsTold(),
		Check: func(setup *world.Setup, run trace.Trace) (*verdict.Violation, error) {
			switch at, detail, judged := layout(setup).timing.Mistimed(run); {
			case !judged:
				return nil, world.ErrNoStep
			case detail != "":
				return &verdict.Violation{Invariant: world.Conformance, Event: at + 1, Detail: detail}, nil
			}
			return nil, nil
		},
	}
}

func newTiming(l *Layout) *oracle.Timing {
	w := l.Told
	t := &oracle.Timing{Outage: w.Outage, Timeout: l.Timeout, Margin: 2 * faults.SkewBound, Forever: Forever, Owners: map[string]oracle.Promises{}}
	if !w.DelayUnstated {
		t.Delay = w.Delay
	}
	for i := range w.Owners {
		o := &w.Owners[i]
		t.Owners[o.Name] = oracle.Promises{
			Life: sim.Time(o.Deduplication), LookupAge: sim.Time(o.LookupAge), Lookup: o.Lookup, KeepsErrors: o.KeepsErrors,
		}
	}
	return t
}
