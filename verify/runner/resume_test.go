package runner_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/verify/bundle"
	"github.com/morphsim/morphsim/verify/runner"
)

const secondTraces = "traces/000001.jsonl.zst"

// resume finishes a bundle, and returns how many runs it kept and why it kept no more.
func resume(t *testing.T, like *bundle.Bundle, dir string) (kept int, why string) {
	t.Helper()
	var done []int
	_, err := runner.Run(t.Context(), like.Study, dir, runner.Options{
		Shard:     like.Shard,
		Progress:  func(n, _ int) { done = append(done, n) },
		Discarded: func(damage *bundle.Damage) { why = damage.Error() },
	})
	require.NoError(t, err)
	assert.Equal(t, sums(t, like.Dir), sums(t, dir))
	return done[0], why
}

func TestResumingMakesDamagedBlocksAgain(t *testing.T) {
	all, failed := run(t, threeBlocks, runner.Options{}), run(t, threeBlocks+"traces: failed", runner.Options{})
	none := run(t, threeBlocks+"traces: none", runner.Options{})
	traces := read(t, all.Dir, secondTraces)
	lastRow := func(rows string) string { return rows[:len(rows)-3] + "--\n" }
	for name, c := range map[string]struct {
		whole  *bundle.Bundle
		file   string
		change func(string) string
		kept   int
	}{
		"traces cut short":            {all, secondTraces, func(s string) string { return s[:len(s)/2] }, 128},
		"traces emptied":              {all, secondTraces, func(string) string { return "" }, 128},
		"another block's traces":      {all, firstTraces, func(string) string { return traces }, 0},
		"a hidden violation":          {all, "runs.csv", hideViolation, 0},
		"the same with no traces":     {none, "runs.csv", hideViolation, 0},
		"a changed digest":            {none, "runs.csv", lastRow, 256},
		"line ends of a spreadsheet":  {none, "runs.csv", func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }, 0},
		"another rule fired":          {none, "blocks.jsonl", replacing("[0]", "[1]"), 0},
		"a record that is not JSON":   {none, "blocks.jsonl", replacing(`{"block":1`, "\x00"), 128},
		"traces where none belong":    {failed, "traces/000002.jsonl.zst", func(string) string { return traces }, 256},
		"an empty file of that block": {failed, "traces/000002.jsonl.zst", func(string) string { return "" }, 256},
	} {
		t.Run(name, func(t *testing.T) {
			dir := clone(t, c.whole.Dir)
			before, _ := os.ReadFile(filepath.Join(dir, c.file))
			write(t, dir, c.file, c.change(string(before)))

			sealed := clone(t, dir)
			rewriteManifest(t, sealed)
			_, err := bundle.Merge(t.Context(), t.TempDir(), []string{sealed}, false)
			require.ErrorAs(t, err, new(*bundle.Refusal), "a manifest that agrees with the damage does not get it merged")

			remove(t, dir, "manifest.json")
			kept, why := resume(t, c.whole, dir)
			assert.Equal(t, c.kept, kept)
			assert.NotEmpty(t, why)
		})
	}
}

func TestResumingRemovesWhatBelongsToNoBlock(t *testing.T) {
	shard, err := bundle.ParseShard("1/2")
	require.NoError(t, err)
	whole := run(t, threeBlocks, runner.Options{Shard: shard})
	dir := clone(t, whole.Dir)
	remove(t, dir, "manifest.json")
	write(t, dir, firstTraces, "of the other shard")
	write(t, dir, "traces/000009.jsonl.zst", "past the end")
	write(t, dir, "runs.csv", read(t, dir, "runs.csv")+"half a row")
	write(t, dir, "blocks.jsonl", read(t, dir, "blocks.jsonl")+`{"half a`)
	kept, why := resume(t, whole, dir)
	assert.Equal(t, 128, kept)
	assert.Empty(t, why)
}

func TestDamageDuringARunIsNotSealed(t *testing.T) {
	whole := run(t, threeBlocks, runner.Options{})
	dir := t.TempDir()
	_, err := runner.Run(t.Context(), whole.Study, dir, runner.Options{Progress: func(done, total int) {
		if done == total {
			assert.NoError(t, os.Truncate(filepath.Join(dir, secondTraces), 100))
		}
	}})
	require.ErrorContains(t, err, "was changed while it was being written")
	assert.NoFileExists(t, filepath.Join(dir, "manifest.json"))
	kept, _ := resume(t, whole, dir)
	assert.Equal(t, 128, kept)
}

func TestAnInterruptedMergeResumes(t *testing.T) {
	whole := run(t, threeBlocks, runner.Options{})
	dir := clone(t, whole.Dir)
	remove(t, dir, "manifest.json")
	write(t, dir, secondTraces, "damaged")
	_, err := bundle.Merge(t.Context(), dir, []string{whole.Dir}, false)
	require.NoError(t, err)
	assert.Equal(t, sums(t, whole.Dir), sums(t, dir))
}

func TestAnUnfinishedBundleOfFormat1IsMadeAgain(t *testing.T) {
	text := read(t, "testdata/format-1", "study.yaml")
	dir := clone(t, "testdata/format-1")
	remove(t, dir, "manifest.json")
	edit(t, dir, "runs.csv", hideViolation)

	_, err := runner.Run(t.Context(), parse(t, strings.Replace(text, "124", "125", 1)), dir, runner.Options{})
	require.ErrorContains(t, err, "seeds: [124] -> [125]")

	kept, why := resume(t, run(t, strings.Replace(text, "equals: 1", "equals: 1, seeds: any", 1), runner.Options{}), dir)
	assert.Zero(t, kept)
	assert.Contains(t, why, "format 1")
}

func TestAMergeOfFormat1KeepsItsFormatAndChecksItsTraces(t *testing.T) {
	dir := clone(t, "testdata/format-1")
	merged, err := bundle.Merge(t.Context(), t.TempDir(), []string{dir}, false)
	require.NoError(t, err)
	assert.Equal(t, sums(t, dir), sums(t, merged.Dir))

	write(t, dir, firstTraces, read(t, dir, firstTraces)[:500])
	rewriteManifest(t, dir)
	_, err = bundle.Merge(t.Context(), t.TempDir(), []string{dir}, false)
	require.ErrorAs(t, err, new(*bundle.Refusal))
	assert.ErrorContains(t, err, firstTraces)
}
