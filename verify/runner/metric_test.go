package runner_test

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/bundle"
	"github.com/morphsim/morphsim/verify/runner"
)

// race is 140 runs, and so two blocks.
const race = `
name: race
scenario: contention
seeds: 1..70
controllers: [durable, morphogenesis]
faults: lossy
params: {proposals: 2, epochs: 1, tenants: 1}
`

const raceMetrics = `metrics:
  - {name: writes, count: {kind: send, what: request, op: [append, swap], to: {not: budget}, t: 0..100}}
  - {name: cost, value: store_ops + 5 * loser_effects}
  - {name: rate, value: writes / 3 - 100}
  - {name: time_to_win, from: {kind: launch}, to: {kind: swap}, per: proposal}
`

const raceClaims = `claims:
  - {name: p95, where: {controller: morphogenesis}, p95: time_to_win}
  - {name: p2.5, where: {controller: morphogenesis}, p2.5: time_to_win}
  - {name: mean, where: {controller: morphogenesis}, mean: time_to_win}
  - {name: open, where: {controller: morphogenesis}, unfinished: time_to_win}
  - {name: ratio, where: {controller: morphogenesis}, over: {controller: durable}, mean: cost, confidence: 0.9}
  - {name: gap, where: {controller: morphogenesis}, minus: {controller: durable}, mean: cost, confidence: 0.99}
  - {name: rate, where: {controller: morphogenesis}, max: rate}
`

func sheet(t *testing.T, dir, file string) [][]string {
	rows, err := csv.NewReader(strings.NewReader(read(t, dir, file))).ReadAll()
	require.NoError(t, err)
	return rows
}

type plainEvent struct {
	T                            int64
	Kind, What, Op, To, Proposal string
}

// eachPlainTrace reads the stored JSON, with none of the code that measures it.
func eachPlainTrace(t *testing.T, b *bundle.Bundle, visit func(bundle.Row, []plainEvent)) {
	for rows, err := range b.Blocks() {
		require.NoError(t, err)
		for stored, err := range b.Traces(rows) {
			require.NoError(t, err)
			var events []plainEvent
			require.NoError(t, json.Unmarshal([]byte("["+strings.ReplaceAll(strings.TrimSpace(string(stored.Trace)), "\n", ",")+"]"), &events))
			visit(stored.Row, events)
		}
	}
}

func TestEachStatisticEqualsAComputationFromTheTraces(t *testing.T) {
	b := run(t, race+raceMetrics+raceClaims, runner.Options{})
	runs := sheet(t, b.Dir, "runs.csv")
	column := func(row bundle.Row, name string) string { return runs[row.Index+1][slices.Index(runs[0], name)] }
	number := func(row bundle.Row, name string) float64 {
		value, err := strconv.ParseFloat(column(row, name), 64)
		require.NoError(t, err)
		return value
	}
	samples, costs := [][]string{{"run", "metric", "subject", "value", "finished"}}, map[string][]float64{}
	var times, rates []float64
	open := 0.0
	eachPlainTrace(t, b, func(row bundle.Row, events []plainEvent) {
		writes, ours := 0.0, row.Coordinates[0] == "morphogenesis"
		for _, e := range events {
			if e.Kind == "send" && e.What == "request" && (e.Op == "append" || e.Op == "swap") && e.T <= 100 {
				writes++
			} else if e.Kind == "launch" {
				end, finished := events[len(events)-1].T, "0"
				if won := slices.IndexFunc(events, func(w plainEvent) bool { return w.Kind == "swap" && w.Proposal == e.Proposal }); won >= 0 {
					end, finished = events[won].T, "1"
				}
				if samples = append(samples, []string{row.ID, "time_to_win", e.Proposal, fmt.Sprint(end - e.T), finished}); ours && finished == "1" {
					times = append(times, float64(end-e.T))
				} else if ours {
					open++
				}
			}
		}
		cost := number(row, "store_ops") + 5*number(row, "loser_effects")
		assert.Equal(t, []float64{writes, cost}, []float64{number(row, "writes"), number(row, "cost")})
		assert.InDelta(t, writes/3-100, number(row, "rate"), 5e-7)
		if costs[row.Coordinates[0]] = append(costs[row.Coordinates[0]], cost); ours {
			rates = append(rates, writes/3-100)
		}
	})
	assert.Equal(t, samples, sheet(t, b.Dir, "samples.csv"))

	summary, err := b.Summarize()
	require.NoError(t, err)
	slices.Sort(times)
	ours, theirs := costs["morphogenesis"], costs["durable"]
	for i, want := range []float64{
		stat.Quantile(0.95, stat.Empirical, times, nil), stat.Quantile(0.025, stat.Empirical, times, nil), stat.Mean(times, nil), open,
		stat.Mean(ours, nil) / stat.Mean(theirs, nil), stat.Mean(ours, nil) - stat.Mean(theirs, nil), slices.Max(rates),
	} {
		got, _ := summary.Claims[i].Value.Float64()
		assert.InDelta(t, want, got, 1e-6, summary.Claims[i].Name)
	}
	assert.Equal(t, &study.SampleCount{Finished: int64(len(times)), Unfinished: int64(open)}, summary.Claims[0].Samples)
	assert.Positive(t, open)

	// At the end of either interval, a paired t test just rejects.
	tOf := func(residual func(a, b float64) float64) float64 {
		var residuals []float64
		for seed := range ours {
			residuals = append(residuals, residual(ours[seed], theirs[seed]))
		}
		mean, deviation := stat.MeanStdDev(residuals, nil)
		return mean / stat.StdErr(deviation, 70)
	}
	student := distuv.StudentsT{Sigma: 1, Nu: 69}
	assert.InDelta(t, student.Quantile(0.95), tOf(func(a, b float64) float64 { return a - summary.Claims[4].Interval.Low*b }), 1e-6)
	assert.InDelta(t, student.Quantile(0.005), tOf(func(a, b float64) float64 { return a - b - summary.Claims[5].Interval.High }), 1e-6)
}

func TestSamplesAreTheSameBytesHoweverTheyAreMade(t *testing.T) {
	text := race + raceMetrics + "traces: none\n"
	whole := run(t, text, runner.Options{Jobs: 1})
	want := sums(t, whole.Dir)
	require.Contains(t, want, "samples.csv")

	var shards []string
	for _, part := range []string{"0/2", "1/2"} {
		shard, err := bundle.ParseShard(part)
		require.NoError(t, err)
		shards = append(shards, run(t, text, runner.Options{Shard: shard, Jobs: 3}).Dir)
	}
	merged, err := bundle.Merge(t.Context(), filepath.Join(t.TempDir(), "merged"), shards, false)
	require.NoError(t, err)
	assert.Equal(t, want, sums(t, merged.Dir))

	for name, damage := range map[string]func(string) string{
		"cut":     func(text string) string { return text[:len(text)-10] },
		"changed": replacing(",1\n", ",0\n"),
		"longer":  func(text string) string { return text + "half a li" },
	} {
		dir := clone(t, whole.Dir)
		remove(t, dir, "manifest.json")
		edit(t, dir, "samples.csv", damage)
		_, err := runner.Run(t.Context(), parse(t, text), dir, runner.Options{Jobs: 3})
		require.NoError(t, err)
		assert.Equal(t, want, sums(t, dir), name)
	}
}

func TestVerifyTakesTheSamplesAgain(t *testing.T) {
	b := run(t, strings.Replace(race, "1..70", "1..2", 1)+raceMetrics, runner.Options{})
	v, err := runner.Verify(t.Context(), b.Dir, runner.Options{})
	require.NoError(t, err)
	assert.Equal(t, []int{0, 4, 4}, []int{v.Failures.Count, v.Judged, v.Remade})
	edit(t, b.Dir, "samples.csv", replacing(",0\n", ",1\n"))
	rewriteManifest(t, b.Dir)
	v, err = runner.Verify(t.Context(), b.Dir, runner.Options{})
	require.NoError(t, err)
	assert.Contains(t, strings.Join(v.Failures.First, "\n"), "its samples are not those of samples.csv")
}

// counting is an extension that counts the runs which are made.
type counting struct{ runs *int }

func (c counting) Close() error { return nil }
func (c counting) Simulate(_ context.Context, _ study.Run, setup world.Setup, next func(world.Setup) (trace.Trace, error)) (trace.Trace, error) {
	*c.runs++
	return next(setup)
}

func TestARevisedBundleIsTheOneThatARunWouldWrite(t *testing.T) {
	made, small := 0, strings.Replace(race, "1..70", "1..6", 1)
	options := runner.Options{Jobs: 1, Extensions: []runner.Extension{{Open: func(context.Context) (runner.Worker, error) { return counting{&made}, nil }}}}
	for traces, remade := range map[string]int{"all": 0, "none": 12} {
		base := small + "traces: " + traces + "\n"
		dir := run(t, base, options).Dir
		for _, step := range []struct {
			analysis string
			remade   int
		}{
			{raceMetrics, remade},
			{raceMetrics + raceClaims + "tables: {name: a, p50: time_to_win}\n", 0},
			{strings.Replace(raceMetrics, "5 *", "7 *", 1), 0},
			{"", 0},
		} {
			made = 0
			_, err := runner.Run(t.Context(), parse(t, base+step.analysis), dir, options)
			require.NoError(t, err)
			assert.Equal(t, step.remade, made)
			assert.Equal(t, sums(t, run(t, base+step.analysis, options).Dir), sums(t, dir))
		}
	}
}

func TestAFailedRevisionLeavesTheBundleAsItWas(t *testing.T) {
	b := run(t, oneBlock, runner.Options{})
	before := sums(t, b.Dir)
	_, err := runner.Revise(t.Context(), b, parse(t, oneBlock+"metrics: {name: x, value: 1 / violations}"), runner.Options{})
	require.ErrorContains(t, err, "the metric x: it divides by 0")
	_, err = runner.Revise(t.Context(), b, parse(t, strings.Replace(oneBlock, "role_budget: 9", "role_budget: 8", 1)), runner.Options{})
	require.ErrorContains(t, err, "role_budget: 9 -> 8")
	assert.Equal(t, before, sums(t, b.Dir))

	write(t, b.Dir, "samples.csv", "mine")
	for _, force := range []bool{false, true} {
		_, err = runner.Run(t.Context(), parse(t, oneBlock+"metrics: {name: x, from: begin, to: end}"), b.Dir, runner.Options{Force: force})
		require.ErrorContains(t, err, "holds samples.csv, which morphsim did not write")
	}
}

func claimsOf(t *testing.T, text string) []study.ClaimResult {
	summary, err := run(t, text, runner.Options{}).Summarize()
	require.NoError(t, err)
	return summary.Claims
}

func TestBrokenAssumptionsAndBackoffAreAxes(t *testing.T) {
	claims := claimsOf(t, `
scenario: contention
seeds: 1..4
traces: none
controllers: morphogenesis
breaks: [none, conditional-writes]
faults: {name: outage, rules: {do: down, who: [budget, team], at: 0..10, for: {min: 150, max: 200}}}
params: {proposals: 3, epochs: 1, tenants: 1, timeout: [10, 40], backoff: [0, 100]}
metrics: [{name: lost, count: lost}, {name: struck, count: {kind: fault, do: down, for: 150..200}}]
claims:
  - {name: safe, where: {break: none}, sum: violations, equals: 0}
  - {name: ablated, where: {break: conditional-writes}, sum: violations, at_least: 1}
  - {name: both, min: struck, equals: 2}
  - {name: backing off, where: {backoff: 100, timeout: 10}, over: {backoff: 0}, sum: lost, at_most: 0.5}
  - {name: patience, where: {backoff: 0, timeout: 40}, over: {timeout: 10}, sum: lost, at_most: 0.5}
`)
	for _, claim := range claims {
		assert.Equal(t, study.Holds, claim.Status, "%s = %s", claim.Name, claim.Figure())
	}
}

func TestEachWindowOfADemandIsMet(t *testing.T) {
	claims := claimsOf(t, `
scenario: mission
seeds: 1
controllers: morphogenesis
faults: none
demands: {name: twice, forecast: [1, 4..5], need: [4..5, 1]}
params: {phases: 8}
metrics: [{name: hard, count: {kind: task, type: variance}}, {name: hires, count: {kind: effect, verb: activate}}]
claims: [{name: hard, sum: hard}, {name: hires, sum: hires}, {name: safe, sum: violations}]
`)
	assert.Equal(t, []string{"3", "2", "0"}, []string{claims[0].Figure(), claims[1].Figure(), claims[2].Figure()})
}

func TestTheMetricsOfAnOutsideScenarioStandWithoutItsCode(t *testing.T) {
	mission, err := scenarios.Find("mission")
	require.NoError(t, err)
	mine := *mission
	mine.Name, mine.Program, mine.Studies = "mine", "mine", nil
	options := runner.Options{Catalogue: scenarios.Catalogue{Scenarios: []*world.Scenario{&mine}}}
	s, err := study.Parse("s.yaml", []byte(strings.Replace(oneBlock, "mission", "mine", 1)+`breaks: none
metrics: [{name: wait, from: {kind: task, version: 1}, to: artifact, per: id}, {name: third, value: violations / 3}]
tables: {name: t, rows: controller, values: [{max: wait}, {sum: third}]}`), options.Names())
	require.NoError(t, err)
	b, err := runner.Run(t.Context(), s, t.TempDir(), options)
	require.NoError(t, err)
	want, err := b.Summarize()
	require.NoError(t, err)

	bare, err := bundle.Merge(t.Context(), t.TempDir(), []string{b.Dir}, false)
	require.NoError(t, err)
	require.Error(t, bare.Study.Scenario.AtHand())
	got, err := bare.Summarize()
	require.NoError(t, err)
	assert.Equal(t, want.Exhibits()[0].Entries, got.Exhibits()[0].Entries)
	assert.Positive(t, got.Exhibits()[0].Entries[0].Samples.Finished)
	assert.Equal(t, sums(t, b.Dir), sums(t, bare.Dir))
}
