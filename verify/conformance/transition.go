package conformance

import (
	"slices"
	"sync"

	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/tla"
	"github.com/morphsim/morphsim/verify/internal/refinement"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

var sharedTransition = sync.OnceValues(func() (*refinement.Transition, error) { return refinement.NewTransition(tla.Transition()) })

// among returns whether a run is of one of some controllers, with fixtures that keep their promises.
func among(controllers []world.Controller, setup *world.Setup) bool {
	return setup.Break == "" && slices.ContainsFunc(controllers, func(c world.Controller) bool { return c.Name == setup.Controller.Name })
}

// Transition returns Transition.tla, for a scenario whose runs are transitions and nothing else.
// It describes the runs of the given controllers.
func Transition(controllers ...world.Controller) world.Spec {
	applies := func(setup *world.Setup) bool { return among(controllers, setup) }
	actions := func(*world.Setup) []string {
		if spec, err := sharedTransition(); err == nil { // Check has reported any error
			return spec.Actions()
		}
		return nil
	}
	return world.Spec{Name: tla.Transition().Name, Applies: applies, Actions: actions, Check: func(setup *world.Setup, run trace.Trace) (*verdict.Violation, error) {
		spec, err := sharedTransition()
		if err != nil {
			return nil, err
		}
		return spec.Follow(run, setup.Took)
	}}
}

// Supersession returns Supersession.tla, the paper's model. Proposals says how many
// race for the head in a run that is within its scope, and is 0 for any other.
func Supersession(proposals func(*world.Setup) int, controllers ...world.Controller) world.Spec {
	return world.Spec{
		Name:    tla.Supersession().Name,
		Applies: func(setup *world.Setup) bool { return among(controllers, setup) && proposals(setup) > 0 },
		Check: func(setup *world.Setup, run trace.Trace) (*verdict.Violation, error) {
			spec, err := refinement.NewSupersession(tla.Supersession(), proposals(setup))
			if err != nil {
				return nil, err
			}
			return spec.Check(run)
		},
	}
}
