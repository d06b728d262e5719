package oracle

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/sim/trace"
)

// This file judges the rest of true-count: a walk's refusal, flags, problems and sample.
// It sorts the list of all paths, and takes from that what the limits and the failures leave.

// The limits that docs/plans.md gives.
const (
	depthCeiling, entriesCeiling, samplesCeiling = 64, 1_000_000, 1_000
	maxProblems, maxFileBytes                    = 100, 1<<53 - 1
)

// refusals lists the true reasons to refuse a walk.
func refusals(entries []trace.FileEntry, count *trace.InventoryCount, maxSamples int) (reasons []trace.Reason) {
	if count.MaxDepth < 0 || count.MaxDepth > depthCeiling || count.MaxEntries < 1 || count.MaxEntries > entriesCeiling || maxSamples < 0 || maxSamples > samplesCeiling {
		reasons = append(reasons, "bad_limits")
	}
	if strings.HasPrefix(count.Path, "/") || strings.Contains("/"+count.Path+"/", "/../") {
		return append(reasons, "outside")
	}
	for at := path.Clean(count.Path); at != "."; at = path.Dir(at) {
		switch i := slices.IndexFunc(entries, func(e trace.FileEntry) bool { return e.Path == at }); {
		case i < 0:
			continue
		case entries[i].Type != "directory":
			return append(reasons, "not_directory")
		case at == path.Clean(count.Path):
			return reasons
		}
		break
	}
	if path.Clean(count.Path) != "." {
		reasons = append(reasons, "not_found")
	}
	return reasons
}

func (j *Observer) checkWalk(count *trace.InventoryCount, walk *Walk) {
	due := refusals(j.entries, count, walk.MaxSamples)
	for _, earlier := range j.earlier {
		due = append(due, refusals(earlier, count, walk.MaxSamples)...)
	}
	undisturbed, flaw := len(j.earlier)+len(walk.Failures) == 0, ""
	switch {
	case walk.LeftOpen != 0:
		flaw = "does not close each directory that it opens, once"
	case walk.Refusal != "" && !slices.Contains(due, walk.Refusal):
		flaw = "is refused as " + string(walk.Refusal) + ", which is not so"
	case walk.Refusal != "":
		j.Reach(refusedFor(walk.Refusal))
	case len(due) > 0 && (undisturbed || due[0] == "bad_limits" || due[0] == "outside"):
		flaw = "is made, and should be refused as " + string(due[0])
	default:
		flaw = j.flawInResult(count, walk)
	}
	if flaw != "" {
		j.Violate(trueCount, "%s %s", count.Operation, flaw)
	}
}

func (j *Observer) flawInResult(count *trace.InventoryCount, walk *Walk) string {
	causes := map[string]int{}
	for _, problem := range walk.Problems {
		causes[problem.Cause]++
		j.Reach(problemOf(problem.Cause))
	}
	switch totals := count.Totals; {
	case count.Complete == (walk.DepthLimitHit || walk.EntryLimitHit || walk.ProblemCount > 0):
		return "does not say that it is complete exactly when it hit no limit and had no problem"
	case totals.Entries != totals.Files+totals.Directories+totals.Symlinks+totals.Others:
		return "has totals that do not add up"
	case len(walk.Sample) != min(int(totals.Entries), walk.MaxSamples):
		return "names too many or too few of its entries"
	case len(walk.Problems) != min(walk.ProblemCount, maxProblems) || walk.ProblemCount < len(walk.Failures):
		return "lists too many or too few of its problems"
	case causes["unreadable"] > len(walk.Failures) || causes["changed"] > 0 && len(j.earlier) == 0:
		return "has a problem whose cause never came about"
	case len(j.earlier) > 0:
		return ""
	}
	if walk.ProblemCount > maxProblems {
		j.Reach(manyProblems)
	}
	switch due, exact := j.expect(count, walk); {
	case !exact:
	case due.totals != count.Totals:
		return "does not count the first entries in path order"
	case due.DepthLimitHit != walk.DepthLimitHit || due.EntryLimitHit != walk.EntryLimitHit:
		return "does not say which limits it hit"
	case !slices.Equal(due.Sample, walk.Sample):
		return "does not name the first entries in path order"
	case due.ProblemCount != walk.ProblemCount || !slices.Equal(due.Problems, walk.Problems):
		return "does not list the paths that it could not measure"
	}
	return ""
}

// An expectation is the result of a walk that no change disturbs.
type expectation struct {
	Walk
	totals trace.FileTotals
}

func (e *expectation) report(path, cause string) {
	if e.ProblemCount++; e.ProblemCount <= maxProblems {
		e.Problems = append(e.Problems, Problem{spelled(path), cause})
	}
}

// expect is not exact where a problem meets the limit on entries, since a path that is not counted may use up a place.
func (j *Observer) expect(count *trace.InventoryCount, walk *Walk) (due expectation, exact bool) {
	prefix, failed := prefixOf(count.Path), map[string]string{}
	for _, failure := range walk.Failures {
		below, inside := strings.CutPrefix(failure.Path, prefix)
		if failed[below] = failure.Operation; !inside || failure.Path == "." {
			due.report(".", "unreadable")
			return due, true
		}
	}
	listed, closed := inPathOrder(j.entries, prefix), "/"
	for i, entry := range listed {
		switch depth := strings.Count(entry.Path, "/"); {
		case depth > count.MaxDepth || strings.HasPrefix(entry.Path, closed):
		case int(due.totals.Entries)+due.ProblemCount >= count.MaxEntries:
			due.EntryLimitHit = true
			return due, due.ProblemCount+walk.ProblemCount == 0
		case failed[entry.Path] == "stat":
			due.report(entry.Path, "unreadable")
			closed = entry.Path + "/"
		case entry.Size > maxFileBytes-due.totals.FileBytes:
			due.report(entry.Path, "too_large")
		default:
			if add(&due.totals, entry); len(due.Sample) < walk.MaxSamples {
				due.Sample = append(due.Sample, trace.FileEntry{Path: spelled(entry.Path), Type: entry.Type, Size: entry.Size})
			}
			if failed[entry.Path] != "" {
				due.report(entry.Path, "unreadable")
				closed = entry.Path + "/"
			} else if depth == count.MaxDepth && i+1 < len(listed) && strings.HasPrefix(listed[i+1].Path, entry.Path+"/") {
				due.DepthLimitHit = true
			}
		}
	}
	return due, true
}

// inPathOrder returns the entries under a prefix, without it: each directory just before its contents, and siblings by their bytes.
func inPathOrder(entries []trace.FileEntry, prefix string) (listed []trace.FileEntry) {
	for _, entry := range entries {
		if below, inside := strings.CutPrefix(entry.Path, prefix); inside {
			entry.Path = toSortKey.Replace(below)
			listed = append(listed, entry)
		}
	}
	slices.SortFunc(listed, func(a, b trace.FileEntry) int { return strings.Compare(a.Path, b.Path) })
	for i := range listed {
		listed[i].Path = fromSortKey.Replace(listed[i].Path)
	}
	return listed
}

var (
	toSortKey    = strings.NewReplacer("/", "\x00", StrayByte, "\xff")
	fromSortKey  = strings.NewReplacer("\x00", "/", "\xff", StrayByte)
	looksEscaped = regexp.MustCompile(`\\(x[0-9a-f]{2})`)
)

// spelled returns a path as a result must spell it.
func spelled(path string) string {
	if strings.Contains(path, `\`) {
		path = looksEscaped.ReplaceAllString(path, `\x5c$1`)
	}
	return strings.ReplaceAll(path, StrayByte, `\xff`)
}
