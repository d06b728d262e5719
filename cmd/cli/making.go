package cli

import (
	"github.com/spf13/cobra"

	"github.com/morphsim/morphsim/verify/runner"
)

// makingFlags are the flags of every command that makes a study's runs.
type makingFlags struct {
	execFlags
	jobs jobsFlag
}

// options turns the flags into the runner's options, and starts their programs.
func (f *makingFlags) options(cmd *cobra.Command) (runner.Options, error) {
	if err := f.jobs.validate(cmd); err != nil {
		return runner.Options{}, err
	}
	catalogue, err := f.start(cmd)
	return runner.Options{Jobs: f.jobs.count, Catalogue: catalogue, Programs: f.given}, err
}
