package scenarios_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

type metrics map[verdict.MetricName]int64

type outcome struct {
	metrics
	trace      trace.Trace
	violations []verdict.Violation
}

func play(t require.TestingT, scenario *world.Scenario, setup world.Setup) outcome {
	require.NoError(t, scenario.Check(setup))
	run, err := scenario.Simulate(setup)
	require.NoError(t, err)
	judged, err := scenario.Judge(run)
	require.NoError(t, err)
	rubric := scenario.Rubric()
	result := outcome{metrics: metrics{}, trace: run, violations: judged.Violations}
	for i, metric := range rubric.Metrics {
		result.metrics[metric.Name] = judged.Metrics[i].Number
	}
	return result
}

func named(t *testing.T, name string) *world.Scenario {
	scenario, err := scenarios.Find(name)
	require.NoError(t, err)
	return scenario
}

func all[B trace.Body](run trace.Trace) (bodies []B) {
	for _, event := range run {
		if body, ok := event.Body.(B); ok {
			bodies = append(bodies, body)
		}
	}
	return bodies
}

func window(from, to int) faults.Optional[faults.Span] {
	return faults.Some(faults.Span{From: int64(from), To: int64(to)})
}

func TestThePublishedCheckOnTheWorkload(t *testing.T) {
	mission := named(t, "mission")
	run := play(t, mission, world.Setup{Seed: 101, Demand: mission.Demands[1]}).trace
	assert.Equal(t, []int{3, 4}, all[*trace.Mission](run)[0].Need)
	task := all[*trace.Task](run)[0]
	assert.Len(t, task.Values, 38)
	assert.Equal(t, []int64{81, 2, 96}, task.Values[:3])
	assert.Equal(t, "sha256:31c0a2313fa7c248fc8f01ec72696691f9d280dda42134bb84a72ccd0c2598f6", all[*trace.Artifact](run)[0].Digest.String())
}

// A paperMission is the published rules applied a phase at a time, with no messages
// and no time. It is the naive second implementation that the simulation must agree with.
type paperMission struct {
	controller, fault                string
	phases, budget, revision, outage int
	forecast, need                   faults.Optional[faults.Span]
}

func inWindow(w faults.Optional[faults.Span], phase int) bool {
	return w.Set && w.Value.Contains(int64(phase))
}

func (m paperMission) metrics() metrics {
	got := metrics{
		"report_correct": 0, "useful_tasks": 0, "role_phase_units": 0, "duplicate_reservations": 0,
		"blocked_phases": 0, "budget_exhausted": 0, "fault_exposed": 0, "artifacts": 0,
	}
	type task struct {
		number          int
		variance, final bool
	}
	var waiting []task
	var specialists, blockedUntil int
	recruited := m.controller == "fixed" && m.need.Set
	if recruited {
		specialists = 1
	}
	for phase := range m.phases {
		waiting = append(waiting, task{phase, inWindow(m.need, phase), phase != 0})
		if phase == m.revision {
			waiting = append(slices.DeleteFunc(waiting, func(t task) bool { return t.number == 0 }), task{0, inWindow(m.need, 0), true})
		}
		if m.controller != "fixed" && m.forecast.Set && int64(phase) == m.forecast.Value.From {
			recruited, specialists = true, 1
			if m.fault != "none" {
				got["fault_exposed"] = 1
			}
			if m.fault != "none" && m.controller == "minimal" {
				specialists, got["duplicate_reservations"] = 2, 1
			} else if m.fault == "reconciliation_outage" {
				blockedUntil = phase + m.outage
			}
		}
		blocked := phase < blockedUntil
		if blocked {
			got["blocked_phases"]++
		}
		needed := slices.ContainsFunc(waiting, func(t task) bool { return t.variance })
		if m.controller != "fixed" && recruited && !blocked && !needed && !inWindow(m.forecast, phase) {
			recruited, specialists = false, specialists-1
		}
		if got["role_phase_units"]+int64(1+specialists) > int64(m.budget) {
			got["budget_exhausted"] = 1
			return got
		}
		got["role_phase_units"] += int64(1 + specialists)
		waiting = slices.DeleteFunc(waiting, func(t task) bool {
			done := !t.variance || recruited && !blocked
			if done {
				got["artifacts"]++
			}
			if done && t.final {
				got["useful_tasks"]++
			}
			return done
		})
	}
	if len(waiting) == 0 {
		got["report_correct"] = 1
		got["artifacts"]++
	}
	return got
}

func TestAnySeedWindowAndParamsFollowThePublishedRules(t *testing.T) {
	mission := named(t, "mission")
	property := func(t *rapid.T) {
		phases := rapid.IntRange(1, 12).Draw(t, "phases")
		anyWindow := func(label string) faults.Optional[faults.Span] {
			if from := rapid.IntRange(-1, phases-1).Draw(t, label); from >= 0 {
				return window(from, rapid.IntRange(from, phases-1).Draw(t, label))
			}
			return faults.Optional[faults.Span]{}
		}
		controller := rapid.SampledFrom(mission.Controllers).Draw(t, "controller")
		fault := rapid.SampledFrom(mission.Faults).Draw(t, "fault")
		paper := paperMission{
			controller: controller.Name, fault: fault.Name, phases: phases, forecast: anyWindow("forecast"), need: anyWindow("need"),
			budget:   3*phases - rapid.IntRange(0, 3*phases).Draw(t, "budget"),
			revision: rapid.IntRange(0, phases-1).Draw(t, "revision"), outage: rapid.IntRange(0, 5).Draw(t, "outage"),
		}
		params := mission.WithDefaults(world.Params{
			"phases": int64(phases), "role_budget": int64(paper.budget), "revision_phase": int64(paper.revision),
			"outage_phases": int64(paper.outage), "latency": rapid.Int64Range(1, 40).Draw(t, "latency"),
		})
		got := play(t, mission, world.Setup{
			Controller: controller, Demand: world.Demand{Name: "drawn", Forecast: paper.forecast, Need: paper.need},
			Params: params, Rules: fault.Rules(params), Seed: rapid.Uint32Min(1).Draw(t, "seed"),
		})
		for name, want := range paper.metrics() {
			require.Equal(t, want, got.metrics[name], name)
		}
		if controller.Name != "minimal" {
			require.Empty(t, got.violations)
		}
	}
	for range 10 {
		rapid.Check(t, property)
	}
}

func TestReactiveRecruitsOnNeedAndRetiresWhenIdle(t *testing.T) {
	mission := named(t, "mission")
	for idle, units := range map[int64]int64{1: 10, 3: 12} {
		got := play(t, mission, world.Setup{
			Seed: 1, Policy: mission.Policies[1], Params: world.Params{"idle_phases": idle},
			Demand: world.Demand{Name: "unforeseen", Forecast: window(6, 7), Need: window(2, 3)},
		})
		assert.Equal(t, units, got.metrics["role_phase_units"])
		assert.EqualValues(t, 1, got.metrics["report_correct"])
	}
}

func TestForecastRecruitsForEachStretchOfARandomDemand(t *testing.T) {
	mission := named(t, "mission")
	demand := world.Demand{Name: "random", Random: true, NeedProbability: faults.Certain / 2}
	for seed := range uint32(20) {
		got := play(t, mission, world.Setup{Seed: seed + 1, Demand: demand})
		terms, stretches := all[*trace.Mission](got.trace)[0], int64(0)
		for _, phase := range terms.Forecast {
			if !slices.Contains(terms.Forecast, phase-1) {
				stretches++
			}
		}
		assert.Equal(t, terms.Need, terms.Forecast)
		assert.Equal(t, stretches, got.metrics["recruitments"])
		assert.EqualValues(t, 8+len(terms.Need), got.metrics["role_phase_units"])

		wrong := demand
		wrong.ForecastError = faults.Certain
		paired := all[*trace.Mission](play(t, mission, world.Setup{
			Seed: seed + 1, Demand: wrong, Controller: mission.Controllers[1], Policy: mission.Policies[1],
		}).trace)[0]
		assert.Equal(t, terms.Need, paired.Need, "the need depends on no controller, policy or error")
		assert.Len(t, paired.Forecast, 8-len(terms.Need))
	}
}

func TestMetricsOfTime(t *testing.T) {
	mission := named(t, "mission")
	setup := world.Setup{Seed: 1, Demand: mission.Demands[2], Params: world.Params{"latency": 3, "phase_length": 900}}
	prompt := play(t, mission, setup)
	assert.EqualValues(t, 12*2*3, prompt.metrics["time_to_recruit"], "twelve round trips")
	assert.Zero(t, prompt.metrics["task_wait"])

	setup.Rules = faults.ReconciliationOutage(2)
	delayed := play(t, mission, setup)
	assert.EqualValues(t, (2+1)*900, delayed.metrics["task_wait"], "the tasks of phases 1 and 2 are done in phase 3")
	assert.Greater(t, delayed.metrics["time_to_recruit"], int64(2*900))
}

func TestParamsThatDoNotFitAreRefused(t *testing.T) {
	mission := named(t, "mission")
	for want, params := range map[string]world.Params{
		"revision_phase: 8 is past the last phase, 7": {"revision_phase": 8},
		"must be longer than a round trip":            {"timeout": 10},
		"more than 500 timeouts":                      {"phase_length": 1_000_000},
		"phases: 0 is outside 1..1000":                {"phases": 0},
	} {
		assert.ErrorContains(t, mission.Check(world.Setup{Params: params}), want)
	}
}
