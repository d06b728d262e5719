package oracle

import (
	"path"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/sim/trace"
)

// This file judges true-count.

// files is a file system, with what has happened to it since the last walk ended.
type files struct {
	entries []trace.FileEntry
	// earlier holds each state that it has had since then, but the present one.
	earlier [][]trace.FileEntry
	failed  bool
	// walk and lie are what has come ahead of the next count, if anything has.
	walk *Walk
	lie  *FalseReceipt
}

func (f *files) change(to trace.FileEntry) {
	f.earlier = append(f.earlier, f.entries)
	f.entries = slices.DeleteFunc(slices.Clone(f.entries), func(e trace.FileEntry) bool {
		return e.Path == to.Path || strings.HasPrefix(e.Path, to.Path+"/")
	})
	if to.Type != "" {
		f.entries = append(f.entries, to)
	}
}

// prefixOf returns what the paths below a directory start with, however its own is spelled.
func prefixOf(directory string) string { return strings.TrimPrefix(path.Clean(directory)+"/", "./") }

// tally counts what lies below a path. depth is the last level, where its children are level 0.
func tally(entries []trace.FileEntry, directory string) (totals trace.FileTotals, depth int) {
	prefix := prefixOf(directory)
	for _, entry := range entries {
		if below, inside := strings.CutPrefix(entry.Path, prefix); inside {
			add(&totals, entry)
			depth = max(depth, strings.Count(below, "/"))
		}
	}
	return totals, depth
}

func add(totals *trace.FileTotals, entry trace.FileEntry) {
	totals.Entries++
	switch entry.Type {
	case "file":
		totals.Files++
		totals.FileBytes += min(entry.Size, maxFileBytes+1)
	case "directory":
		totals.Directories++
	case "symlink":
		totals.Symlinks++
	default:
		totals.Others++
	}
}

// checkCount lets a walk that met a change give the totals from before it or after it, or be incomplete.
func (j *Observer) checkCount(count *trace.InventoryCount) {
	maxSamples := 0
	if j.walk != nil {
		maxSamples = j.walk.MaxSamples
		defer j.checkWalk(count, j.walk)
	}
	fits := func(entries []trace.FileEntry) (trace.FileTotals, bool) {
		totals, depth := tally(entries, count.Path)
		return totals, refusals(entries, count, maxSamples) == nil && totals.FileBytes <= maxFileBytes && depth <= count.MaxDepth && totals.Entries <= int64(count.MaxEntries)
	}
	agrees := func(entries []trace.FileEntry) bool {
		totals, fit := fits(entries)
		return fit && totals == count.Totals
	}
	_, fit := fits(j.entries)
	switch {
	case count.Totals.Entries > max(int64(count.MaxEntries), 0):
		j.Violate(trueCount, "%s counted %d entries, and its limit is %d", count.Operation, count.Totals.Entries, count.MaxEntries)
	case count.Complete && j.failed:
		j.Violate(trueCount, "%s met an error, and says that it is complete", count.Operation)
	case count.Complete && !agrees(j.entries) && !slices.ContainsFunc(j.earlier, agrees):
		j.Violate(trueCount, "%s says that it is complete, and its totals are not those of %s", count.Operation, count.Path)
	case count.Complete:
		if count.Totals.Entries == int64(count.MaxEntries) {
			j.Reach(exactFit)
		}
	case j.failed:
		j.Reach(walkFailed)
	case fit && len(j.earlier) > 0:
		j.Reach(walkOvertaken)
	case fit:
		j.Violate(trueCount, "%s is incomplete, though %s fits its limits", count.Operation, count.Path)
	}
}
