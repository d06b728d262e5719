package inventory_test

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/morphsim/morphsim/kernel/inventory"
	"github.com/morphsim/morphsim/kernel/inventory/simfs"
)

// tree has a one-byte file at each path, or a directory if the path ends in a slash.
func tree(paths ...string) *simfs.Tree {
	var t simfs.Tree
	for _, path := range paths {
		if name, isDirectory := strings.CutSuffix(path, "/"); isDirectory {
			t.Put(name, inventory.KindDirectory, 0)
		} else {
			t.Put(path, inventory.KindFile, 1)
		}
	}
	return &t
}

func measure(t require.TestingT, root inventory.Directory, limits inventory.Limits) inventory.Result {
	result, err := inventory.Measure(root, ".", limits)
	require.NoError(t, err)
	return result
}

func ExampleMeasure() {
	var files simfs.Tree
	files.Put("src/main.go", inventory.KindFile, 120)
	files.Put("src/lib/util.go", inventory.KindFile, 80)
	result, _ := inventory.Measure(files.Root(), "src", inventory.DefaultLimits())
	fmt.Println(result.Files, result.Directories, result.FileBytes, result.Complete)
	// Output: 2 1 200 true
}

func TestLimitsAreExact(t *testing.T) {
	for _, c := range []struct {
		name               string
		paths              []string
		depth, entries     int
		counted            int64
		depthHit, entryHit bool
	}{
		{"one entry below", []string{"a", "b/c"}, 3, 4, 3, false, false},
		{"an exact fit", []string{"a", "b/c"}, 3, 3, 3, false, false},
		{"one entry above, in a child", []string{"a", "b/c"}, 3, 2, 2, false, true},
		{"one entry above, in the parent", []string{"a/b", "c"}, 3, 2, 2, false, true},
		{"an exact fit that ends in an empty directory", []string{"a", "b/"}, 3, 2, 2, false, false},
		{"one level below", []string{"a/b/c"}, 3, 9, 3, false, false},
		{"at the last level", []string{"a/b/c"}, 2, 9, 3, false, false},
		{"one level above", []string{"a/b/c"}, 1, 9, 2, true, false},
		{"an empty directory at the last level", []string{"a/b/"}, 1, 9, 2, false, false},
		{"what is too deep is not beyond the entry limit", []string{"a/b"}, 0, 1, 1, true, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := measure(t, tree(c.paths...).Root(), inventory.Limits{MaxDepth: c.depth, MaxEntries: c.entries})
			assert.Equal(t, c.counted, got.Entries)
			assert.Equal(t, c.depthHit, got.DepthLimitHit)
			assert.Equal(t, c.entryHit, got.EntryLimitHit)
			assert.Equal(t, !c.depthHit && !c.entryHit, got.Complete)
		})
	}
}

func TestLimitsOutOfRangeAreRefused(t *testing.T) {
	for limits, refusal := range map[[3]int]string{
		{0, 1, 0}: "", {64, 1_000_000, 1000}: "",
		{-1, 1, 0}: "max depth", {65, 1, 0}: "max depth",
		{0, 0, 0}: "max entries", {0, 1_000_001, 0}: "max entries",
		{0, 1, -1}: "max samples", {0, 1, 1001}: "max samples",
	} {
		_, err := inventory.Measure(tree().Root(), ".", inventory.Limits{MaxDepth: limits[0], MaxEntries: limits[1], MaxSamples: limits[2]})
		if refusal == "" {
			assert.NoError(t, err)
		} else {
			assert.ErrorContains(t, err, refusal)
		}
	}
}

func TestPathStaysInside(t *testing.T) {
	files := tree("a/b/c")
	files.Put("link", inventory.KindSymlink, 0)
	for path, want := range map[string]error{
		"a/./b/": nil, "..": inventory.ErrOutside, "a/../..": inventory.ErrOutside, "/a": inventory.ErrOutside,
		"link": inventory.ErrNotDirectory, "a/b/c": inventory.ErrNotDirectory, "a/x": inventory.ErrNotFound,
	} {
		_, err := inventory.Measure(files.Root(), path, inventory.DefaultLimits())
		assert.ErrorIs(t, err, want, path)
	}
}

// The naive walk sorts every path and cuts the list.
func TestAnyListingOrderGivesTheNaiveResult(t *testing.T) {
	element := rapid.SampledFrom([]string{"a", "a.b", "a-", "b", ".h", "é"})
	rapid.Check(t, func(t *rapid.T) {
		files, all := tree(), map[string]bool{}
		for _, elements := range rapid.SliceOfN(rapid.SliceOfN(element, 1, 4), 0, 20).Draw(t, "directories") {
			files.Put(strings.Join(elements, "/")+"/f", inventory.KindFile, 1)
			for i := range len(elements) + 1 {
				all[strings.Join(append(slices.Clone(elements), "f")[:i+1], "\x00")] = true
			}
		}
		files.Shuffle = func(names []string) { copy(names, rapid.Permutation(names).Draw(t, "order")) }
		limits := inventory.Limits{
			MaxDepth:   rapid.IntRange(0, 5).Draw(t, "depth"),
			MaxEntries: rapid.IntRange(1, len(all)+1).Draw(t, "entries"),
			MaxSamples: 1000,
		}
		want := slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(p string) bool { return strings.Count(p, "\x00") > limits.MaxDepth })

		got := measure(t, files.Root(), limits)
		require.Equal(t, len(want) > limits.MaxEntries, got.EntryLimitHit)
		want = want[:min(len(want), limits.MaxEntries)]
		require.Len(t, got.Sample, len(want))
		for i, entry := range got.Sample {
			require.Equal(t, strings.ReplaceAll(want[i], "\x00", "/"), entry.Path)
		}
		require.Equal(t, slices.ContainsFunc(want, func(p string) bool {
			return strings.Count(p, "\x00") == limits.MaxDepth && all[p] && !strings.HasSuffix(p, "f")
		}), got.DepthLimitHit)
		require.Equal(t, len(want) == len(all), got.Complete)
	})
}

func TestSampleSizeChangesNothingElse(t *testing.T) {
	for samples, want := range []int{0, 1, 2, 2} {
		got := measure(t, tree("a", "b").Root(), inventory.Limits{MaxEntries: 9, MaxSamples: samples})
		assert.Len(t, got.Sample, want)
		assert.True(t, got.Complete)
		assert.Equal(t, inventory.Totals{Entries: 2, Files: 2, FileBytes: 2}, got.Totals)
	}
}

func TestTroubleMakesTheResultIncomplete(t *testing.T) {
	fail := func(*simfs.Tree) error { return errors.New("input/output error") }
	remove := func(files *simfs.Tree) error { files.Remove("b"); return nil }
	link := func(files *simfs.Tree) error { files.Put("b", inventory.KindSymlink, 0); return nil }
	for _, c := range []struct {
		name      string
		operation simfs.Operation
		nth       int
		trouble   func(*simfs.Tree) error
		cause     inventory.Cause
		entries   int64
	}{
		{"stat fails", simfs.Stat, 1, fail, inventory.CauseUnreadable, 2},
		{"open fails", simfs.Open, 1, fail, inventory.CauseUnreadable, 3},
		{"a listing fails midway", simfs.List, 2, fail, inventory.CauseUnreadable, 3},
		{"a listed entry vanishes", simfs.Stat, 1, remove, inventory.CauseChanged, 2},
		{"a directory becomes a link", simfs.Open, 1, link, inventory.CauseChanged, 3},
	} {
		t.Run(c.name, func(t *testing.T) {
			files, seen := tree("a", "b/x", "b/y", "c"), 0
			files.Before = func(operation simfs.Operation, path string) error {
				if operation == c.operation && path == "b" {
					if seen++; seen == c.nth {
						return c.trouble(files)
					}
				}
				return nil
			}
			got := measure(t, files.Root(), inventory.DefaultLimits())
			assert.False(t, got.Complete)
			assert.Equal(t, c.entries, got.Entries)
			require.Len(t, got.Problems, 1)
			assert.Equal(t, "b", got.Problems[0].Path)
			assert.Equal(t, c.cause, got.Problems[0].Cause)
		})
	}
}

func TestTotalStaysExactInJSON(t *testing.T) {
	files := tree()
	files.Put("a", inventory.KindFile, 1<<53-1)
	assert.True(t, measure(t, files.Root(), inventory.DefaultLimits()).Complete)
	files.Put("b", inventory.KindFile, 1)
	got := measure(t, files.Root(), inventory.DefaultLimits())
	assert.False(t, got.Complete)
	assert.Equal(t, inventory.CauseTooLarge, got.Problems[0].Cause)
}

// An endless directory lists each of its files twice, from the last name to the first, and holds none.
type endless struct {
	inventory.Directory
	files  int
	listed func()
	stat   error
}

func (e endless) Names() iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		for i := 2*e.files - 1; i >= 0 && yield(strconv.Itoa(1e7+i/2), nil); i-- {
			if i == 0 && e.listed != nil {
				e.listed()
			}
		}
	}
}

func (e endless) Stat(string) (inventory.Kind, int64, error) { return inventory.KindFile, 0, e.stat }

func TestRepeatedNamesCountOnce(t *testing.T) {
	got := measure(t, endless{files: 5}, inventory.Limits{MaxEntries: 5})
	assert.Equal(t, int64(5), got.Files)
	assert.True(t, got.Complete)
}

func TestMemoryIsBoundedByTheLimits(t *testing.T) {
	live := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before, during := live(), int64(0)
	got := measure(t, endless{files: 200_000, listed: func() { during = live() }, stat: errors.New("denied")}, inventory.DefaultLimits())
	assert.Less(t, during-before, int64(1<<20), "the whole listing takes about 10 MB")
	assert.Equal(t, int64(1024), got.ProblemCount)
	assert.Len(t, got.Problems, 100)
}

func TestEscapeIsValidAndReversible(t *testing.T) {
	assert.Equal(t, `a\xff\b é�\x5cxff`, inventory.Escape("a\xff\\b é�\\xff"))
	escape := regexp.MustCompile(`\\x[0-9a-f]{2}`)
	rapid.Check(t, func(t *rapid.T) {
		name := strings.Join(rapid.SliceOf(rapid.SampledFrom([]string{`\`, `\x`, "f", "5c", "\xff", "\xc3", "\xa9"})).Draw(t, "name"), "")
		escaped := inventory.Escape(name)
		require.True(t, utf8.ValidString(escaped))
		require.Equal(t, name, escape.ReplaceAllStringFunc(escaped, func(s string) string {
			value, _ := strconv.ParseUint(s[2:], 16, 8)
			return string([]byte{byte(value)})
		}))
	})
}
