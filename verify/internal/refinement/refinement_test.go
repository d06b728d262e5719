package refinement_test

import (
	"regexp"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/tla"
	"github.com/morphsim/morphsim/verify/internal/refinement"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// randomRun makes a run with drawn params under a random schedule of faults.
func randomRun(t testing.TB, name string, seed uint32, broken world.Assumption) trace.Trace {
	t.Helper()
	scenario, err := scenarios.Find(name)
	require.NoError(t, err)
	source := sim.Seed(seed)
	setup := world.Setup{Searching: true, Seed: seed, Break: broken, Params: world.Params{}}
	for _, param := range scenario.Params {
		if param.Search != (faults.Span{}) {
			setup.Params[param.Name] = sim.Between(source.Stream(string(param.Name)), param.Search.From, param.Search.To)
		}
	}
	setup = scenario.Resolve(setup)
	surface := scenario.Surface(&setup)
	setup.Rules = faults.Random(source, &surface)
	run, err := scenario.Simulate(setup)
	require.NoError(t, err)
	return run
}

func randomRuns(t testing.TB, name string, count uint32) (runs []trace.Trace) {
	for seed := range count {
		runs = append(runs, randomRun(t, name, seed+1, ""))
	}
	return runs
}

func newTransition(t testing.TB, spec tla.Source) *refinement.Transition {
	t.Helper()
	transition, err := refinement.NewTransition(spec)
	require.NoError(t, err)
	return transition
}

func firstDeparture(t testing.TB, transition *refinement.Transition, runs ...trace.Trace) *verdict.Violation {
	t.Helper()
	for _, run := range runs {
		found, err := transition.Check(run)
		if assert.NoError(t, err); found != nil {
			return found
		}
	}
	return nil
}

func TestKernelFollowsTransitionUnderRandomFaults(t *testing.T) {
	transition := newTransition(t, tla.Transition())
	for _, name := range []string{"contention", "supersession", "rivals", "mission"} {
		runs := randomRuns(t, name, 100)
		var together sync.WaitGroup
		for half := range slices.Chunk(runs, 50) {
			together.Go(func() { assert.Nil(t, firstDeparture(t, transition, half...), name) })
		}
		together.Wait()
	}
}

func TestEveryActionOfTransitionIsNeeded(t *testing.T) {
	runs := randomRuns(t, "contention", 100)
	for _, action := range []string{
		"Admit", "IntendEffect", "Settle", "Commit", "Abort", "Activate", "Lose", "Retire", "IntendCleanup", "End",
		"Apply", "Refuse", "Seal", "AdmitJob", "FinishJob", "Swap",
	} {
		spec := tla.Transition()
		definition := regexp.MustCompile(`(?ms)^(` + action + `\([^)]*\) ==).*?\n\n`)
		require.Regexp(t, definition, spec.Text)
		spec.Text = definition.ReplaceAllString(spec.Text, "$1 FALSE\n\n")
		if found := firstDeparture(t, newTransition(t, spec), runs...); assert.NotNil(t, found, action) {
			assert.Contains(t, found.Detail, "no action of Transition.tla takes")
		}
	}
}

func TestEachBrokenPromiseThatTheSpecCoversDeparts(t *testing.T) {
	transition := newTransition(t, tla.Transition())
	for _, broken := range []world.Assumption{world.Deduplication, world.Sealing, world.Fences, world.ConditionalWrites} {
		var found *verdict.Violation
		for seed := uint32(1); found == nil && seed < 500; seed++ {
			found = firstDeparture(t, transition, randomRun(t, "contention", seed, broken))
		}
		assert.NotNil(t, found, broken)
	}
}

// A duel is a run of two rivals with no faults.
func duel(t *testing.T) trace.Trace {
	t.Helper()
	scenario, err := scenarios.Find("rivals")
	require.NoError(t, err)
	run, err := scenario.Simulate(world.Setup{})
	require.NoError(t, err)
	return run
}

func TestNoDurableChangeCanBeLeftOutOrRepeated(t *testing.T) {
	transition, run := newTransition(t, tla.Transition()), duel(t)
	require.Nil(t, firstDeparture(t, transition, run))
	for _, seen := range refinement.Changes(run) {
		if seen.Needed {
			assert.NotNil(t, firstDeparture(t, transition, slices.Delete(slices.Clone(run), seen.Event, seen.Event+1)), "without %+v", run[seen.Event].Body)
		}
		if seen.Once {
			found := firstDeparture(t, transition, slices.Insert(slices.Clone(run), seen.Event, run[seen.Event]))
			if assert.NotNil(t, found, "%+v twice", run[seen.Event].Body) {
				assert.Equal(t, seen.Event+2, found.Event)
			}
		}
	}
}

func TestSupersessionNeedsTheFence(t *testing.T) {
	supersession, err := refinement.NewSupersession(tla.Supersession(), 2)
	require.NoError(t, err)
	run := duel(t)
	found, err := supersession.Check(run)
	require.NoError(t, err)
	require.Nil(t, found)

	states, unreached, err := supersession.Coverage(t.Context())
	require.NoError(t, err)
	assert.Equal(t, 260, states)
	assert.Len(t, unreached, 260-19, "one run is in its first state, and nine more for each proposal")

	found, err = supersession.Check(slices.DeleteFunc(run, func(e trace.Event) bool {
		effect, ok := e.Body.(*trace.Effect)
		return ok && effect.Verb == trace.OpFence
	}))
	require.NoError(t, err)
	require.NotNil(t, found)
	assert.Regexp(t, `no action of Supersession.tla takes stage from .*"checkpointed".* to .*"detached"`, found.Detail)
}

func TestSpecWithOtherVariablesIsRefused(t *testing.T) {
	_, err := refinement.NewTransition(tla.Supersession())
	require.Error(t, err)
	_, err = refinement.NewSupersession(tla.Supersession(), 5)
	require.ErrorContains(t, err, "1 to 4 proposals")
}

// BenchmarkTransition sets the cost of conformance beside that of the oracle, on the same runs.
func BenchmarkTransition(b *testing.B) {
	transition, runs := newTransition(b, tla.Transition()), randomRuns(b, "contention", 500)
	began := time.Now()
	require.Nil(b, firstDeparture(b, transition, runs...))
	cold, events := time.Since(began), 0
	scenario, err := scenarios.Find("contention")
	require.NoError(b, err)
	began = time.Now()
	for _, run := range runs {
		_, err := scenario.Judge(run)
		require.NoError(b, err)
		events += len(run)
	}
	judging := time.Since(began)
	for i := 0; b.Loop(); i++ {
		if found, err := transition.Check(runs[i%len(runs)]); found != nil || err != nil {
			b.Fatal(found, err)
		}
	}
	b.ReportMetric(float64(cold.Milliseconds()), "ms-first-500")
	b.ReportMetric(float64(events/len(runs)), "events/op")
	b.ReportMetric(b.Elapsed().Seconds()/float64(b.N)/(judging.Seconds()/float64(len(runs))), "x-oracle")
}

func TestATransitionThatForgetsItsStepsGivesTheSameAnswers(t *testing.T) {
	whole, bounded := newTransition(t, tla.Transition()), newTransition(t, tla.Transition())
	bounded.Bound(200)
	for _, run := range randomRuns(t, "contention", 30) {
		var want, got []world.SpecStep
		_, err := whole.Follow(run, func(step world.SpecStep) { want = append(want, step) })
		require.NoError(t, err)
		_, err = bounded.Follow(run, func(step world.SpecStep) { got = append(got, step) })
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
	assert.Less(t, bounded.Steps(), whole.Steps()/2)
}
