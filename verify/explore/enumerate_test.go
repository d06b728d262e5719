package explore

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
	judging "github.com/morphsim/morphsim/verify/judge"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

type ping struct{}

func (ping) Label() trace.Label { return trace.Label{What: trace.Request, Op: "ping"} }

type stepper func(*sim.Context, *sim.Input)

func (s stepper) Step(ctx *sim.Context, in *sim.Input) { s(ctx, in) }

// pings has some senders each ping a sink, whose timer is due after that. Its judge
// is told who was heard, in order, with "!" for the timer and "^" for a restart.
func pings(senders string, read func(run *judging.Run, heard string)) *world.Scenario {
	return &world.Scenario{
		Name: "pings", Surface: func(*world.Setup) faults.Surface { return faults.Surface{} },
		Build: func(setup *world.Setup) (*sim.World, error) {
			w := setup.NewWorld(sim.Options{Latency: 2, Grace: 100}, 1)
			sink := w.Add(sim.Spec{Name: "sink", Durable: stepper(func(ctx *sim.Context, in *sim.Input) {
				switch in.Kind {
				case sim.Started:
					ctx.SetTimer(0, 5)
				case sim.Received:
					ctx.Record(&trace.Retire{Coordinator: ctx.Name(in.From)})
				case sim.TimedOut:
					ctx.Record(&trace.Retire{Coordinator: "!"})
				default:
				}
			})})
			for _, name := range senders {
				w.Add(sim.Spec{Name: trace.Actor(name), Boot: func(int) sim.Process {
					return stepper(func(ctx *sim.Context, _ *sim.Input) { ctx.Send(sink, ping{}) })
				}})
			}
			return w, nil
		},
		Judges: judging.Panel{{Invariants: []verdict.Rule{{Name: "rule"}}, Read: func(run *judging.Run) {
			var heard strings.Builder
			for _, event := range run.Events() {
				switch body := event.Body.(type) {
				case *trace.Retire:
					heard.WriteString(string(body.Coordinator))
				case *trace.Restart:
					heard.WriteString("^")
				}
			}
			read(run, heard.String())
		}}},
	}
}

func TestEveryRunWithinTheBoundsIsJudgedOnce(t *testing.T) {
	for _, c := range []struct {
		senders string
		bounds  Bounds
		runs    string
	}{
		{"abc", Bounds{}, "abc! acb! bac! bca! cab! cba!"},
		{"ab", Bounds{Losses: 1}, "ab! ba! a! a! b! b!"}, // a loss comes before or after the other's arrival
		{"ab", Bounds{EarlyTimeouts: 1}, "ab! ba! a!b b!a !ab !ba"},
		{"a", Bounds{Duplicates: 2}, "a! aa! aaa!"},
		{"a", Bounds{Crashes: 1}, "a! ^aa! ^aa! a^a! a!^a"},
	} {
		var seen []string
		result := explore(t, Options{Bounds: c.bounds, Jobs: 1, Scenario: pings(c.senders, func(_ *judging.Run, heard string) { seen = append(seen, heard) })})
		assert.True(t, result.Complete)
		assert.ElementsMatch(t, strings.Fields(c.runs), seen, c.bounds)
		assert.Len(t, seen, result.Runs)
	}
}

func TestTheFirstRunIsTheSimulatorsOwn(t *testing.T) {
	for _, scenario := range scenarios.All() {
		setup := scenario.Resolve(world.Setup{})
		plain, err := scenario.Simulate(setup)
		require.NoError(t, err)
		e := enumeration{Result: &Result{}, options: &Options{Scenario: scenario}, setup: setup}
		_, first, err := e.make(t.Context(), 0, nil)
		require.NoError(t, err, scenario.Name)
		assert.True(t, textOf(plain) == textOf(first), scenario.Name)
	}
}

func TestACounterexampleHasTheFewestDeparturesAndReplays(t *testing.T) {
	found := violation(t, Options{Bounds: Bounds{Losses: 1, EarlyTimeouts: 1}, Scenario: pings("abc", func(run *judging.Run, heard string) {
		if strings.HasPrefix(heard, "c!") {
			run.Violate("rule", "%s", heard)
		}
	})})
	assert.Equal(t, 2, found.Departures)
	replay, err := found.Capture()
	require.NoError(t, err)
	assert.Equal(t, []verdict.Violation{found.Violation}, replay.Violations)
}

func TestAWorldThatDiffersFromRunToRunGivesNoVerdict(t *testing.T) {
	for _, from := range []int{2, 3} {
		scenario, built := pings("ab", func(*judging.Run, string) {}), 0
		scenario.Build = func(setup *world.Setup) (*sim.World, error) {
			built++
			return pings(fmt.Sprint("a", bit(built >= from)), nil).Build(setup)
		}
		require.ErrorIs(t, refusal(t, Options{Scenario: scenario, Jobs: 1}), ErrHiddenState)
	}
}

func TestOrdinaryCodeIsNotExplored(t *testing.T) {
	host := func(world.Setup, func(world.Setup) (trace.Trace, error)) (trace.Trace, error) { return nil, nil }
	require.ErrorContains(t, (&Options{Controller: world.Controller{Name: "mine", Host: host}}).Validate(), "ordinary code")
}

// Histories leave losses out, and could never show this rule violated before the end.
func TestAnInvariantAddedToRivalsIsHeldToWholeRuns(t *testing.T) {
	scenario := *defaultScenario()
	scenario.Judges = append(slices.Clip(scenario.Judges), judging.Judge{Invariants: []verdict.Rule{{Name: "loads-arrive"}}, Read: func(run *judging.Run) {
		var load trace.MessageID
		for _, event := range run.Events() {
			if send, ok := event.Body.(*trace.Send); ok && send.Op == trace.OpLoad {
				load = send.Message
			} else if lost, ok := event.Body.(*trace.Lost); ok && lost.Message == load {
				run.Violate("loads-arrive", "one was lost")
			}
		}
	}})
	require.ErrorContains(t, (&Options{Scenario: &scenario, Bounds: Paper()}).Validate(), "for the built-in rivals")
	found := violation(t, Options{Scenario: &scenario, Params: world.Params{"proposals": 1}, Bounds: Bounds{Losses: 1}})
	assert.EqualValues(t, "loads-arrive", found.Invariant)
}
