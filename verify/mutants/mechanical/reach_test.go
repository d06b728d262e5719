//go:build soak

package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/verify/search"
)

const module = "github.com/morphsim/morphsim/"

var reasonDeclared = regexp.MustCompile(`(?m)^(?:const)?\s+\w+ +(?:kernel\.)?Reason += "(\w+)"`)

// No search can catch a mutant in code that it never runs.
func TestCheckAllReachesTheKernel(t *testing.T) {
	t.Chdir("../../..")
	machines, _, err := rewriteMachines()
	require.NoError(t, err)
	dir := t.TempDir()
	program, profile := filepath.Join(dir, "morphsim"), filepath.Join(dir, "profile")
	run := func(name string, args ...string) []byte {
		command := exec.CommandContext(t.Context(), name, args...)
		command.Env, command.Stderr = append(os.Environ(), "GOCOVERDIR="+dir), os.Stderr
		output, err := command.Output()
		require.NoError(t, err, "%.2000s", output)
		return output
	}
	run("go", "build", "-cover", "-coverpkg=./kernel/...,./cmd/morphsim", "-o", program, "./cmd/morphsim")
	var report struct {
		Searches []struct{ Situations []search.Count }
	}
	require.NoError(t, json.Unmarshal(run(program, "check", "all", "--json"), &report))
	run("go", "tool", "covdata", "textfmt", "-i", dir, "-o", profile)

	reached := map[string]int{}
	for _, searched := range report.Searches {
		for _, count := range searched.Situations {
			reached[string(count.Situation)] += count.Runs
		}
	}
	reasons := 0
	for _, file := range slices.Sorted(maps.Keys(machines)) {
		for _, declared := range reasonDeclared.FindAllStringSubmatch(machines[file], -1) {
			if file == "kernel/reason.go" && declared[1] == string(kernel.Unsupported) {
				continue // it refuses nothing, and answers only a call that was not promised, which the kernel never makes
			}
			reasons++
			assert.Positive(t, reached["refused: "+declared[1]], "%s of %s is never reached", declared[1], file)
		}
	}
	require.Greater(t, reasons, 50)
	t.Logf("%d reasons", reasons)

	blocks, err := os.ReadFile(profile)
	require.NoError(t, err)
	statements, covered := map[string]int{}, map[string]int{}
	for line := range strings.Lines(string(blocks)) {
		var place string
		var count, runs int
		file, _, _ := strings.Cut(strings.TrimPrefix(line, module), ":")
		if _, isMachine := machines[file]; !isMachine {
			continue
		}
		_, err := fmt.Sscan(strings.TrimPrefix(line, module), &place, &count, &runs)
		require.NoError(t, err)
		if runs == 0 {
			t.Log("never run:", place)
		}
		for _, part := range []string{path.Dir(file), "total"} {
			statements[part], covered[part] = statements[part]+count, covered[part]+count*min(runs, 1)
		}
	}
	for _, part := range slices.Sorted(maps.Keys(statements)) {
		t.Logf("%-22s %5d of %5d statements, %.1f%%", part, covered[part], statements[part], 100*float64(covered[part])/float64(statements[part]))
	}
	require.Positive(t, statements["total"])
	assert.GreaterOrEqual(t, 100*covered["total"], 98*statements["total"])
}
