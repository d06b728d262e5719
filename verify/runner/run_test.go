package runner_test

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/bundle"
	"github.com/morphsim/morphsim/verify/runner"
)

func TestTheClaimsOfEveryBuiltInStudyHold(t *testing.T) {
	for _, name := range study.Builtins() {
		t.Run(name, func(t *testing.T) {
			s, err := study.Load(name, runner.Catalogue())
			require.NoError(t, err)
			assert.Equal(t, name, s.Name)
			assert.NotEmpty(t, s.Description)
			assert.Empty(t, s.Differences(parse(t, string(s.YAML()))))
			s.Traces = study.KeepNone
			b, err := runner.Run(t.Context(), s, t.TempDir(), runner.Options{})
			require.NoError(t, err)
			summary, err := b.Summarize()
			require.NoError(t, err)
			require.NotEmpty(t, summary.Claims)
			for _, claim := range summary.Claims {
				assert.Contains(t, []study.Status{study.Holds, study.Named}, claim.Status, "%s: %s is %v", claim.Name, claim.Text, claim.Value)
			}
		})
	}
}

func TestTheStudiesInTheManualAreValid(t *testing.T) {
	examples := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(read(t, "../../docs", "studies.md"), -1)
	require.NotEmpty(t, examples)
	for _, example := range examples {
		parse(t, example[1])
	}
}

func TestResumingFromAnyCutGivesTheSameBytes(t *testing.T) {
	whole := run(t, threeBlocks, runner.Options{})
	rows := read(t, whole.Dir, "runs.csv")
	endOfBlock := len(strings.Join(strings.SplitAfter(rows, "\n")[:1+256], ""))
	for name, c := range map[string]struct {
		cut, resumed int
		lose         string
	}{
		"within the header":       {cut: 5},
		"within a block":          {cut: endOfBlock - 2000, resumed: 128},
		"within a block's digest": {cut: endOfBlock - 9, resumed: 128},
		"before a line end":       {cut: endOfBlock - 1, resumed: 128},
		"after a block":           {cut: endOfBlock, resumed: 256},
		"before the manifest":     {cut: len(rows), resumed: 260},
		"without its last traces": {cut: len(rows), resumed: 256, lose: "traces/000002.jsonl.zst"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := clone(t, whole.Dir)
			remove(t, dir, "manifest.json")
			write(t, dir, "runs.csv", rows[:c.cut])
			write(t, dir, ".morphsim.tmp", "half a file")
			write(t, dir, ".morphsim.lock", "")
			if c.lose != "" {
				remove(t, dir, c.lose)
			}
			var done []int
			_, err := runner.Run(t.Context(), whole.Study, dir, runner.Options{Progress: func(n, _ int) { done = append(done, n) }})
			require.NoError(t, err)
			assert.Equal(t, c.resumed, done[0])
			assert.Equal(t, sums(t, whole.Dir), sums(t, dir))
		})
	}
}

func TestAnotherBundleIsRefusedWithWhatChanged(t *testing.T) {
	b := run(t, oneBlock, runner.Options{})
	fromAnotherBuild(t, b.Dir)
	before := sums(t, b.Dir)
	shard, err := bundle.ParseShard("0/2")
	require.NoError(t, err)
	_, err = runner.Run(t.Context(), parse(t, threeBlocks), b.Dir, runner.Options{Shard: shard})
	require.ErrorAs(t, err, new(*bundle.Refusal))
	for _, change := range []string{"build: executable 0123456789ab -> ", "shard: 0/1 -> 0/2", "seeds: [1..2] -> [1..65]"} {
		assert.ErrorContains(t, err, change)
	}
	assert.Equal(t, before, sums(t, b.Dir))
}

func TestForceDeletesOnlyWhatMorphsimWrote(t *testing.T) {
	force := runner.Options{Force: true}
	b := run(t, threeBlocks, runner.Options{})
	for _, file := range []string{"notes.txt", "report/mine.txt", "report/tables/ours.csv"} {
		write(t, b.Dir, file, "text")
	}
	require.NoError(t, bundle.NoteReport(b.Dir, []string{"tables/ours.csv", "../notes.txt"}))
	_, err := runner.Run(t.Context(), parse(t, oneBlock), b.Dir, force)
	require.NoError(t, err)
	fresh := run(t, oneBlock, runner.Options{})
	write(t, fresh.Dir, "notes.txt", "text")
	write(t, fresh.Dir, "report/mine.txt", "text")
	assert.Equal(t, sums(t, fresh.Dir), sums(t, b.Dir))

	for dir, file := range map[string]string{t.TempDir(): "study.yaml", t.TempDir(): "manifest.json", b.Dir: "traces/mine.txt"} {
		write(t, dir, file, "{}")
		before := sums(t, dir)
		_, err = runner.Run(t.Context(), b.Study, dir, force)
		assert.ErrorAs(t, err, new(*bundle.Refusal))
		assert.ErrorContains(t, err, file)
		assert.Equal(t, before, sums(t, dir))
	}
}

func TestShardsMergeToTheBytesOfOneRun(t *testing.T) {
	text := threeBlocks + "traces: failed"
	whole := run(t, text, runner.Options{})
	assert.NoFileExists(t, filepath.Join(whole.Dir, "traces/000002.jsonl.zst"))
	shardsOf := func(count int) (dirs []string) {
		for index := count - 1; index >= 0; index-- {
			shard, err := bundle.ParseShard(fmt.Sprintf("%d/%d", index, count))
			require.NoError(t, err)
			dirs = append(dirs, run(t, text, runner.Options{Shard: shard}).Dir)
		}
		return dirs
	}
	halves, fifths := shardsOf(2), shardsOf(5) // two of the five are empty
	for _, dirs := range [][]string{halves, fifths} {
		merged, err := bundle.Merge(t.Context(), t.TempDir(), dirs, false)
		require.NoError(t, err)
		assert.Equal(t, sums(t, whole.Dir), sums(t, merged.Dir))
	}

	out := filepath.Join(t.TempDir(), "merged")
	fromAnotherBuild(t, fifths[1])
	edit(t, fifths[4], "runs.csv", replacing(",1,", ",2,"))
	_, err := bundle.Merge(t.Context(), out, []string{fifths[0], fifths[0], fifths[1], fifths[4], halves[0], run(t, oneBlock, runner.Options{}).Dir}, false)
	require.ErrorAs(t, err, new(*bundle.Refusal))
	for _, problem := range []string{
		"gap: shard 1/5 (128 runs)", "gap: shard 2/5 (4 runs)", "duplicate: shard 4/5", "is shard 1/2",
		"in build: ", "in seeds: ", "runs.csv: differs from the manifest",
	} {
		assert.ErrorContains(t, err, problem)
	}
	assert.NoDirExists(t, out)
	_, err = bundle.Merge(t.Context(), halves[0], halves, true)
	assert.ErrorContains(t, err, "is also the folder to write to")
}

func TestAnAxisThatGainsAValueChangesNoOtherRun(t *testing.T) {
	small := run(t, oneBlock, runner.Options{})
	large := run(t, strings.NewReplacer("1..2", "1..3", "[minimal, durable]", "[fixed, durable, minimal]", "[none,", "[reconciliation_outage, none,",
		"role_budget: 9", "role_budget: [4, 9], outage_phases: 1..2").Replace(oneBlock), runner.Options{})
	for row, err := range small.Rows() {
		require.NoError(t, err)
		same, err := large.Study.Find(row.ID)
		require.NoError(t, err)
		other, err := large.Row(same)
		require.NoError(t, err)
		assert.Equal(t, []any{row.ID, row.Values, row.Digest}, []any{other.ID, other.Values, other.Digest})
	}
	// The grids have other orders, so comparing them moves the cursor both ways.
	d, err := bundle.Compare(t.Context(), small, large)
	require.NoError(t, err)
	assert.Equal(t, []int{8, 0, 0, large.Runs() - 8}, []int{d.Compared, d.Changed, d.OnlyFirst, d.OnlySecond})
}

func TestACursorReadsRowsInAnyOrder(t *testing.T) {
	b := run(t, threeBlocks+"traces: none", runner.Options{})
	c, err := b.Cursor()
	require.NoError(t, err)
	defer c.Close()
	for _, index := range []int{200, 200, 0, 259, 127, 128, 1, 256, 255} {
		row, err := c.At(index)
		require.NoError(t, err)
		assert.Equal(t, b.Study.Run(index), row.Run)
	}
}

func TestHostileNamesStayText(t *testing.T) {
	const name = `=1+1,"../x" <script> 100%`
	b := run(t, strings.Replace(oneBlock, "early", fmt.Sprintf("%q", name), 1), runner.Options{})
	records, err := csv.NewReader(strings.NewReader(read(t, b.Dir, "runs.csv"))).ReadAll()
	require.NoError(t, err)
	assert.Equal(t, "'"+name, records[1][2])
	found, err := b.Study.Find(records[1][0])
	require.NoError(t, err)
	assert.Equal(t, name, found.Coordinates[1])
	assert.Len(t, sums(t, b.Dir), 5)
	assert.Zero(t, verify(t, b.Dir).Failures.Count)
}

// alias is a worker that supplies the controller "mine" by running another in its place.
type alias struct {
	controller string
	failAt     int
	open       *atomic.Int32
}

func (a alias) extension(version string) runner.Options {
	return runner.Options{Jobs: 2, Extensions: []runner.Extension{{
		Controllers: []string{"mine"}, Name: "mine", Version: version,
		Open: func(context.Context) (runner.Worker, error) { a.open.Add(1); return a, nil },
	}}}
}

func (a alias) Simulate(_ context.Context, run study.Run, setup world.Setup, next func(world.Setup) (trace.Trace, error)) (trace.Trace, error) {
	if a.failAt > 0 && run.Index >= a.failAt {
		return nil, errors.New("the program exited")
	}
	if setup.Controller.Name == "mine" {
		var err error
		if setup.Controller, err = world.Find("controller", a.controller, must(scenarios.Find("mission")).Controllers, func(c world.Controller) string { return c.Name }); err != nil {
			return nil, err
		}
	}
	return next(setup)
}

func (a alias) Close() error { a.open.Add(-1); return nil }

func TestAnExtensionThatFailsNamesTheRunAndLeavesABundleToResume(t *testing.T) {
	var open atomic.Int32
	text, dir := strings.Replace(threeBlocks, "minimal", "mine", 1), t.TempDir()
	broken := alias{"durable", 200, &open}.extension("1")
	s := parse(t, text, broken.Extensions...)
	_, err := runner.Run(t.Context(), s, dir, broken)
	require.EqualError(t, err, "run "+s.Run(200).ID+": the program exited")
	assert.Zero(t, open.Load())

	mended := alias{"durable", 0, &open}
	_, err = runner.Run(t.Context(), s, dir, mended.extension("2"))
	require.ErrorContains(t, err, `version of mine: "1" -> "2"`)
	_, err = runner.Run(t.Context(), s, dir, mended.extension("1"))
	require.NoError(t, err)
	assert.Equal(t, sums(t, run(t, text, mended.extension("1")).Dir), sums(t, dir))
}
