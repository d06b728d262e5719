package explore

import (
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/tla"
	judging "github.com/morphsim/morphsim/verify/judge"
)

// told returns all that a search says, with the moves of its counterexample.
func told(t testing.TB, options Options, jobs int) string {
	t.Helper()
	options.Jobs = jobs
	result, trouble := Run(t.Context(), options)
	text, err := json.Marshal(result)
	require.NoError(t, err)
	if result.Counterexample != nil {
		text = fmt.Append(text, result.Counterexample.setup.Moves)
	}
	return fmt.Sprint(string(text), trouble)
}

func TestResultIsTheSameAtAnyJobs(t *testing.T) {
	const complete, cutShort = `"complete":true,"violated":null`, "passed its state limit"
	pinged := func(violating string) *world.Scenario {
		return pings("abcd", func(run *judging.Run, heard string) {
			if strings.HasPrefix(heard, violating) {
				run.Violate("rule", "%s", heard)
			}
		})
	}
	neverReconciles := mutated(func(m kernel.Machine, in kernel.Input, out *kernel.Commands) {
		m.Step(in, out)
		out.Requests = slices.DeleteFunc(out.Requests, func(r *kernel.Request) bool { return r.Op == kernel.Reconcile })
	})
	for name, c := range map[string]struct {
		options Options
		says    string
	}{
		"histories":                  {Options{Bounds: Bounds{Proposals: 1, Losses: 1, Duplicates: 1}}, complete},
		"histories of two epochs":    {Options{Bounds: Bounds{Proposals: 1, Epochs: 2, Irreversible: true}}, complete},
		"histories past the limit":   {Options{Bounds: Paper(), MaxStates: 2000}, cutShort},
		"a violation":                {Options{Bounds: Paper(), Break: world.ConditionalWrites}, `"violated":"one-successor"`},
		"a departure from a spec":    {Options{Bounds: Paper(), Supersession: without(t, tla.Supersession(), "Fence")}, `"violated":"conformance"`},
		"a state that cannot close":  {Options{Bounds: oneLoss, Controller: neverReconciles}, `"violated":"eventually-closed"`},
		"whole runs":                 {Options{Bounds: Bounds{Losses: 1}, Scenario: pinged("?")}, complete},
		"whole runs past the limit":  {Options{Bounds: Bounds{Losses: 1}, Scenario: pinged("?"), MaxStates: 200}, cutShort},
		"whole runs, many violating": {Options{Bounds: Bounds{Losses: 1}, Scenario: pinged("dc")}, `"violated":"rule"`},
	} {
		t.Run(name, func(t *testing.T) {
			alone := told(t, c.options, 1)
			assert.Contains(t, alone, c.says)
			for _, jobs := range []int{2, 7} {
				assert.Equal(t, alone, told(t, c.options, jobs), "%d jobs", jobs)
			}
		})
	}
	require.ErrorContains(t, (&Options{Bounds: Paper(), Jobs: -1}).Validate(), "cannot be negative")
}

// By the time that the judges fail a history, the search has gone on, here to its end.
func TestJobsGoBackToTheFirstHistoryThatFails(t *testing.T) {
	s := newSearcher(t.Context(), &Options{Bounds: Bounds{Proposals: 1, Expiry: true, JournalFaults: true}, Jobs: 2})
	s.options.Progress = func(int) { s.view = timeless{s.rivals} }
	require.ErrorIs(t, s.run(), errMisjudged)
	assert.False(t, s.complete)
	assert.Less(t, s.result().States, s.states.len())
}

// BenchmarkJobs reports how many times as fast each search is on every core as on one.
func BenchmarkJobs(b *testing.B) {
	contention, err := scenarios.Find("contention")
	require.NoError(b, err)
	cores := runtime.GOMAXPROCS(0)
	for _, c := range []struct {
		name    string
		options Options
	}{
		{"two epochs", Options{Bounds: Bounds{Proposals: 2, Epochs: 2}, MaxStates: 100_000}},
		{"three faults", Options{Bounds: Bounds{Proposals: 2, Crashes: 1, Duplicates: 1, EarlyTimeouts: 1}, MaxStates: 2_000_000}},
		{"whole runs", Options{Scenario: contention, Params: world.Params{"epochs": 1}, Bounds: Bounds{Losses: 1}, MaxStates: 500_000}},
	} {
		timed := func(jobs int) (string, float64) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(jobs))
			began := time.Now()
			return told(b, c.options, jobs), time.Since(began).Seconds()
		}
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				want, one := timed(1)
				got, all := timed(cores)
				require.Equal(b, want, got)
				b.ReportMetric(one/all, "speedup")
			}
		})
	}
}
