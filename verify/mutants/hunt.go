package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/morphsim/morphsim/verify/mutants/internal/overlay"
)

// defaultRuns is how long the search for a mutant is, unless its file says otherwise.
const defaultRuns = 20_000

// exitFinding is morphsim's exit code for a violation.
const exitFinding = 1

// A lab builds and searches mutants, one at a time, in a temporary folder.
type lab struct{ dir string }

// A catch is how a search caught a mutant.
type catch struct {
	invariant   string
	run, faults int
}

func (l lab) original() string { return filepath.Join(l.dir, "original") }

// build compiles morphsim with some of its sources replaced.
func (l lab) build(ctx context.Context, program string, sources map[string]string) error {
	file, err := overlay.Write(l.dir, sources)
	if err != nil {
		return err
	}
	return overlay.Compile(ctx, file, program, "./cmd/morphsim", "build")
}

// hunt builds a mutant, and has its own `check` search it. An error means that it was not caught.
func (l lab) hunt(ctx context.Context, m *mutant, keep string) (catch, error) {
	sources, err := m.sources()
	if err != nil {
		return catch{}, err
	}
	program := filepath.Join(l.dir, "mutant")
	if err := l.build(ctx, program, sources); err != nil {
		return catch{}, err
	}
	runs := strconv.Itoa(cmp.Or(m.Runs, defaultRuns))
	output, found, err := finds(ctx, program, "check", m.Scenario, "--runs", runs, "--out", filepath.Join(keep, m.Name), "--json")
	if !found {
		return catch{}, cmp.Or(err, fmt.Errorf("it survived %s runs of %s", runs, m.Scenario))
	}
	c, file, err := readCatch(output)
	if err != nil || file == "" {
		return c, err // a run that is not deterministic leaves no file
	}
	if _, found, _ := finds(ctx, l.original(), "replay", file); found {
		return c, fmt.Errorf("the source fails in the same run without the bug: morphsim replay %s", file)
	}
	return c, nil
}

// finds runs morphsim, and reports whether it has a finding.
func finds(ctx context.Context, program string, args ...string) (output []byte, found bool, err error) {
	output, err = exec.CommandContext(ctx, program, args...).Output()
	exited, failed := errors.AsType[*exec.ExitError](err)
	switch {
	case failed && exited.ExitCode() == exitFinding:
		return output, true, nil
	case failed:
		return output, false, fmt.Errorf("%w: %s", err, exited.Stderr)
	}
	return output, false, err
}

// readCatch reads the JSON of a check that has a finding.
func readCatch(output []byte) (c catch, failureFile string, err error) {
	var report struct {
		Violated    []string `json:"violated"`
		FailureFile string   `json:"failure_file"`
		Searches    []struct {
			Invariants []struct {
				Name     string `json:"name"`
				FirstRun int    `json:"first_run"`
			} `json:"invariants"`
			Shrunk struct {
				Faults int `json:"faults"`
			} `json:"shrunk"`
		} `json:"searches"`
	}
	if err := json.Unmarshal(output, &report); err != nil {
		return c, "", err
	}
	c.invariant, c.faults = report.Violated[0], report.Searches[0].Shrunk.Faults
	for _, invariant := range report.Searches[0].Invariants {
		if invariant.Name == c.invariant {
			c.run = invariant.FirstRun
		}
	}
	return c, report.FailureFile, nil
}
