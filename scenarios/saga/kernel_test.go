package saga_test

import (
	"flag"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/saga"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
	"github.com/morphsim/morphsim/verify/search"
)

var runs = flag.Int("runs", 600, "the runs of each search of the kernel")

func parse(t testing.TB, text string) *world.Scenario {
	t.Helper()
	scenario, err := saga.Parse("test.yaml", []byte(text))
	require.NoError(t, err)
	return scenario
}

// checkout returns a world of three steps, whose owners all make the same promises.
func checkout(promises, more string) string {
	return fmt.Sprintf(`
owners:
  stock: {effects: {hold: {undo: release}}, %[1]s}
  payments: {effects: {charge: {undo: refund}}, latency: 0ms..200ms, %[1]s}
  mail: {effects: {send: {}}, %[1]s}
plan: [stock.hold, payments.charge, mail.send]
longest: {delay: 30s, outage: 2m}
%[2]s`, promises, more)
}

func check(t testing.TB, scenario *world.Scenario, controller string, options search.Options) *search.Result {
	t.Helper()
	var err error
	options.Scenario, options.Seed = scenario, 1
	options.Controller, err = scenarios.Catalogue{}.Controller(scenario, controller)
	require.NoError(t, err)
	result, err := search.Run(t.Context(), options)
	require.NoError(t, err)
	return result
}

func requireKernelClean(t *testing.T, text string) {
	t.Helper()
	result := check(t, parse(t, text), "morphogenesis", search.Options{Runs: *runs})
	for _, found := range result.Counterexamples() {
		t.Errorf("%s", found.Failure.Marshal())
	}
	require.Empty(t, result.Violated)
	assert.Equal(t, *runs, result.Runs)
	assert.Greater(t, result.Faults, *runs/2)
}

// Only an owner that promises nothing leaves a step in doubt, so no other world allows that ending.
func TestTheKernelIsSafeUnderEachCombinationOfPromises(t *testing.T) {
	for _, life := range []string{"never", "10m", "forever"} {
		for _, lookup := range []string{"never", "2s", "exact"} {
			for _, sealing := range []bool{false, true} {
				promises := fmt.Sprintf("deduplication: %s, lookup: %s, sealing: %t", life, lookup, sealing)
				t.Run(promises, func(t *testing.T) {
					unsettled := life == "never" && lookup == "never" && !sealing
					requireKernelClean(t, checkout(promises, fmt.Sprintf("discipline: all\nin_doubt: %t", unsettled)))
				})
			}
		}
	}
}

func TestTheKernelIsSafeInHarderWorlds(t *testing.T) {
	for name, text := range map[string]string{
		"a life that an outage outlasts": checkout("deduplication: 50s", "in_doubt: allowed"),
		"the same with a lookup":         checkout("deduplication: 50s, lookup: 40s", ""),
		"a life below the delay":         checkout("deduplication: 5s, lookup: exact", ""),
		"kept errors":                    checkout("deduplication: forever, keeps_errors: true", "in_doubt: allowed"),
		"kept errors and a lookup":       checkout("deduplication: 24h, keeps_errors: true, lookup: 2s", ""),
		"kept errors and sealing":        checkout("deduplication: forever, keeps_errors: true, sealing: true", ""),
		"copied requests":                checkout("deduplication: 10m, lookup: 2s", "faults: all"),
		"rivals":                         checkout("lookup: 2s", "rivals: 3"),
		"a rate limit":                   checkout("rate_limit: 2", "workload: 4\nin_doubt: allowed"),
		"no bounds":                      "{owners: {a: {effects: {attach: {undo: detach}}, deduplication: 1m, lookup: exact}}, plan: a.attach, in_doubt: allowed}",
		"the kernel's own verbs":         "{owners: {a: {effects: {reserve: {undo: free}, activate: {undo: stop, capacity: 1}}, sealing: true}}, plan: [a.reserve, a.activate], workload: 2}",
	} {
		t.Run(name, func(t *testing.T) { requireKernelClean(t, text) })
	}
}

func TestASearchFindsWhatWeakOwnersDo(t *testing.T) {
	for _, c := range []struct {
		promises, controller string
		broken               world.Assumption
		want                 verdict.Invariant
	}{
		{"lookup: never", "morphogenesis", "", "true-ending"},
		{"deduplication: forever, lookup: exact, sealing: true", "textbook", "", verdict.NoOrphans},
		{"lookup: 10s", "durable", "", verdict.StableEffect},
		{"deduplication: 1m", "durable", "", verdict.StableEffect},
		{"deduplication: 24h", "morphogenesis", "payments.deduplication=1m", verdict.StableEffect},
		{"lookup: exact", "morphogenesis", "stock.lookup=5m", verdict.StableEffect},
		{"lookup: exact", "morphogenesis", "longest.delay=2m", verdict.StableEffect},
		{"sealing: true", "morphogenesis", "stock.sealing", verdict.EventuallyClosed},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			result := check(t, parse(t, checkout(c.promises, "")), c.controller, search.Options{Runs: 1000, Break: c.broken})
			require.Contains(t, result.Violated, c.want)
			require.Len(t, result.Counterexamples(), len(result.Violated))
			for i, found := range result.Counterexamples() {
				assert.Equal(t, result.Violated[i], found.Failure.Violates)
				assert.LessOrEqual(t, len(found.Failure.Faults), 3)
				require.NoError(t, found.Save(t.TempDir()))
				again, err := search.ReplayFile(found.File, search.Plugins{})
				require.NoError(t, err)
				assert.Equal(t, found.Trace.Digest(), again.Trace.Digest())
			}
		})
	}
}

func TestEveryKindOfFaultIsDrawnAndReplaysAsItIsWritten(t *testing.T) {
	scenario, seen := parse(t, checkout("deduplication: 1m, lookup: 20s", "faults: all")), map[trace.Action]bool{}
	for seed := range uint32(1000) {
		var fired []faults.Rule
		setup := scenario.Resolve(world.Setup{Controller: scenario.Controllers[seed%3], Seed: seed, Departures: &fired})
		setup.Rules = faults.Random(setup.Choices, new(scenario.Surface(&setup)))
		run, err := scenario.Simulate(setup)
		require.NoError(t, err)
		written := make([]faults.Rule, len(fired))
		for i, rule := range fired {
			for _, field := range rule.Fields() {
				require.NoError(t, written[i].Set(field.Key, field.Value))
			}
			require.NoError(t, written[i].Validate())
			seen[rule.Do] = true
		}
		replayed := world.Setup{Controller: setup.Controller, Seed: seed, Rules: written}
		require.NoError(t, scenario.Check(replayed))
		again, err := scenario.Simulate(replayed)
		require.NoError(t, err)
		_, differ := trace.FirstDifference(run, again)
		require.False(t, differ, "seed %d: %v", seed, written)
	}
	assert.Len(t, seen, len(faults.OfServices()))
}

func TestAControllerThatIsToldOfAChangeAllowsForIt(t *testing.T) {
	result := check(t, parse(t, checkout("lookup: exact", "")), "morphogenesis", search.Options{Runs: 1000, Break: "+stock.lookup=5m"})
	assert.Empty(t, result.Violated)
}

// A workflow that repeats its key sends its last request a timeout before the outage is over, and
// that can take the whole delay: 2m - 5s + 30s.
func TestTheTwoBoundsDecideTheShortestSafeLife(t *testing.T) {
	for life, safe := range map[string]bool{"2m30s": true, "2m15s": false} {
		result := check(t, parse(t, checkout("deduplication: "+life, "")), "durable", search.Options{Runs: 2000})
		assert.Equal(t, safe, len(result.Violated) == 0, "%s: %v", life, result.Violated)
	}
}
