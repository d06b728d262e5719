//go:build linux

package workspace

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/morphsim/morphsim/kernel/inventory"
)

var widest = inventory.Limits{MaxDepth: inventory.DepthCeiling, MaxEntries: inventory.EntriesCeiling, MaxSamples: inventory.SamplesCeiling}

var oddNames = []string{"a", "b", ".hidden", "two words", "line\nbreak", "-rf", "\xff\xfe", `back\slash`, "é", "...", "\x1b[2J", strings.Repeat("n", 255)}

// plant makes a random tree, and counts what it makes.
func plant(t *rapid.T, parent string, depth int, made *inventory.Totals) {
	for _, name := range rapid.SliceOfNDistinct(rapid.SampledFrom(oddNames), 0, 5, rapid.ID).Draw(t, "names") {
		path := filepath.Join(parent, name)
		made.Entries++
		switch kind := rapid.IntRange(0, 4).Draw(t, "kind"); {
		case kind <= 1 && depth < 4:
			made.Directories++
			require.NoError(t, os.Mkdir(path, 0o700))
			plant(t, path, depth+1, made)
		case kind == 2:
			made.Symlinks++
			require.NoError(t, os.Symlink(rapid.SampledFrom([]string{".", "..", name, "a", "missing", parent}).Draw(t, "target"), path))
		case kind == 3:
			made.Others++
			require.NoError(t, syscall.Mkfifo(path, 0o600))
		default:
			size := rapid.IntRange(0, 5000).Draw(t, "size")
			made.Files++
			made.FileBytes += int64(size)
			require.NoError(t, os.WriteFile(path, make([]byte, size), 0o600))
		}
	}
}

func TestTotalsEqualAnIndependentCount(t *testing.T) {
	scratch := t.TempDir()
	rapid.Check(t, func(r *rapid.T) {
		root := filepath.Join(scratch, "tree")
		require.NoError(r, os.RemoveAll(root))
		require.NoError(r, os.Mkdir(root, 0o700))
		var made inventory.Totals
		plant(r, root, 0, &made)
		var paths []string
		require.NoError(r, filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			paths = append(paths, inventory.Escape(strings.TrimPrefix(path, root+"/")))
			return err
		}))

		got, err := Measure(t.Context(), scratch, "tree", widest)
		require.NoError(r, err)
		require.True(r, got.Complete)
		require.Equal(r, made, got.Totals)
		for i, entry := range got.Sample {
			require.Equal(r, paths[i+1], entry.Path)
		}
		for limit := max(1, made.Entries-1); limit <= made.Entries+1; limit++ {
			got, err := Measure(t.Context(), scratch, "tree", inventory.Limits{MaxDepth: 64, MaxEntries: int(limit)})
			require.NoError(r, err)
			require.Equal(r, min(limit, made.Entries), got.Entries)
			require.Equal(r, limit < made.Entries, got.EntryLimitHit)
		}
	})
}

// The walk has seen a directory, and it is replaced just before it is opened.
func TestSwappedDirectoryIsNotRead(t *testing.T) {
	for name, replace := range map[string]func(path string) error{
		"a link out of the workspace": func(path string) error { return os.Symlink("../ws2", path) },
		"a link to a sibling":         func(path string) error { return os.Symlink("sibling", path) },
		"a pipe":                      func(path string) error { return syscall.Mkfifo(path, 0o600) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			for _, path := range []string{"ws/victim", "ws/sibling", "ws2"} {
				require.NoError(t, os.MkdirAll(path, 0o700))
			}
			root, err := os.OpenRoot("ws")
			require.NoError(t, err)
			top := directory{t.Context(), root}
			defer top.Close()
			seen, err := root.Lstat("victim")
			require.NoError(t, err)
			unswapped, err := top.openSame("victim", seen)
			require.NoError(t, err)
			unswapped.Close()

			require.NoError(t, os.Rename("ws/victim", "ws/moved"))
			require.NoError(t, replace("ws/victim"))
			_, err = top.openSame("victim", seen)
			require.Error(t, err)
			_, err = top.Open("victim")
			assert.ErrorIs(t, err, inventory.ErrNotDirectory)
		})
	}
}

func TestUnreadableDirectoryGivesItsReason(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.MkdirAll("ws/locked/inner", 0o755))
	require.NoError(t, os.Chmod("ws/locked", 0))
	t.Cleanup(func() { assert.NoError(t, os.Chmod("ws/locked", 0o700)) })
	workspace, err := filepath.Abs("ws")
	require.NoError(t, err)
	if os.Geteuid() == 0 {
		// Permissions do not bind root, so this thread gives up its own access to files.
		require.NoError(t, os.Chmod("..", 0o755))
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		require.NoError(t, syscall.Setfsuid(65534))
		defer func() { assert.NoError(t, syscall.Setfsuid(0)) }()
	}
	for path, blocked := range map[string]string{".": "locked", "locked": ".", "locked/inner": "."} {
		got, err := Measure(t.Context(), workspace, path, widest)
		require.NoError(t, err)
		assert.False(t, got.Complete)
		assert.Equal(t, []inventory.Problem{{Path: blocked, Cause: inventory.CauseUnreadable, Detail: "permission denied"}}, got.Problems)
	}
}

func TestInterruptedWalkGivesNoResult(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Measure(ctx, t.TempDir(), ".", widest)
	assert.ErrorIs(t, err, context.Canceled)
}
