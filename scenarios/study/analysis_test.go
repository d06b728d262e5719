package study_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
)

const pair = "name: s\nscenario: contention\ncontrollers: [durable, morphogenesis]\nfaults: none\n"

// judged has a last column that is a number, as every real scenario has.
var judged = study.Catalogue{Scenarios: catalogue.Scenarios, Metrics: func(*world.Scenario) []study.Metric {
	return []study.Metric{{Name: "cost"}, {Name: "refusal", Text: true}, {Name: "violations"}}
}}

// analysed parses a study, and requires its canonical form to be the same one.
func analysed(t *testing.T, text string) *study.Study {
	t.Helper()
	s, err := study.Parse("s.yaml", []byte(text), judged)
	require.NoError(t, err)
	again, err := study.Parse("s.yaml", s.YAML(), judged)
	require.NoError(t, err)
	require.Equal(t, string(s.YAML()), string(again.YAML()))
	require.Equal(t, ids(s), ids(again))
	return s
}

func tallied(t *testing.T, text string, cost func(study.Run) int64) *study.Tally {
	s := analysed(t, text)
	tally := s.NewTally()
	for index := range s.Runs() {
		run := s.Run(index)
		values, samples, err := s.Measure(run, []study.Value{{Number: cost(run)}, {}, {}}, trace.Trace{{Body: new(trace.Begin)}, {Body: new(trace.End)}})
		require.NoError(t, err)
		tally.AddSampled(run, values, samples)
	}
	return tally
}

func TestExpressionsAreExact(t *testing.T) {
	for source, want := range map[string]string{
		"0.1 + 0.2 == 0.3": "1", "cost / 3": "2.333333", "-cost / 2": "-3.5", "round(-cost / 2)": "-4", "floor(-cost / 2)": "-4", "ceil(cost / 2)": "4",
		"cost % 4": "3", "min(cost, 9, 5) + max(1, 2) + abs(-3)": "10", "violations > 2 ? 1 : cost / (violations - 1)": "7", "proposals * seed": "15",
		"refusal == 'Wrong Plan' and controller != 'minimal'": "1", "cost < 0 and 1 / 0 > 1 or not (cost > 9)": "1", "earlier + violations": "10",
	} {
		s := analysed(t, pair+fmt.Sprintf("seeds: 5\nparams: {proposals: 3}\nmetrics: [{name: earlier, value: cost + 1}, {name: x, value: %q}]", source))
		values, _, err := s.Measure(s.Run(0), []study.Value{{Number: 7}, {Text: "wrong_plan"}, {Number: 2}}, nil)
		require.NoError(t, err, source)
		assert.Equal(t, want, s.Metrics[3].Format(values[3]), source)
	}
}

func TestASampleRunsFromItsFirstStartToTheNextEnd(t *testing.T) {
	crash, restart := &trace.Fault{Do: trace.Crash}, new(trace.Restart)
	events := trace.Trace{
		{Time: 1, Actor: "a", Body: restart}, {Time: 2, Actor: "a", Body: crash}, {Time: 3, Actor: "b", Body: crash}, {Time: 4, Actor: "a", Body: crash},
		{Time: 7, Actor: "a", Body: restart}, {Time: 8, Actor: "a", Body: restart}, {Time: 9, Actor: "a", Body: crash}, {Time: 20, Body: new(trace.End)},
	}
	once := []study.Sample{{Metric: "x", Subject: "a", Value: 5, Finished: true}, {Metric: "x", Subject: "b", Value: 17}}
	for keys, want := range map[string][]study.Sample{
		"per: {from: actor, to: actor}": once,
		"per: actor":                    once,
		"per: actor, repeat: true":      append(slices.Clone(once), study.Sample{Metric: "x", Subject: "a", Value: 11}),
		"repeat: no":                    {{Metric: "x", Value: 5, Finished: true}},
	} {
		s := analysed(t, pair+"metrics: {name: x, from: {kind: fault, do: Crash}, to: restart, "+keys+"}")
		_, samples, err := s.Measure(s.Run(0), make([]study.Value, 3), events)
		require.NoError(t, err)
		assert.Equal(t, want, samples, keys)
	}
}

// noisy costs about 100, and 3 more under the kernel with a standard error of about 1 in 32 seeds.
func noisy(run study.Run) int64 {
	if run.Coordinates[0] == "durable" {
		return 100 + int64(run.Seed%7)
	}
	return 103 + int64(run.Seed%7) + int64(run.Seed%8)*2 - 7
}

const gap = "where: {controller: morphogenesis}, minus: {controller: durable}, mean: cost"

func statuses(t *testing.T, claims ...string) (all []study.Status) {
	text := pair + "metrics: [{name: never, from: begin, to: seal}, {name: unbegun, from: seal, to: end}, {name: bad, value: violations > 0}]\nclaims:\n"
	for i, claim := range claims {
		text += fmt.Sprintf("  - {name: c%d, %s}\n", i, claim)
	}
	for _, result := range tallied(t, text, noisy).Results() {
		all = append(all, result.Status)
	}
	return all
}

func TestAClaimWithConfidenceHoldsOnlyIfItsWholeIntervalDoes(t *testing.T) {
	for claim, want := range map[string]study.Status{ // the 95% interval of the gap is 1.32 to 4.68
		gap + ", at_least: 2":                                     study.Holds,
		gap + ", at_least: 2, confidence: 0.95":                   study.False,
		gap + ", at_least: 1.3, confidence: 95%":                  study.Holds,
		gap + ", at_least: 1.3, confidence: 0.99":                 study.False,
		gap + ", within: 4.7, confidence: 0.95":                   study.Holds,
		gap + ", within: 4.6, confidence: 0.95":                   study.False,
		gap + ", equals: 3, within: 1.7, confidence: 0.95":        study.Holds,
		"mean: violations, at_most: 0.5, confidence: 0.95":        study.False, // an unseen count could be of any size
		"mean: bad, at_most: 0.11, confidence: 0.95":              study.Holds, // Wilson's bound for 0 in 32 is 0.107
		"mean: bad, at_most: 0.1, confidence: 0.95":               study.False,
		"p99: cost, at_most: 1000, confidence: 0.95":              study.False, // too few seeds
		"p50: cost, at_most: 1000, confidence: 0.95":              study.Holds,
		"p95: never, at_most: 1000":                               study.False,
		"sum: never, at_most: 1000":                               study.False,
		"unfinished: unbegun, equals: 0":                          study.False,
		"finished: unbegun, equals: 0":                            study.Holds,
		"unfinished: never, equals: 64":                           study.Holds,
		"over: {controller: durable}, sum: violations, equals: 0": study.False,
	} {
		assert.Equal(t, []study.Status{want}, statuses(t, claim), claim)
	}
}

func TestHolmLetsEachClaimThatHoldsEaseTheRest(t *testing.T) {
	member := func(least string) string { return gap + ", confidence: 0.95, family: f, at_least: " + least }
	// The lower end is 1.32 alone, 1.06 as one of two, and 0.92 as one of three.
	assert.Equal(t, []study.Status{study.False, study.False}, statuses(t, member("1.3"), member("1.2")))
	assert.Equal(t, []study.Status{study.Holds, study.Holds, study.Holds}, statuses(t, member("1.3"), member("1"), member("0.9")))
	assert.Equal(t, []study.Status{study.False, study.False, study.Holds}, statuses(t, member("1.3"), member("5"), member("0.9")))
}

func TestAPilotSaysHowManySeedsAClaimNeeds(t *testing.T) {
	claim := "claims: {name: c, " + gap + ", at_least: 2, confidence: 0.95, seeds: any}\n"
	pilot := tallied(t, pair+claim, noisy).Results()[0]
	assert.InDelta(t, 7.85*21.68+2, pilot.SeedsNeeded, 1.5) // (z + z)² σ² / gap²
	assert.Equal(t, study.Holds, tallied(t, pair+claim+fmt.Sprintf("seeds: 1..%d", pilot.SeedsNeeded), noisy).Results()[0].Status)
}

func TestOnlyAFalseClaimAsksForSeedsAndAQuantileNeverForFewer(t *testing.T) {
	result := tallied(t, pair+"claims: {name: c, p50: cost, at_most: 1000, confidence: 0.95}", noisy).Results()[0]
	assert.Equal(t, 32, result.SeedsNeeded)
	assert.Empty(t, result.Remarks())
}

func TestAMetricThatMatchesNothingIsAWarning(t *testing.T) {
	warnings := tallied(t, pair+"metrics: [{name: a, count: begin}, {name: b, count: {kind: begin, controller: typo}}]", noisy).Warnings()
	require.Len(t, warnings, 1)
	assert.Contains(t, warnings[0].Text, "controller: typo")
}

const lossy = "scenario: contention\nseeds: 1\ncontrollers: durable\nfaults: [none, {name: leaky, rules: {do: drop, probability: $loss}}]\n"

func TestADesignKeepsTheIDsOfTheFullGrid(t *testing.T) {
	for design, want := range map[string][]string{
		"params: {loss: [0.1, 0.2]}\nskip_unused: true": {"durable/none/1", "durable/leaky/1/loss=0.1", "durable/leaky/1/loss=0.2"},
		"together: [{loss: 0.1, epochs: 1}, {loss: 0.10, epochs: 2}, {loss: 0.2, epochs: 2}]\nskip_unused: true": {
			"durable/none/1/epochs=1", "durable/none/1/epochs=2",
			"durable/leaky/1/epochs=1/loss=0.1", "durable/leaky/1/epochs=2/loss=0.1", "durable/leaky/1/epochs=2/loss=0.2",
		},
		"params: {loss: 1}\nbreaks: [none, Sealing]": {"durable/none/1/loss=1", "durable/none/1/break=sealing/loss=1", "durable/leaky/1/loss=1", "durable/leaky/1/break=sealing/loss=1"},
	} {
		s := analysed(t, lossy+design)
		assert.Equal(t, want, ids(s))
		for index, id := range want {
			run, err := s.Find(id)
			require.NoError(t, err)
			assert.Equal(t, index, run.Index)
		}
	}
}

func TestAStudysOwnParamKeepsANameThatItsScenarioGained(t *testing.T) {
	s := analysed(t, "scenario: contention\nseeds: 1\ncontrollers: durable\nfaults: {name: slow, rules: {do: delay, for: $latency}}\nparams: {latency: [2, 500]}")
	assert.Equal(t, []string{"durable/slow/1/latency=2", "durable/slow/1/latency=500"}, ids(s))
	setup, err := s.Setup(s.Run(1))
	require.NoError(t, err)
	assert.Equal(t, []int64{2, 500}, []int64{s.Scenario.WithDefaults(setup.Params)["latency"], setup.Rules[0].For.Value.To})
}

func TestACellThatSkipsAParamStandsForEachValueOfIt(t *testing.T) {
	exhibit := tallied(t, lossy+"params: {loss: [0.1, 0.2]}\nskip_unused: true\ntables: {name: t, rows: loss, columns: fault, sum: cost}",
		func(run study.Run) int64 { return int64(run.Cell + 1) }).Exhibits()[0]
	var values []string
	for _, entry := range exhibit.Entries {
		values = append(values, entry.Value.RatString())
	}
	assert.Equal(t, []string{"1", "2", "1", "3"}, values)
	assert.Empty(t, exhibit.Pooled)
}

func TestAHypercubeHasOnePointInEachPartOfEachParam(t *testing.T) {
	text := "scenario: contention\nseeds: 1\ncontrollers: durable\nfaults: none\nparams: {budget: 0..4999, timeout: 100..1099, backoff: 0..499}\nhypercube: "
	s := analysed(t, text+"50")
	require.Equal(t, 50, s.Cells())
	for axis := 2; axis < 5; axis++ {
		parts := map[int]bool{}
		for cell := range s.Cells() {
			parts[s.Cell(cell)[axis]*50/len(s.Axes[axis].Values)] = true
		}
		assert.Len(t, parts, 50)
	}
	assert.NotEqual(t, ids(s), ids(analysed(t, text+"{points: 50, seed: 2}")))
	assert.Equal(t, "durable/none/1/backoff=70/budget=3729/timeout=913", ids(s)[7], "stored bundles depend on these points")
}

func TestADemandAsASpreadsheetSavesIt(t *testing.T) {
	const plain = "phase,need,forecast\n0,0,0\n1,1,1\n2,1,0\n3,0,0\n4,1,1\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.NewReplacer(",", "\t", "\n", "\r\n").Replace(plain))
	require.NoError(t, err)
	load := func(sheet string) (*study.Study, error) {
		dir := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(dir, "load.csv"), []byte(sheet), 0o666))
		return study.Parse(filepath.Join(dir, "s.yaml"), []byte("scenario: mission\ndemands: {name: d, csv: load.csv}"), judged)
	}
	want := analysed(t, "scenario: mission\ndemands: {name: d, need: [1..2, 4], forecast: [1, 4]}").YAML()
	for _, sheet := range []string{
		plain, wide, strings.ReplaceAll(plain, "\n", "\r"),
		"\ufeffsep=;\r\nNote;Forecast ;\"Phase\";Need\r\n\"a;b\";TRUE;4;1,00\r\n;x;1;yes\r\n;FALSE;2;1\r\n;;;\r\n;;3\r\n",
	} {
		s, err := load(sheet)
		require.NoError(t, err, sheet)
		assert.Equal(t, string(want), string(s.YAML()), sheet)
	}
	for sheet, cause := range map[string]string{
		"phase,need\n0,1\n0,0\n": "line 3: phase 0 is given twice", "phase,need\n0,0.5\n": `line 2: need is "0.5"`, "phase,need\n": "no row", "a,b\n": "must name the columns",
	} {
		_, err := load(sheet)
		assert.ErrorContains(t, err, cause)
	}
}

func TestABadAnalysisNamesItsCause(t *testing.T) {
	for text, cause := range map[string]string{
		"metrics: {name: x, count: sael}":                                    `unknown kind of event "sael"`,
		"metrics: {name: x, count: {kind: seal, verb: a}}":                   "valid choices: t, actor, operation, proposal",
		"metrics: {name: x, from: launch, to: calm, per: proposal}":          "unknown field of calm",
		"metrics: {name: cost, count: seal}":                                 "a column or another metric has that name",
		"metrics: {name: x, count: seal, value: 1}":                          "exactly one of",
		"metrics: {name: x, value: cots + 1}":                                `unknown column "cots"`,
		"metrics: {name: x, value: refusal + 1}":                             "is text",
		"metrics: {name: x, value: 2 ** cost}":                               "** cannot be used",
		"metrics: {name: x, value: (cost}":                                   "at character",
		"claims: {name: c, p0: cost}":                                        `unknown key "p0"`,
		"claims: {name: c, max: cost, confidence: 0.9}":                      "has no interval",
		"claims: {name: c, mean: cost, confidence: 95}":                      "from 0.5 to 0.9999",
		"claims: {name: c, mean: cost, equals: 1, confidence: 0.9}":          "give a margin",
		"claims: {name: c, mean: cost, within: 1}":                           "around equals",
		"claims: {name: c, mean: cost, at_most: 1, family: f}":               "needs a confidence",
		"claims: {name: c, mean: cost, minus: {seed: 101}, confidence: 0.9}": "pairs runs by their seed",
		"tables: {name: ../t, mean: cost}":                                   "needs a name for its files",
		"tables: {name: t, rows: fault, columns: fault, mean: cost}":         "used twice",
		"tables: {name: t, mean: cost, labels: {morphogenisis: Ours}}":       "unknown name to label",
		"figures: {name: f, x: proposals, mean: cost}":                       "list its values under params",
		"figures: {name: f, mean: cost}":                                     "one axis as x",
		"figures: {name: f, x: controller, mean: cost, log: x}":              "needs numbers above 0",
		"figures: {name: f, cdf: cost, width: 3}":                            "from 120pt",
		"together: [{epochs: 1, tenants: 1}, {epochs: 2, budget: 1}]":        "names the same params",
		"together: [{epochs: 1, tenants: 1}, {epochs: 1, tenants: 1}]":       "a row twice",
		"hypercube: 5": "no param to sample",
		"params: {proposals: 1000, tenants: 100}": "the limit is 12000",
		"together: [{epochs: 1, tenants: 1}, {epochs: 2, tenants: 2}]\nclaims: {name: c, sum: cost, where: {epochs: 1, tenants: 2}}": "selects no run",
	} {
		_, err := study.Parse("s.yaml", []byte(pair+text), judged)
		assert.ErrorContains(t, err, cause, text)
	}
}
