package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/morphsim/morphsim/verify/runner"
)

// extensionFlags are the flags of every command that makes a study's runs.
type extensionFlags struct {
	execFlags
	jobs decimalFlag
}

const maxJobs = 4096

// addJobs adds --jobs, for the commands that make many runs.
func (f *extensionFlags) addJobs(cmd *cobra.Command) {
	cmd.Flags().Var(&f.jobs, "jobs", "how many runs to make at a time (default: one a core)")
}

// options turns the flags into the runner's options, and starts their programs.
func (f *extensionFlags) options(cmd *cobra.Command) (runner.Options, error) {
	if cmd.Flags().Changed("jobs") && (f.jobs < 1 || f.jobs > maxJobs) {
		return runner.Options{}, fmt.Errorf("--jobs %d is out of range; valid values: 1..%d", f.jobs, maxJobs)
	}
	_, extensions, err := f.start(cmd)
	return runner.Options{Jobs: int(f.jobs), Extensions: extensions}, err
}
