package study_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/scenarios/study"
)

const oneCell = "scenario: mission\ncontrollers: durable\ndemands: burst\nfaults: lost_ack\n"

func ids(s *study.Study) []string {
	var all []string
	for i := range s.Runs() {
		all = append(all, s.Run(i).ID)
	}
	return all
}

func TestAnIDStatesOnlyWhatIsNotTheDefault(t *testing.T) {
	s := parse(t, oneCell+"seeds: 124\npolicies: [forecast, reactive]\nparams: {role_budget: [16, 20], phases: [8, 10]}")
	const base = "durable/burst/lost_ack/124"
	assert.Equal(t, []string{
		base, base + "/role_budget=20", base + "/phases=10/role_budget=16", base + "/phases=10",
		base + "/policy=reactive", base + "/policy=reactive/role_budget=20",
		base + "/phases=10/policy=reactive/role_budget=16", base + "/phases=10/policy=reactive",
	}, ids(s))
	for i, id := range ids(s) {
		run, err := s.Find(id)
		require.NoError(t, err)
		assert.Equal(t, i, run.Index)
	}
	run, err := s.Find("Durable/burst/lost_ack/124/role_budget=20.0/policy=forecast/phases=10/outage_phases=2")
	require.NoError(t, err)
	assert.Equal(t, base+"/phases=10", run.ID)
}

func TestFindSaysWhyThereIsNoSuchRun(t *testing.T) {
	s := parse(t, clean)
	for id, want := range map[string]string{
		"durable":                                   "an id is controller/demand/fault/seed",
		"fixed/burst/lossy/101/loss=0":              `no controller "fixed"; valid choices: durable`,
		"durable/burst/lossy/101":                   "it lacks /loss=VALUE; valid choices: 0, 0.05",
		"durable/burst/lossy/7/loss=0":              `no seed "7"; valid choices: 101..103`,
		"durable/burst/lossy/101/loss=0/colour=3":   "no run with colour=3",
		"durable/burst/lossy/101/loss=0/latency=99": "no run with latency=99",
	} {
		_, err := s.Find(id)
		assert.ErrorContains(t, err, want)
	}
}

func TestCounterpartsPairAcrossAParamThatNeitherSweeps(t *testing.T) {
	first := parse(t, oneCell+"seeds: 1..2\nparams: {outage_phases: [1, 2]}")
	second := parse(t, oneCell+"seeds: 2..3\nparams: {role_budget: 12}")
	counterpart := first.Counterparts(second)
	pairs := map[string]string{}
	for i := range first.Runs() {
		if index, found := counterpart(first.Run(i)); found {
			pairs[first.Run(i).ID] = second.Run(index).ID
		}
	}
	assert.Equal(t, map[string]string{"durable/burst/lost_ack/2": "durable/burst/lost_ack/2/role_budget=12"}, pairs)
}

// tally gives each run the cost of its seed, squared for the controller minimal.
func tally(s *study.Study, runs int) []study.ClaimResult {
	t := s.NewTally()
	for i := range runs {
		run := s.Run(i)
		cost := int64(run.Seed)
		if run.Coordinates[0] == "minimal" {
			cost *= cost
		}
		t.Add(run, []study.Value{{Number: cost}, {}})
	}
	return t.Results()
}

const claimed = `
scenario: mission
controllers: [minimal, durable]
demands: burst
faults: none
seeds: 1..4
claims:
  - {name: a, sum: cost, equals: 40}
  - {name: b, where: {controller: minimal}, mean: cost, equals: 7.5}
  - {name: c, where: {controller: minimal}, median: cost, at_least: 6.5, at_most: 6.5}
  - {name: d, where: {seed: 2..4}, min: cost, at_least: 3}
  - {name: e, max: cost, at_most: 15}
  - {name: f, where: {controller: minimal, seed: [1, 2, 4]}, minus: {controller: durable}, mean: cost, equals: 4.666667}
  - {name: g, where: {controller: durable, seed: 1..3}, median: cost}
`

func TestClaimsAreExact(t *testing.T) {
	s := parse(t, claimed)
	var got []string
	for _, result := range tally(s, s.Runs()) {
		got = append(got, result.Value.RatString()+" "+string(result.Status))
	}
	assert.Equal(t, []string{"40 holds", "15/2 holds", "13/2 holds", "2 false", "16 false", "14/3 false", "2 named"}, got)
}

func TestClaimsNeedEveryRunAndTheirOwnSeeds(t *testing.T) {
	evaluated := func(results []study.ClaimResult) bool {
		return slices.ContainsFunc(results, func(r study.ClaimResult) bool { return r.Status != study.NotEvaluated })
	}
	s := parse(t, claimed)
	assert.False(t, evaluated(tally(s, s.Runs()-1)))
	for text, want := range map[string]bool{"5..8": false, "4,1..3": true} {
		seeds, err := study.ParseSeeds(text)
		require.NoError(t, err)
		require.NoError(t, s.SetSeeds(seeds))
		recorded := parse(t, string(s.YAML()))
		assert.Equal(t, want, evaluated(tally(recorded, recorded.Runs())), text)
	}
}
