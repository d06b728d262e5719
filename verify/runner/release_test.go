package runner_test

import (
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
