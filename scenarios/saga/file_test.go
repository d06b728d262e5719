package saga_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/scenarios/saga"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

const small = `owners:
  stock:
    effects: {hold: {undo: release}}
    deduplication: 24h
plan: [stock.hold]
`

func edited(from, to string) string { return strings.Replace(small, from, to, 1) }

func TestAMistakeHasItsLineCauseAndChoices(t *testing.T) {
	for want, text := range map[string]string{
		`:4: deduplication: "always" is not valid; valid choices: never, a duration or forever`: edited("24h", "always"),
		`:4: deduplication: "24" is not a duration`:                                             edited("24h", "24"),
		`:4: deduplication: 0.5ms is not a whole number of milliseconds`:                        edited("24h", "0.5ms"),
		`:4: unknown key "dedupe"; valid choices: effects, deduplication, lookup`:               edited("deduplication", "dedupe"),
		`:5: unknown step "stock.held"; valid choices: stock.hold`:                              edited("[stock.hold", "[stock.held"),
		`:5: the step stock.hold is in the plan twice`:                                          edited("hold]", "hold, stock.hold]"),
		`:5: the plan has no steps`:                                                             edited("stock.hold", ""),
		`:1: a world needs a plan`:                                                              edited("plan: [stock.hold]", ""),
		`:1: a world needs owners`:                                                              "plan: [a.b]",
		`:2: an owner cannot be named "store"`:                                                  edited("stock", "store"),
		`:3: an effect cannot be named "load"`:                                                  edited("hold", "load"),
		`:3: the owner stock has two calls named hold`:                                          edited("release", "hold"),
		`:3: "stock" is not a route`:                                                            edited("undo: release", "route: stock"),
		`:3: capacity: "-1" is not valid`:                                                       edited("undo: release", "capacity: -1"),
		`:4: latency: the range is reversed; write 1s..2s`:                                      edited("deduplication: 24h", "latency: 2s..1s"),
		`:4: latency: a higher percentile has a shorter time`:                                   edited("deduplication: 24h", "latency: {p50: 2s, p99: 1s}"),
		`:4: latency: unknown key "mean"`:                                                       edited("deduplication: 24h", "latency: {mean: 2s}"),
		`:6: longest.delay is 1s, and a request can take 2.001s`:                                edited("deduplication: 24h", "latency: 2s") + "longest: {delay: 1s}",
		`:6: unknown fault "forge"; valid choices: all, none, fail`:                             small + "faults: [forge]",
		`:6: unknown format of world file "2"`:                                                  small + "format: 2\nnew: 1",
		`:6: nothing in the world uses $life`:                                                   small + "params: {life: 1h}",
		`:6: $life stands for a duration`:                                                       edited("24h", "$life") + "patience: $life",
		`:6: 400000 sagas, rivals included, are more than the limit of 250000`:                  small + "workload: 200000\nrivals: 2",
		`:6: the world has several plans, so a workload must name one`:                          edited("plan: [stock.hold]", "plans: {a: stock.hold, b: stock.hold}") + "workload: 3",
		`:6: a world that is not a file of its own cannot name a CSV file`:                      small + "workload: {csv: a.csv}",
	} {
		_, err := saga.Parse("w.yaml", []byte(text))
		assert.ErrorContains(t, err, "w.yaml"+want)
	}
}

func TestAParamWithNoValueIsRequired(t *testing.T) {
	scenario := parse(t, edited("24h", "$life"))
	require.ErrorContains(t, scenario.Check(world.Setup{}), "life: it has no value")
	require.NoError(t, scenario.Check(world.Setup{Params: world.Params{"life": 60_000}}))
	assert.Equal(t, "1m", scenario.Promises(&world.Setup{Params: world.Params{"life": 60_000}})[0].Value)
}

func TestAWorldsTextIsTheSameWorld(t *testing.T) {
	first := parse(t, edited("undo: release", `undo: {name: release, route: DELETE /holds}, reply: {n: "7", m: -7, none: null, "a b": [true, x y]}`))
	assert.Contains(t, first.World, `reply: {n: "7", m: -7, none: null, "a b": [true, "x y"]}`)
	again, err := saga.Parse("other", []byte(first.World))
	require.NoError(t, err)
	assert.Equal(t, first.World, again.World)
	assert.Equal(t, "test", again.Name)
}

func loadWithCSV(t *testing.T, csv string) (*world.Scenario, error) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "a.csv"), []byte(csv), 0o666))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "w.yaml"), []byte(small+"workload: {csv: a.csv}"), 0o666))
	return saga.Load(filepath.Join(dir, "w.yaml"))
}

func TestArrivalsAsPeopleSaveThem(t *testing.T) {
	for name, csv := range map[string]string{
		"durations":      "time\n0s\n1.5s\n2m\n",
		"order numbers":  "order,time\r#1,0s\r#2,1.5s\r#3,2m\r",
		"no heading":     "2m\n0s\n1500ms",
		"a spreadsheet":  "\ufeffOrder; Seconds \r\n7;10\r\n;\r\n8;11,5\r\n9;130\r\n",
		"a title":        "Orders in March\n\nms,id\n0,1\n1500,2\n120000,3\n",
		"timestamps":     "id\ttimestamp\n1\t2025-03-01T09:30:00Z\n2\t2025-03-01 09:30:01.5\n3\t2025-03-01T10:32:00+01:00\n",
		"quoted numbers": "\"ms\"\n\"0\"\n\"1500\"\n\"1.2e5\"\n",
	} {
		scenario, err := loadWithCSV(t, csv)
		require.NoError(t, err, name)
		assert.Contains(t, scenario.World, `workload: [{at: "0ms,1500ms,120000ms"}]`, name)
	}
	for want, csv := range map[string]string{
		`a.csv:3: "15" is not a time`:                 "time\n0s\n15\n",
		`a.csv:2: "01/02/2025 09:30" is not a time`:   "time\n01/02/2025 09:30\n",
		"a.csv:3: timestamps and durations are mixed": "time\n0s\n2025-03-01T09:30:00Z\n",
		"a.csv:3: the row has no time":                "id,time\n1,0s\n2,\n",
		"a.csv:2: the row has 2 values":               "seconds\n1,5\n",
		`a.csv:2: "1.200" may be thousands`:           "id;ms\n1;1.200\n",
		"a.csv:1: it has no arrivals":                 "time\n",
		`unknown plan "gift"`:                         "time,plan\n0s,gift\n",
	} {
		_, err := loadWithCSV(t, csv)
		assert.ErrorContains(t, err, want)
		assert.ErrorContains(t, err, "w.yaml:6: ")
	}
}

func TestAHundredOwnersAndSixtyFourSteps(t *testing.T) {
	var owners, steps []string
	for i := range 100 {
		owners = append(owners, fmt.Sprintf("Owner%d: {effects: {makeIt: {undo: dropIt}}, lookup: 1s}", i))
		steps = append(steps, fmt.Sprintf("owner%d.makeit", i))
	}
	text := func(n int) string {
		return fmt.Sprintf("owners: {%s}\nplan: [%s]\nworkload: 2", strings.Join(owners, ", "), strings.Join(steps[:n], ", "))
	}
	scenario, err := parse(t, text(64)).Complete()
	require.NoError(t, err)
	run, err := scenario.Simulate(world.Setup{})
	require.NoError(t, err)
	v, err := scenario.Judge(run)
	require.NoError(t, err)
	assert.Empty(t, v.Violations)
	assert.Equal(t, []verdict.Value{{Number: 2}, {Number: 2}}, v.Metrics[:2], "begun, and done")
	_, err = saga.Parse("w", []byte(text(65)))
	assert.ErrorContains(t, err, "limit of 64 steps")
}
