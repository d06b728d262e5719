package runner_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/bundle"
	"github.com/morphsim/morphsim/verify/runner"
)

// A reckoning works out a mission's metrics a phase at a time, with no messages,
// owners or journal. It is the naive second implementation of the rules.
type reckoning struct {
	world.Setup
	fault   string
	metrics map[string]int64

	specialists  int64 // that the owner holds
	held         bool  // the controller has a receipt
	blockedUntil int64 // the phase in which the outage ends; -1 when not waiting for that
	waiting      []task
}

type task struct{ variance, final, first bool }

func within(window faults.Optional[faults.Span], phase int64) bool {
	return window.Set && window.Value.Contains(phase)
}

func reckon(setup world.Setup, fault string) map[string]int64 {
	r := reckoning{Setup: setup, fault: fault, blockedUntil: -1, metrics: map[string]int64{
		"report_correct": 0, "useful_tasks": 0, "role_phase_units": 0, "duplicate_reservations": 0,
		"blocked_phases": 0, "budget_exhausted": 0, "fault_exposed": 0, "artifacts": 0,
	}}
	if setup.Demand.Need.Set && setup.Controller.Name == "fixed" {
		r.specialists, r.held = 1, true
	}
	for phase := range setup.Params["phases"] {
		r.arrive(phase)
		if setup.Controller.Name != "fixed" {
			r.act(phase)
		}
		if r.metrics["role_phase_units"]+1+r.specialists > setup.Params["role_budget"] {
			r.metrics["budget_exhausted"] = 1
			return r.metrics
		}
		r.metrics["role_phase_units"] += 1 + r.specialists
		r.work()
	}
	if len(r.waiting) == 0 {
		r.metrics["report_correct"] = 1
		r.metrics["artifacts"]++
	}
	return r.metrics
}

func (r *reckoning) arrive(phase int64) {
	r.waiting = append(r.waiting, task{variance: within(r.Demand.Need, phase), final: phase > 0, first: phase == 0})
	if phase == r.Params["revision_phase"] {
		r.waiting = slices.DeleteFunc(r.waiting, func(t task) bool { return t.first })
		r.waiting = append(r.waiting, task{variance: within(r.Demand.Need, 0), final: true})
	}
}

func (r *reckoning) act(phase int64) {
	forecast := r.Demand.Forecast.Value
	if r.Demand.Forecast.Set && phase == forecast.From {
		r.recruit(phase)
	}
	if phase < r.blockedUntil {
		r.metrics["blocked_phases"]++
	} else if r.blockedUntil >= 0 {
		r.blockedUntil, r.held = -1, true
	}
	if r.held && phase > forecast.To && !slices.ContainsFunc(r.waiting, func(t task) bool { return t.variance }) {
		r.specialists, r.held = r.specialists-1, false
	}
}

func (r *reckoning) recruit(phase int64) {
	r.specialists, r.held = 1, true
	if r.fault == "none" {
		return
	}
	r.metrics["fault_exposed"] = 1
	if r.Controller.Name == "minimal" {
		r.specialists, r.metrics["duplicate_reservations"] = 2, 1
	} else if r.fault == "reconciliation_outage" {
		r.held, r.blockedUntil = false, phase+r.Params["outage_phases"]
	}
}

func (r *reckoning) work() {
	r.waiting = slices.DeleteFunc(r.waiting, func(t task) bool {
		if t.variance && !r.held {
			return false
		}
		r.metrics["artifacts"]++
		if t.final {
			r.metrics["useful_tasks"]++
		}
		return true
	})
}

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

func TestOtherSeedsWindowsAndParamsFollowTheSameRules(t *testing.T) {
	const grid = `
scenario: mission
traces: none
demands:
  - {name: at-once, forecast: 0..1, need: 0..1}
  - {name: late, forecast: 1..2, need: 2..3}
  - {name: early, forecast: 3, need: 1..2}
  - {name: missed, forecast: 1, need: 3}
  - {name: unforeseen, need: 0..2}
  - {name: false, forecast: 1..3}
  - {name: to-the-end, forecast: 4..5, need: 4..5}
`
	for _, rest := range []string{
		"seeds: 4294967295\nparams: {phases: 6, role_budget: [0, 7, 11, 18], revision_phase: [1, 5], outage_phases: [1, 3]}",
		"seeds: 1\nparams: {phases: [6, 11], outage_phases: [0, 9], revision_phase: 0}",
		"seeds: 77\nparams: {latency: [1, 40]}",
	} {
		b := run(t, grid+rest, runner.Options{})
		eachRow(t, b, func(run study.Run, at map[string]string, metrics map[string]int64) {
			setup, err := b.Study.Setup(run)
			require.NoError(t, err)
			require.Subset(t, metrics, reckon(b.Study.Scenario.Resolve(setup), at["fault"]), run.ID)
			if at["controller"] != "minimal" {
				require.Zero(t, metrics["violations"], run.ID)
			}
		})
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
