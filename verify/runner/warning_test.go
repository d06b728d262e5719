package runner_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/verify/bundle"
	"github.com/morphsim/morphsim/verify/runner"
)

func summarize(t *testing.T, b *bundle.Bundle) bundle.Summary {
	t.Helper()
	summary, err := b.Summarize()
	require.NoError(t, err)
	return summary
}

func TestAStudyWarnsOfWhatItDidNotTest(t *testing.T) {
	const (
		head    = "scenario: mission\nseeds: 1..2\ntraces: none\n"
		burst   = "controllers: minimal\ndemands: burst\n"
		fires   = "{do: drop, what: reply, op: activate, nth: 1}"
		never   = "{do: drop, what: reply, op: activate, to: budget}"
		twoWays = "controllers: [fixed, minimal]\ndemands: burst\n"
		chance  = "faults: {name: f, rules: {do: drop, what: reply, op: activate, nth: 1, probability: $p}}\n"
	)
	for name, c := range map[string]struct {
		text  string
		kind  study.WarningKind
		says  string
		cells []string
	}{
		"a rule that fires":        {text: burst + "faults: {name: f, rules: " + fires + "}"},
		"one that does not":        {burst + "faults: {name: f, rules: " + never + "}", study.RuleNeverFired, never, []string{"minimal/burst/f"}},
		"beside one that does":     {burst + "faults: {name: f, rules: [" + fires + ", " + never + "]}", study.RuleNeverFired, "Rule 2 of the fault f", []string{"minimal/burst/f"}},
		"in some cells":            {twoWays + "faults: {name: f, rules: " + fires + "}", study.RuleNeverFired, "(1 of 2)", []string{"fixed/burst/f"}},
		"after the end":            {burst + "faults: {name: f, rules: {do: down, who: budget, at: 900000, for: 5}}", study.RuleNeverFired, "Rule 1", []string{"minimal/burst/f"}},
		"the control of a sweep":   {text: burst + chance + "params: {p: [0, 1]}"},
		"a control and no more":    {burst + chance + "params: {p: 0}", study.RuleNeverFired, "Rule 1", []string{"minimal/burst/f/p=0"}},
		"a built-in fault":         {twoWays + "faults: [none, lost_ack]", study.FaultNeverFired, "lost_ack", []string{"fixed/burst/lost_ack"}},
		"whose firing is claimed":  {text: twoWays + "faults: lost_ack\nclaims: {name: c, sum: fault_exposed, equals: 2}"},
		"a need past the end":      {"controllers: minimal\nfaults: none\ndemands: {name: d, need: 8..9}", study.NeedNeverComes, "demand d", []string{"minimal/d/none"}},
		"a need in the last phase": {text: "controllers: minimal\nfaults: none\ndemands: {name: d, need: 7..9}"},
		"runs minus themselves":    {burst + "faults: none\nclaims: {name: c, minus: {controller: minimal}, sum: violations, equals: 0}", study.ClaimCannotFail, "themselves", nil},
		"runs minus others":        {text: twoWays + "faults: none\nclaims: {name: c, minus: {controller: minimal}, sum: violations, at_least: 0}"},
		"a count of at least 0":    {burst + "faults: none\nclaims: {name: c, sum: violations, at_least: 0}", study.ClaimCannotFail, "below 0", nil},
		"claims for other seeds":   {burst + "faults: none\nclaim_seeds: 7\nclaims: {name: c, sum: violations, equals: 0}", study.ClaimsNotEvaluated, "evaluated: c.", nil},
	} {
		t.Run(name, func(t *testing.T) {
			warnings := summarize(t, run(t, head+c.text, runner.Options{})).Warnings
			if c.kind == "" {
				assert.Empty(t, warnings)
				return
			}
			require.Len(t, warnings, 1)
			assert.Equal(t, c.kind, warnings[0].Kind)
			assert.Contains(t, warnings[0].Text, c.says)
			assert.Equal(t, c.cells, warnings[0].Cells)
		})
	}
}

// The cell spans two blocks, and its rule fires in only one of them.
func TestARuleThatFiresInOneShardHasFiredInItsCell(t *testing.T) {
	const text = `{scenario: mission, seeds: 1..130, traces: none, controllers: minimal, demands: burst,
		faults: {name: f, rules: [{do: drop, what: reply, op: activate, probability: 0.05}, {do: drop, op: activate, nth: 99}]}}`
	var dirs []string
	for _, part := range []string{"0/2", "1/2"} {
		shard, err := bundle.ParseShard(part)
		require.NoError(t, err)
		b := run(t, text, runner.Options{Shard: shard})
		assert.Empty(t, summarize(t, b).Warnings)
		dirs = append(dirs, b.Dir)
	}
	require.NotContains(t, read(t, dirs[1], "blocks.jsonl"), "fired")
	merged, err := bundle.Merge(t.Context(), t.TempDir(), dirs, false)
	require.NoError(t, err)
	warnings := summarize(t, merged).Warnings
	require.Len(t, warnings, 1)
	assert.Contains(t, warnings[0].Text, "Rule 2")
}

func TestTheClaimsForAnySeedsHoldOnOthers(t *testing.T) {
	others, err := study.ParseSeeds("4000000001")
	require.NoError(t, err)
	for _, name := range study.Builtins() {
		t.Run(name, func(t *testing.T) {
			s, err := study.Load(name, runner.Catalogue())
			require.NoError(t, err)
			require.NoError(t, s.SetSeeds(others))
			s.Traces = study.KeepNone
			b, err := runner.Run(t.Context(), s, t.TempDir(), runner.Options{})
			require.NoError(t, err)
			holding := 0
			for _, claim := range summarize(t, b).Claims {
				assert.NotEqual(t, study.False, claim.Status, claim.Name)
				if claim.Status == study.Holds {
					holding++
				}
			}
			assert.Positive(t, holding)
		})
	}
}
