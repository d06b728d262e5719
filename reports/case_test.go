package reports

import (
	"encoding/csv"
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/verify/runner"
)

// reportOn reports on a study of the mission under the demand burst.
func reportOn(t *testing.T, keys string, extensions ...runner.Extension) Result {
	t.Helper()
	options := runner.Options{Extensions: extensions}
	s, err := study.Parse("pilot.yaml", []byte("{scenario: mission, demands: burst, traces: none, "+keys+"}"), runner.Catalogue(extensions...))
	require.NoError(t, err)
	b, err := runner.Run(t.Context(), s, t.TempDir(), options)
	require.NoError(t, err)
	result, err := Write(t.Context(), b, options)
	require.NoError(t, err)
	return result
}

func TestNoEventInAThousandTrialsHasAnInterval(t *testing.T) {
	dir := reportOn(t, "seeds: 1..1000, controllers: morphogenesis, faults: {name: lossy, rules: {do: drop, what: reply, probability: 0.1}}").Dir
	row := records(t, dir, "tables/budget_exhausted/by-cell.csv")[0]
	assert.Equal(t, []string{"0", "0", "0.003827", ""}, []string{row["sum"], row["low"], row["high"], row["no_interval"]})
	assert.Contains(t, read(t, dir, "tables/budget_exhausted/by-cell.md"), "0.0038")
	assert.Equal(t, "no variation seen", records(t, dir, "tables/violations/by-cell.csv")[0]["no_interval"])
	assert.NotContains(t, read(t, dir, "limits.md"), "There the evidence is")
}

func TestFourPairsInAHundredShowNoDifference(t *testing.T) {
	dir := reportOn(t, `seeds: 1..100, controllers: [minimal, morphogenesis], params: {role_budget: 12},
		faults: {name: rare, rules: {do: drop, what: reply, op: activate, probability: 0.05}}`).Dir
	for _, file := range []string{"tables/report_correct/controller-differences.csv", "tables/controller-differences.csv"} {
		row := records(t, dir, file)[0]
		assert.Equal(t, "0.04", row["difference"], file)
		assert.Negative(t, row.number(t, "low"), file)
	}
}

func TestNoTwoColumnsShareATitle(t *testing.T) {
	var rules, params []string
	for _, name := range []string{"max", "param_max", "min", "sum", "mean", "low", "high", "no_interval", "runs", "pair", "difference", "durable"} {
		rules, params = append(rules, "{do: delay, what: reply, for: $"+name+"}"), append(params, name+": 2")
	}
	outside := []runner.Extension{}
	for _, name := range []string{"Metric", "fault"} {
		controller := load(t, "authority").Scenario.Controllers[2]
		controller.Name = name
		outside = append(outside, runner.WithController(controller, "1")) //nolint:staticcheck // what was released is tested too
	}
	result := reportOn(t, fmt.Sprintf("seeds: 1..2, controllers: [durable, Metric, fault], faults: {name: slow, rules: [%s]}, params: {%s}",
		strings.Join(rules, ", "), strings.Join(params, ", ")), outside...)
	for _, name := range result.Files {
		if path.Ext(name) == ".csv" {
			titles, err := csv.NewReader(strings.NewReader(strings.ToLower(read(t, result.Dir, name)))).Read()
			require.NoError(t, err)
			assert.Len(t, slices.Compact(slices.Sorted(slices.Values(titles))), len(titles), "%s: %s", name, titles)
		}
	}
	row := records(t, result.Dir, "tables/useful_tasks/by-cell.csv")[0]
	assert.Equal(t, []string{"8", "2", "2"}, []string{row["max"], row["param_max"], row["param_param_max"]})
}

func TestNoScenarioNamesAParamAsAColumn(t *testing.T) {
	for _, s := range scenarios.All() {
		columns := []string{"run", "controller", "policy", "demand", "fault", "case", "seed", "trace_digest"}
		for _, metric := range runner.Columns(s) {
			assert.NotContains(t, columns, string(metric.Name), s.Name)
			columns = append(columns, string(metric.Name))
		}
		for _, param := range s.Params {
			assert.NotContains(t, columns, string(param.Name), s.Name)
		}
	}
}

func TestAClaimThatTakesAMacroIsReported(t *testing.T) {
	const keys = "seeds: 1..4, controllers: durable, faults: none, claims: {name: runs, sum: role_phase_units}"
	result := reportOn(t, keys)
	require.Len(t, result.Warnings, 1)
	assert.Equal(t, MacroClash, result.Warnings[0].Kind)
	assert.Contains(t, result.Warnings[0].Text, `\PilotRuns. It went to the claim runs (40), and \PilotRunsAgain went to the number of runs (4).`)
	assert.Contains(t, read(t, result.Dir, "macros.tex"), `\newcommand{\PilotRunsAgain}{4}`)

	unevaluated := read(t, reportOn(t, keys+", claim_seeds: 9").Dir, "macros.tex")
	assert.NotContains(t, unevaluated, `\newcommand{\PilotRuns}`, "a paper that quotes the claim must not get another value")
}

func TestDerivedParamsAreShown(t *testing.T) {
	dir := reportOn(t, "seeds: 1, controllers: fixed, faults: none, params: {latency: [2, 7]}").Dir
	assert.Equal(t, "latency,timeout\n2,20\n7,70\n", read(t, dir, "tables/derived/timeout.csv"))
	assert.Contains(t, read(t, dir, "limits.md"), "phase_length, so it follows latency, and is 400 and 1400")
	assert.Contains(t, read(t, dir, indexFile), "Changing latency also changes timeout and phase_length.")
}
