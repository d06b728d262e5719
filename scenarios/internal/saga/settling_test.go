package saga_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios/internal/saga"
	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle/event"
	worlds "github.com/morphsim/morphsim/scenarios/saga"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/tla"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

func promising(t testing.TB, promises string) *world.Scenario {
	t.Helper()
	scenario, err := worlds.Parse("test.yaml", fmt.Appendf(nil, `
owners: {stock: {effects: {hold: {undo: release}}, %[1]s}, mail: {effects: {send: {}}, %[1]s}}
plan: [stock.hold, mail.send]
longest: {delay: 30s, outage: 2m}
in_doubt: allowed`, promises))
	require.NoError(t, err)
	return scenario
}

type drawnRun struct {
	setup world.Setup
	trace trace.Trace
}

func drawRuns(t testing.TB, scenario *world.Scenario, count uint32) (runs []drawnRun) {
	t.Helper()
	for seed := range count {
		setup := scenario.Resolve(world.Setup{Seed: seed})
		setup.Rules = faults.Random(setup.Choices, new(scenario.Surface(&setup)))
		run, err := scenario.Simulate(setup)
		require.NoError(t, err)
		runs = append(runs, drawnRun{setup, run})
	}
	return runs
}

func (r drawnRun) heldTo(t testing.TB, scenario *world.Scenario) (v verdict.Verdict) {
	t.Helper()
	require.NoError(t, scenario.HoldToSpecs(r.setup, r.trace, &v))
	return v
}

func TestSettlingWithoutAnActionFailsConformance(t *testing.T) {
	weak := []string{"deduplication: 50s, lookup: 20s", "deduplication: 50s", "deduplication: forever", "sealing: true", "deduplication: forever, keeps_errors: true"}
	runs := map[string][]drawnRun{}
	departs := func(promises string) bool {
		scenario := promising(t, promises)
		if runs[promises] == nil {
			runs[promises] = drawRuns(t, scenario, 300)
		}
		return slices.ContainsFunc(runs[promises], func(r drawnRun) bool { return len(r.heldTo(t, scenario).Violations) > 0 })
	}
	require.False(t, slices.ContainsFunc(weak, departs))

	next := regexp.MustCompile(`(?m)^Next ==\n(?: +\\/ \w+\n)+`).FindString(tla.Settling().Text)
	actions := strings.SplitAfter(strings.TrimSuffix(next, "\n"), "\n")[1:]
	require.Greater(t, len(actions), 20)
	for _, action := range actions {
		spec := tla.Settling()
		spec.Text = strings.Replace(spec.Text, next, strings.Replace(next, action, "", 1), 1)
		saga.EditSettling(t, spec)
		onlyWeakened := strings.Contains(action, "Stray")
		assert.Equal(t, !onlyWeakened, slices.ContainsFunc(weak, departs), action)
	}
}

func TestSettlingDescribesTheKernelInAWorldThatItIsToldOf(t *testing.T) {
	scenario := promising(t, "lookup: exact")
	for _, c := range []struct {
		setup world.Setup
		held  bool
	}{
		{world.Setup{}, true},
		{world.Setup{Break: "+stock.lookup=5m"}, true},
		{world.Setup{Break: "stock.lookup=5m"}, false},
		{world.Setup{Controller: scenario.Controllers[0]}, false},
	} {
		run, err := scenario.Simulate(c.setup)
		require.NoError(t, err)
		v := drawnRun{c.setup, run}.heldTo(t, scenario)
		assert.Empty(t, v.Violations)
		assert.Equal(t, c.held, len(v.Skipped) == 0, c.setup.Break)
	}
}

func TestSettlingNeedsEachRecordAndEffectOfAStepOnce(t *testing.T) {
	scenario := promising(t, "lookup: exact")
	plain, err := scenario.Simulate(world.Setup{})
	require.NoError(t, err)
	tried := 0
	for at, e := range plain {
		if record, ok := e.Body.(*event.Journalled); !ok || record.Key == "" {
			continue
		}
		tried++
		assert.NotEmpty(t, drawnRun{trace: slices.Delete(slices.Clone(plain), at, at+1)}.heldTo(t, scenario).Violations, e.Body)
		assert.NotEmpty(t, drawnRun{trace: slices.Insert(slices.Clone(plain), at, e)}.heldTo(t, scenario).Violations, e.Body)
	}
	assert.Equal(t, 4, tried)
}

// BenchmarkSettling reports what the spec costs, as a share of making and judging the same runs.
func BenchmarkSettling(b *testing.B) {
	scenario := promising(b, "deduplication: 50s, lookup: 20s")
	var rest, spec time.Duration
	for b.Loop() {
		began := time.Now()
		runs := drawRuns(b, scenario, 1000)
		for _, r := range runs {
			_, err := scenario.Judge(r.trace)
			require.NoError(b, err)
		}
		judged := time.Now()
		for _, r := range runs {
			_, err := scenario.Specs[0].Check(&r.setup, r.trace)
			require.NoError(b, err)
		}
		rest, spec = rest+judged.Sub(began), spec+time.Since(judged)
	}
	b.ReportMetric(float64(spec)/float64(rest), "share")
}
