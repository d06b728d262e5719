package search

import (
	"cmp"
	"flag"
	"os"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

const propertyChecks = 25

// TestMain makes rapid seeded and quick. Its flags on the command line still win.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": strconv.Itoa(propertyChecks), "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// A rapidSource lets rapid make, and shrink, the choices of a setup.
type rapidSource struct {
	t    *rapid.T
	name string
}

func (s rapidSource) Stream(name string) sim.Stream { return rapidSource{s.t, name} }
func (s rapidSource) Below(n uint64) uint64         { return rapid.Uint64Range(0, n-1).Draw(s.t, s.name) }

// drawSetup leaves rapid out of the run itself, where its own panics would count as the kernel's.
func drawSetup(t *rapid.T, scenario *world.Scenario) world.Setup {
	setup, err := (&Options{Scenario: scenario}).drawFrom(rapidSource{t: t})
	require.NoError(t, err)
	setup.Choices = sim.Seed(rapid.Uint64().Draw(t, "choices"))
	return setup
}

// inEveryWorld checks a property of each scenario, and that rapid did not stop early.
func inEveryWorld(t *testing.T, property func(*rapid.T, *world.Scenario, world.Setup)) {
	for _, scenario := range scenarios.All() {
		t.Run(scenario.Name, func(t *testing.T) {
			checks := 0
			rapid.Check(t, func(t *rapid.T) {
				property(t, scenario, drawSetup(t, scenario))
				checks++
			})
			t.Logf("%d checks", checks)
			require.True(t, checks >= propertyChecks || testing.Short(), "only %d checks ran", checks)
		})
	}
}

func TestTheKernelViolatesNothing(t *testing.T) {
	inEveryWorld(t, func(t *rapid.T, scenario *world.Scenario, setup world.Setup) {
		run, err := judge(t.Context(), scenario, setup)
		require.NoError(t, err)
		if len(run.Violations) > 0 {
			found, err := Capture(scenario, setup, run.Violations[0].Invariant)
			require.NoError(t, err)
			t.Fatalf("%v\nSave this as a file for `morphsim replay`:\n%s", run.Violations, found.Failure.Marshal())
		}
	})
}

func TestAnyRunWrittenOutIsTheSameRun(t *testing.T) {
	inEveryWorld(t, func(t *rapid.T, scenario *world.Scenario, setup world.Setup) {
		var fired []faults.Rule
		made := sim.Choices{}
		setup.Departures, setup.Choices = &fired, sim.Recorder{From: setup.Choices, Made: made}
		random, err := scenario.Simulate(setup)
		require.NoError(t, err)

		setup.Rules = fired
		failure := failureOf(scenario, setup, made)
		failure.Violates = NoPanic
		read, err := parseFailure(failure.Marshal())
		require.NoError(t, err)
		_, setup, err = read.setup(scenarios.Catalogue{})
		require.NoError(t, err)
		setup.Choices = read.Choices
		written, err := scenario.Simulate(setup)
		require.NoError(t, err)
		at, differ := trace.FirstDifference(random, written)
		require.False(t, differ, "event %d differs in\n%s", at+1, failure.Marshal())
	})
}

func TestEachFaultOfASweepIsOneThatAFileCanHold(t *testing.T) {
	for _, scenario := range scenarios.All() {
		s := sweep{options: &Options{Scenario: scenario, Seed: DefaultSeed}}
		for s.Singles == 0 {
			clean, ready := s.next()
			require.True(t, ready, "%s has nothing to sweep", scenario.Name)
			setup, err := clean.setup()
			require.NoError(t, err)
			setup.Offers = new([]faults.Offer)
			_, err = scenario.Simulate(setup)
			require.NoError(t, err)
			clean.made(*setup.Offers)
		}
		for _, single := range s.singles {
			require.NoError(t, cmp.Or(single.rule.Validate(), s.surface.Check(single.rule)), scenario.Name)
		}
	}
}
