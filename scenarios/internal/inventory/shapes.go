package inventory

import (
	"fmt"
	"math"
	"strings"

	"github.com/morphsim/morphsim/kernel/inventory"
	"github.com/morphsim/morphsim/scenarios/internal/inventory/oracle"
	"github.com/morphsim/morphsim/sim"
)

// This file draws the rarer shapes of a search. With every choice 0, it changes nothing.

// The limits of a result.
const (
	maxProblems  = 100
	maxFileBytes = 1<<53 - 1
)

// oddNames are not UTF-8, look as if they had been escaped, or sort between a directory and its contents.
var oddNames = []string{oracle.StrayByte, "a" + oracle.StrayByte + "é", `\xff`, `\xf`, `\`, `ax41`, "\uFFFD", "a", "a b", "a.b", "a0", "...", "..a"}

func (c *Case) widen(draws sim.Stream) {
	if sim.OneIn(draws, 3) {
		c.grow(draws)
	}
	if sim.OneIn(draws, 8) {
		c.Locked = append(c.Locked, sim.Pick(draws, c.Entries).Path)
	}
	c.Repeats = sim.OneIn(draws, 4)
	if len(c.Jobs) > 0 && sim.OneIn(draws, 32) {
		for range sim.Pick(draws, []int{1, 2, 6, 62}) {
			c.Jobs = append(c.Jobs, sim.Pick(draws, c.Jobs))
		}
	}
	if sim.OneIn(draws, 8) {
		c.Claim.Path = c.anyPath(draws)
		for i := range c.Jobs {
			c.Jobs[i].Path = c.Claim.Path
		}
	}
	for i := range c.Jobs {
		c.widenJob(draws, &c.Jobs[i])
	}
}

// grow adds a deep chain, a wide directory, odd names or huge files, and draws the claim and the limits again.
func (c *Case) grow(draws sim.Stream) {
	under := root
	if at := sim.Pick(draws, c.Entries); at.Type == string(inventory.KindDirectory) && strings.HasPrefix(at.Path, root+"/") {
		under = at.Path
	}
	add := func(name string, kind inventory.Kind, size int64) {
		c.Entries = append(c.Entries, entry(under+"/"+name, kind, size))
	}
	switch draws.Below(8) {
	case 0, 1, 2:
		for _, name := range oddNames {
			if sim.OneIn(draws, 3) {
				add(name, inventory.KindDirectory, 0)
				add(name+"/"+sim.Pick(draws, oddNames), inventory.KindFile, 1)
			}
		}
	case 3:
		last := sim.Pick(draws, []int{4, 9, inventory.DepthCeiling, inventory.DepthCeiling, inventory.DepthCeiling + 1})
		for ; strings.Count(under, "/") <= last; under += "/d" {
			add("d", inventory.KindDirectory, 0)
		}
	case 4:
		locked := sim.OneIn(draws, 2)
		for n := range sim.Pick(draws, []int{8, 17, 33, 65, maxProblems - 1, maxProblems, maxProblems + 1, maxProblems + 2}) {
			if add(fmt.Sprint("w", n), inventory.KindFile, 1); locked {
				c.Locked = append(c.Locked, c.Entries[len(c.Entries)-1].Path)
			}
		}
	case 5:
		for n := range sim.Pick(draws, append(make([]int, 15), inventory.SamplesCeiling+1)) {
			add(fmt.Sprint("w", n), inventory.KindFile, 1)
		}
	default:
		room := maxFileBytes - c.measure().bytes
		add("huge", inventory.KindFile, sim.Pick(draws, []int64{room, room + 1, room - 1, maxFileBytes, math.MaxInt64, 1 << 32}))
	}
	size := c.measure()
	c.Claim.Directories, c.Claim.FileBytes = near(draws, size.directories), near(draws, size.bytes)
	for i := range c.Jobs {
		limits := &c.Jobs[i].Limits
		limits.MaxDepth, limits.MaxEntries = min(max(size.depth+slack(draws), 0), inventory.DepthCeiling), max(size.entries+slack(draws), 1)
	}
}

// A size is that of the directory that the claim is about.
type size struct {
	entries, depth     int
	directories, bytes int64
}

func (c *Case) measure() (s size) {
	for _, e := range c.Entries[len(roots()):] {
		s.entries, s.depth, s.bytes = s.entries+1, max(s.depth, strings.Count(e.Path, "/")-1), s.bytes+min(e.Size, maxFileBytes)
		if e.Type == string(inventory.KindDirectory) {
			s.directories++
		}
	}
	return s
}

func (c *Case) widenJob(draws sim.Stream, job *inventory.Job) {
	limits := &job.Limits
	limits.MaxSamples += sim.Pick(draws, []int{0, 2, 30, inventory.SamplesCeiling - 1})
	switch draws.Below(32) {
	case 24, 25, 26:
		limits.MaxEntries = sim.Between(draws, 1, limits.MaxEntries)
	case 27:
		limits.MaxDepth = sim.Between(draws, 0, limits.MaxDepth)
	case 28:
		limits.MaxEntries = sim.Pick(draws, []int{inventory.EntriesCeiling, inventory.EntriesCeiling + 1, 0})
	case 29:
		limits.MaxDepth = sim.Pick(draws, []int{inventory.DepthCeiling, inventory.DepthCeiling + 1, -1})
	case 30:
		limits.MaxSamples = sim.Pick(draws, []int{inventory.SamplesCeiling, inventory.SamplesCeiling + 1, -1})
	case 31:
		job.Path = c.anyPath(draws)
	}
}

// anyPath draws the path of any entry, as someone might spell it, or one that leads nowhere or outside.
func (c *Case) anyPath(draws sim.Stream) string {
	path := sim.Pick(draws, []string{root, sim.Pick(draws, c.Entries).Path})
	if strings.Contains(path, oracle.StrayByte) { // a job is JSON, and cannot name it
		path = root
	}
	return sim.Pick(draws, []string{
		path, path, path, path + "/", "./" + path, path + "//.", ".", "", "/" + path, path + "/..", "../" + path, path + "/missing",
	})
}
