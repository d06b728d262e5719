package runner_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/verify/bundle"
	"github.com/morphsim/morphsim/verify/runner"
)

// The bundle was written by the first release. Never write it again: add one for each new format.
func TestABundleOfFormat1StillOpensWhole(t *testing.T) {
	const dir = "testdata/format-1"
	verification, err := runner.Verify(t.Context(), dir, runner.Options{})
	require.NoError(t, err)
	assert.Zero(t, verification.Failures)
	assert.Zero(t, verification.Unchecked)
	assert.Equal(t, 4, verification.Judged)

	b, err := bundle.Open(dir)
	require.NoError(t, err)
	summary, err := b.Summarize()
	require.NoError(t, err)
	require.Len(t, summary.Claims, 1)
	assert.Equal(t, study.Holds, summary.Claims[0].Status)
}

// The first release wrote these as well. The newer rules judge some of their runs otherwise.
const (
	revised         = "testdata/rules-1"
	revisedMetric   = "testdata/rules-1-blocked"
	revisedOutsider = "testdata/rules-1-outside" // of a controller that undoes its change unasked
)

func TestWhatNewerRulesChangeIsNoFailure(t *testing.T) {
	v := verify(t, revised)
	assert.Equal(t, 1, v.Rules)
	assert.Zero(t, v.Failures)
	assert.Equal(t, []string{
		"run minimal/crashing/3: by the newer rules, violations is 3, and its row says 2 (new or stricter: true-cause)",
		"run minimal/crashing/40: by the newer rules, violations is 4, and its row says 3 (new or stricter: budget-conserved)",
	}, v.Revised.First)
	assert.Zero(t, v.Unchecked)

	v = verify(t, revisedOutsider)
	assert.Zero(t, v.Failures)
	assert.Equal(t, 1, v.Revised.Count)
	assert.Equal(t, 1, v.Unchecked.Count, "a stricter invariant leaves open whether the older one was violated")

	v = verify(t, revisedMetric)
	assert.Zero(t, v.Failures)
	assert.Zero(t, v.Unchecked)
	assert.Equal(t, 4, v.Remade+v.Revised.Count)
}

func TestAForgedRowDoesNotPassAsARevision(t *testing.T) {
	for name, c := range map[string]struct{ dir, old, forged, want string }{
		"violations hidden":             {"testdata/format-1", ",4,sha256", ",0,sha256", "violations is 4, and its row says 0"},
		"one of them hidden":            {"testdata/format-1", ",4,sha256", ",3,sha256", "violations is 4, and its row says 3"},
		"one made up":                   {"testdata/format-1", ",0,sha256", ",1,sha256", "violations is 0, and its row says 1"},
		"one hidden in a revised run":   {revised, ",2,sha256:370a", ",1,sha256:370a", "violations is 2, and its row says 1"},
		"one hidden of a stricter kind": {revised, ",3,sha256", ",2,sha256", "violations is 3, and its row says 2"},
		"one made up for an outsider":   {revisedOutsider, ",0,sha256", ",2,sha256", "its row says 2"},
		"another metric of such a run":  {revised, ",378,", ",300,", "time_to_close is 378"},
		"a flag measured otherwise":     {revised, ",207,3,0,1,", ",207,3,0,0,", "winner_detach_waited is 1"},
		"a count measured otherwise":    {revisedMetric, ",14,0,5,", ",14,0,4,", "blocked_phases is 5, and its row says 4"},
		"that count by the newer rules": {revisedMetric, ",14,0,5,", ",14,0,0,", "blocked_phases is 5, and its row says 0"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := clone(t, c.dir)
			edit(t, dir, "runs.csv", replacing(c.old, c.forged))
			rewriteManifest(t, dir)
			assert.Contains(t, strings.Join(verify(t, dir).Failures.First, "\n"), c.want)
		})
	}
}

func TestABundleCannotChooseItsRules(t *testing.T) {
	dir := run(t, oneBlock, runner.Options{}).Dir
	edit(t, dir, "manifest.json", replacing(`"rules": 2`, `"rules": 3`))
	_, err := runner.Verify(t.Context(), dir, runner.Options{})
	require.ErrorAs(t, err, new(*bundle.Refusal))

	edit(t, dir, "manifest.json", replacing(`"rules": 3`, `"rules": 1`))
	assert.Contains(t, verify(t, dir).Failures.First[0], "has rules 1")

	edit(t, dir, "manifest.json", strings.NewReplacer(`"rules": 1,`, "", `"format": 2`, `"format": 1`).Replace)
	remove(t, dir, "blocks.jsonl")
	rewriteManifest(t, dir)
	assert.Contains(t, verify(t, dir).Failures.First[0], "names version 1 of the rules")
}

func TestVerifyChecksWhichRulesFired(t *testing.T) {
	dir := run(t, oneBlock, runner.Options{}).Dir
	edit(t, dir, "blocks.jsonl", replacing("[0]", "[0,1]"))
	rewriteChecksums(t, dir)
	assert.Equal(t, []string{"blocks.jsonl: in the block from run minimal/early/none/1/phases=2/revision_phase=1/role_budget=9, other rules fire than it records"}, verify(t, dir).Failures.First)
}
