package runner_test

import (
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/verify/bundle"
	"github.com/morphsim/morphsim/verify/runner"
)

func TestAnotherBuildWithTheSameResultsIsACauseAndNoDifference(t *testing.T) {
	first, second := run(t, oneBlock, runner.Options{}), run(t, oneBlock, runner.Options{})
	fromAnotherBuild(t, second.Dir)
	d, err := bundle.Compare(t.Context(), first, must(bundle.Open(second.Dir)))
	require.NoError(t, err)
	assert.False(t, d.Differs())
	assert.Empty(t, d.Study)
	assert.Regexp(t, `^build: .* -> executable 0123456789ab$`, strings.Join(d.Build, "\n"))
}

func TestADiffLeadsFromTheCauseToTheCellAndTheEvent(t *testing.T) {
	loose := run(t, oneBlock, runner.Options{})
	tight := run(t, strings.Replace(oneBlock, "role_budget: 9", "role_budget: 5", 1)+"traces: none", runner.Options{})
	d, err := bundle.Compare(t.Context(), loose, tight)
	require.NoError(t, err)
	require.True(t, d.Differs())
	var examples []string
	for _, cell := range d.Cells {
		if len(cell.Metrics) > 0 {
			examples = append(examples, cell.Example)
		}
	}
	require.Equal(t, []string{loose.Study.Run(2).ID}, examples, "only the duplicate specialist passes the budget")

	one, err := runner.CompareRun(t.Context(), loose, tight, loose.Study.Run(2), runner.Options{})
	require.NoError(t, err)
	assert.Contains(t, one.Metrics, "budget_exhausted: 0 -> 1")
	assert.Contains(t, string(one.Event.Second.AppendJSON(nil)), `"role_budget":5`)
	assert.Greater(t, one.Course.Number, one.Event.Number)
}

func TestARunMadeDifferentlyIsNotPassedOffAsTheRecordedOne(t *testing.T) {
	var open atomic.Int32
	original := alias{"durable", 0, &open}.extension("1")
	b := run(t, strings.Replace(oneBlock, "minimal", "mine", 1)+"traces: none", original)
	events, err := runner.Trace(t.Context(), b, b.Study.Run(0), original)
	require.NoError(t, err)
	assert.Equal(t, must(b.Row(b.Study.Run(0))).Digest, events.Digest().String())
	_, err = runner.Trace(t.Context(), b, b.Study.Run(0), alias{"fixed", 0, &open}.extension("2"))
	assert.ErrorContains(t, err, "this build makes that run differently")
}
