package reports

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/morphsim/morphsim/verify/bundle"
	"github.com/morphsim/morphsim/verify/runner"
)

// reportedText is reported, for a study that is written out.
func reportedText(t testing.TB, text string) Result {
	file := filepath.Join(t.TempDir(), "study.yaml")
	require.NoError(t, os.WriteFile(file, []byte(text), 0o666))
	return reported(t, file)
}

func TestAStudysOwnTablesAndFiguresHoldWhatItsRunsDo(t *testing.T) {
	dir := reported(t, "testdata/paper.yaml").Dir
	perSeed := make([]float64, 24)
	for _, run := range records(t, dir, "../runs.csv") {
		if run["controller"] == "morphogenesis" && run["fault"] == "slow" {
			perSeed[int(run.number(t, "seed"))-1] += run.number(t, "cost") / 3
		}
	}
	mean, deviation := stat.MeanStdDev(perSeed, nil)
	half := distuv.StudentsT{Sigma: 1, Nu: 23}.Quantile(0.975) * stat.StdErr(deviation, 24)
	value, low := fmt.Sprintf("%.1f", mean), fmt.Sprintf("%.1f", mean-half)
	row := records(t, dir, "paper/main.csv")[1]
	assert.Equal(t, []string{"slow", value, low}, []string{row["fault"], row["Ours"], row["Ours low"]})
	assert.Contains(t, read(t, dir, "paper/main.tex"), "fault & Ours & durable")
	assert.Contains(t, read(t, dir, "paper/main.md"), "Pooled over proposals.")
	for _, macro := range []string{`\TailsOurs}{` + value + "}", `\TailsTableMainSlowMorphogenesis}{` + value + "}", `\TailsTableMainSlowMorphogenesisLow}{` + low + "}"} {
		assert.Contains(t, read(t, dir, "macros.tex"), macro)
	}

	assert.Regexp(t, `\n\| cost +(\| +\d+\.\d ){2}\|`, read(t, dir, "tables/by-controller-means.md"), "the author's digits hold in the fixed tables")
	for _, file := range []string{"by-cell", "by-controller", "controller-differences"} {
		assert.NotRegexp(t, `\d\.\d\d`, read(t, dir, "tables/cost/"+file+".md"))
	}
	assert.Regexp(t, `MinusDurableCostLow}{[^.]+\.\d}`, read(t, dir, "macros.tex"))
	assert.Contains(t, read(t, dir, "macros.tex"), `\TailsDurableTimeToCloseSum}`)

	var times []float64
	unfinished := 0
	for _, sample := range records(t, dir, "../samples.csv") {
		if ours := strings.HasPrefix(sample["run"], "durable/"); ours && sample["finished"] == "1" {
			times = append(times, sample.number(t, "value"))
		} else if ours {
			unfinished++
		}
	}
	slices.Sort(times)
	steps := slices.DeleteFunc(records(t, dir, "paper/tail.data.csv"), func(step record) bool { return step["controller"] != "durable" })
	require.Len(t, steps, len(slices.Compact(slices.Clone(times))))
	for _, step := range steps {
		assert.InDelta(t, stat.CDF(step.number(t, "time to win (ticks)"), stat.Empirical, times, nil), step.number(t, "time to win (ticks) share"), 1e-6)
	}
	assert.Contains(t, read(t, dir, "paper/tail.svg"), fmt.Sprintf("Pooled over fault and proposals. Never finished: durable %d of %d", unfinished, unfinished+len(times)))
	assert.Contains(t, read(t, dir, "paper/sweep.svg"), "proposals (log scale)")
	assert.Contains(t, read(t, dir, "paper/faults.svg"), `width="340pt"`)
	assert.Contains(t, read(t, dir, "paper/times.tex"), `\begin{tabular*}{432bp}`)
}

// awkward has a long table, a design, a single point, values that a log scale cannot show, and a metric with no finished sample.
const awkward = `
name: awkward
scenario: mission
seeds: 1..2
controllers: minimal
demands: stable
faults: [none, {name: "<b>50% & _more_", rules: {do: drop, op: activate, probability: $loss}}]
params: {loss: 0.02..1 step 0.02, phases: 2, revision_phase: 1}
skip_unused: true
metrics: [{name: never, from: begin, to: seal}, {name: instant, from: begin, to: trust}]
tables:
  - {name: long, rows: [fault, loss], values: [{p50: never}, {mean: role_phase_units, label: "=a & b", digits: 1}], width: 300pt}
  - {name: alone, mean: role_phase_units, digits: 2}
figures:
  - {name: empty, cdf: never, log: x}
  - {name: zero, cdf: instant, log: x, panels: fault, width: 120}
  - {name: point, x: phases, mean: violations, log: [x, y]}
  - {name: none, x: loss, p50: never, series: fault}
`

func TestAwkwardExhibitsAreStillWritten(t *testing.T) {
	result := reportedText(t, awkward)
	for _, name := range []string{"empty", "zero", "point", "none"} {
		assert.NotRegexp(t, "NaN|Inf", read(t, result.Dir, "paper/"+name+".svg"))
	}
	assert.Contains(t, read(t, result.Dir, "paper/long.tex"), `\begin{longtable}`)
	assert.Contains(t, read(t, result.Dir, "paper/long.csv"), ",'=a & b,")
	assert.Len(t, records(t, result.Dir, "paper/long.csv"), 100)
	assert.Len(t, records(t, result.Dir, "tables/by-cell.csv"), 51)
	assert.Contains(t, fmt.Sprint(result.Warnings), "The table alone gives mean role_phase_units 2 digits")
}

func TestThePageSaysWhereAGoRunCommandWorks(t *testing.T) {
	const note = "in the Go module of its program"
	dir := reportedText(t, "{scenario: authority, controllers: minimal, seeds: 1}").Dir
	assert.NotContains(t, read(t, dir, indexFile), note)
	b, err := bundle.Open(filepath.Dir(dir))
	require.NoError(t, err)
	b.Study.Scenario.Program = "go run example.com/own"
	_, err = Write(t.Context(), b, runner.Options{})
	require.NoError(t, err)
	assert.Contains(t, read(t, dir, indexFile), note)
}

func TestAWorldHasItsOwnMetricsAndTables(t *testing.T) {
	result := reportedText(t, `
name: world
seeds: 1..8
scenario: {format: 1, name: w, owners: {pay: {effects: {charge: {undo: refund}}, deduplication: $keys, sealing: true}}, plan: [pay.charge]}
controllers: morphogenesis
faults: {name: slow, rules: {do: delay, to: pay, for: {exponential: 200ms}}}
params: {keys: [1m, forever]}
breaks: [none, pay.sealing=false]
metrics: {name: took, from: saga_start, to: saga_ended, per: saga}
tables: {name: t, rows: keys, columns: break, mean: took, labels: {1m: a minute}}
figures: {name: f, x: keys, p50: took}
`)
	row := records(t, result.Dir, "paper/t.csv")[0]
	assert.Equal(t, []string{"a minute", "8"}, []string{row["keys"], row["none finished"]})
	assert.Greater(t, row.number(t, "none"), 50.0)
	assert.Regexp(t, regexp.QuoteMeta("morphogenesis/slow/1/break=pay.sealing=false/keys=1m"), read(t, result.Dir, indexFile))
}
