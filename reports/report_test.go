package reports

import (
	"context"
	"encoding/csv"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/bundle"
	"github.com/morphsim/morphsim/verify/runner"
)

func load(t testing.TB, name string) *study.Study {
	s, err := study.Load(name, runner.Catalogue())
	require.NoError(t, err)
	return s
}

func run(t testing.TB, s *study.Study) *bundle.Bundle {
	b, err := runner.Run(t.Context(), s, filepath.Join(t.TempDir(), "bundle"), runner.Options{})
	require.NoError(t, err)
	return b
}

// reported runs a study, built in or from a file, and writes its report.
func reported(t testing.TB, name string) Result {
	result, err := Write(t.Context(), run(t, load(t, name)), runner.Options{})
	require.NoError(t, err)
	return result
}

func read(t testing.TB, dir, name string) string {
	data, err := os.ReadFile(filepath.Join(dir, name))
	require.NoError(t, err)
	return string(data)
}

// A record is a row of a CSV file, by the titles of its columns.
type record map[string]string

func records(t testing.TB, dir, name string) (all []record) {
	rows, err := csv.NewReader(strings.NewReader(read(t, dir, name))).ReadAll()
	require.NoError(t, err, name)
	for _, row := range rows[1:] {
		one := record{}
		for i, title := range rows[0] {
			one[title] = row[i]
		}
		all = append(all, one)
	}
	return all
}

func (r record) number(t testing.TB, column string) float64 {
	number, err := strconv.ParseFloat(r[column], 64)
	require.NoError(t, err, column)
	return number
}

// bySeed is the naive second implementation: the mean of a metric for each of
// the seeds 1..12, over the runs that agree with want on every axis that it has.
func bySeed(t *testing.T, runs []record, want record, metric string) []float64 {
	sums, count := make([]float64, 12), 0.0
	for _, run := range runs {
		if !slices.ContainsFunc([]string{"controller", "policy", "fault", "loss"}, func(axis string) bool { return want[axis] != "" && want[axis] != run[axis] }) {
			sums[int(run.number(t, "seed"))-1] += run.number(t, metric)
			count++
		}
	}
	for seed := range sums {
		sums[seed] /= count / 12
	}
	return sums
}

// naiveStudent is Student's interval, with each end widened where most replicates are one extreme, or 0.
func naiveStudent(replicates []float64) (low, high float64) {
	end := func(values []float64, p float64) float64 {
		mean, deviation := stat.MeanStdDev(values, nil)
		return distuv.StudentsT{Mu: mean, Sigma: deviation / math.Sqrt(float64(len(values))), Nu: float64(len(values) - 1)}.Quantile(p)
	}
	below, above := replicates, replicates
	least, most := slices.Min(replicates), slices.Max(replicates)
	for _, usual := range []float64{least, most, 0} {
		if others := slices.DeleteFunc(slices.Clone(replicates), func(v float64) bool { return math.Abs(v-usual) < 1e-9 }); 2*len(others) < len(replicates) {
			reach := max(most-usual, usual-least)
			below, above = append([]float64{usual - reach, usual - reach}, replicates...), append([]float64{usual + reach, usual + reach}, replicates...)
		}
	}
	return end(below, 0.025), end(above, 0.975)
}

// checkEstimate holds a row against its replicates, and reports whether they call for Student's interval.
func checkEstimate(t *testing.T, row record, column string, replicates []float64) bool {
	mean, deviation := stat.MeanStdDev(replicates, nil)
	assert.InDelta(t, mean, row.number(t, column), 1e-5, row)
	if deviation < 1e-9 && row["no_interval"] != "" {
		assert.Equal(t, []string{"", "", "no variation seen"}, []string{row["low"], row["high"], row["no_interval"]}, row)
		return false
	}
	if slices.Min(replicates) >= -1 && slices.Max(replicates) <= 1 { // the package stats tests these
		assert.True(t, row.number(t, "low") <= mean && mean <= row.number(t, "high") && row["low"] != row["high"], row)
		return false
	}
	low, high := naiveStudent(replicates)
	assert.InDelta(t, low, row.number(t, "low"), 1e-4*(1+high-low), row)
	assert.InDelta(t, high, row.number(t, "high"), 1e-4*(1+high-low), row)
	return true
}

func checkDifferences(t *testing.T, runs, rows []record, axis string) {
	varying := 0
	for _, row := range rows {
		metric := row["metric"]
		if metric == "" {
			metric = "role_phase_units"
		}
		later, earlier, _ := strings.Cut(row["pair"], " − ")
		row[axis] = later
		differences := bySeed(t, runs, row, metric)
		row[axis] = earlier
		for seed, value := range bySeed(t, runs, row, metric) {
			differences[seed] -= value
		}
		if checkEstimate(t, row, "difference", differences) {
			varying++
		}
	}
	assert.Positive(t, varying)
}

func TestTablesAgreeWithANaiveReadingOfTheRuns(t *testing.T) {
	dir := reported(t, "testdata/random.yaml").Dir
	runs := records(t, dir, "../runs.csv")
	for axis, rows := range map[string]int{"controller": 36, "policy": 18} {
		checkDifferences(t, runs, records(t, dir, "tables/"+axis+"-differences.csv"), axis)
		byCell := records(t, dir, "tables/role_phase_units/"+axis+"-differences.csv")
		assert.Len(t, byCell, rows)
		checkDifferences(t, runs, byCell, axis)
	}
	for _, row := range records(t, dir, "tables/role_phase_units/by-cell.csv") {
		checkEstimate(t, row, "mean", bySeed(t, runs, row, "role_phase_units"))
	}
	for _, row := range records(t, dir, "tables/by-cell.csv") {
		assert.InDelta(t, stat.Mean(bySeed(t, runs, row, "store_ops"), nil), row.number(t, "store_ops"), 1e-5)
	}
	for _, row := range records(t, dir, "tables/store_ops/by-policy.csv") {
		row["policy"] = "reactive"
		assert.InDelta(t, stat.Mean(bySeed(t, runs, row, "store_ops"), nil), row.number(t, "reactive"), 1e-5)
	}
	for _, row := range records(t, dir, "tables/by-controller.csv") {
		assert.InDelta(t, 144*stat.Mean(bySeed(t, runs, record{"controller": "durable"}, row["metric"]), nil), row.number(t, "durable"), 1e-5)
	}
	for _, row := range records(t, dir, "tables/faults.csv") {
		row["controller"] = "minimal"
		assert.InDelta(t, 72*stat.Mean(bySeed(t, runs, row, "fault_exposed"), nil), row.number(t, "minimal"), 1e-5)
	}
}

func TestReportDependsOnResultsAlone(t *testing.T) {
	first := reported(t, "testdata/random.yaml")
	stored := load(t, "testdata/random.yaml")
	stored.Traces = "all"
	const fewTotals = 200 // so that the seeds take several windows
	second, err := write(t.Context(), run(t, stored), runner.Options{}, fewTotals)
	require.NoError(t, err)
	require.Equal(t, first.Files, second.Files)
	assert.Contains(t, first.Files, "figures/role_phase_units/against-loss.pdf")
	for _, name := range first.Files {
		assert.True(t, read(t, first.Dir, name) == read(t, second.Dir, name), name)
	}
}

func TestMissionReport(t *testing.T) {
	dir := reported(t, "mission").Dir
	assert.Regexp(t, `role_phase_units +\| +4,608 \| +4,608 \| +3,648 \| +3,648 \|`, read(t, dir, "tables/by-controller.md"))
	assert.True(t, read(t, "../docs", "mission.svg") == read(t, dir, "figures/role_phase_units/by-cell.svg"), "docs/mission.svg is stale; make figure draws it again")
	macros := read(t, dir, "macros.tex")
	assert.Contains(t, macros, `\newcommand{\MissionMinimalReportCorrect}{320}`)
	assert.Contains(t, macros, `\newcommand{\MissionRuns}{1{,}536}`)
	assert.Contains(t, macros, `\newcommand{\MissionDurableMinusFixedRolePhaseUnits}{\ensuremath{-}2.50} % no interval: constant`)
	assert.NotContains(t, macros, `\MissionDurableMinusFixedRolePhaseUnitsLow`)
	limits := read(t, dir, "limits.md")
	for _, sentence := range []string{
		"48 design cells, not 1,536 independent trials",
		"Under none, nothing fired in its 512 runs",
		"Under lost_ack, a fault fired in 288 of 512 runs, and never against fixed",
		"either of durable and morphogenesis: they tie",
		"the unit of replication is the seed",
	} {
		assert.Contains(t, limits, sentence)
	}
	assert.Equal(t, 1, strings.Count(limits, "they tie"))
	const (
		tie       = "In every paired run, durable and morphogenesis tie on role_phase_units."
		exception = "Under the demand false_forecast, mean role_phase_units is higher for durable and morphogenesis than for fixed " +
			"(9.33 against 8.00), though it is lower over the whole grid (9.50 against 12.00)."
	)
	assert.Contains(t, read(t, dir, indexFile), "<li>"+tie+"</li><li>"+exception+"</li></ul>\n<div class=\"beside\"><figure>")
	assert.Contains(t, limits, exception)
	assert.Contains(t, macros, `\newcommand{\MissionRolePhaseUnitsRemarks}{In every paired run`)
	assert.Equal(t, 1536+mostDiagrams, strings.Count(read(t, dir, indexFile), "morphsim replay <span class=\"bundle\">..</span> "))
}

func TestRemarksComeFromTheRuns(t *testing.T) {
	const tie, exception = "tie on role_phase_units", "mean role_phase_units is higher for"
	for axes, want := range map[string][2]int{
		"controllers: [fixed, durable], demands: [burst, shrinking]":                     {0, 0},
		"controllers: [durable, fixed], demands: [burst, false_forecast]":                {0, 1},
		"controllers: [minimal, fixed, durable], demands: [burst, stable]":               {1, 0},
		"controllers: [fixed, durable], demands: [stable, false_forecast]":               {0, 0},
		"controllers: durable, policies: [forecast, reactive], demands: [stable, burst]": {1, 0},
	} {
		s, err := study.Parse("few.yaml", []byte("{scenario: mission, seeds: 1, faults: none, "+axes+"}"), runner.Catalogue())
		require.NoError(t, err)
		result, err := Write(t.Context(), run(t, s), runner.Options{})
		require.NoError(t, err)
		assert.Equal(t, want, [2]int{
			strings.Count(read(t, result.Dir, indexFile), tie), strings.Count(read(t, result.Dir, "limits.md"), exception),
		}, axes)
	}
}

func TestHostileNamesStayText(t *testing.T) {
	result := reported(t, "testdata/hostile.yaml")
	assert.Equal(t, []string{"&"}, result.FalseClaims)
	for _, name := range result.Files {
		assert.Regexp(t, `^[a-z_/-]+\.[a-z]+$`, name)
		content := read(t, result.Dir, name)
		switch filepath.Ext(name) {
		case ".html", ".svg", ".md":
			assert.NotRegexp(t, `<script>alert|<img src=x`, content, name)
		case ".tex":
			assert.NotRegexp(t, `(?m)^[^%]*(\\evil|\\input|<script)|^\[`, content, name)
		case ".csv":
			for _, row := range records(t, result.Dir, name) {
				for _, field := range row {
					assert.NotRegexp(t, `^([=+@]|-\D)`, field, name)
				}
			}
		}
	}
	assert.Equal(t, `'=1+2, "quoted"`, records(t, result.Dir, "tables/by-cell.csv")[0]["demand"])
	assert.Equal(t, `'=1+2, "quoted"`, records(t, result.Dir, "../runs.csv")[0]["demand"])
}

func TestPageAndFiguresStayBounded(t *testing.T) {
	s, err := study.Parse("wide.yaml", []byte(`{name: wide, scenario: mission, seeds: 1, traces: none, controllers: [fixed, minimal],
		demands: shrinking, faults: lost_ack, params: {role_budget: 1..600}}`), runner.Catalogue())
	require.NoError(t, err)
	result, err := Write(t.Context(), run(t, s), runner.Options{})
	require.NoError(t, err)
	assert.Len(t, records(t, result.Dir, "tables/by-cell.csv"), 1200)
	html := read(t, result.Dir, indexFile)
	assert.Equal(t, mostCells+mostViolatingCells, strings.Count(html, `<article id="cell-`))
	assert.Equal(t, mostDiagrams, strings.Count(html, `<article id="run-`))
	assert.Contains(t, html, "These are 440 of 1,200 cells")
	assert.Contains(t, html, "averages over neighbouring values of role_budget")
	assert.Contains(t, read(t, result.Dir, "figures/useful_tasks/by-cell.svg"), ">1 to 13<")
	assert.Contains(t, read(t, result.Dir, "limits.md"), "One seed gives no interval")
}

func TestInterruptionLeavesNoHalfReport(t *testing.T) {
	b := run(t, load(t, "testdata/hostile.yaml"))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Write(ctx, b, runner.Options{})
	require.ErrorIs(t, err, context.Canceled)
	_, err = os.Stat(filepath.Join(b.Dir, "report"))
	assert.ErrorIs(t, err, fs.ErrNotExist)
}

// outsider supplies a controller from outside, which behaves as the scenario's first.
type outsider struct{ *world.Scenario }

func (o outsider) Simulate(_ context.Context, _ study.Run, setup world.Setup, next func(world.Setup) (trace.Trace, error)) (trace.Trace, error) {
	setup.Controller = o.Controllers[0]
	return next(setup)
}

func (outsider) Close() error { return nil }

func TestARunThatCannotBeMadeAgainIsNotDrawn(t *testing.T) {
	worker := outsider{load(t, "authority").Scenario}
	outside := runner.Options{Extensions: []runner.Extension{{
		Controllers: []string{"mine"}, Open: func(context.Context) (runner.Worker, error) { return worker, nil },
	}}}
	s, err := study.Parse("mine.yaml", []byte(`{scenario: authority, seeds: 1, traces: none, controllers: mine, cases: nominal}`), runner.Catalogue(outside.Extensions...))
	require.NoError(t, err)
	b, err := runner.Run(t.Context(), s, t.TempDir(), outside)
	require.NoError(t, err)
	for note, options := range map[string]runner.Options{"The page draws 1 run,": outside, "It could not draw 1 more run,": {}} {
		result, err := Write(t.Context(), b, options)
		require.NoError(t, err)
		assert.Contains(t, read(t, result.Dir, indexFile), note)
	}
}

func TestAFigureOfOneControllerHasAnotherAxisAcross(t *testing.T) {
	one, two := study.Axis{Values: []string{"a"}}, study.Axis{Values: []string{"a", "b"}}
	assert.Equal(t, 1, grid{one, two, two}.across())
	assert.Equal(t, controllerAxis, grid{two, two, two}.across())
	assert.Equal(t, controllerAxis, grid{one, two, one}.across())
}
