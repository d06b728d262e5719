package assumptions

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/baseline"
	"github.com/morphsim/morphsim/scenarios/saga"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
	"github.com/morphsim/morphsim/verify/search"
)

// bank is a world of one step, at an owner with some promises.
func bank(t *testing.T, promises, more string) *world.Scenario {
	scenario, err := saga.Parse("bank.yaml", []byte("owners: {bank: {effects: {pay: {undo: refund}}, "+promises+"}}\n"+
		"plan: [bank.pay]\nlongest: {delay: 30s, outage: 2m}\n"+more))
	require.NoError(t, err)
	return scenario
}

func run(t *testing.T, options Options) *Result {
	result, err := Run(t.Context(), options)
	require.NoError(t, err)
	return result
}

func reliance(t *testing.T, result *Result, key string) Reliance {
	at := slices.IndexFunc(result.Promises, func(r Reliance) bool { return r.Key() == key })
	require.GreaterOrEqual(t, at, 0, key)
	return result.Promises[at]
}

func duration(t *testing.T, text string) trace.Time {
	length, err := trace.ParseDuration(text)
	require.NoError(t, err)
	return length
}

// A machine is a controller with no state.
type machine func(kernel.Input, *kernel.Commands)

func (m machine) Step(in kernel.Input, out *kernel.Commands) { m(in, out) }

// repeater sends its one step once in each timeout, until it has a final answer.
var repeater = world.Controller{Name: "repeater", New: func(a world.Assignment) kernel.Machine {
	return machine(func(in kernel.Input, out *kernel.Commands) {
		switch {
		case in.Kind == kernel.Start || in.Kind == kernel.TimedOut:
			out.Send(a.Grant.Request(0))
			out.SetTimer(1, a.Timeout)
		case in.Kind == kernel.Replied && in.Reply.Outcome == kernel.Applied:
			out.Status.Stage = kernel.Holding
		}
	})
}}

const silences = "faults: [fail, drop, delay, hold, crash, forget]\n"

// The working. The bank first sees the key at time 0, pays, and its answer is lost. The saga
// goes without answers for at most 2m, so its last repeat is sent by then, and takes effect
// within 30s more. A key that lives for 2m30s therefore meets every repeat, and any
// shorter life can be outlasted: the saga is down for 2m, and its next request is held for 30s.
func TestTheShortestSafeLifeOfAKeyIsFoundWithinATenth(t *testing.T) {
	const byHand = 2*trace.Minute + 30*trace.Second
	result := run(t, Options{Scenario: bank(t, "deduplication: 24h", silences), Controller: repeater, Seed: search.DefaultSeed, Runs: 1000})
	life := reliance(t, result, "bank.deduplication")
	assert.True(t, life.Needed)
	assert.Equal(t, verdict.StableEffect, life.Invariant)
	assert.InEpsilon(t, int64(byHand), int64(duration(t, life.WeakestClean)), 0.1)
	assert.Equal(t, 4000, life.CleanRuns)
	assert.InEpsilon(t, int64(duration(t, life.WeakestClean)), int64(duration(t, life.Nearest.Value)), 0.03)

	outage := reliance(t, result, "longest.outage")
	assert.False(t, outage.Needed)
	assert.Equal(t, 1000, outage.Runs)

	require.NoError(t, result.Save(t.TempDir()))
	life = reliance(t, result, "bank.deduplication")
	for _, file := range []string{life.FailureFile, life.Nearest.FailureFile} {
		replay, err := search.ReplayFile(file, search.Plugins{Controllers: []world.Controller{repeater}})
		require.NoError(t, err)
		assert.Equal(t, search.Reproduced, replay.Status)
	}
}

// The same sum, solved for each bound: a key of 4m leaves 3m30s for the outage, or 2m for the delay.
func TestTheLongestSafeBoundsAreFoundAtAnyJobs(t *testing.T) {
	options := Options{Scenario: bank(t, "deduplication: 4m", silences), Controller: repeater, Runs: 300, Jobs: 1}
	result := run(t, options)
	assert.InEpsilon(t, int64(210*trace.Second), int64(duration(t, reliance(t, result, "longest.outage").WeakestClean)), 0.1)
	assert.InEpsilon(t, int64(2*trace.Minute), int64(duration(t, reliance(t, result, "longest.delay").WeakestClean)), 0.1)

	options.Jobs = 3
	first, err := json.Marshal(result)
	require.NoError(t, err)
	second, err := json.Marshal(run(t, options))
	require.NoError(t, err)
	assert.JSONEq(t, string(first), string(second))
}

func TestALookupIsBrokenBothByAgeAndByAbsence(t *testing.T) {
	// The kernel waits out a request and the age that it was told, and then believes "absent".
	result := run(t, Options{Scenario: bank(t, "lookup: 10s", "faults: [fail, stale]"), Runs: 100})
	lookup := reliance(t, result, "bank.lookup")
	assert.Equal(t, verdict.StableEffect, lookup.Invariant)
	assert.NotEqual(t, "never", lookup.BrokenTo)
	assert.GreaterOrEqual(t, duration(t, lookup.WeakestClean), 40*trace.Second)

	// With no stale answer to draw, only the lack of any shows.
	lookup = reliance(t, run(t, Options{Scenario: bank(t, "lookup: 10s", "faults: fail"), Runs: 100}), "bank.lookup")
	assert.True(t, lookup.Needed)
	assert.Equal(t, "never", lookup.BrokenTo)
}

func TestAControllerThatFailsAsWrittenIsToldWhatWouldMendIt(t *testing.T) {
	result := run(t, Options{Scenario: bank(t, "sealing: false", silences), Controller: repeater, Runs: 300})
	assert.Equal(t, verdict.StableEffect, result.AsWritten.Invariant)
	assert.Empty(t, result.Promises)
	mends := slices.DeleteFunc(result.Remedies, func(r Remedy) bool { return !r.Mends })
	require.Len(t, mends, 1)
	assert.Equal(t, "bank.deduplication", mends[0].Key())
	assert.InEpsilon(t, int64(150*trace.Second), int64(duration(t, mends[0].Stronger)), 0.1)

	result = run(t, Options{Scenario: bank(t, "deduplication: forever", ""), Controller: baseline.Textbook(), Runs: 300})
	assert.NotEmpty(t, result.Remedies)
	assert.False(t, slices.ContainsFunc(result.Remedies, func(r Remedy) bool { return r.Mends }))
}

func TestABuiltInScenarioHasTheAssumptionsOfCheck(t *testing.T) {
	scenario, err := scenarios.Find("contention")
	require.NoError(t, err)
	scenario.Assumptions = []world.Assumption{world.ConditionalWrites}
	writes := reliance(t, run(t, Options{Scenario: scenario, Seed: search.DefaultSeed, Runs: 20}), "conditional-writes")
	assert.Equal(t, verdict.OneSuccessor, writes.Invariant)
	assert.NotNil(t, writes.Failure)

	scenario.Assumptions = nil
	_, err = Run(t.Context(), Options{Scenario: scenario})
	assert.ErrorContains(t, err, "no promise that can be broken")
}

func TestAnUnfinishedSearchCallsNoPromiseSpare(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options := Options{Scenario: bank(t, "deduplication: forever, lookup: exact", silences), Controller: repeater, Runs: 50}
	options.Progress = func(tried, _ int) {
		if tried == 1 {
			cancel()
		}
	}
	result, err := Run(ctx, options)
	require.ErrorIs(t, err, context.Canceled)
	assert.True(t, result.Interrupted)
	assert.Len(t, result.Promises, 1)
	assert.Equal(t, []string{"bank.lookup", "bank.keeps_errors", "longest.delay", "longest.outage"}, result.Unsettled)

	// This one dies of its fiftieth error, which only an owner that keeps errors gives it here.
	options.Progress, options.Scenario = nil, bank(t, "deduplication: forever", "faults: fail")
	options.Controller.New = func(a world.Assignment) kernel.Machine {
		inner, failures := repeater.New(a), 0
		return machine(func(in kernel.Input, out *kernel.Commands) {
			if inner.Step(in, out); in.Kind == kernel.Replied && in.Reply.Outcome == kernel.Failed {
				if failures++; failures == 50 {
					out.Err = errors.New("too many errors")
				}
			}
		})
	}
	result, err = Run(t.Context(), options)
	require.ErrorContains(t, err, "too many errors")
	assert.Equal(t, []string{"bank.keeps_errors"}, result.Unsettled)
	assert.Len(t, result.Promises, 3)
}

// A pause before a 429 is heard puts its wait off, and the two together are still within the outage.
func TestThrottlingAndAPauseShareOneOutage(t *testing.T) {
	result := run(t, Options{Scenario: bank(t, "deduplication: forever", "faults: [throttle, pause]"), Runs: 300})
	assert.LessOrEqual(t, duration(t, reliance(t, result, "bank.deduplication").WeakestClean), 150*trace.Second)
}

// The kernel looks once the delay of 30s and the age of 10s have passed. A request that
// lands at the last moment is then young, so the margin is far less than their sum.
func TestTheMarginOfALookupAllowsForALateRequest(t *testing.T) {
	result := run(t, Options{Scenario: bank(t, "lookup: 10s", "faults: [fail, hold, stale]"), Runs: 200})
	assert.Less(t, duration(t, reliance(t, result, "bank.lookup").WeakestClean), 30*trace.Second)
}
