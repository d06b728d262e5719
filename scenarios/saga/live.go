package saga

import (
	"cmp"
	"context"
	"time"

	"github.com/morphsim/morphsim/scenarios/internal/paced"
	engine "github.com/morphsim/morphsim/scenarios/internal/saga"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// LiveName is the name of the controller that is a live program.
const LiveName = "live"

// The defaults of a LiveConfig.
const (
	DefaultAtOnce  = 400
	DefaultLongest = 2 * time.Second
	DefaultStartup = 30 * time.Second
	DefaultLinger  = 100 * time.Millisecond
)

// LiveConfig says how to run a program live. Only Command is required.
type LiveConfig struct {
	// Command is a command line for sh.
	Command string
	// AtOnce is the most sagas in a batch. Longest caps the world's longest delay and outage.
	AtOnce  int
	Longest time.Duration
	// Startup is how long the program may take to end its first saga. Linger is how long a batch waits for late calls.
	Startup, Linger time.Duration
}

// A Live is a real program that plays a world's sagas in real time. A run is one batch of them.
type Live struct {
	Scenario   *world.Scenario
	Controller world.Controller

	config  LiveConfig
	session *paced.Live
}

// LiveScenario returns a world file's scenario as a live program plays it.
func LiveScenario(scenario *world.Scenario) (*world.Scenario, error) {
	source, err := read(scenario.Name, []byte(scenario.World), "")
	if err == nil {
		source, err = source.Live()
	}
	if err != nil {
		return nil, err
	}
	return source.Scenario(engine.Machines).Waiving(scenario.Waived...), nil
}

// StartLive starts a program for a LiveScenario. It is killed, with all its children, when ctx ends. The caller must Close it.
func StartLive(ctx context.Context, scenario *world.Scenario, config LiveConfig) (*Live, error) {
	config.AtOnce, config.Longest = cmp.Or(config.AtOnce, DefaultAtOnce), cmp.Or(config.Longest, DefaultLongest)
	session, err := paced.Start(ctx, paced.LiveConfig{
		Command: config.Command, Startup: cmp.Or(config.Startup, DefaultStartup), Linger: cmp.Or(config.Linger, DefaultLinger),
	})
	if err != nil {
		return nil, err
	}
	controller := world.Controller{Name: LiveName, Summary: "a real program, in real time", Host: session.Host, TimesOut: true}
	return &Live{Scenario: scenario, Controller: controller, config: config, session: session}, nil
}

// Close ends the program. Its error is something that it did which could not be judged, such as a late call.
func (l *Live) Close() error { return l.session.Close() }

// Alone returns a batch's run as that of the one saga which a violation names, with the faults that struck it.
func (*Live) Alone(setup world.Setup, run trace.Trace, violation verdict.Violation) (world.Setup, bool) {
	return engine.Alone(setup, run, violation)
}
