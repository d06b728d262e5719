package inventory

import (
	"fmt"
	"strings"

	"github.com/morphsim/morphsim/kernel/inventory"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// A Case is a file system, a claim about it, and the jobs that are to measure it.
type Case struct {
	Entries []trace.FileEntry
	// Locked are the paths on which every operation fails, and Repeats has each listing give its names twice.
	Locked  []string
	Repeats bool
	Claim   inventory.Claim
	Jobs    []inventory.Job
}

// The claim is about root. Its sibling has a name that starts the same way.
const (
	root    = "ws"
	sibling = "ws2"
)

var roles = []inventory.Role{"scout", "counter", "auditor"}

// The cases of the scenario.
const (
	confirmed    = "confirmed"
	contradicted = "contradicted"
	truncated    = "truncated"
	unmeasured   = "unmeasured"
	unstated     = "unstated"
)

var cases = []string{confirmed, contradicted, truncated, unmeasured, unstated}

func entry(path string, kind inventory.Kind, size int64) trace.FileEntry {
	return trace.FileEntry{Path: path, Type: string(kind), Size: size}
}

func roots() []trace.FileEntry {
	return []trace.FileEntry{
		entry(root, inventory.KindDirectory, 0), entry(sibling, inventory.KindDirectory, 0), entry(sibling+"/other", inventory.KindFile, 1<<20),
	}
}

// operatorsTree has 8 directories of 8 each, and 64 files of 4,404,032 bytes in all.
func operatorsTree() []trace.FileEntry {
	entries := append(roots(), entry(root+"/.latest", inventory.KindSymlink, 0), entry(root+"/pipe", inventory.KindOther, 0))
	for part := range 8 {
		entries = append(entries, entry(fmt.Sprintf("%s/%d", root, part), inventory.KindDirectory, 0))
		for unit := range 8 {
			path := fmt.Sprintf("%s/%d/%d", root, part, unit)
			entries = append(entries, entry(path, inventory.KindDirectory, 0), entry(path+"/data", inventory.KindFile, 68_813))
		}
	}
	return entries
}

// Fixed returns the operator's claim of 72 directories and 4.2 MiB, which is true.
// The scout stops short, and the other two roles see everything.
func Fixed() Case {
	// 4.2 MiB is whatever lies from 83 twentieths of one to below 85.
	c := Case{Entries: operatorsTree(), Claim: inventory.Claim{
		Path: root, Directories: &inventory.Figure{Least: 72, Most: 72}, FileBytes: &inventory.Figure{Least: 83<<20/20 + 1, Most: 85<<20/20 - 1},
	}}
	for _, role := range roles {
		c.Jobs = append(c.Jobs, inventory.Job{Role: role, Path: root, Limits: inventory.DefaultLimits()})
	}
	c.Jobs[0].Limits.MaxDepth = 0
	return c
}

func caseOf(name string) Case {
	c := Fixed()
	switch name {
	case contradicted:
		c.Entries = append(c.Entries, entry(root+"/.hidden", inventory.KindDirectory, 0))
	case truncated:
		// Each stops one entry short, the pipe, with both of the operator's figures already reached.
		for i := range c.Jobs {
			c.Jobs[i].Limits = inventory.Limits{MaxDepth: 3, MaxEntries: len(c.Entries) - len(roots()) - 1, MaxSamples: inventory.SamplesCeiling}
		}
	case unmeasured:
		c.Jobs = nil
	case unstated:
		c.Claim = inventory.Claim{Path: root}
	}
	return c
}

// Random draws a small tree, a claim that is true or nearly, and limits close to the tree's size.
func Random(draws sim.Stream) Case {
	c := Case{Entries: roots(), Claim: inventory.Claim{Path: root}}
	directories, bytes, deepest := []string{root}, int64(0), 0
	size := sim.Between(draws, 0, 24)
	for n := range size {
		path := fmt.Sprintf("%s/%s%d", sim.Pick(draws, directories), sim.Pick(draws, []string{"", ".", "é ", "-"}), n)
		made := entry(path, sim.Pick(draws, []inventory.Kind{
			inventory.KindFile, inventory.KindDirectory, inventory.KindFile, inventory.KindDirectory, inventory.KindSymlink, inventory.KindOther,
		}), 0)
		switch inventory.Kind(made.Type) {
		case inventory.KindDirectory:
			directories = append(directories, path)
		case inventory.KindFile:
			made.Size = sim.Between[int64](draws, 0, 3) << 10
		default:
		}
		c.Entries, bytes, deepest = append(c.Entries, made), bytes+made.Size, max(deepest, strings.Count(path, "/")-1)
	}
	c.Claim.Directories, c.Claim.FileBytes = near(draws, int64(len(directories)-1)), near(draws, bytes)
	for _, role := range roles[:len(roles)-sim.Between(draws, 0, len(roles))] {
		c.Jobs = append(c.Jobs, inventory.Job{
			Role: role, Path: sim.Pick(draws, []string{root, root, root, root, sibling}),
			Limits: inventory.Limits{MaxDepth: max(deepest+slack(draws), 0), MaxEntries: max(size+slack(draws), 1), MaxSamples: sim.Between(draws, 0, 1)},
		})
	}
	return c
}

func slack(draws sim.Stream) int { return sim.Pick(draws, []int{1, 0, 0, -1}) }

// near returns no figure, the true one, or one that is off by one.
func near(draws sim.Stream, truth int64) *inventory.Figure {
	stated := truth + sim.Pick(draws, []int64{0, 0, 0, 1, -1})
	return sim.Pick(draws, []*inventory.Figure{{Least: stated, Most: stated}, {Least: stated, Most: stated + 1}, nil})
}
