package runner_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/bundle"
	"github.com/morphsim/morphsim/verify/runner"
)

// eachRow visits a bundle's rows with their coordinates and metrics by name.
func eachRow(t *testing.T, b *bundle.Bundle, visit func(run study.Run, at map[string]string, metrics map[string]int64)) {
	t.Helper()
	for row, err := range b.Rows() {
		require.NoError(t, err)
		at, metrics := map[string]string{}, map[string]int64{}
		for i, axis := range b.Study.Axes {
			at[axis.Name] = row.Coordinates[i]
		}
		for i, metric := range b.Metrics {
			metrics[metric.Name] = row.Values[i].Number
		}
		visit(row.Run, at, metrics)
	}
}

// means gives a metric's mean at each value of an axis, in the axis's order.
func means(t *testing.T, text, axis, metric string) []float64 {
	t.Helper()
	b := run(t, "scenario: mission\ntraces: none\n"+text, runner.Options{})
	values := b.Study.Axes[slices.IndexFunc(b.Study.Axes, func(a study.Axis) bool { return a.Name == axis })].Values
	means := make([]float64, len(values))
	eachRow(t, b, func(_ study.Run, at map[string]string, metrics map[string]int64) {
		means[slices.Index(values, at[axis])] += float64(metrics[metric]*int64(len(values))) / float64(b.Runs())
	})
	return means
}

func TestLossLatencyAndForecastErrorEachGiveACurve(t *testing.T) {
	assert.IsIncreasing(t, means(t, `
controllers: minimal
demands: burst
faults: {name: lossy, rules: {do: drop, what: reply, op: activate, probability: $loss}}
params: {loss: [0, 0.3, 0.8]}`, "loss", "duplicate_reservations"))
	assert.IsIncreasing(t, means(t, `
seeds: 1
controllers: morphogenesis
demands: burst
faults: none
params: {latency: [1, 5, 25]}`, "latency", "time_to_recruit"))
	assert.IsIncreasing(t, means(t, `
seeds: 1..200
controllers: durable
demands: {name: noisy, need_probability: 0.4, forecast_error: $error}
faults: none
params: {error: [0, 0.2, 0.6]}`, "error", "task_wait"))
}

func TestTheReactivePolicyIgnoresTheForecast(t *testing.T) {
	const grid = "seeds: 1\ncontrollers: morphogenesis\nfaults: none\npolicies: [forecast, reactive]\n"
	assert.Equal(t, []float64{0, 1}, means(t, grid+"demands: {name: unforeseen, need: 2}", "policy", "report_correct"))
	assert.Equal(t, []float64{9, 8}, means(t, grid+"demands: false_forecast", "policy", "role_phase_units"))
	assert.Equal(t, []float64{10, 11, 12}, means(t,
		"seeds: 1\ncontrollers: morphogenesis\nfaults: none\npolicies: reactive\ndemands: shrinking\nparams: {idle_phases: 1..3}", "idle_phases", "role_phase_units"))
}

func TestEveryControllerAndPolicyFacesTheSameDemandAndFaults(t *testing.T) {
	b := run(t, `
scenario: mission
seeds: 1..12
controllers: [minimal, durable, morphogenesis]
policies: [forecast, reactive]
demands: [{name: noisy, need_probability: 0.4, forecast_error: 0.2}, shrinking]
faults: {name: lossy, rules: {do: drop, what: reply, op: activate, probability: 0.5}}`, runner.Options{})
	demands, exposed := map[uint32]string{}, map[uint32]int64{}
	eachRow(t, b, func(run study.Run, at map[string]string, metrics map[string]int64) {
		if at["demand"] == "shrinking" {
			agree(t, exposed, run, metrics["fault_exposed"])
			return
		}
		events, err := b.Trace(run)
		require.NoError(t, err)
		terms := events[slices.IndexFunc(events, func(e trace.Event) bool { _, is := e.Body.(*trace.Mission); return is })].Body.(*trace.Mission)
		agree(t, demands, run, fmt.Sprint(terms.Need, terms.Forecast))
	})
	assert.Greater(t, len(slices.Compact(slices.Sorted(maps.Values(demands)))), 6, "the seed varies the demand")
	assert.Equal(t, []int64{0, 1}, slices.Compact(slices.Sorted(maps.Values(exposed))), "the seed varies the faults")
}

// agree requires every run of a seed to have the value that its first had.
func agree[T comparable](t *testing.T, bySeed map[uint32]T, run study.Run, value T) {
	t.Helper()
	if first, seen := bySeed[run.Seed]; seen {
		require.Equal(t, first, value, run.ID)
	}
	bySeed[run.Seed] = value
}
