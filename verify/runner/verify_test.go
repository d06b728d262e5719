package runner_test

import (
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/bundle"
	"github.com/morphsim/morphsim/verify/runner"
)

const firstTraces = "traces/000000.jsonl.zst"

func verify(t *testing.T, dir string, extensions ...runner.Extension) runner.Verification {
	t.Helper()
	v, err := runner.Verify(t.Context(), dir, runner.Options{Extensions: extensions})
	require.NoError(t, err)
	return v
}

// counts are the rows judged and remade, and the failures, divergent rows and unchecked rows.
func counts(v runner.Verification) [5]int {
	return [5]int{v.Judged, v.Remade, v.Failures.Count, v.Divergent.Count, v.Unchecked.Count}
}

// hideViolation changes the first row that has a violation to say that it has none.
func hideViolation(rows string) string {
	count := regexp.MustCompile(`,([1-9]\d*),sha256:`).FindStringSubmatchIndex(rows)
	return rows[:count[2]] + "0" + rows[count[3]:]
}

func TestVerifyCountsBothChecks(t *testing.T) {
	for keep, judged := range map[string]int{"all": 8, "failed": 2, "none": 0} {
		assert.Equal(t, [5]int{judged, 8}, counts(verify(t, run(t, oneBlock+"traces: "+keep, runner.Options{}).Dir)), keep)
	}
}

func TestVerifyNamesWhatWasChangedEvenUnderARewrittenManifest(t *testing.T) {
	all, none := run(t, oneBlock, runner.Options{}), run(t, oneBlock+"traces: none", runner.Options{})
	id := func(index int) string { return all.Study.Run(index).ID }
	editing := func(file string, change func(string) string) func(*testing.T, string) {
		return func(t *testing.T, dir string) { edit(t, dir, file, change) }
	}
	adding := func(file string) func(*testing.T, string) {
		return func(t *testing.T, dir string) { write(t, dir, file, read(t, all.Dir, firstTraces)) }
	}
	lastLine := regexp.MustCompile(`.*\n\z`)
	for name, c := range map[string]struct {
		dir    string
		tamper func(*testing.T, string)
		want   string
	}{
		"a changed row":               {all.Dir, editing("runs.csv", hideViolation), "run " + id(2) + ": judged again from its stored trace, violations is"},
		"a changed row with no trace": {none.Dir, editing("runs.csv", hideViolation), "run " + id(2) + ": made again, violations is"},
		"a changed coordinate":        {all.Dir, editing("runs.csv", replacing(",durable,", ",minimal,")), id(4)},
		"a changed column":            {all.Dir, editing("runs.csv", replacing("useful_tasks", "tasks")), "runs.csv: does not start with the columns"},
		"a missing row":               {all.Dir, editing("runs.csv", func(s string) string { return lastLine.ReplaceAllString(s, "") }), "ends before run " + id(7)},
		"an extra row":                {all.Dir, editing("runs.csv", func(s string) string { return s + lastLine.FindString(s) }), "runs.csv: has an extra row"},
		"a changed study":             {all.Dir, editing("study.yaml", replacing("need: 0", "need: 1")), "run " + id(0) + ": made again"},
		"a changed trace":             {all.Dir, editing(firstTraces, replacing(`"version":1`, `"version":3`)), "the trace of run " + id(0) + " has digest"},
		"a trace cut short":           {all.Dir, editing(firstTraces, func(s string) string { return lastLine.ReplaceAllString(s, "") }), "the trace of run " + id(7)},
		"an extra trace":              {all.Dir, editing(firstTraces, func(s string) string { return s + s }), firstTraces + ": goes on after its last trace"},
		"traces that are not zstd":    {all.Dir, func(t *testing.T, dir string) { write(t, dir, firstTraces, "text") }, firstTraces + ": cannot be read"},
		"a missing file of traces":    {all.Dir, func(t *testing.T, dir string) { remove(t, dir, firstTraces) }, firstTraces + ": is missing"},
		"an extra file of traces":     {all.Dir, adding("traces/000001.jsonl.zst"), "traces/000001.jsonl.zst: is an extra file"},
		"a file of another name":      {all.Dir, adding("traces/copy"), "traces/copy: is an extra file"},
		"traces where none are kept":  {none.Dir, adding(firstTraces), firstTraces + ": is an extra file"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := clone(t, c.dir)
			c.tamper(t, dir)
			assert.Contains(t, strings.Join(verify(t, dir).Failures.First, "\n"), c.want)
			rewriteManifest(t, dir)
			failures := strings.Join(verify(t, dir).Failures.First, "\n")
			assert.Contains(t, failures, c.want)
			assert.NotContains(t, failures, "manifest")
		})
	}
}

func TestHiddenFilesAmongTheTracesAreIgnoredAndKept(t *testing.T) {
	b := run(t, oneBlock, runner.Options{})
	hidden := []string{"traces/.DS_Store", "traces/._000000.jsonl.zst"}
	for _, file := range hidden {
		write(t, b.Dir, file, "finder")
	}
	assert.Equal(t, [5]int{8, 8}, counts(verify(t, b.Dir)))
	manifest := read(t, b.Dir, "manifest.json")
	_, err := runner.Run(t.Context(), b.Study, b.Dir, runner.Options{Force: true})
	require.NoError(t, err)
	assert.Equal(t, manifest, read(t, b.Dir, "manifest.json"))
	for _, file := range hidden {
		assert.Equal(t, "finder", read(t, b.Dir, file))
	}
}

func TestABundleOfALaterFormatIsRefusedAndNotCalledDamaged(t *testing.T) {
	b := run(t, oneBlock, runner.Options{})
	edit(t, b.Dir, "manifest.json", replacing(`"format": 2`, `"format": 4`))
	_, err := runner.Verify(t.Context(), b.Dir, runner.Options{})
	require.ErrorAs(t, err, new(*bundle.Refusal))
	assert.ErrorContains(t, err, "has bundle format 4, and this build reads formats 1 to 3")
}

func TestVerifyCatchesATraceAndRowThatAgreeWithEachOther(t *testing.T) {
	b := run(t, oneBlock, runner.Options{})
	var lines [2]string
	for i := range lines {
		events, err := b.Trace(b.Study.Run(i))
		require.NoError(t, err)
		lines[i] = string(events.AppendLines(nil))
	}
	digest := func(i int) string { return trace.DigestLines([]byte(lines[i])).String() }
	edit(t, b.Dir, firstTraces, replacing(lines[0], lines[1]))
	edit(t, b.Dir, "runs.csv", replacing(digest(0), digest(1)))
	rewriteChecksums(t, b.Dir)
	assert.Equal(t, [5]int{8, 7, 1, 0, 0}, counts(verify(t, b.Dir)))
	remove(t, b.Dir, "provenance.json")
	assert.Equal(t, [5]int{8, 7, 1, 0, 0}, counts(verify(t, b.Dir)), "an unknown build is no excuse")
}

func TestVerifyTellsAnotherMakerFromAFailure(t *testing.T) {
	var open atomic.Int32
	text := strings.Replace(oneBlock, "minimal", "mine", 1)
	original, changed := alias{"durable", 0, &open}, alias{"fixed", 0, &open}
	traced, bare := run(t, text, original.extension("1")).Dir, run(t, text+"traces: none", original.extension("1")).Dir

	assert.Equal(t, [5]int{8, 4, 4, 0, 0}, counts(verify(t, traced, changed.extension("1").Extensions...)), "the same version")
	assert.Equal(t, [5]int{8, 4, 0, 4, 0}, counts(verify(t, traced, changed.extension("2").Extensions...)), "another version")
	assert.Equal(t, [5]int{8, 4, 0, 0, 0}, counts(verify(t, traced)), "no program")
	assert.Equal(t, [5]int{0, 4, 0, 0, 4}, counts(verify(t, bare)), "no program and no trace")

	fromAnotherBuild(t, traced)
	fromAnotherBuild(t, bare)
	assert.Equal(t, [5]int{8, 4, 0, 4, 0}, counts(verify(t, traced, changed.extension("1").Extensions...)), "another build")
	assert.Equal(t, [5]int{0, 4, 0, 0, 4}, counts(verify(t, bare, changed.extension("1").Extensions...)), "another build and no trace")
}
