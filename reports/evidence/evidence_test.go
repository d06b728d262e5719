package evidence

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/tla"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
	"github.com/morphsim/morphsim/verify/runner"
	"github.com/morphsim/morphsim/verify/search"
)

func written(t *testing.T, jobs int, steps ...step) Result {
	result, err := write(t.Context(), t.TempDir(), Options{Runner: runner.Options{Jobs: jobs}}, steps)
	require.NoError(t, err)
	return result
}

func read(t *testing.T, result Result, name string) string {
	data, err := os.ReadFile(filepath.Join(result.Dir, name))
	require.NoError(t, err)
	return string(data)
}

func breaking(assumption world.Assumption, mostRuns int) step {
	return func(w *writer, ctx context.Context) (Part, error) {
		return w.breakEach(ctx, []world.Assumption{assumption}, mostRuns, 5)
	}
}

// checking checks the smallest model that holds, and expects a verdict of it.
func checking(t *testing.T, expected tla.Verdict) step {
	all, err := tla.Configurations()
	require.NoError(t, err)
	c := all[slices.IndexFunc(all, func(c tla.Configuration) bool { return c.Name == "Supersession" })]
	c.Expected = expected
	return func(w *writer, ctx context.Context) (Part, error) { return w.checkModels(ctx, []tla.Configuration{c}) }
}

func claiming(t *testing.T, reports int) *study.Study {
	s, err := study.Parse("own.yaml", fmt.Appendf(nil, `{name: "../[Own]", scenario: mission, seeds: 1, controllers: fixed, demands: stable, faults: none,
		claims: {name: reports, sum: report_correct, equals: %d}}`, reports), runner.Catalogue())
	require.NoError(t, err)
	return s
}

func ownStep(t *testing.T, s *study.Study) step {
	steps, err := studySteps([]*study.Study{s})
	require.NoError(t, err)
	require.Len(t, steps, len(study.Builtins())+1)
	return steps[len(steps)-1]
}

func TestEvidenceIsTheSameAtAnyJobsAndInAnyFolder(t *testing.T) {
	steps := []step{ownStep(t, claiming(t, 1)), (*writer).supersession, checking(t, tla.Holds), breaking(world.ConditionalWrites, 20)}
	result := written(t, 1, steps...)
	assert.Equal(t, result.Digest, written(t, 3, steps...).Digest)
	assert.Zero(t, result.Problems())

	const figure = "studies/own/report/figures/report_correct/by-cell.pdf"
	assert.Contains(t, read(t, result, checksumsFile), fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(read(t, result, figure))), figure))
	assert.Contains(t, read(t, result, "README.md"), `[../\[Own\]](studies/own/report/index.html)`)
	assert.Contains(t, read(t, result, "macros.tex"), `\newcommand{\EvidenceSupersessionDistinct}{260}`)
	assert.Contains(t, read(t, result, "tables/supersession.tex"), "never gets the fence reply")
	assert.Regexp(t, `\nconditional-writes,one-successor,\d+,\d+,.*\nnone,none,5,,\n`, read(t, result, "tables/assumptions.csv"))

	replay, err := search.ReplayFile(filepath.Join(result.Dir, "failures/conditional-writes.yaml"), search.Plugins{})
	require.NoError(t, err)
	assert.Equal(t, search.Reproduced, replay.Status)
}

func TestWhatIsNotAsExpectedIsAProblem(t *testing.T) {
	result := written(t, 1, ownStep(t, claiming(t, 0)), checking(t, tla.Deadlock), breaking(world.ClockBound, 1))
	assert.Equal(t, 3, result.Problems())
	for _, problem := range []string{"the claim reports is false", "Supersession holds (expected:", "breaking clock-bound did not violate owner-authority"} {
		assert.Contains(t, read(t, result, "README.md"), "**Not as expected:** "+problem)
	}
	assert.Contains(t, problemOf(&search.Result{Violated: []verdict.Invariant{verdict.NoOrphans}}), "with no assumption broken")
}

func TestInterruptedEvidenceHasNoChecksums(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	dir := t.TempDir()
	_, err := write(ctx, dir, Options{Done: func(Part) { cancel() }}, []step{(*writer).supersession, breaking(world.Fences, 20)})
	require.ErrorIs(t, err, context.Canceled)
	assert.NoFileExists(t, filepath.Join(dir, checksumsFile))
}
