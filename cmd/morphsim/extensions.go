package main

import (
	"github.com/spf13/cobra"

	"github.com/morphsim/morphsim/verify/runner"
)

// extensionFlags are the flags of every command that makes a study's runs.
type extensionFlags struct {
	execFlags
	jobs jobsFlag
}

// options turns the flags into the runner's options, and starts their programs.
func (f *extensionFlags) options(cmd *cobra.Command) (runner.Options, error) {
	if err := f.jobs.validate(cmd); err != nil {
		return runner.Options{}, err
	}
	_, extensions, err := f.start(cmd)
	return runner.Options{Jobs: f.jobs.count, Extensions: extensions}, err
}
