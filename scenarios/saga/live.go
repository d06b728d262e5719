package saga

import (
	"cmp"
	"context"
	"time"

	"github.com/morphsim/morphsim/scenarios/internal/paced"
	engine "github.com/morphsim/morphsim/scenarios/internal/saga"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// LiveName is the name of the controller that is a live program.
const LiveName = "live"

// The defaults of a LiveConfig.
const (
	DefaultAtOnce  = 200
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

// Close ends the program. Its error is a call that came too late to be judged.
func (l *Live) Close() error { return l.session.Close() }

// Sagas counts those that the program has begun, by their endings.
type Sagas struct {
	Begun   int `json:"begun"`
	Done    int `json:"done"`
	Undone  int `json:"undone"`
	InDoubt int `json:"in_doubt"`
}

// Sagas returns the counts so far.
func (l *Live) Sagas() (s Sagas) {
	s.Begun, s.Done, s.Undone, s.InDoubt = l.session.Counts()
	return s
}

// Unproven returns an error if no saga has ended done. Timeouts excuse an undone one, so a program that gives up on all would pass.
func (l *Live) Unproven() error {
	if l.Sagas().Done > 0 {
		return nil
	}
	return l.session.Failed("ended no saga as done")
}

// calmEvery is the spacing of the batches that have one saga and no fault, and so no load to excuse a failure.
const calmEvery = 10

// Draw makes a setup that of a batch, which counts from 1 and has room for some sagas.
func (l *Live) Draw(batch, room int, setup *world.Setup) {
	setup.Params = world.Params{engine.AtOnce: 1, engine.LongestFault: l.config.Longest.Milliseconds(), engine.FirstTurn: int64(l.Sagas().Begun % engine.MaxTurn)}
	if setup.Rules = nil; batch%calmEvery != 1 {
		setup.Params[engine.AtOnce] = int64(min(room, l.config.AtOnce))
		resolved := l.Scenario.Resolve(*setup)
		surface := l.Scenario.Surface(&resolved)
		setup.Rules = engine.EachAlone(cmp.Or[sim.Source](setup.Choices, sim.Seed(0)), &surface)
	}
}

// Alone returns a batch's run as that of the one saga which a violation names, with the faults that struck it.
func (*Live) Alone(setup world.Setup, run trace.Trace, violation verdict.Violation) (world.Setup, bool) {
	return engine.Alone(setup, run, violation)
}
