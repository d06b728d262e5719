package world

import (
	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/sim"
)

// An observedInjector also says which rule each fault came from, which a trace does not.
type observedInjector struct {
	*faults.Injector
	fired func(rule int)
}

func (in observedInjector) Fired(fault sim.Fault) {
	in.Injector.Fired(fault)
	in.fired(fault.Rule)
}
